#include "collision/disassembly/clearances.h"

#include "collision/base/parallel.h"
#include "collision/mesh/rounding.h"
#include "collision/mesh/signed_surface.h"

#include <algorithm>
#include <map>
#include <mutex>

namespace carom::inline interference {
namespace {

double box_distance(const Aabb& a, const Aabb& b) {
    return length(glm::max(glm::max(a.min - b.max, b.min - a.max), 0.0));
}

Vec3 foot_on(const Ray& axis, const Vec3& point) {
    return axis.at(dot(point - axis.origin, axis.direction));
}

bool are_within(const PreparedPart& a, const PreparedPart& b, double gap) {
    return a.tree.any_pair(
               b.tree, [&](const Aabb& box, const Aabb& other) { return box.grown(gap).overlaps(other); },
               [&](const Triangle& first, const Triangle& second) {
                   return triangle_penetration(first, second, -gap) &&
                          closest_between_triangles(first, second).distance_squared() <= gap * gap;
               }) ||
           may_overlap(a, b, 0);
}

/// One triangle, and the cylinder that it stands for, if any.
struct GaugedFacet {
    Triangle corners;
    const RoundFace* face;
    const RoundFace* bore_beside; ///< Whose rim it has an edge on.

    GaugedFacet(const GaugedPart& part, std::uint32_t triangle)
        : corners(part.tree.corners(triangle)), face(part.round.at(triangle)),
          bore_beside(part.bore_beside[triangle] < 0 ? nullptr : &part.round.faces[part.bore_beside[triangle]]) {}

    /// Whether a gap is measured across that bore from the sliver of this triangle that stands out into it.
    bool overhangs(const Vec3& point, const Vec3& line) const {
        return bore_beside != nullptr &&
               bore_beside->distance_from_axis(point) < bore_beside->radius - bore_beside->error &&
               std::abs(dot(line, bore_beside->axis.direction)) <= 0.7 * length(line) + bore_beside->error;
    }

    /// Whether the facet's arc passes through this direction from the axis.
    bool spans(const Vec3& outward) const {
        const Vec3 normal = unit_or_zero(area_normal(corners));
        return (face->hollow ? -1 : 1) * dot(normal, outward) >= std::cos(0.55 * face->step);
    }
    Vec3 on_cylinder(const Vec3& point) const {
        const Vec3 foot = foot_on(face->axis, point);
        return foot + face->radius * unit_or_zero(point - foot);
    }
};

/// Branch and bound over two trees of triangles.
class GapSearch {
public:
    GapSearch(const GaugedPart& a, const GaugedPart& b, double limit)
        : a_(a), b_(b), noise_(a.rounding + b.rounding), best_{.distance = limit - noise_} {}

    std::optional<Clearance> run() && {
        if (!a_.tree.nodes().empty() && !b_.tree.nodes().empty())
            descend(0, 0);
        return found_ ? std::optional{best_} : std::nullopt;
    }

private:
    using Node = TriangleTree::Node;

    bool hopeless(double gap) const {
        return (found_ && best_.distance == 0) ||
               gap - a_.sagitta - b_.sagitta >= best_.distance - (found_ ? noise_ : 0);
    }

    void descend(std::uint32_t first, std::uint32_t second) {
        const Node &a = a_.tree.nodes()[first], &b = b_.tree.nodes()[second];
        if (hopeless(box_distance(a.box, b.box)))
            return;
        if (a.is_leaf() && b.is_leaf()) {
            for (const std::uint32_t i : a_.tree.triangles_of(a))
                for (const std::uint32_t j : b_.tree.triangles_of(b))
                    measure({a_, i}, {b_, j});
            return;
        }
        const bool split_a = !a.is_leaf() && (b.is_leaf() || half_area(a.box) > half_area(b.box));
        const std::span<const Node> children = (split_a ? a_ : b_).tree.nodes().subspan((split_a ? a : b).first, 2);
        const Aabb& other = (split_a ? b : a).box;
        const std::uint32_t nearer =
            box_distance(children[1].box, other) < box_distance(children[0].box, other) ? 1 : 0;
        for (const std::uint32_t child : {nearer, 1 - nearer})
            descend(split_a ? a.first + child : first, split_a ? second : b.first + child);
    }

