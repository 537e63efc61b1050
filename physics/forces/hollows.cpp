// The walls' planes cut the space around them into convex rooms. The part of a room under a level is in one piece, so
// the fluid fills all of it once it has any opening into it that is partly under that level.

#include "physics/forces/hollows.h"

#include "collision/base/disjoint_sets.h"
#include "collision/base/random.h"
#include "collision/mesh/builders.h"
#include "collision/solid/surface.h"

#include <algorithm>
#include <utility>

namespace carom::physics {
namespace {

/// Shares of the compound's reach: the widest gap that holds the fluid back, and rounding.
constexpr double seam = 2e-4, rounding = 1e-10;
constexpr std::size_t most_wall_triangles = 60, least_walls = 3;

struct Side {
    Vec3 normal; ///< Outward.
    double offset;
    std::vector<Vec3> corners; ///< Anticlockwise.

    double height(const Vec3& point) const { return dot(normal, point) - offset; }
};
using Sides = std::vector<Side>; ///< Of a convex polyhedron.

/// What is under a side's plane, of a convex polygon.
std::vector<Vec3> clipped(const std::vector<Vec3>& corners, const Side& by, double noise) {
    std::vector<Vec3> kept;
    for (std::size_t k = 0; k < corners.size(); ++k) {
        const Vec3 &p = corners[k], &q = corners[(k + 1) % corners.size()];
        const double from = by.height(p), to = by.height(q);
        if (from <= noise)
            kept.push_back(p);
        if (std::min(from, to) < -noise && std::max(from, to) > noise)
            kept.push_back(mix(p, q, from / (from - to)));
    }
    return kept.size() < 3 ? std::vector<Vec3>{} : kept;
}

std::vector<Vec3> clipped(std::vector<Vec3> corners, const Sides& by, double noise) {
    for (const Side& side : by)
        corners = clipped(corners, side, noise);
    return corners;
}

bool reaches_under(const Sides& room, const Side& plane, double noise) {
    return std::ranges::any_of(room, [&](const Side& side) {
        return std::ranges::any_of(side.corners, [&](const Vec3& corner) { return plane.height(corner) < -noise; });
    });
}

Side flipped(const Side& side) {
    return {-side.normal, -side.offset};
}

/// About the width of a polygon: twice its area over its perimeter.
double width_of(const std::vector<Vec3>& corners) {
    Vec3 twice_area{0};
    double perimeter = 0;
    for (std::size_t k = 0; k < corners.size(); ++k) {
        const Vec3 &p = corners[k], &q = corners[(k + 1) % corners.size()];
        twice_area += cross(p - corners[0], q - corners[0]);
        perimeter += length(q - p);
    }
    return perimeter > 0 ? length(twice_area) / perimeter : 0;
}

/// The part of a room under a plane that passes through it.
Sides part_under(const Sides& room, Side plane, double reach) {
    const Vec3 middle = plane.normal * plane.offset, u = perpendicular(plane.normal) * (4 * reach),
               v = cross(plane.normal, u);
    plane.corners = clipped({middle + u + v, middle - u + v, middle - u - v, middle + u - v}, room, rounding * reach);
    Sides part{plane};
    for (const Side& side : room)
        if (std::vector<Vec3> corners = clipped(side.corners, plane, rounding * reach); !corners.empty())
            part.push_back({side.normal, side.offset, std::move(corners)});
    return part;
}

/// Appends what is left of a room outside a wall.
void carve(Sides room, const Sides& wall, double reach, std::vector<Sides>& out) {
    const std::size_t first = out.size();
    const Sides whole = room;
    for (const Side& side : wall) {
        if (!reaches_under(room, side, rounding * reach)) {
            out.resize(first);
            return out.push_back(whole);
        }
        if (reaches_under(room, flipped(side), rounding * reach)) {
            out.push_back(part_under(room, flipped(side), reach));
            room = part_under(room, side, reach);
        }
    }
}

/// Nothing unless the mesh is convex, and has few faces.
Sides sides_of(const TriangleMesh& mesh, double noise) {
    Sides sides;
    for (std::size_t k = 0; k < mesh.triangles.size() && mesh.triangles.size() <= most_wall_triangles; ++k) {
        const auto [a, b, c] = mesh.corners(k);
        const Vec3 normal = normalize(cross(b - a, c - a));
        const Side side{normal, dot(normal, a), {a, b, c}};
        if (!std::ranges::all_of(mesh.vertices, [&](const Vec3& vertex) { return side.height(vertex) <= noise; }))
            return {};
        sides.push_back(side);
    }
    return sides;
}

/// Moves each side that nearly lies against one of an earlier wall onto it.
void close_seams(std::vector<Sides>& walls, double width) {
    for (std::size_t k = 1; k < walls.size(); ++k)
        for (Side& side : walls[k])
            for (const Sides& earlier : std::span{walls}.first(k))
                for (const Side& other : earlier)
                    if (length(side.normal + other.normal) < seam && std::abs(side.offset + other.offset) < width)
                        side = flipped(other);
}

Immersion space_of(const Sides& room) {
    TriangleMesh mesh;
    for (const Side& side : room) {
        const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
        mesh.vertices.insert(mesh.vertices.end(), side.corners.begin(), side.corners.end());
        for (std::uint32_t k = 2; k < side.corners.size(); ++k)
            mesh.triangles.push_back({first, first + k - 1, first + k});
    }
    return {mesh, true};
}

/// Where a side of one room lies against another room.
std::vector<Vec3> shared_with(const Side& side, const Sides& other, double noise) {
    const auto facing = [&](const Side& theirs) {
        return std::abs(side.offset + theirs.offset) <= noise && length(side.normal + theirs.normal) < 1e3 * rounding;
    };
    return std::ranges::any_of(other, facing) ? clipped(side.corners, other, noise) : std::vector<Vec3>{};
}

/// Straight up from each wall's faces, and a spread of slants.
std::vector<Vec3> trial_directions(const std::vector<Sides>& walls) {
    std::vector<Vec3> ups;
    const auto add = [&](const Vec3& up) {
        if (std::ranges::none_of(ups, [&](const Vec3& known) { return dot(known, up) > 0.995; }))
            ups.push_back(up);
    };
    for (const Sides& wall : walls)
        for (const Side& side : wall)
            add(side.normal);
    Random random;
    for (int k = 0; k < 100; ++k)
        add(random.direction());
    return ups;
}

} // namespace

Hollows::Hollows(const Compound& compound, const Vec3& origin) {
    const double reach = compound.reach(), noise = 100 * rounding * reach;
    std::vector<Sides> walls;
    std::vector<TriangleMesh> others;
    for (const Compound::Piece& piece : compound.pieces()) {
        TriangleMesh mesh =
            build::placed(surface_mesh(*piece.shape), {piece.pose.position - origin, piece.pose.orientation});
        if (Sides wall = sides_of(mesh, noise); !wall.empty())
            walls.push_back(std::move(wall));
        else if (!mesh.triangles.empty())
            others.push_back(std::move(mesh));
    }
    if (walls.size() < least_walls)
        return;
    close_seams(walls, seam * reach);
    const double bound = 1.1 * reach;
    std::vector<Sides> spaces{sides_of(build::box(Vec3{-bound}, Vec3{bound}), noise)};
    for (const Sides& wall : walls) {
        std::vector<Sides> left;
        for (Sides& space : spaces)
            carve(std::move(space), wall, bound, left);
        spaces = std::move(left);
    }

    const auto outside = static_cast<std::uint32_t>(spaces.size());
    for (std::uint32_t a = 0; a < outside; ++a) {
        rooms_.push_back({space_of(spaces[a])});
        for (const Side& side : spaces[a]) {
            if (side.offset > bound - noise)
                openings_.push_back({a, outside, side.corners});
            for (std::uint32_t b = 0; b < a; ++b)
                if (std::vector<Vec3> corners = shared_with(side, spaces[b], noise); width_of(corners) > seam * reach)
                    openings_.push_back({a, b, std::move(corners)});
        }
    }
    for (const TriangleMesh& mesh : others) {
        Immersion piece(mesh, false);
        const Vec3 centre = piece.whole().moment / piece.whole().volume;
        const auto home = std::ranges::find_if(spaces, [&](const Sides& space) {
            return std::ranges::all_of(space, [&](const Side& side) { return side.height(centre) <= 0; });
        });
        if (home != spaces.end())
            rooms_[home - spaces.begin()].contents.push_back(std::move(piece));
    }

    // Most rooms are wet however the body lies. They are left out, so that a compound with no hollow costs nothing.
    std::vector<std::uint8_t> kept(rooms_.size());
    for (const Vec3& up : trial_directions(walls))
        mark_pockets(up, seam * reach, kept);
    keep_only(kept);
}

/// Marks the rooms that stay dry until the level is more than `depth` over their floors.
void Hollows::mark_pockets(const Vec3& up, double depth, std::vector<std::uint8_t>& marks) const {
    std::vector<double> spills(rooms_.size() + 1, infinity), sills;
    spills.back() = -infinity;
    for (const Opening& opening : openings_)
        sills.push_back(opening.sill(up));
    for (bool changed = true; std::exchange(changed, false);)
        for (std::size_t k = 0; k < openings_.size(); ++k) {
            double &a = spills[openings_[k].a], &b = spills[openings_[k].b];
            if (const double through = std::max(std::min(a, b), sills[k]); through < std::max(a, b)) {
                (a < b ? b : a) = through;
                changed = true;
            }
        }
    for (std::size_t k = 0; k < rooms_.size(); ++k)
        if (marks[k] == 0 && rooms_[k].space.below(up, spills[k] - depth).volume > depth * depth * depth)
            marks[k] = 1;
}

double Hollows::Opening::sill(const Vec3& up) const {
    double lowest = infinity;
    for (const Vec3& corner : corners)
        lowest = std::min(lowest, dot(corner, up));
    return lowest;
}

/// The other rooms become part of the outside.
void Hollows::keep_only(const std::vector<std::uint8_t>& kept) {
    const auto outside = static_cast<std::uint32_t>(std::ranges::count(kept, 1));
    std::vector<std::uint32_t> places(rooms_.size() + 1, outside);
    std::vector<Room> rooms;
    for (std::size_t k = 0; k < kept.size(); ++k)
        if (kept[k] != 0) {
            places[k] = static_cast<std::uint32_t>(rooms.size());
            rooms.push_back(std::move(rooms_[k]));
        }
    rooms_ = std::move(rooms);
    for (Opening& opening : openings_) {
        opening.a = places[opening.a];
        opening.b = places[opening.b];
    }
    std::erase_if(openings_, [](const Opening& opening) { return opening.a == opening.b; });
}

Displacement Hollows::below(const Vec3& up, double level) const {
    Displacement dry;
    if (rooms_.empty())
        return dry;
    DisjointSets joined(rooms_.size() + 1);
    for (const Opening& opening : openings_)
        if (opening.sill(up) < level)
            joined.join(opening.a, opening.b);
    const auto outside = static_cast<std::uint32_t>(rooms_.size());
    for (std::uint32_t k = 0; k < outside; ++k) {
        if (joined.find(k) == joined.find(outside))
            continue;
        dry.add(rooms_[k].space.below(up, level));
        for (const Immersion& piece : rooms_[k].contents) {
            const Displacement counted = piece.below(up, level);
            dry.add({-counted.volume, -counted.moment});
        }
    }
    return dry;
}

} // namespace carom::physics
