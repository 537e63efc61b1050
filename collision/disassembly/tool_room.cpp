#include "collision/disassembly/tool_room.h"

#include "collision/interference/overlap.h"
#include "collision/mesh/builders.h"

#include <algorithm>
#include <cmath>

namespace carom::inline interference {
namespace {

// The tools, in widths across the flats.
constexpr double socket_radius = 0.7, socket_length = 2.5;
constexpr double jaw_half_width = 0.95, jaw_tip = 0.3, jaw_back = 1.0, handle_half_width = 0.4, handle_length = 8;
/// The short arm of a key, in its own widths.
constexpr double key_radius = 0.45, key_length = 4;
/// A spanner that is turned over at each stroke needs to swing through two of these.
constexpr int spanner_positions = 24;

/// The hexagon whose tools are as large as this head's.
Hexagon gauge_of(const Form& form) {
    if (form.recess)
        return {form.recess->width, form.recess->mouth, 0, form.recess->outward};
    Hexagon gauge = form.hexagon.value_or(Hexagon{});
    gauge.across_flats *= gauge.square ? std::sqrt(1.5) : 1;
    return gauge;
}

class ToolTrial {
public:
    ToolTrial(int part, const Form& form, std::span<const PreparedPart> parts, std::span<const int> others)
        : hexagon_(gauge_of(form)), axis_(*form.axis), parts_(parts) {
        const Aabb reach = Aabb{hexagon_.middle, hexagon_.middle}.grown(handle_length * hexagon_.across_flats);
        for (const int other : others)
            if (other != part && reach.overlaps(parts[other].tree.bounds()))
                near_.push_back(other);
    }

    ToolRoom for_key() const {
        return {{blockers(build::cylinder(key_radius, 0, key_length, 12), hexagon_.outward)}, {}};
    }

    ToolRoom for_flats() const {
        // A tool need not reach the very foot of the hexagon, where a washer or a rough seat may be.
        const double grip = 0.2 * hexagon_.height / hexagon_.across_flats;
        ToolRoom room{ways(grip), blockers(build::tube(0.52, 0.56, -grip, grip, 24), axis_)};
        if (room.ways.empty() && !room.pocket.empty())
            room.ways = {room.pocket};
        return room;
    }

private:
    ToolWays ways(double grip) const {
        ToolWays ways;
        for (const Vec3& outward : {axis_, -axis_})
            if (dot(outward, hexagon_.outward) >= 0)
                ways.push_back(blockers(build::tube(0.52, socket_radius, 0, socket_length, 24), outward));
        // A nut's seat is in the way from one end.
        if (ways.size() == 2 && (ways[1].empty() || seated_towards(axis_)))
            std::swap(ways[0], ways[1]);
        if (ways[0].empty())
            return {};
        ToolWays positions;
        for (int k = 0; k < spanner_positions; ++k)
            positions.push_back(blockers(spanner(grip), axis_, 2 * pi * k / spanner_positions));
        for (std::size_t k = 0; k < positions.size(); ++k) {
            std::vector<int> swing;
            for (std::size_t next = k; next < k + 3; ++next)
                std::ranges::copy(positions[next % positions.size()], std::back_inserter(swing));
            std::ranges::sort(swing);
            swing.erase(std::unique(swing.begin(), swing.end()), swing.end());
            if (swing.empty())
                return {};
            if (std::ranges::count(ways, swing) == 0)
                ways.push_back(std::move(swing));
        }
        return ways;
    }

    static TriangleMesh spanner(double half_thickness) {
        build::Outline outline{{-jaw_tip, 0.6},
                               {-jaw_tip, 0.75},
                               {0, jaw_half_width},
                               {0.5, jaw_half_width},
                               {jaw_back + 0.3, handle_half_width},
                               {handle_length, handle_half_width}};
        for (std::size_t k = outline.size(); k-- > 0;)
            outline.emplace_back(outline[k].x, -outline[k].y);
        outline.insert(outline.end(), {{0.6, -0.6}, {0.6, 0.6}});
        return build::extrude(outline, -half_thickness, half_thickness);
    }

    bool seated_towards(const Vec3& direction) const {
        const double end = 0.5 * hexagon_.height / hexagon_.across_flats;
        return !blockers(build::tube(0.42, 0.5, 0, end + 0.15, 12), direction).empty();
    }

    /// The tool is made about z, for a hexagon that is one wide.
    std::vector<int> blockers(TriangleMesh tool, const Vec3& outward, double angle = 0) const {
        const Vec3 across = perpendicular(outward),
                   x = std::cos(angle) * across + std::sin(angle) * cross(outward, across);
        const Mat3 frame = hexagon_.across_flats * Mat3{x, cross(outward, x), outward};
        for (Vec3& vertex : tool.vertices)
            vertex = hexagon_.middle + frame * vertex;
        const PreparedPart prepared{tool};
        std::vector<int> found;
        for (const int other : near_)
            if (prepared.tree.bounds().overlaps(parts_[other].tree.bounds()) && may_overlap(prepared, parts_[other], 0))
                found.push_back(other);
        return found;
    }

    Hexagon hexagon_;
    Vec3 axis_;
    std::span<const PreparedPart> parts_;
    std::vector<int> near_;
};

} // namespace

ToolRoom find_tool_room(int part, const Form& form, std::span<const PreparedPart> parts, std::span<const int> others) {
    if (!form.takes_tool())
        return {};
    const ToolTrial trial{part, form, parts, others};
    return form.recess ? trial.for_key() : trial.for_flats();
}

} // namespace carom::inline interference
