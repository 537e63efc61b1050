#include "app/assembly/parts/assembly_state.h"

#include "app/ui/paint.h"
#include "app/ui/widgets.h"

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

std::string AssemblyState::short_name(int part, double width) const {
    constexpr std::string_view breaks = " _-/.:";
    const std::string stem{name_stem(name(part))}, ending = name(part).substr(stem.size());
    const std::size_t telling = loaded->telling_places[part];
    const std::size_t wanted = std::min(stem.find_first_of(breaks, telling), stem.size());
    const double room = width - ui::text_size(ending).x;
    // Words are dropped from the front until the telling one shows.
    for (std::size_t cut = 0;;) {
        const std::string lead = cut > 0 ? "…" : "", text = ui::elided(lead + stem.substr(cut), room);
        const std::size_t next = stem.find_first_of(breaks, cut);
        if (text.starts_with(lead + stem.substr(cut, wanted - cut)) || next >= telling)
            return text + ending;
        cut = next + 1;
    }
}

std::optional<std::pair<int, int>> AssemblyState::examined() const {
    if (cell)
        return std::pair{cell->moving, cell->fixed};
    if (overlap)
        return std::pair{overlap->first, overlap->second};
    return gap ? std::optional{std::pair{gap->first, gap->second}} : std::nullopt;
}

bool AssemblyState::is_selected(int part) const {
    return holds(selection, part);
}

bool AssemblyState::is_left_out(int part) const {
    return holds(options.left_out, part);
}

bool AssemblyState::is_shown(int part) const {
    if (const auto pair = examined())
        return part == pair->first || part == pair->second;
    return !hidden[part] && !is_left_out(part);
}

std::vector<Pose> AssemblyState::poses() const {
    if (!running.empty())
        return running;
    if (!analysed || examined())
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
    stop_examining();
    cell = chosen;
    matrix = chosen.matrix;
    selection.clear();
    wants_framing = true;
}

void AssemblyState::examine(const Overlap& chosen) {
    stop_examining();
    overlap = chosen;
    selection.clear();
    wants_framing = true;
}

void AssemblyState::examine(const Clearance& chosen) {
    stop_examining();
    gap = chosen;
    selection.clear();
    wants_framing = true;
}

void AssemblyState::stop_examining() {
    wants_framing |= examined().has_value();
    cell.reset();
    overlap.reset();
    overlap_region.reset();
    gap.reset();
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
    comparison.reset();
    if (!cell)
        stop_examining();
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
    if (options.extract && is_left_out(*options.extract))
        options.extract.reset();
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

void AssemblyState::accept(Acceptance acceptance) {
    std::erase_if(options.accepted,
                  [&](const Acceptance& old) { return old.joins(acceptance.first, acceptance.second); });
    options.accepted.push_back(std::move(acceptance));
}

void AssemblyState::toggle_flexible(std::span<const int> parts) {
    if (std::erase_if(options.flexible, [&](int part) { return holds(parts, part); }) < parts.size())
        options.flexible.insert(options.flexible.end(), parts.begin(), parts.end());
}

void AssemblyState::toggle_unit(const std::string& kind) {
    if (std::erase(options.units, kind) == 0)
        options.units.push_back(kind);
}

void AssemblyState::toggle_extract(int part) {
    options.extract = options.extract == part ? std::nullopt : std::optional{part};
    std::erase(options.left_out, part);
}

} // namespace carom::inline assembly
