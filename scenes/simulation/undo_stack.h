#pragma once

#include "scenes/simulation/timeline.h"

namespace carom::inline scenes {

/// Bookmarks of the instants before the user's edits, and those that undoing has left.
class UndoStack {
public:
    UndoStack(Timeline& timeline, std::size_t budget) : timeline_{timeline}, budget_{budget} {}

    /// Whether an edit with this gesture belongs to the last step.
    bool continues(std::uint64_t gesture) const { return gesture != 0 && gesture == gesture_; }
    void push(Bookmark before, std::string label, std::uint64_t gesture);
    void end_gesture() { gesture_ = 0; }
    bool undo() { return move(done_, undone_); }
    bool redo() { return move(undone_, done_); }

    std::string undo_label() const { return done_.empty() ? "" : done_.back().label; }
    std::string redo_label() const { return undone_.empty() ? "" : undone_.back().label; }

private:
    struct Step {
        Bookmark bookmark;
        std::string label;
    };

    bool move(std::vector<Step>& from, std::vector<Step>& to);
    void keep_to_budget();

    Timeline& timeline_;
    std::size_t budget_;
    std::vector<Step> done_, undone_;
    std::uint64_t gesture_ = 0;
};

} // namespace carom::inline scenes
