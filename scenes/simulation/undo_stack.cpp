#include "scenes/simulation/undo_stack.h"

#include <set>

namespace carom::inline scenes {

void UndoStack::push(Bookmark before, std::string label, std::uint64_t gesture) {
    if (budget_ == 0)
        return;
    undone_.clear();
    done_.push_back({std::move(before), std::move(label)});
    gesture_ = gesture;
    keep_to_budget();
}

bool UndoStack::move(std::vector<Step>& from, std::vector<Step>& to) {
    if (from.empty())
        return false;
    to.push_back({timeline_.now(true), from.back().label});
    timeline_.go_back_to(from.back().bookmark);
    from.pop_back();
    end_gesture();
    keep_to_budget();
    return true;
}

/// From the nearest step outwards: first checkpoints are given up, which only makes a step slower to take, and then,
/// if the runs that the steps belong to are too large as well, the steps themselves.
void UndoStack::keep_to_budget() {
    std::size_t checkpoint_bytes = 0, run_bytes = 0;
    const std::shared_ptr<Run> present = timeline_.now(false).run;
    std::set<const void*> seen{present.get(), present->start.get()};
    const auto first_sight = [&](const void* item, std::size_t bytes) { return seen.insert(item).second ? bytes : 0; };
    for (std::vector<Step>* steps : {&undone_, &done_}) {
        for (auto step = steps->rbegin(); step != steps->rend(); ++step) {
            CheckpointPtr& checkpoint = step->bookmark.checkpoint;
            if (checkpoint && checkpoint_bytes + checkpoint->bytes > budget_ / 2)
                checkpoint.reset();
            checkpoint_bytes += checkpoint ? checkpoint->bytes : 0;
            const Run& run = *step->bookmark.run;
            // Branches of one run share their entries, but for the few that each has added.
            const std::size_t own =
                first_sight(run.start.get(), run.start->bodies.size() * sizeof(SceneBody) + run.bytes) +
                first_sight(&run, run.entries.size() * sizeof(run.entries[0]));
            if (run_bytes + own > budget_ / 2 && step != steps->rbegin()) {
                steps->erase(steps->begin(), step.base());
                break;
            }
            run_bytes += own;
        }
    }
    timeline_.reserve(checkpoint_bytes + run_bytes);
}

} // namespace carom::inline scenes
