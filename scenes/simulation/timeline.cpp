#include "scenes/simulation/timeline.h"

#include <carom/error.h>

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline scenes {
namespace {

/// A checkpoint is made once replaying from the last would take this long, so that scrubbing stays smooth,
constexpr double replay_seconds = 0.02;
/// and ten times as long as copying the state, which goes at about 2 GB/s, so that running stays fast.
constexpr double seconds_per_byte = 10 / 2e9;
constexpr int most_ticks_between_checkpoints = 600;

std::size_t bytes_of(const RecordedInput& input) {
    constexpr std::size_t per_item = 160;
    const auto* command = std::get_if<Command>(&input.input);
    if (!command)
        return std::get<DeviceInput>(input.input).readings().size() * sizeof(DeviceInput::Reading);
    if (const auto* add = std::get_if<AddBodies>(command))
        return add->bodies.size() * sizeof(SceneBody) + (add->joints.size() + add->pairs.size()) * sizeof(SceneJoint);
    if (const auto* edit = std::get_if<EditBodies>(command))
        return edit->edits.size() * sizeof(BodyEdit);
    if (const auto* set = std::get_if<SetStates>(command))
        return set->changes.size() * sizeof(StateChange);
    if (const auto* remove = std::get_if<RemoveBodies>(command))
        return remove->names.size() * sizeof(std::string);
    if (const auto* track = std::get_if<SetTrack>(command))
        return track->track.keys.size() * sizeof(TrackKey);
    return per_item;
}

const Command* edit_in(const Run::Entry& entry) {
    return entry.command && is_edit(*entry.command) ? entry.command.get() : nullptr;
}

} // namespace

std::string parted_message(std::int64_t tick) {
    return fmt::format("the replay parts from the recorded run at tick {}: the recording was made by another release "
                       "of Carom, or its scene or part files have changed",
                       tick);
}

void Timeline::start(Recording recording, std::optional<std::uint64_t> revision) {
    machine_.load(recording.scene);
    last_tick_ = recording.ticks;
    last_time_ = static_cast<double>(recording.ticks) * recording.scene.world.physics.step;
    run_ = std::make_shared<Run>();
    run_->start = std::make_shared<const Scene>(std::move(recording.scene));
    run_->checksums = std::move(recording.checksums);
    run_->mark = ++marks_;
    run_->revision = revision.value_or(marks_);
    for (RecordedInput& input : recording.inputs)
        append(std::move(input));
    inputs_ = 0;
    checkpoints_.clear();
    if (budget_ > 0)
        checkpoint();
    follow_inputs(run_->input_count());
}

void Timeline::append(RecordedInput input) {
    const std::uint64_t mark = ++marks_;
    const std::uint64_t before = run_->entries.empty() ? run_->revision : run_->entries.back()->revision;
    Run::Entry entry{.tick = input.tick, .mark = mark, .bytes = sizeof(Run::Entry) + 48 + bytes_of(input)};
    if (auto* command = std::get_if<Command>(&input.input)) {
        entry.command = std::make_shared<const Command>(std::move(*command));
        entry.bytes += sizeof(Command);
    } else {
        entry.devices = std::get<DeviceInput>(std::move(input.input));
    }
    entry.revision = edit_in(entry) ? mark : before;
    run_->bytes += entry.bytes;
    run_->entries.push_back(std::make_shared<const Run::Entry>(std::move(entry)));
}

void Timeline::perform(Command command) {
    machine_.perform(command);
    cut();
    // With no history to keep, a force at every tick must not fill the memory.
    if (budget_ == 0 && position().tick > 0 && !is_edit(command))
        return;
    append({position().tick, std::move(command)});
    ++inputs_;
    keep_to_budget();
}

void Timeline::set_devices(const DeviceInput& devices) {
    if (devices == machine_.live().state.devices)
        return;
    machine_.live().state.devices = devices;
    if (budget_ == 0)
        return;
    append({position().tick, devices});
    ++inputs_;
}

void Timeline::follow_inputs(std::size_t end) {
    while (inputs_ < end && run_->entry(inputs_).tick <= position().tick) {
        std::shared_ptr<const Run::Entry>& entry = run_->entries[inputs_++ - run_->first().inputs];
        if (!entry->command) {
            machine_.live().state.devices = entry->devices;
            continue;
        }
        try {
            Command resolved = machine_.live().resolve(*entry->command, Origin::user);
            machine_.perform(resolved);
            // An edit from a file does not say what it replaced, which the document needs to know.
            if (is_edit(resolved))
                entry =
                    std::make_shared<const Run::Entry>(Run::Entry{entry->tick,
                                                                  {},
                                                                  std::make_shared<const Command>(std::move(resolved)),
                                                                  entry->mark,
                                                                  entry->revision,
                                                                  entry->bytes});
        } catch (const Error& error) {
            throw Error{fmt::format("the recording does not fit its scene at tick {}: {}", entry->tick, error.what())};
        }
    }
}

void Timeline::compare_with_original() {
    std::vector<std::uint16_t>& checksums = run_->checksums;
    const auto index = static_cast<std::size_t>(position().tick - 1);
    if (index < checksums.size() && checksums[index] != machine_.checksum()) {
        // From here on it is a run of its own, and is recorded as such.
        checksums.resize(index);
        run_->parted_at = position().tick;
        if (on_warning_)
            on_warning_(parted_message(position().tick));
    }
    if (index == checksums.size() && budget_ > 0 && !run_->base)
        checksums.push_back(machine_.checksum());
}

void Timeline::advance() {
    const Bookmark before = now(false);
    try {
        machine_.tick();
    } catch (const Error&) {
        // The engine has broken down. What is shown, edited and saved is the last sound state.
        if (budget_ > 0)
            go_back_to(before);
        throw;
    }
    compare_with_original();
    if (position().tick >= last_tick_) {
        last_tick_ = position().tick;
        last_time_ = machine_.live().state.clock.time;
    }
    work_ += machine_.live().world.statistics().total_time;
    const double worth_it = std::max(replay_seconds, seconds_per_byte * static_cast<double>(checkpoint_bytes_));
    if (budget_ > 0 && (++ticks_of_work_ >= most_ticks_between_checkpoints || work_ > worth_it))
        checkpoint();
    follow_inputs(run_->input_count());
}

void Timeline::seek(std::int64_t tick) {
    tick = std::clamp(tick, budget_ > 0 ? run_->first().tick : position().tick, last_tick_);
    const auto later = std::partition_point(run_->entries.begin(), run_->entries.end(),
                                            [&](const auto& entry) { return entry->tick <= tick; });
    const RunPosition goal{tick, run_->first().inputs + static_cast<std::size_t>(later - run_->entries.begin())};
    const auto after = std::partition_point(checkpoints_.begin(), checkpoints_.end(),
                                            [&](const CheckpointPtr& kept) { return kept->position <= goal; });
    const CheckpointPtr nearest = after == checkpoints_.begin() ? run_->base : *(after - 1);
    if (position() > goal || (nearest && nearest->position > position()))
        travel(goal, nearest);
    while (position().tick < tick)
        advance();
    machine_.take_fault();
}

/// Goes to `known`, or else to the start, and carries out the inputs of that instant up to the goal's.
void Timeline::travel(const RunPosition& goal, CheckpointPtr known) {
    if (known)
        machine_.restore(known->state);
    else
        machine_.load(*run_->start);
    inputs_ = known ? known->position.inputs : 0;
    work_ = ticks_of_work_ = 0;
    follow_inputs(goal.inputs);
}

void Timeline::branch(const Run& run, const RunPosition& end) {
    // A copy, since bookmarks may still hold the longer run.
    run_ = std::make_shared<Run>(run);
    for (; run_->input_count() > end.inputs; run_->entries.pop_back())
        run_->bytes -= run_->entries.back()->bytes;
    run_->checksums.resize(std::min(run_->checksums.size(), static_cast<std::size_t>(end.tick)));
    if (run_->parted_at > end.tick)
        run_->parted_at.reset();
}

void Timeline::cut() {
    if (at_end())
        return;
    branch(*run_, position());
    last_tick_ = position().tick;
    last_time_ = machine_.live().state.clock.time;
    std::erase_if(checkpoints_, [&](const CheckpointPtr& kept) { return !lies_on_run(*kept); });
}

Bookmark Timeline::now(bool with_checkpoint) {
    const CheckpointPtr kept = with_checkpoint && budget_ > 0 ? checkpoint() : nullptr;
    return {run_, position(), kept};
}

void Timeline::go_back_to(const Bookmark& bookmark) {
    branch(*bookmark.run, bookmark.position);
    last_tick_ = bookmark.position.tick;
    std::erase_if(checkpoints_, [&](const CheckpointPtr& kept) { return !lies_on_run(*kept); });
    const CheckpointPtr nearest = checkpoints_.empty() ? run_->base : checkpoints_.back();
    travel(bookmark.position, bookmark.checkpoint ? bookmark.checkpoint : nearest);
    while (position().tick < last_tick_)
        advance();
    last_time_ = machine_.live().state.clock.time;
    machine_.take_fault();
}

void Timeline::restore(const RunImage& image) {
    machine_.restore(image.state);
    run_ = std::make_shared<Run>(image.run);
    inputs_ = image.inputs;
    last_tick_ = image.last_tick;
    last_time_ = image.last_time;
    checkpoints_.clear();
}

std::uint64_t Timeline::mark_at(std::size_t inputs) const {
    return inputs > run_->first().inputs ? run_->entry(inputs - 1).mark : run_->mark;
}

bool Timeline::lies_on_run(const Checkpoint& checkpoint) const {
    const auto [tick, inputs] = checkpoint.position;
    return checkpoint.position >= run_->first() && tick <= last_tick_ && inputs <= run_->input_count() &&
           checkpoint.mark == mark_at(inputs) && (inputs == run_->input_count() || run_->entry(inputs).tick >= tick);
}

CheckpointPtr Timeline::checkpoint() {
    work_ = ticks_of_work_ = 0;
    const auto place = std::partition_point(checkpoints_.begin(), checkpoints_.end(),
                                            [&](const CheckpointPtr& kept) { return kept->position < position(); });
    if (place != checkpoints_.end() && (*place)->position == position())
        return *place;
    Checkpoint made{machine_.save(), position(), mark_at(inputs_)};
    made.bytes = made.state.bytes_beyond(place == checkpoints_.begin() ? made.state.live : (*(place - 1))->state.live);
    checkpoint_bytes_ = made.bytes;
    CheckpointPtr kept = std::make_shared<const Checkpoint>(std::move(made));
    checkpoints_.insert(place, kept);
    keep_to_budget();
    return kept;
}

void Timeline::reserve(std::size_t bytes) {
    reserved_ = bytes;
    keep_to_budget();
}

std::size_t Timeline::bytes() const {
    std::size_t total = reserved_ + run_->bytes + (run_->base ? run_->base->bytes : 0);
    for (const CheckpointPtr& kept : checkpoints_)
        total += kept->bytes;
    return total;
}

void Timeline::keep_to_budget() {
    if (budget_ > 0 && run_->bytes > budget_ / 3)
        give_up_beginning();
    while (!checkpoints_.empty() && bytes() > budget_) {
        // The one to go leaves the smallest gap for its distance from the present, so the far past thins out first.
        const auto loss = [&](std::size_t k) {
            const std::int64_t from = k > 0 ? checkpoints_[k - 1]->position.tick : run_->first().tick;
            const std::int64_t to = k + 1 < checkpoints_.size() ? checkpoints_[k + 1]->position.tick : last_tick_;
            const auto age = static_cast<double>(std::abs(position().tick - checkpoints_[k]->position.tick));
            return static_cast<double>(to - from + 1) / std::sqrt(age + 1);
        };
        std::size_t least = 0;
        for (std::size_t k = 1; k < checkpoints_.size(); ++k)
            if (loss(k) < loss(least))
                least = k;
        checkpoints_.erase(checkpoints_.begin() + static_cast<std::ptrdiff_t>(least));
    }
}

/// Inputs cannot be thinned like checkpoints. When they outgrow their share, the older half goes.
void Timeline::give_up_beginning() {
    const std::size_t middle = run_->first().inputs + (run_->entries.size() + 1) / 2;
    const auto base = std::find_if(checkpoints_.begin(), checkpoints_.end(),
                                   [&](const CheckpointPtr& kept) { return kept->position.inputs >= middle; });
    if (base == checkpoints_.end() || (*base)->position > position())
        return;
    const std::size_t inputs = (*base)->position.inputs;
    Run rest{.start = std::make_shared<const Scene>(document_at(inputs)),
             .base = *base,
             .mark = mark_at(inputs),
             .revision = run_->entry(inputs - 1).revision,
             .entries = {run_->entries.end() - static_cast<std::ptrdiff_t>(run_->input_count() - inputs),
                         run_->entries.end()},
             .parted_at = run_->parted_at};
    for (const auto& entry : rest.entries)
        rest.bytes += entry->bytes;
    run_ = std::make_shared<Run>(std::move(rest));
    checkpoints_.erase(checkpoints_.begin(), base + 1);
}

bool Timeline::only_edited() const {
    return machine_.live().state.clock.time == 0 && at_end() && !run_->entries.empty() &&
           std::all_of(run_->entries.begin(), run_->entries.end(),
                       [](const auto& entry) { return edit_in(*entry) != nullptr; });
}

Scene Timeline::document_at(std::size_t inputs) const {
    std::vector<const Command*> edits;
    for (std::size_t index = run_->first().inputs; index < inputs; ++index)
        if (const Command* edit = edit_in(run_->entry(index)))
            edits.push_back(edit);
    return edits.empty() ? *run_->start : edited(*run_->start, edits);
}

Recording Timeline::recording() const {
    if (run_->base || budget_ == 0)
        throw Error{"the start of this run is no longer in memory, so it cannot be recorded; reset and play it again"};
    Recording recording{.scene = *run_->start, .ticks = last_tick_, .checksums = run_->checksums};
    for (const auto& entry : run_->entries)
        recording.inputs.push_back(entry->command ? RecordedInput{entry->tick, *entry->command}
                                                  : RecordedInput{entry->tick, entry->devices});
    return recording;
}

HistoryView Timeline::view() const {
    const Clock first = budget_ == 0 ? machine_.live().state.clock
                        : run_->base ? run_->base->state.live.clock
                                     : Clock{};
    return {.first_tick = first.tick,
            .last_tick = last_tick_,
            .first_time = first.time,
            .last_time = last_time_,
            .bytes = bytes(),
            .budget = budget_,
            .revision = revision(),
            .parted_at = run_->parted_at};
}

} // namespace carom::inline scenes
