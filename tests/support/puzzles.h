#pragma once

#include "collision/interference/overlap.h"
#include "collision/mesh/topology.h"
#include "collision/planning/planner.h"
#include "tests/support/test_parts.h"

#include <array>
#include <functional>
#include <set>
#include <string_view>

/// Assemblies that no straight pull takes apart.
namespace carom::puzzles {

using Cell = std::array<int, 3>;
using Cells = std::set<Cell>;
using Meshes = std::vector<TriangleMesh>;

/// From `low` up to `high`, which is left out.
inline Cells block(const Cell& low, const Cell& high) {
    Cells cells;
    for (int x = low[0]; x < high[0]; ++x)
        for (int y = low[1]; y < high[1]; ++y)
            for (int z = low[2]; z < high[2]; ++z)
                cells.insert({x, y, z});
    return cells;
}

inline Cells joined(Cells cells, const Cells& more) {
    cells.insert(more.begin(), more.end());
    return cells;
}

inline Cells without(Cells cells, const Cells& cut) {
    std::erase_if(cells, [&](const Cell& cell) { return cut.contains(cell); });
    return cells;
}

inline void add_quad(TriangleMesh& mesh, const std::array<Vec3, 4>& corners) {
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    mesh.vertices.insert(mesh.vertices.end(), corners.begin(), corners.end());
    mesh.triangles.push_back({first, first + 1, first + 2});
    mesh.triangles.push_back({first, first + 2, first + 3});
}

/// Cubes 5 wide or, `round` the z axis, cells of 2 from a radius of 6, of 5 degrees, and of 2 along z.
inline TriangleMesh mesh_of(const Cells& cells, bool round = false) {
    const auto place = [&](const Cell& at) {
        const double angle = at[1] % 72 * pi / 36, radius = 6 + 2 * at[0];
        return round ? Vec3{radius * std::cos(angle), radius * std::sin(angle), 2 * at[2]}
                     : 5.0 * Vec3{at[0], at[1], at[2]};
    };
    TriangleMesh mesh;
    for (const Cell& cell : cells) {
        for (int face = 0; face < 6; ++face) {
            const int axis = face / 2, side = face % 2;
            Cell next = cell;
            next[axis] += 2 * side - 1;
            next[1] = round ? (next[1] + 72) % 72 : next[1];
            std::array<Vec3, 4> corners;
            for (int k = 0; k < 4; ++k) {
                Cell at = cell;
                at[axis] += side;
                at[(axis + 2 - side) % 3] += (k + 1) / 2 % 2;
                at[(axis + 1 + side) % 3] += k / 2;
                corners[k] = place(at);
            }
            if (!cells.contains(next))
                add_quad(mesh, corners);
        }
    }
    weld(mesh, 1e-9);
    return mesh;
}

/// A cube at the blind end of a channel that bends at random, and opens only after so many legs.
inline Meshes cube_in_channel(Random& random, int legs) {
    Cells channel{{1, 1, 1}};
    Cell at{1, 1, 1};
    int axis = random.below(3);
    for (int leg = 0; leg <= legs; ++leg) {
        axis = (axis + 1 + random.below(2)) % 3;
        for (int steps = 2 + random.below(2); steps > 0; --steps) {
            ++at[axis];
            channel.insert(at);
        }
    }
    Cell end{at[0] + 2, at[1] + 2, at[2] + 2};
    --end[axis];
    return {mesh_of(without(block({0, 0, 0}, end), channel)), mesh_of({{1, 1, 1}})};
}

/// Three pieces of a cube, of which the first comes away after seven moves and no fewer.
inline Meshes interlocking_cube() {
    constexpr std::string_view letters = "cc.cccccbbbcbabbccccaaab..acbaa.ccc.ccbbbbccb.acbbcccbbbbbcb.ccb";
    std::array<Cells, 3> pieces;
    for (int k = 0; k < 64; ++k)
        if (letters[k] != '.')
            pieces.at(letters[k] - 'a').insert({k % 4, k / 4 % 4, k / 16});
    return {mesh_of(pieces[0]), mesh_of(pieces[1]), mesh_of(pieces[2])};
}

/// The plug is pressed in by 2, turned by `steps` times 5 degrees, and drawn out. Its groove runs on for `beyond` more.
inline Meshes bayonet(int steps, int beyond = 0) {
    Cells plug = block({0, 0, 2}, {1, 72, 10}), socket = block({1, 0, 0}, {3, 72, 7});
    for (const int a : {0, 36}) {
        plug = joined(plug, block({1, a, 3}, {2, a + 3, 4}));
        socket = without(socket, block({1, a, 2}, {2, a + 3, 4}));
        socket = without(socket, block({1, a, 2}, {2, a + steps + beyond + 3, 3}));
        socket = without(socket, block({1, a + steps, 2}, {2, a + steps + 3, 7}));
    }
    return {mesh_of(socket, true), mesh_of(plug, true)};
}

struct Thread {
    double root = 5, pitch = 1.5;
    int starts = 1; ///< Negative for a left hand.
    int sides = 36;
};

/// A rod with a V thread half a pitch deep or, with an `outer` radius, a round nut with that thread inside.
inline TriangleMesh threaded(const Thread& thread, double low, double high, double outer = 0) {
    const auto polar = [&](double radius, int side, double z) {
        const double angle = 2 * pi * (side % thread.sides) / thread.sides;
        return Vec3{radius * std::cos(angle), radius * std::sin(angle), z};
    };
    const auto at = [&](int side, int row) {
        const double lead = static_cast<double>(thread.starts * side) / thread.sides;
        const double z = std::clamp(thread.pitch * (0.5 * row + lead), low, high),
                     phase = glm::fract(z / thread.pitch - lead);
        return polar(thread.root + thread.pitch * std::min(phase, 1 - phase), side, z);
    };
    const int spare = 2 * std::abs(thread.starts) + 2;
    const int first = static_cast<int>(2 * low / thread.pitch) - spare,
              last = static_cast<int>(2 * high / thread.pitch) + spare;
    TriangleMesh mesh;
    for (int side = 0; side < thread.sides; ++side) {
        for (int row = first; row < last; ++row)
            add_quad(mesh, {at(side, row), at(side + 1, row), at(side + 1, row + 1), at(side, row + 1)});
        const std::array rim{polar(outer, side, low), polar(outer, side + 1, low), polar(outer, side + 1, high),
                             polar(outer, side, high)};
        add_quad(mesh, {rim[0], rim[1], at(side + 1, first), at(side, first)});
        add_quad(mesh, {rim[2], rim[3], at(side, last), at(side + 1, last)});
        add_quad(mesh, {rim[1], rim[0], rim[3], rim[2]});
    }
    weld(mesh, 1e-9);
    repair(mesh);
    return mesh;
}

/// Round wire along a curve of a number from 0 to 1, which never runs along z.
inline TriangleMesh wire(const std::function<Vec3(double)>& curve, double radius, int rings, bool looped = false) {
    constexpr int sides = 12;
    const auto point = [&](int ring, int side) {
        const double share = static_cast<double>(ring) / (looped ? rings : rings - 1), angle = 2 * pi * side / sides;
        const Vec3 along = normalize(curve(share + 1e-4) - curve(share - 1e-4)),
                   out = normalize(cross(along, Vec3{0, 0, 1}));
        return curve(share) + radius * (std::cos(angle) * out + std::sin(angle) * cross(along, out));
    };
    return build::loft(rings, sides, point, looped);
}

inline TriangleMesh ring(double radius, double wire_radius) {
    return wire(
        [&](double s) {
            return radius * Vec3{std::cos(2 * pi * s), std::sin(2 * pi * s), 0};
        },
        wire_radius, 32, true);
}

/// A wire that winds like a river, through an eye that is little wider than it.
inline Meshes crooked_wire_in_eye() {
    const auto river = [](double s) {
        return Vec3{36 * (s - 0.5), 6 * std::cos(4 * pi * s), 3 * std::sin(6 * pi * s) * (s - 0.5)};
    };
    return {build::placed(ring(2.6, 1), {river(0.5), from_rotation_vector({0, pi / 2, 0})}), wire(river, 1, 100)};
}

/// Two nails, each bent into a loop whose ends cross with a gap of `gap` times their thickness, and linked.
inline Meshes bent_nails(double gap) {
    const auto curve = [gap](double s) {
        constexpr double radius = 4, arc = 0.75 * pi, leg = 16;
        const double along = (2 * s - 1) * (radius * arc + leg), angle = std::clamp(along / radius, -arc, arc);
        const Vec3 out{std::cos(angle), std::sin(angle), 0};
        return radius * out + (along - radius * angle) * Vec3{-out.y, out.x, 0} + Vec3{0, 0, (1 + gap) * angle / arc};
    };
    const TriangleMesh nail = wire(curve, 1, 90);
    return {nail,
            build::placed(nail, {{4, 0, 0}, from_rotation_vector({pi / 2, 0, 0}) * from_rotation_vector({0, 0, pi})})};
}

inline AssemblyAnalysis planned(std::span<const Part> parts, AssemblyOptions options = {}, double effort = 1) {
    options.method = InterferenceMethod::geometric;
    Progress progress;
    planning::Planner planner{parts, options, effort};
    return analyse_assembly(parts, options, nullptr, progress, &planner);
}

/// The deepest overlap, if any is over `least`, at so many moments of a leg. It shares no code with the planner's
/// proof.
inline double depth_along(std::span<const Part> parts, std::span<const Pose> poses, const PathLeg& leg, int fixed,
                          double least, int moments) {
    const TriangleMesh other = build::placed(parts[fixed].mesh, poses[fixed]);
    const PreparedPart prepared{other};
    double deepest = 0;
    for (const int part : leg.parts) {
        for (int k = 1; k <= moments; ++k) {
            const TriangleMesh own = build::placed(parts[part].mesh, leg.applied(poses[part], (k - 0.37) / moments));
            if (const auto found = find_overlap(PreparedPart{own}, prepared, least))
                deepest = std::max(deepest, found->depth);
        }
    }
    return deepest;
}

/// The same over all the legs and pulls of an order.
inline double depth_of_replay(std::span<const Part> parts, const AssemblyAnalysis& analysis, double least,
                              int moments = 8) {
    std::vector<Pose> poses(parts.size());
    double deepest = 0;
    for (const DisassemblyStep& step : analysis.sequence) {
        std::vector<int> group = step.move;
        group.insert(group.end(), step.from.begin(), step.from.end());
        const auto replay = [&](const PathLeg& leg) {
            for (const int other : group)
                if (std::ranges::count(leg.parts, other) == 0)
                    deepest = std::max(deepest, depth_along(parts, poses, leg, other, least, moments));
        };
        for (const PathLeg& leg : step.path) {
            replay(leg);
            follow({&leg, 1}, poses);
        }
        replay({step.move, length(parts[step.from[0]].mesh.bounds().size()) * step.direction});
    }
    return deepest;
}

} // namespace carom::puzzles
