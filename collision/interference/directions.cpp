#include "collision/interference/directions.h"

#include "collision/mesh/triangle.h"

#include <algorithm>
#include <unordered_map>

namespace carom::inline interference {
namespace {

constexpr std::size_t candidates_per_part = 8;

void sort_by_weight(std::vector<CandidateAxis>& candidates) {
    std::stable_sort(candidates.begin(), candidates.end(),
                     [](const CandidateAxis& a, const CandidateAxis& b) { return a.weight > b.weight; });
}

class Histogram {
public:
    void add(const Vec3& vector, double weight) {
        const Vec3 direction = tidied_line(normalize(vector));
        const auto cell = [](double component) {
            return static_cast<std::uint64_t>(std::lround(4096 * (component + 1)));
        };
        const std::uint64_t key = cell(direction.x) << 32U | cell(direction.y) << 16U | cell(direction.z);
        const auto [entry, is_new] = index_.try_emplace(key, sums_.size());
        if (is_new)
            sums_.emplace_back();
        sums_[entry->second].direction += weight * direction;
        sums_[entry->second].weight += weight;
    }

    std::vector<CandidateAxis> peaks(double total_weight) && {
        sort_by_weight(sums_);
        sums_.resize(std::min(sums_.size(), 8 * candidates_per_part));
        for (CandidateAxis& sum : sums_)
            sum = {normalize(sum.direction), sum.weight / total_weight};
        return merged(sums_);
    }

private:
    std::unordered_map<std::uint64_t, std::size_t> index_;
    std::vector<CandidateAxis> sums_;
};

} // namespace

Vec3 tidied_line(Vec3 direction) {
    for (int axis = 0; axis < 3; ++axis)
        direction[axis] = std::abs(direction[axis]) < 1e-7 ? 0 : direction[axis];
    const Vec3 size = abs(direction);
    const double largest = direction[size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2];
    return normalize(largest < 0 ? -direction : direction) + 0.0;
}

bool same_line(const Vec3& a, const Vec3& b) {
    constexpr double angle = 0.01 * pi / 180;
    return length_squared(cross(a, b)) < angle * angle;
}

std::vector<CandidateAxis> merged(std::span<const CandidateAxis> candidates) {
    std::vector<CandidateAxis> result;
    for (const CandidateAxis& candidate : candidates) {
        const auto twin = std::find_if(result.begin(), result.end(), [&](const CandidateAxis& other) {
            return same_line(other.direction, candidate.direction);
        });
        if (twin == result.end()) {
            result.push_back({tidied_line(candidate.direction), candidate.weight});
        } else {
            const double share = std::copysign(candidate.weight, dot(twin->direction, candidate.direction));
            *twin = {tidied_line(normalize(twin->weight * twin->direction + share * candidate.direction)),
                     twin->weight + candidate.weight};
        }
    }
    sort_by_weight(result);
    return result;
}

std::vector<CandidateAxis> candidate_axes(const TriangleMesh& mesh) {
    // The facets of a bore or a slide all have an edge along its axis. Their longest edges are diagonals.
    Histogram normals, edges;
    double total = 0;
    for (std::size_t index = 0; index < mesh.triangles.size(); ++index) {
        const Triangle t = mesh.corners(index);
        const double area = length(area_normal(t));
        if (!(area > 0))
            continue;
        total += area;
        normals.add(area_normal(t), area);
        std::array sides{t[1] - t[0], t[2] - t[1], t[0] - t[2]};
        std::sort(sides.begin(), sides.end(),
                  [](const Vec3& a, const Vec3& b) { return length_squared(a) < length_squared(b); });
        edges.add(sides[0], area);
        edges.add(sides[1], area);
    }
    const std::vector<CandidateAxis> faces = std::move(normals).peaks(total);
    std::vector<CandidateAxis> all = std::move(edges).peaks(total);
    all.insert(all.end(), faces.begin(), faces.end());
    // Two flat faces slide along the line in which they meet, however they were meshed.
    for (std::size_t i = 1; i < std::min<std::size_t>(faces.size(), 4); ++i)
        for (std::size_t j = 0; j < i; ++j)
            if (const Vec3 line = cross(faces[i].direction, faces[j].direction); length(line) > 0.1)
                all.push_back({normalize(line), faces[i].weight});
    all = merged(all);
    all.resize(std::min(all.size(), candidates_per_part));
    return all;
}

} // namespace carom::inline interference
