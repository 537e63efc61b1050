#include "collision/mesh/signed_surface.h"
#include "collision/solid/feature_builder.h"

#include <algorithm>

namespace carom::solids {
namespace {

template <class Feature>
FeatureId next_id(FeatureId::Kind kind, const std::vector<Feature>& features) {
    return {kind, static_cast<std::uint32_t>(features.size())};
}

Vec3 sum_of(std::span<const Vec3> vectors) {
    Vec3 sum{0};
    for (const Vec3& vector : vectors)
        sum += vector;
    return sum;
}

double farthest(std::span<const Vec3> points, const Vec3& from) {
    double most = 0;
    for (const Vec3& point : points)
        most = std::max(most, length_squared(point - from));
    return std::sqrt(most);
}

} // namespace

Crease Crease::straight(const Vec3& from, const Vec3& to, const Vec3& left, const Vec3& right) {
    return {{from, from + (to - from) / 3.0, to - (to - from) / 3.0, to}, {left, left}, {right, right}};
}

Crease::Point Crease::at(double t) const {
    const auto& [a, b, c, d] = controls;
    if (!curved)
        return {a + t * (d - a), d - a, Vec3{0}};
    const Vec3 linear = 3.0 * (b - a), square = 3.0 * (a - 2.0 * b + c), cubic = d - a + 3.0 * (b - c);
    return {a + t * (linear + t * (square + t * cubic)), linear + t * (2.0 * square + 3 * t * cubic),
            2.0 * square + 6 * t * cubic};
}

std::array<Vec3, 3> Crease::wings(double t) const {
    const Vec3 along = at(t).first, on_left = glm::mix(left[0], left[1], t), on_right = glm::mix(right[0], right[1], t);
    const Vec3 first = normalize(cross(on_left, along)), second = normalize(cross(along, on_right));
    return {first, second, on_left + on_right - first - second};
}

void FeatureHulls::add(FeatureId id, std::span<const Vec3> corners, double pad, std::span<const Vec3> extremes,
                       double slack) {
    FeatureHull hull{.id = id,
                     .first = static_cast<std::uint32_t>(points.size()),
                     .count = static_cast<std::uint32_t>(corners.size()),
                     .first_normal = static_cast<std::uint32_t>(normals.size()),
                     .normal_count = static_cast<std::uint32_t>(extremes.size()),
                     .pad = pad,
                     .slack = slack,
                     .middle = sum_of(corners) / static_cast<double>(corners.size())};
    hull.length = 2 * farthest(corners, hull.middle);
    if (id.kind == FeatureId::face)
        hull.form = extremes.size() == 1 && pad == 0 ? FeatureHull::flat_face : FeatureHull::sheet;
    else if (corners.size() == 2)
        hull.form = FeatureHull::straight_crease;
    // A cone wider than a half space does not hold the directions between its extremes.
    const Vec3 axis = unit_or_zero(sum_of(extremes));
    if (const double spread = farthest(extremes, axis); axis != Vec3{0} && spread < 1.4) {
        hull.axis = axis;
        hull.bulge = 1 / (1 - 0.5 * spread * spread);
    }
    hulls.push_back(hull);
    points.insert(points.end(), corners.begin(), corners.end());
    normals.insert(normals.end(), extremes.begin(), extremes.end());
}

bool FeatureBuilder::is_convex(const Crease& crease) {
    const auto wings = crease.wings(0.5);
    const Vec3 left = crease.left[0] + crease.left[1], right = crease.right[0] + crease.right[1];
    return dot(wings[1], left) < (dot(left, right) < 0 ? 2e-6 : -2e-6);
}

void FeatureBuilder::add_flat_face(const Face& face) {
    hulls_.add(next_id(FeatureId::face, features.faces), face.corners, 0, {&face.normal, 1}, 0);
    features.faces.push_back(face);
}

void FeatureBuilder::add_sheet(Face face, const SurfacePoint& anchor, std::span<const Vec3> points,
                               std::span<const Vec3> normals, double pad) {
    const double spread = farthest(normals, anchor.normal);
    hulls_.add(next_id(FeatureId::face, features.faces), points, pad, normals, 0.05 * spread);
    hulls_.hulls.back().bend = anchor.principal_curvatures().least;
    face.sheet = static_cast<std::uint32_t>(features.sheets.size());
    features.faces.push_back(face);
    features.sheets.push_back({anchor, farthest(points, anchor.position), spread < 1e-9 ? 0 : spread});
}

void FeatureBuilder::add_crease(const Crease& crease) {
    const Vec3 outward = unit_or_zero(crease.wings(0.5)[2]);
    const std::array normals{crease.left[0], crease.right[0], outward, crease.left[1], crease.right[1]};
    const bool even = crease.left[0] == crease.left[1] && crease.right[0] == crease.right[1];
    const std::array ends{crease.controls[0], crease.controls[3]};
    hulls_.add(next_id(FeatureId::crease, features.creases),
               crease.curved ? std::span<const Vec3>{crease.controls} : std::span<const Vec3>{ends}, 0,
               std::span{normals}.first(even ? 3 : 5), 2 * crease.slack);
    const Crease::Point middle = crease.at(0.5);
    if (crease.curved)
        hulls_.hulls.back().bend = -length(middle.second) / length_squared(middle.first);
    features.creases.push_back(crease);
}

void FeatureBuilder::add_tip(const Vec3& position, std::span<const Vec3> spokes, std::span<const Vec3> faces,
                             double slack) {
    // The normals of the planes that touch here form a cone, each of whose edges is square to two spokes.
    constexpr std::size_t most_to_pair = 24;
    const Vec3 side = sum_of(faces);
    extremes_.clear();
    if (spokes.size() > most_to_pair)
        extremes_.assign(faces.begin(), faces.end());
    else
        for (std::size_t i = 0; i < spokes.size(); ++i)
            for (std::size_t j = 0; j < spokes.size(); ++j) {
                const Vec3 normal = cross(spokes[i], spokes[j]);
                const double size = length(normal);
                if (size > 1e-6 && std::ranges::all_of(spokes, [&](const Vec3& spoke) {
                        return dot(spoke, normal) <= (slack + 1e-7) * size;
                    }))
                    extremes_.push_back(normal / size);
            }
    // Round a nearly flat vertex, the planes that touch from within pass that test too.
    Vec3 outward = unit_or_zero(sum_of(extremes_));
    const auto inward = [&](const Vec3& normal) { return dot(normal, side) < -0.9 * length(side); };
    if (farthest(faces, unit_or_zero(side)) < 1 && std::erase_if(extremes_, inward) > 0)
        outward = unit_or_zero(sum_of(extremes_));
    if (extremes_.empty() && spokes.size() <= most_to_pair)
        return;
    if (extremes_.empty() || farthest(extremes_, outward) > 1)
        outward = Vec3{0};
    hulls_.add(next_id(FeatureId::tip, features.tips), {&position, 1}, 0, extremes_,
               2 * slack + (spokes.size() > most_to_pair ? 0.3 : 0));
    features.tips.push_back({position, outward, static_cast<std::uint32_t>(features.spokes.size()),
                             static_cast<std::uint32_t>(spokes.size()), slack});
    features.spokes.insert(features.spokes.end(), spokes.begin(), spokes.end());
}

} // namespace carom::solids
