#include "collision/interference/resting_pairs.h"

#include "collision/base/parallel.h"
#include "collision/interference/crossing_walls.h"
#include "collision/interference/directions.h"
#include "collision/interference/margins.h"
#include "collision/interference/shared_material.h"

#include <algorithm>
#include <mutex>

namespace carom::inline interference {
namespace {

class PairSearch {
public:
    explicit PairSearch(const RestingAssembly& assembly) : assembly_(assembly), slots_(assembly.parts.size()) {}

    const Fastening* declaration(int first, int second) const {
        const auto found =
            std::ranges::find_if(assembly_.declared, [&](const Fastening& f) { return f.joins(first, second); });
        return found == assembly_.declared.end() ? nullptr : &*found;
    }

    void examine(RestingPair& pair) {
        const int first = pair.first, second = pair.second;
        const Fastening* declared = declaration(first, second);
        const bool locked = assembly_.collide_every_way(first, second);
        const double least =
            by_errors() ? error(first).rounding + error(second).rounding : margin::rounding * assembly_.tolerance;
        const std::optional<DeepestPoint> deep = deep_overlap(first, second, least, locked);
        const auto tight = tight_bores(first, second);
        std::optional<DeepestPoint> overlap = deep;
        if (deep)
            overlap->depth += erosion(first, deep->point) + erosion(second, deep->point);
        for (const auto& [inner, bore] : tight)
            if (!overlap || (bore.place.depth + 2 * bore.bore->sagitta() > overlap->depth &&
                             (deep || bore.place.depth > overlap->depth)))
                overlap = bore.place;
        if (!overlap && !locked && declared == nullptr && !(has_fine_grooves(first) && has_fine_grooves(second)))
            return list_shared_sheet(pair, least);

        // Erosion can take all of a fine thread that is coarsely meshed.
        FasteningQuery query{overlap ? material(first) : assembly_.parts[first],
                             overlap ? material(second) : assembly_.parts[second], deep, least, assembly_.tolerance};
        query.tight = tight;
        if (declared != nullptr) {
            query.declared = declared->kind;
            query.pitch = declared->pitch;
        }
        query.axes = declared != nullptr && declared->axis ? std::vector{normalize(*declared->axis)}
                                                           : likely_axes(first, second, overlap);
        pair.engagement = find_engagement(query);
        if (pair.engagement || declared != nullptr)
            pair.axis = pair.engagement ? pair.engagement->axis : find_free_axis(query);
        if (!overlap)
            return list_shared_sheet(pair, least);
        const bool engaged = declared != nullptr && pair.engagement;
        if (engaged && pair.engagement->unexplained) {
            overlap = pair.engagement->unexplained;
            overlap->depth += erosion(first, overlap->point) + erosion(second, overlap->point);
        }
        pair.overlap = {first, second, overlap->depth, overlap->point, engaged && !pair.engagement->unexplained};
        pair.overlap->volume = shared_volume(assembly_.parts[first], assembly_.parts[second], *overlap);
        // The facets of a light fit share more, or less, than its true surfaces do.
        if (const auto fit =
                std::ranges::find(tight, overlap->depth, [](const auto& entry) { return entry.second.place.depth; });
            fit != tight.end() && fit->second.shaft != nullptr)
            pair.overlap->volume = fit->second.ring_volume();
        for (const int part : {first, second})
            if (by_errors() && tight.empty() && may_be_facets(part, *overlap))
                pair.coarse_hole = part;
    }

private:
    struct Slot {
        std::once_flag has_material, has_candidates, has_round_faces;
        PreparedPart material;
        std::vector<CandidateAxis> candidates;
        RoundFaces round_faces;
    };

    std::optional<DeepestPoint> deep_overlap(int first, int second, double least, bool locked) {
        const PreparedPart &a = material(first), &b = material(second);
        std::optional<DeepestPoint> overlap;
        if (by_errors() ? may_overlap(a, b, least / 4) : locked)
            overlap = find_overlap(a, b, least);
        else if (!by_errors())
            overlap = find_crossing(a, b, least);
        return overlap || !locked ? overlap : find_crossed_walls(a, b, assembly_.tolerance);
    }

    std::vector<std::pair<std::size_t, TightBore>> tight_bores(int first, int second) {
        std::vector<std::pair<std::size_t, TightBore>> found;
        if (!by_errors() || !may_overlap(assembly_.parts[first], assembly_.parts[second], 0))
            return found;
        const std::array both{measured(first), measured(second)};
        for (const std::size_t inner : {0, 1})
            for (const TightBore& bore : find_tight_bores(both.at(inner), both.at(1 - inner)))
                found.emplace_back(inner, bore);
        return found;
    }

