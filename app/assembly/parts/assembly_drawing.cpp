#include "app/assembly/parts/assembly_drawing.h"

#include "app/assembly/core/bench.h"
#include "app/assembly/parts/cell_inspector.h"
#include "app/shell/view.h"

#include <algorithm>

namespace carom::inline assembly {
namespace {

constexpr double examined_opacity = 0.35, ghost_opacity = 0.1;

Rgba colour_in_view(const AssemblyState& state, int part, int blocker) {
    if (const auto pair = state.examined())
        return with_opacity(part == pair->first ? moving_part_colour : fixed_part_colour, examined_opacity);
    const Rgba own = state.loaded->colours[part];
    if (state.is_ghost(part))
        return with_opacity(own, ghost_opacity);
    return part == blocker ? mix(own, collision_region_colour, 0.6) : own;
}

void add_regions(DrawList& list, const std::shared_ptr<const CellDetail>& detail, const Camera& camera) {
    // The regions lie in the parts' own faces, so they are brought a hair towards the eye.
    const Pose lifted{-1e-3 * camera.distance * camera.forward()};
    const Rgba colour = detail->entry == Interference::collision ? collision_region_colour : contact_region_colour;
    for (const TriangleMesh* region : {&detail->moving_region, &detail->fixed_region})
        if (!region->triangles.empty())
            list.meshes.push_back({.mesh = {detail, region}, .pose = lifted, .colour = colour});
}

void point_along(const View& view, const Aabb& box, const Vec3& direction, std::string_view text) {
    if (box.empty())
        return;
    const Vec3 tip =
        box.centre() + direction * (0.5 * dot(box.size(), abs(direction)) + 36 * view.camera.pixel_size(box.centre()));
    view.arrow(box.centre(), tip, ui::colour::bar, 2.5);
    view.dot(box.centre(), ui::colour::bar);
    view.label(tip, text);
}

/// Draws the axis of a turn, and an arrow three quarters of the way round it.
void point_round(const View& view, const Aabb& box, const PathLeg& leg, double way, std::string_view text) {
    constexpr int chords = 24, head_chords = 2;
    const double pixel = view.camera.pixel_size(box.centre());
    const Vec3 middle = leg.through + dot(box.centre() - leg.through, leg.axis) * leg.axis;
    const Vec3 outwards = way * dot(leg.shift, leg.axis) < 0 ? -leg.axis : leg.axis;
    const Vec3 end = middle + (0.5 * dot(box.size(), abs(leg.axis)) + 24 * pixel) * outwards;
    const Vec3 step = std::copysign(1.5 * pi / chords, way * leg.turn) * leg.axis;
    const auto on_arc = [&](double k) {
        return end + from_rotation_vector(k * step) * (32 * pixel * perpendicular(leg.axis));
    };
    view.line(middle, end, ui::colour::bar);
    for (int k = 0; k < chords - head_chords; ++k)
        view.line(on_arc(k), on_arc(k + 1), ui::colour::bar, 2.5);
    view.arrow(on_arc(chords - head_chords), on_arc(chords), ui::colour::bar, 2.5);
    view.label(end + 36 * pixel * outwards, text);
}

} // namespace

std::optional<SectionPlane> section_plane(const AssemblyState& state) {
    if (!state.section.on)
        return std::nullopt;
    Vec3 normal{0};
    normal[state.section.axis] = state.section.flipped ? -1 : 1;
    // A face that lies in the plane would flicker, and symmetrical parts have them at one half.
    const Aabb& box = state.loaded->bounds;
    return SectionPlane{box.min + (state.section.share + 1e-4) * box.size(), normal};
}

DrawList draw_list_of(const AssemblyState& state, const View& view, const std::shared_ptr<const CellDetail>& detail,
                      int blocker) {
    DrawList list{.section = section_plane(state), .grid = false, .shadows = false, .studio = true};
    const std::vector<Pose> poses = state.poses();
    const PathLeg* const leg = state.current_movement();
    for (int part = 0; part < state.part_count(); ++part) {
        if (!state.is_shown(part))
            continue;
        const bool chosen = state.is_selected(part) || (leg && std::ranges::count(leg->parts, part) > 0);
        const bool hovered = part == state.hovered && !state.examined();
        list.meshes.push_back({.mesh = {state.loaded, &state.loaded->document.parts[part].mesh},
                               .pose = poses[part],
                               .colour = colour_in_view(state, part, blocker),
                               .outline = chosen    ? Outline::selected
                                          : hovered ? Outline::hovered
                                                    : Outline::none});
    }
    if (state.cell && detail)
        add_regions(list, detail, view.camera);
    if (state.overlap_region && !state.overlap_region->triangles.empty())
        list.meshes.push_back({.mesh = state.overlap_region,
                               .pose = {-1e-3 * view.camera.distance * view.camera.forward()},
                               .colour = collision_region_colour});
    return list;
}

Aabb framing_box(const AssemblyState& state, const Camera& camera) {
    const Quat to_camera = conjugate(camera.orientation);
    const std::vector<Pose> poses = state.poses();
    Aabb seen;
    for (int part = 0; part < state.part_count(); ++part)
        if (state.is_shown(part))
            seen.include(transformed(state.loaded->trees[part].bounds(),
                                     {to_camera * poses[part].position, to_camera * poses[part].orientation}));
    if (seen.empty())
        return seen;
    const auto height_needed = [&](const Vec3& size) {
        return std::max(size.x * camera.viewport.y / camera.viewport.x, size.y);
    };
    const double half =
        height_needed(seen.size()) / height_needed(transformed({Vec3{-1}, Vec3{1}}, {Vec3{0}, to_camera}).size());
    const Vec3 centre = camera.orientation * seen.centre();
    return {centre - half, centre + half};
}

void show_gap(const View& view, const std::array<Vec3, 2>& ends, std::string_view text, std::uint32_t colour) {
    view.line(ends[0], ends[1], ui::colour::bar, 4);
    view.line(ends[0], ends[1], colour, 2);
    for (const Vec3& end : ends) {
        view.dot(end, ui::colour::bar, 5);
        view.dot(end, colour);
    }
    if (!text.empty())
        view.label((ends[0] + ends[1]) / 2.0, text, colour);
}

void annotate(const AssemblyState& state, const View& view) {
    if (!state.analysed)
        return;
    const AssemblyReport& report = state.analysed->report;
    if (const auto& cell = state.cell) {
        point_along(view, state.bounds_of({&cell->moving, 1}), report.analysis.matrices[cell->matrix].direction,
                    report.direction(cell->matrix));
    } else if (const auto& overlap = state.overlap) {
        view.dot(overlap->point, IM_COL32_WHITE, 7);
        view.dot(overlap->point, imgui_colour(collision_region_colour), 5);
        view.label(overlap->point, report.length(overlap->depth) + " deep");
    } else if (const auto& gap = state.gap) {
        show_gap(view, gap->points, gap->distance > 0 ? report.length(gap->distance) + " apart" : "touching",
                 ui::colour::warning);
    } else if (const PathLeg* leg = state.current_movement()) {
        const Aabb box = state.bounds_of(leg->parts);
        const double way = state.steps_goal < state.steps_done ? -1 : 1;
        if (leg->turn != 0 && !box.empty())
            point_round(view, box, *leg, way, report.names(leg->parts, 3));
        else
            point_along(view, box, way * normalize(leg->shift), report.names(leg->parts, 3));
    }
}

} // namespace carom::inline assembly
