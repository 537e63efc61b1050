#include "app/assembly/parts/slide_tool.h"

#include "app/assembly/parts/picking.h"
#include "app/ui/theme.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline assembly {
namespace {

constexpr const char* limits_job = "Finding what blocks the part";
constexpr double telling_distance = 8; ///< Points that a drag must cover to show its direction.
constexpr double home_snap = 4;        ///< Points within which a part drops back to where it belongs.

/// The part, or the selection that holds it, with all that is grouped with them.
std::vector<int> moving_with(const AssemblyState& state, int part) {
    std::vector<int> parts = state.is_selected(part) ? state.selection : std::vector{part};
    for (const std::vector<int>& group : state.options.groups)
        if (std::ranges::find_first_of(group, parts) != group.end())
            parts.insert(parts.end(), group.begin(), group.end());
    std::ranges::sort(parts);
    parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
    std::erase_if(parts, [&](int member) { return state.is_left_out(member); });
    return parts;
}

/// The probe that finds where a drag is blocked knows the parts only as they were modelled, and shifted.
bool any_is_turned(const AssemblyState& state) {
    return std::ranges::any_of(state.poses(),
                               [](const Pose& pose) { return std::abs(pose.orientation.w) < 1 - 1e-12; });
}

/// How a short move from `point` along `direction` looks, with one as the length of a move across the view.
Vec2 on_screen(const View& view, const Vec3& point, const Vec3& direction) {
    const auto from = view.project(point), to = view.project(point + view.camera.pixel_size(point) * direction);
    return from && to ? *to - *from : Vec2{0};
}

/// How far along the line from `origin` the ray passes closest to it.
double along_line(const Ray& ray, const Vec3& origin, const Vec3& direction) {
    const Vec3 facing = ray.direction * dot(ray.direction, direction) - direction;
    const double slope = dot(facing, direction);
    return slope < -1e-4 ? dot(ray.origin - origin, facing) / slope : 0;
}

} // namespace

SlideTool::~SlideTool() {
    shell_.jobs.cancel(limits_job);
}

void SlideTool::choose_direction(const View& view, const AssemblyState& state) {
    const std::vector<InterferenceMatrix>& matrices = state.analysed->report.analysis.matrices;
    const Vec2 stroke = normalize(aim_ - view.pointer().origin);
    std::pair<double, int> best{-infinity, 0};
    for (int matrix = 0; matrix < std::ssize(matrices); ++matrix) {
        // A line that points nearly at the eye looks like any other, and must not win by chance.
        const Vec2 seen = on_screen(view, drag_->grip, matrices[matrix].direction);
        if (!line || *line >= std::ssize(matrices) || matrix / 2 == *line / 2)
            best = std::max(best, {dot(seen, stroke) / (length(seen) + 0.05), matrix});
    }
    drag_->direction = matrices[best.second].direction;
    drag_->name = matrices[best.second].name;
    drag_->opposite_name = matrices[best.second ^ 1].name;
}

void SlideTool::find_limits(const AssemblyState& state) {
    std::vector<int> obstacles;
    for (int part = 0; part < state.part_count(); ++part)
        if (!state.is_left_out(part) && !std::ranges::binary_search(drag_->parts, part))
            obstacles.push_back(part);
    std::vector<Vec3> offsets;
    for (const Pose& pose : state.poses())
        offsets.push_back(pose.position);
    shell_.jobs.start(limits_job,
                      [this, analysed = state.analysed, parts = drag_->parts, direction = drag_->direction, obstacles,
                       offsets](Progress& progress) -> Jobs::Finish {
                          const SlideLimit backwards =
                              analysed->probe.slide_limit(parts, obstacles, -direction, offsets);
                          progress.report(0.5);
                          const SlideLimit forwards = analysed->probe.slide_limit(parts, obstacles, direction, offsets);
                          return [this, backwards, forwards] { drag_->limits = {backwards, forwards}; };
                      });
}

bool SlideTool::follow(const View& view, AssemblyState& state) {
    Drag& drag = *drag_;
    const double span = length(state.loaded->bounds.size());
    double wanted = std::clamp(along_line(view.ray(aim_), drag.grip, drag.direction), -20 * span, 20 * span);
    const double home = drag.travel - dot(state.slid[drag.part], drag.direction);
    if (std::abs(wanted - home) < home_snap * view.camera.pixel_size(drag.grip))
        wanted = home;
    const SlideLimit& limit = (*drag.limits)[wanted > 0];
    const double travel = std::copysign(std::min(std::abs(wanted), limit.distance), wanted);
    const int blocker = std::abs(wanted) > limit.distance ? limit.blocker : -1;
    const bool changed = travel != drag.travel || blocker != drag.blocker;
    for (const int part : drag.parts)
        state.slid[part] += (travel - drag.travel) * drag.direction;
    drag.travel = travel;
    drag.blocker = blocker;

    const Vec3 reached = drag.grip + travel * drag.direction;
    const Vec3 backwards = drag.direction * std::min((*drag.limits)[0].distance, span);
    const Vec3 forwards = drag.direction * std::min((*drag.limits)[1].distance, span);
    view.line(drag.grip - backwards, drag.grip + forwards, ui::with_alpha(ui::colour::bar, 0.7));
    view.dot(reached, blocker >= 0 ? ui::colour::bad : ui::colour::bar);
    const double shown = std::abs(travel) < 1e-9 * span ? 0 : std::abs(travel);
    std::string text =
        fmt::format("{} along {}", state.analysed->report.length(shown), wanted < 0 ? drag.opposite_name : drag.name);
    if (blocker >= 0)
        text += fmt::format(", blocked by {}{}", state.name(blocker), state.hidden[blocker] ? " (hidden)" : "");
    view.label(reached, text, blocker >= 0 ? ui::colour::bad : ui::colour::text);
    return changed;
}

bool SlideTool::update(View& view, AssemblyState& state) {
    const Pointer& pointer = view.pointer();
    const bool can_slide = state.analysed && !state.examined() && !any_is_turned(state);
    const bool pointing = pointer.over && (pointer.held == Button::none || pointer.pressed != Button::none);
    const Picked hit = pointing ? pick(state, view.ray()) : Picked{};
    if (hit.part >= 0 && !drag_) {
        state.hovered = hit.part;
        shell_.hints.push_back({"Click", "select " + state.name(hit.part)});
    }
    if (pointer.clicked() || pointer.clicked(Button::right))
        state.select(hit.part, pointer.shift || pointer.ctrl);
    if (hit.part >= 0 && can_slide && !drag_ && !pointer.ctrl) {
        const std::vector<int> parts = moving_with(state, hit.part);
        const bool holds_base = state.options.base && std::ranges::binary_search(parts, *state.options.base);
        if (!holds_base)
            shell_.hints.push_back({"Left", "slide it until it is blocked"});
        if (!holds_base && pointer.pressed == Button::left) {
            drag_ = Drag{.part = hit.part, .grip = hit.point, .parts = parts};
            state.steps_goal = state.steps_done;
            view.capture();
        }
    }
    if (!drag_)
        return false;

    drag_->released |= pointer.held == Button::none;
    if (!drag_->released || pointer.released != Button::none)
        aim_ = pointer.position;
    if (drag_->direction == Vec3{0} && distance(aim_, pointer.origin) > telling_distance) {
        choose_direction(view, state);
        find_limits(state);
    }
    const bool moved = drag_->limits && follow(view, state);
    // A quick drag ends before its limits are known, and is carried out when they are.
    if (drag_->released && !shell_.jobs.running(limits_job)) {
        drag_.reset();
        return true;
    }
    return moved;
}

} // namespace carom::inline assembly
