#include "app/assembly/parts/assembly_state.h"

#include <algorithm>
#include <numeric>

namespace carom::inline assembly {
namespace {

bool holds(std::span<const int> parts, int part) {
    return std::find(parts.begin(), parts.end(), part) != parts.end();
}

} // namespace

AssemblyState::AssemblyState(std::shared_ptr<const LoadedAssembly> assembly)
    : loaded(std::move(assembly)), options(loaded->document.options), hidden(loaded->trees.size()),
      slid(loaded->trees.size(), Vec3{0}) {}

bool AssemblyState::is_selected(int part) const {
    return holds(selection, part);
}

bool AssemblyState::is_left_out(int part) const {
    return holds(options.left_out, part);
}

bool AssemblyState::is_shown(int part) const {
    if (cell)
        return part == cell->moving || part == cell->fixed;
    if (overlap)
        return part == overlap->first || part == overlap->second;
    return !hidden[part] && !is_left_out(part);
}

std::vector<Pose> AssemblyState::poses() const {
    if (!analysed || cell || overlap)
        return std::vector<Pose>(slid.size());
    std::vector<Pose> result =
        explosion > 0 ? analysed->explosion.exploded(explosion) : analysed->explosion.poses(steps_done);
    for (std::size_t part = 0; part < result.size(); ++part)
        result[part].position += slid[part] + explosion * analysed->spread[part];
    return result;
}

Aabb AssemblyState::bounds_of(std::span<const int> parts) const {
    const std::vector<Pose> shown = poses();
    Aabb box;
    for (const int part : parts)
        if (is_shown(part))
            box.include(transformed(loaded->trees[part].bounds(), shown[part]));
    return box;
}

Aabb AssemblyState::shown_bounds() const {
    std::vector<int> all(hidden.size());
    std::iota(all.begin(), all.end(), 0);
    return bounds_of(all);
}

const PathLeg* AssemblyState::current_movement() const {
    if (!analysed || steps_done == std::floor(steps_done))
        return nullptr;
    return &analysed->explosion.movement(static_cast<std::size_t>(steps_done), steps_done - std::floor(steps_done));
}

void AssemblyState::select(int part, bool add) {
    if (!add)
        selection.clear();
    if (part >= 0 && std::erase(selection, part) == 0)
        selection.push_back(part);
}

void AssemblyState::hide_selection() {
    for (const int part : selection)
        hidden[part] = true;
    selection.clear();
    stop_examining();
}

void AssemblyState::isolate_selection() {
    if (selection.empty())
        return;
    hidden.assign(hidden.size(), true);
    for (const int part : selection)
        hidden[part] = false;
    stop_examining();
    wants_framing = true;
}

void AssemblyState::show_all() {
    hidden.assign(hidden.size(), false);
    stop_examining();
    wants_framing = true;
}

void AssemblyState::examine(const MatrixCell& chosen) {
    overlap.reset();
    cell = chosen;
    matrix = chosen.matrix;
    selection.clear();
    wants_framing = true;
}

void AssemblyState::examine(const Overlap& chosen) {
    cell.reset();
    overlap = chosen;
    selection.clear();
    wants_framing = true;
}

void AssemblyState::stop_examining() {
    wants_framing |= cell || overlap;
    cell.reset();
    overlap.reset();
}

void AssemblyState::go_to_step(double goal) {
    const double done = steps_done;
    reassemble();
    steps_done = done;
    steps_goal = std::clamp(goal, 0.0, analysed ? static_cast<double>(analysed->explosion.steps()) : 0);
}

void AssemblyState::set_explosion(double share) {
    reassemble();
    explosion = std::clamp(share, 0.0, 1.0);
}

void AssemblyState::reassemble() {
    stop_examining();
    slid.assign(slid.size(), Vec3{0});
    explosion = steps_done = steps_goal = 0;
    wants_framing = true;
}

void AssemblyState::take(std::shared_ptr<const AnalysedAssembly> fresh) {
    analysed = std::move(fresh);
    steps_done = steps_goal = 0;
    overlap.reset();
    if (matrix >= std::ssize(analysed->report.analysis.matrices)) {
        matrix = 0;
        cell.reset();
    }
}

void AssemblyState::toggle_base(int part) {
    options.base = options.base == part ? std::nullopt : std::optional{part};
    std::erase(options.left_out, part);
}

void AssemblyState::toggle_left_out(std::span<const int> parts) {
    const bool take_back = std::ranges::all_of(parts, [&](int part) { return is_left_out(part); });
    std::erase_if(options.left_out, [&](int part) { return holds(parts, part); });
    if (!take_back)
        options.left_out.insert(options.left_out.end(), parts.begin(), parts.end());
    if (options.base && is_left_out(*options.base))
        options.base.reset();
}

void AssemblyState::group(std::vector<int> parts) {
    for (std::vector<int>& old : options.groups)
        std::erase_if(old, [&](int part) { return holds(parts, part); });
    std::ranges::sort(parts);
    options.groups.push_back(std::move(parts));
    std::erase_if(options.groups, [](const std::vector<int>& members) { return members.size() < 2; });
}

void AssemblyState::fasten(const Fastening& fastening) {
    std::erase_if(options.fastenings,
                  [&](const Fastening& old) { return old.joins(fastening.first, fastening.second); });
    options.fastenings.push_back(fastening);
}

} // namespace carom::inline assembly
