#pragma once

#include "app/ui/geometry.h"

#include <functional>
#include <string>
#include <vector>

namespace carom::inline app {

/// What the window tells the user, and what it asks them.
class Messages {
public:
    enum class Level { info, warning, error };
    struct Message {
        Level level = Level::info;
        std::string text;
        double age = 0; ///< s.
    };
    struct Answer {
        std::string label;
        std::function<void()> action; ///< May be empty.
    };

    /// Goes away by itself.
    void info(std::string text) { add(Level::info, std::move(text)); }
    /// These stay until they are dismissed.
    void warning(std::string text) { add(Level::warning, std::move(text)); }
    void error(std::string text) { add(Level::error, std::move(text)); }
    /// Opens a dialog. Enter gives the first answer and Escape the last.
    void ask(std::string title, std::string text, std::vector<Answer> answers);
    /// The same, but Enter gives none: for a question that may come while the user types, or that they must read.
    void ask_carefully(std::string title, std::string text, std::vector<Answer> answers);
    /// Gives the open question that answer, if it has one so labelled.
    void answer(std::string_view label);

    const std::vector<Message>& shown() const { return shown_; }
    bool asking() const { return !questions_.empty(); }
    /// Whether a message is counting down to its end.
    bool expiring() const;
    void dismiss_all() { shown_.clear(); }

    /// Stacks the messages upwards from `bottom_centre`, once `elapsed` seconds have been added to their age.
    void draw(const Vec2& bottom_centre, double elapsed);

private:
    struct Question {
        std::string title, text;
        std::vector<Answer> answers;
        bool takes_enter = true;
    };

    void add(Level level, std::string text);
    void draw_question();

    std::vector<Message> shown_;
    std::vector<Question> questions_;
};

} // namespace carom::inline app