    void measure(const GaugedFacet& a, const GaugedFacet& b) {
        if (hopeless(box_distance(bounds_of(a.corners), bounds_of(b.corners))))
            return;
        const ClosestPair closest = closest_between_triangles(a.corners, b.corners);
        if (hopeless(distance(closest.first, closest.second)))
            return;
        Clearance gap = a.face != nullptr && (b.face == nullptr || a.face->hollow) ? from_round(a, b, closest)
                        : b.face != nullptr ? swapped(from_round(b, a, {closest.second, closest.first}))
                                            : plain(closest);
        gap.distance = gap.distance < noise_ ? 0 : gap.distance;
        const Vec3 line = gap.points[1] - gap.points[0];
        if (gap.distance < best_.distance && !a.overhangs(gap.points[0], line) && !b.overhangs(gap.points[1], line)) {
            best_ = gap;
            found_ = true;
        }
    }

    static Clearance plain(const ClosestPair& pair) {
        return {.distance = distance(pair.first, pair.second), .points = {pair.first, pair.second}};
    }
    static Clearance swapped(Clearance gap) {
        std::swap(gap.points[0], gap.points[1]);
        return gap;
    }

    /// Measures along a radius of the first facet's cylinder, to the second facet or to its own cylinder.
    Clearance from_round(const GaugedFacet& own, const GaugedFacet& other, const ClosestPair& closest) const {
        const RoundFace& face = *own.face;
        const Vec3 line = closest.second - closest.first;
        if (std::abs(dot(line, face.axis.direction)) > 0.2 * length(line) + noise_)
            return plain(closest);
        Vec3 point = closest.second;
        if (other.face != nullptr && length(cross(face.axis.direction, other.face->axis.direction)) < 1e-3) {
            const Vec3 centre = foot_on(other.face->axis, point), apart = centre - foot_on(face.axis, centre);
            const Vec3 towards = (face.hollow ? 1.0 : -1.0) * unit_or_zero(apart);
            point = apart != Vec3{0} && other.spans(towards) ? centre + other.face->radius * towards
                                                             : other.on_cylinder(point);
        } else if (!face.hollow) {
            const auto along = [&](const Vec3& p) { return dot(p, face.axis.direction); };
            const auto [low, high] = std::ranges::minmax(own.corners, {}, along);
            const Vec3 end = foot_on(face.axis, high);
            point = closest_between_triangles({foot_on(face.axis, low), end, end}, other.corners).second;
        }
        const double gap = (face.hollow ? -1 : 1) * (face.distance_from_axis(point) - face.radius);
        // Beyond the facet's own arc, or behind it, the cylinder need not be there.
        if (gap < -2 * face.sagitta() || std::abs(gap - length(line)) > 1.1 * (a_.sagitta + b_.sagitta) + noise_ ||
            (!face.hollow && !own.spans(unit_or_zero(point - foot_on(face.axis, point)))))
            return plain(closest);
        return {.distance = std::max(gap, 0.0), .points = {own.on_cylinder(point), point}};
    }