    void list_shared_sheet(RestingPair& pair, double least) const {
        const double gap = by_errors() ? 2 * least + error(pair.first).sagitta + error(pair.second).sagitta
                                       : margin::crack * assembly_.tolerance;
        if (const auto sheet = find_shared_sheet(assembly_.parts[pair.first], assembly_.parts[pair.second], gap,
                                                 std::max(assembly_.tolerance, 4 * gap)))
            pair.overlap = {pair.first, pair.second, 0, sheet->point};
    }

    /// Whether the overlap is within a hole of the part that has too few facets to tell if it is meant to be round.
    bool may_be_facets(int part, const DeepestPoint& overlap) {
        const double reach = 1.1 * overlap.depth;
        return std::ranges::any_of(measured(part).round.faces, [&](const RoundFace& face) {
            const auto is_near = [&](std::uint32_t triangle) {
                return distance(closest_on_triangle(assembly_.parts[part].tree.corners(triangle), overlap.point).point,
                                overlap.point) < reach;
            };
            return face.hollow && face.step > 2 * pi / 7.5 && overlap.depth < 1.05 * face.sagitta() &&
                   std::ranges::any_of(face.triangles, is_near);
        });
    }

    MeasuredPart measured(int part) {
        Slot& slot = slots_[part];
        std::call_once(slot.has_round_faces, [&] {
            slot.round_faces = RoundFaces{*assembly_.parts[part].mesh, error(part).rounding};
        });
        return {assembly_.parts[part], error(part), slot.round_faces};
    }

    bool by_errors() const { return !assembly_.errors.empty(); }
    const SurfaceError& error(int part) const { return assembly_.errors[part]; }

    /// Such a part may have a thread that is too shallow to show in the matrices.
    bool has_fine_grooves(int part) const { return by_errors() && error(part).groove_radius < 4 * assembly_.tolerance; }

    const PreparedPart& material(int part) {
        if (!by_errors())
            return assembly_.parts[part];
        Slot& slot = slots_[part];
        std::call_once(slot.has_material, [&] { slot.material = eroded(assembly_.parts[part], error(part)); });
        return slot.material;
    }

    /// How much deeper a point lies in the mesh as it was given.
    double erosion(int part, const Vec3& point) {
        return std::max(depth_in(assembly_.parts[part], point) - depth_in(material(part), point), 0.0);
    }

    /// The main axes of the smaller part, then those of the larger, then the edges of the facets at the overlap.
    std::vector<Vec3> likely_axes(int a, int b, const std::optional<DeepestPoint>& overlap) {
        constexpr std::size_t axes_per_part = 4;
        const auto size = [&](int part) { return length(assembly_.parts[part].tree.bounds().size()); };
        const std::array parts{size(a) < size(b) ? a : b, size(a) < size(b) ? b : a};
        std::vector<Vec3> axes;
        const auto add = [&](std::span<const CandidateAxis> candidates) {
            for (const CandidateAxis& candidate : candidates.first(std::min(candidates.size(), axes_per_part)))
                if (std::ranges::none_of(axes, [&](const Vec3& axis) { return same_line(axis, candidate.direction); }))
                    axes.push_back(candidate.direction);
        };
        for (const int part : parts) {
            Slot& slot = slots_[part];
            std::call_once(slot.has_candidates, [&] { slot.candidates = candidate_axes(*assembly_.parts[part].mesh); });
            add(slot.candidates);
        }
        for (const int part : parts) {
            if (const TriangleTree& tree = assembly_.parts[part].tree; overlap) {
                const Triangle facet = tree.corners(tree.nearest(overlap->point)->triangle);
                add(candidate_axes({{facet.begin(), facet.end()}, {{0, 1, 2}}}));
            }
        }
        return axes;
    }

    const RestingAssembly& assembly_;
    std::vector<Slot> slots_;
};

} // namespace

std::vector<RestingPair> find_resting_pairs(const RestingAssembly& assembly, Progress& progress) {
    PairSearch search{assembly};
    std::vector<RestingPair> pairs;
    for (const int first : assembly.members)
        for (const int second : assembly.members)
            if (first < second && assembly.parts[first].tree.bounds().overlaps(assembly.parts[second].tree.bounds()) &&
                !assembly.ignored(first, second))
                pairs.push_back({first, second});
    for (const Fastening& fastening : assembly.declared) {
        const auto joined = [&](const RestingPair& pair) { return fastening.joins(pair.first, pair.second); };
        if (std::ranges::binary_search(assembly.members, fastening.first) &&
            std::ranges::binary_search(assembly.members, fastening.second) && std::ranges::none_of(pairs, joined))
            pairs.push_back({std::min(fastening.first, fastening.second), std::max(fastening.first, fastening.second)});
    }
    std::atomic<std::size_t> done = 0;
    parallel_for(pairs.size(), [&](std::size_t k) {
        search.examine(pairs[k]);
        progress.report(static_cast<double>(++done) / static_cast<double>(pairs.size()));
    });
    std::erase_if(pairs, [](const RestingPair& pair) { return !pair.overlap && pair.axis == Vec3{0}; });
    return pairs;
}

} // namespace carom::inline interference
