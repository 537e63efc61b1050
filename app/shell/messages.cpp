#include "app/shell/messages.h"

#include "app/ui/dialog.h"
#include "app/ui/paint.h"
#include "app/ui/widgets.h"

#include <algorithm>

namespace carom::inline app {
namespace {

constexpr double info_lifetime = 4; ///< s.
constexpr std::size_t most_shown = 4;
constexpr double widest_text = 520;

/// Returns whether the user dismissed it.
bool draw_message(const Messages::Message& message) {
    using Level = Messages::Level;
    const ImU32 tint = message.level == Level::info      ? ui::colour::good
                       : message.level == Level::warning ? ui::colour::warning
                                                         : ui::colour::bad;
    const Vec2 corner = from_imgui(ImGui::GetCursorScreenPos());
    ui::draw_icon(*ImGui::GetWindowDrawList(), message.level == Level::info ? ui::icon::check : ui::icon::alert,
                  corner + Vec2{10, 13}, 18, tint);
    ImGui::Dummy({22, 26});
    ImGui::SameLine();
    ImGui::AlignTextToFramePadding();
    ImGui::PushTextWrapPos(widest_text);
    ImGui::TextUnformatted(message.text.c_str());
    ImGui::PopTextWrapPos();
    ImGui::SameLine();
    return ui::icon_button("Dismiss", ui::icon::close, {}, false, 26);
}

} // namespace

void Messages::add(Level level, std::string text) {
    // Of the passing remarks only the latest matters.
    std::erase_if(shown_, [&](const Message& old) { return old.text == text || old.level == Level::info; });
    if (shown_.size() == most_shown)
        shown_.erase(shown_.begin());
    shown_.push_back({level, std::move(text)});
}

void Messages::ask(std::string title, std::string text, std::vector<Answer> answers) {
    std::erase_if(questions_, [&](const Question& old) { return old.title == title; });
    questions_.push_back({std::move(title), std::move(text), std::move(answers)});
}

void Messages::ask_carefully(std::string title, std::string text, std::vector<Answer> answers) {
    ask(std::move(title), std::move(text), std::move(answers));
    questions_.back().takes_enter = false;
}

bool Messages::expiring() const {
    return std::any_of(shown_.begin(), shown_.end(), [](const Message& m) { return m.level == Level::info; });
}

void Messages::draw(const Vec2& bottom_centre, double elapsed) {
    std::erase_if(shown_, [](const Message& m) { return m.level == Level::info && m.age > info_lifetime; });
    Vec2 place = bottom_centre;
    for (std::size_t i = shown_.size(); i-- > 0;) {
        shown_[i].age += elapsed;
        const ui::Card card(("message " + std::to_string(i)).c_str(), place, {0.5, 1}, {10, 7}, true);
        place.y -= ImGui::GetWindowHeight() + 6;
        if (draw_message(shown_[i]))
            shown_.erase(shown_.begin() + static_cast<std::ptrdiff_t>(i));
    }
    if (asking())
        draw_question();
}

void Messages::draw_question() {
    const Question& question = questions_.front();
    const ui::Dialog dialog("question", question.title, {question.answers.size() > 3 ? 520 : 440, 0});
    ui::text(question.text);
    ImGui::Dummy({0, 10});
    const Answer* given = dialog.dismissed() ? &question.answers.back() : nullptr;
    const auto count = static_cast<double>(question.answers.size());
    const double width = (ui::room().x - 6 * (count - 1)) / count;
    for (const Answer& option : question.answers) {
        const bool first = &option == &question.answers.front();
        if (!first)
            ImGui::SameLine();
        const bool usual = first && question.takes_enter;
        if (ui::button(option.label.c_str(), ui::icon::none, usual ? ui::Look::primary : ui::Look::plain, width) ||
            (usual && ui::enter_pressed() && !ImGui::IsWindowAppearing()))
            given = &option;
    }
    if (given != nullptr)
        answer(given->label);
}

void Messages::answer(std::string_view label) {
    if (!asking())
        return;
    const std::vector<Answer>& answers = questions_.front().answers;
    const auto given = std::find_if(answers.begin(), answers.end(), [&](const Answer& a) { return a.label == label; });
    if (given == answers.end())
        return;
    const std::function<void()> action = given->action;
    questions_.erase(questions_.begin());
    if (action)
        action();
}

} // namespace carom::inline app