    const GaugedPart &a_, &b_;
    double noise_;
    Clearance best_;
    bool found_ = false;
};

} // namespace

std::vector<PartPair> pairs_within(std::span<const PreparedPart> parts, std::span<const int> members, double gap) {
    std::vector<PartPair> pairs;
    for (std::size_t k = 0; k < members.size(); ++k) {
        const Aabb box = parts[members[k]].tree.bounds().grown(gap);
        for (const int other : members.subspan(k + 1))
            if (box.overlaps(parts[other].tree.bounds()))
                pairs.emplace_back(members[k], other);
    }
    return pairs;
}

std::vector<PartPair> find_touching(std::span<const PreparedPart> parts, std::span<const int> members,
                                    double tolerance) {
    constexpr double play = 0.015; ///< Of the smaller part's size.
    const auto size = [&](int part) {
        return parts[part].tree.nodes().empty() ? 0 : length(parts[part].tree.bounds().size());
    };
    const auto gap = [&](double smaller) { return std::clamp(play * smaller, 2 * tolerance, 20 * tolerance); };
    std::vector<PartPair> pairs = pairs_within(parts, members, gap(infinity));
    parallel_for(pairs.size(), [&](std::size_t k) {
        auto& [first, second] = pairs[k];
        if (!are_within(parts[first], parts[second], gap(std::min(size(first), size(second)))))
            first = second;
    });
    std::erase_if(pairs, [](const PartPair& pair) { return pair.first == pair.second; });
    return pairs;
}

GaugedPart::GaugedPart(const Part& part, const TriangleTree& triangles)
    : tree(triangles), rounding(part.rounding.value_or(single_arithmetic * farthest_corner(triangles.bounds()))) {
    round = RoundFaces{part.mesh, rounding};
    for (const RoundFace& face : round.faces) {
        if (face.step < 2 * pi / 7.5)
            sagitta = std::max(sagitta, face.sagitta());
        else
            for (const std::uint32_t triangle : face.triangles)
                round.face_of[triangle] = -1;
    }
    std::vector<int> on_bore(part.mesh.vertices.size(), -1);
    for (std::uint32_t triangle = 0; triangle < round.face_of.size(); ++triangle)
        if (const RoundFace* face = round.at(triangle); face != nullptr && face->hollow)
            for (const std::uint32_t vertex : part.mesh.triangles[triangle])
                on_bore[vertex] = round.face_of[triangle];
    for (const auto& [a, b, c] : part.mesh.triangles) {
        const int beside = on_bore[a] >= 0 && (on_bore[a] == on_bore[b] || on_bore[a] == on_bore[c]) ? on_bore[a]
                           : on_bore[b] == on_bore[c]                                                ? on_bore[b]
                                                                                                     : -1;
        bore_beside.push_back(round.face_of[bore_beside.size()] < 0 ? beside : -1);
    }
}

std::optional<Clearance> measure_gap(const GaugedPart& first, const GaugedPart& second, double limit) {
    return GapSearch{first, second, limit}.run();
}

std::vector<Clearance> find_clearances(std::span<const Part> parts, std::span<const PreparedPart> prepared,
                                       std::span<const PartPair> pairs, std::span<const Overlap> overlaps, double limit,
                                       Progress& progress) {
    std::map<PartPair, Vec3> overlapping;
    for (const Overlap& overlap : overlaps)
        overlapping[{overlap.first, overlap.second}] = overlap.point;
    std::vector<std::optional<GaugedPart>> gauged(parts.size());
    std::vector<std::once_flag> made(parts.size());
    const auto gauge = [&](int part) -> const GaugedPart& {
        std::call_once(made[part], [&] { gauged[part].emplace(parts[part], prepared[part].tree); });
        return *gauged[part];
    };
    std::vector<std::optional<Clearance>> found(pairs.size());
    std::atomic<std::size_t> done = 0;
    parallel_for(pairs.size(), [&](std::size_t k) {
        const auto overlap = overlapping.find(pairs[k]);
        found[k] = overlap != overlapping.end() ? Clearance{.points = {overlap->second, overlap->second}}
                                                : measure_gap(gauge(pairs[k].first), gauge(pairs[k].second), limit);
        progress.report(static_cast<double>(++done) / static_cast<double>(pairs.size()));
    });
    std::vector<Clearance> clearances;
    for (std::size_t k = 0; k < pairs.size(); ++k)
        if (found[k])
            clearances.push_back({pairs[k].first, pairs[k].second, found[k]->distance, found[k]->points});
    std::ranges::stable_sort(clearances, {}, &Clearance::distance);
    return clearances;
}

} // namespace carom::inline interference
