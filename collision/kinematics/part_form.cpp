#include "collision/kinematics/part_form.h"

#include <glm/matrix.hpp>

#include <algorithm>
#include <numeric>

namespace carom::kinematics {
namespace {

constexpr int sample_count = 400;
constexpr double golden = 0.6180339887498949;
constexpr std::size_t fewest_teeth = 7;

double area_of(const Triangle& triangle) {
    return length(area_normal(triangle)) / 2;
}

/// Each grows from its largest triangle, whose normal is the surest.
void find_flats(PartForm& form, std::vector<bool> taken, std::span<const double> areas) {
    const TriangleMesh& mesh = form.surface.mesh();
    std::vector<std::uint32_t> order(areas.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::stable_sort(order, std::greater{}, [&](std::uint32_t triangle) { return areas[triangle]; });
    const double allowed = 20 * form.error.rounding + 1e-6 * form.size();
    for (const std::uint32_t seed : order) {
        if (taken[seed] || areas[seed] == 0)
            continue;
        Flat flat{.normal = form.surface.face_normal(seed), .point = mesh.corners(seed)[0], .triangles = {seed}};
        const auto in_plane = [&](const Vec3& p) { return std::abs(dot(p - flat.point, flat.normal)) < allowed; };
        taken[seed] = true;
        for (std::size_t next = 0; next < flat.triangles.size(); ++next) {
            const std::uint32_t triangle = flat.triangles[next];
            flat.area += areas[triangle];
            flat.box.include(bounds_of(mesh.corners(triangle)));
            for (std::size_t edge = 0; edge < 3; ++edge) {
                const std::uint32_t other = form.surface.neighbour(triangle, edge);
                if (other == TriangleTree::no_triangle || taken[other] ||
                    !std::ranges::all_of(mesh.corners(other), in_plane))
                    continue;
                taken[other] = true;
                flat.triangles.push_back(other);
            }
        }
        form.flats.push_back(std::move(flat));
    }
    std::ranges::stable_sort(form.flats, std::greater{}, &Flat::area);
}

void find_axes(PartForm& form, std::span<const double> areas) {
    const TriangleMesh& mesh = form.surface.mesh();
    for (std::size_t triangle = 0; triangle < areas.size(); ++triangle) {
        const Triangle t = mesh.corners(triangle);
        form.centre += areas[triangle] / (3 * form.area) * (t[0] + t[1] + t[2]);
    }
    Mat3 moments{0};
    for (std::size_t triangle = 0; triangle < areas.size(); ++triangle) {
        Vec3 sum{0};
        for (const Vec3& corner : mesh.corners(triangle)) {
            sum += corner - form.centre;
            moments += areas[triangle] * outerProduct(corner - form.centre, corner - form.centre);
        }
        moments += areas[triangle] * outerProduct(sum, sum);
    }
    form.axes = glm::mat3_cast(principal_axes(moments / (form.area * form.area)).axes);
    for (int k = 0; k < 3; ++k) {
        const auto [low, high] = form.span_along({form.centre, form.axes[k]});
        form.extent[k] = high - low;
    }
}

void take_samples(PartForm& form, std::span<const double> areas) {
    double passed = 0;
    for (std::uint32_t triangle = 0; triangle < areas.size(); ++triangle) {
        passed += areas[triangle] * sample_count / form.area;
        while (static_cast<double>(form.samples.size()) + 0.5 < passed) {
            const auto count = static_cast<double>(form.samples.size() + 1);
            const double across = std::sqrt(std::fmod(count * golden, 1)), along = std::fmod(count * std::sqrt(2), 1);
            const Triangle t = form.surface.mesh().corners(triangle);
            form.samples.push_back({mix(t[0], mix(t[1], t[2], along), across), form.surface.face_normal(triangle)});
        }
    }
}

double thin_features(const PartForm& form) {
    // The cage and shields of a bearing are thin, but what meets it meets a ring.
    if (form.outside)
        return std::min(form.outside->radius, form.outside->length);
    const double skin = 1e-4 * form.size();
    std::vector<double> depths;
    for (const PartForm::Sample& sample : form.samples) {
        double depth = form.size();
        form.surface.tree().for_each_hit(
            {sample.point - skin * sample.normal, -sample.normal},
            [&](const TriangleTree::Hit& hit, int way) { depth = way > 0 ? std::min(depth, hit.distance) : depth; });
        depths.push_back(depth);
    }
    std::ranges::sort(depths);
    return std::max(depths[depths.size() / 25], 0.01 * form.size());
}

/// Whether the outermost vertices lie in many bunches, all round, with air between them.
bool has_teeth(const PartForm& form, const Ray& axis) {
    const double radius = form.radius_about(axis);
    const Vec3 across = perpendicular(axis.direction), up = cross(axis.direction, across);
    std::vector<std::pair<double, double>> tips; // Angle and height.
    for (const Vec3& vertex : form.surface.mesh().vertices)
        if (const Vec3 p = vertex - axis.origin; distance_from(axis, vertex) > 0.998 * radius)
            tips.emplace_back(std::atan2(dot(p, up), dot(p, across)), dot(p, axis.direction));
    std::ranges::sort(tips);
    const auto [low, high] = std::ranges::minmax(tips, {}, &std::pair<double, double>::second);
    const double height = (low.second + high.second) / 2;
    std::size_t gaps = 0;
    for (std::size_t k = 0; k < tips.size(); ++k) {
        const double from = tips[k].first,
                     gap = (k + 1 < tips.size() ? tips[k + 1].first : tips[0].first + 2 * pi) - from;
        if (gap > 2 * pi / (fewest_teeth - 0.5))
            return false;
        if (gap < 0.004)
            continue;
        const Vec3 outwards = std::cos(from + gap / 2) * across + std::sin(from + gap / 2) * up;
        const Vec3 middle = axis.at(height) + radius * (0.997 * std::cos(gap / 2) - 0.1 * gap) * outwards;
        gaps += form.surface.nearest(middle)->distance > 0.02 * gap * radius ? 1 : 0;
    }
    return gaps >= fewest_teeth;
}

} // namespace

PartForm::PartForm(const Part& part) : surface(part.mesh), error(surface_error(part)) {
    std::vector<double> areas;
    for (std::size_t triangle = 0; triangle < part.mesh.triangles.size(); ++triangle)
        area += areas.emplace_back(area_of(part.mesh.corners(triangle)));
    if (!(area > 0))
        return;
    Barrels cylinders{surface, error.rounding};
    barrels = std::move(cylinders.found);
    find_flats(*this, std::move(cylinders.curved), areas);
    find_axes(*this, areas);
    for (const Barrel& barrel : barrels)
        if (!barrel.hollow && barrel.wrap > 1.8 * pi && distance_from(barrel.axis, centre) < 0.02 * barrel.radius &&
            (!outside || barrel.length > outside->length) && radius_about(barrel.axis) < 1.02 * barrel.radius)
            outside = barrel;
    take_samples(*this, areas);
    thickness = thin_features(*this);
}

double PartForm::radius_about(const Ray& axis) const {
    double square = 0;
    for (const Vec3& vertex : surface.mesh().vertices)
        square = std::max(square, length_squared(cross(vertex - axis.origin, axis.direction)));
    return std::sqrt(square);
}

std::pair<double, double> PartForm::span_along(const Ray& axis) const {
    std::pair span{infinity, -infinity};
    for (const Vec3& vertex : surface.mesh().vertices) {
        const double along = dot(vertex - axis.origin, axis.direction);
        span = {std::min(span.first, along), std::max(span.second, along)};
    }
    return span;
}

PartForm::Roundness PartForm::roundness(const Ray& axis, double shank) const {
    double all = 0, odd = 0, head = 0, angle = 0;
    Vec3 first_flat{0};
    for (const Sample& sample : samples) {
        // End faces are round whatever their outline.
        const double weight = length(cross(sample.normal, axis.direction)), radius = distance_from(axis, sample.point);
        angle += 2 * pi * golden;
        const Quat turn = from_rotation_vector(angle * axis.direction);
        const auto foot = surface.nearest(axis.origin + turn * (sample.point - axis.origin), 0.025 * radius);
        all += weight;
        if (foot && dot(foot->normal, turn * sample.normal) > 0.75)
            continue;
        const bool upright = square_to(sample.normal, axis.direction) && radius < 2.2 * shank;
        if (upright && first_flat == Vec3{0})
            first_flat = sample.normal;
        const double sixths = std::acos(std::clamp(dot(first_flat, sample.normal), -1.0, 1.0)) * 6 / pi;
        (upright && std::abs(sixths - std::round(sixths)) < 0.02 ? head : odd) += weight;
    }
    return {odd<0.025 * all, head> 0.02 * all};
}

bool PartForm::is_ball() const {
    const double radius = std::sqrt(area / (4 * pi));
    return area > 0 && std::ranges::all_of(samples, [&](const Sample& sample) {
               return std::abs(distance(sample.point, centre) - radius) < 0.05 * radius;
           });
}

bool PartForm::is_ring() const {
    return outside && std::ranges::any_of(barrels, [&](const Barrel& hole) {
               return hole.hollow && coaxial(outside->axis, hole.axis, 0.01 * hole.radius);
           });
}

std::vector<Ray> PartForm::own_axes() const {
    std::vector<Barrel> central;
    for (const Barrel& barrel : barrels)
        if (distance_from(barrel.axis, centre) < 0.05 * size())
            central.push_back(barrel);
    std::ranges::stable_sort(central, std::greater{}, [](const Barrel& b) { return b.radius * b.length; });
    std::vector<Ray> found;
    for (const Barrel& barrel : central)
        if (std::ranges::none_of(found, [&](const Ray& axis) { return coaxial(axis, barrel.axis, 1e-3 * size()); }))
            found.push_back({barrel.axis.at(barrel.length / 2), barrel.axis.direction});
    return found;
}

std::optional<Ray> PartForm::toothed_axis() const {
    if (outside)
        return std::nullopt;
    std::vector<Ray> candidates = own_axes();
    for (int k = 0; k < 3 && area > 0; ++k)
        candidates.push_back({centre, axes[k]});
    for (const Ray& axis : candidates)
        if (has_teeth(*this, axis))
            return axis;
    return std::nullopt;
}

std::optional<Ray> PartForm::wheel_axis() const {
    const std::vector<Ray> own = own_axes();
    return own.empty() ? toothed_axis() : own[0];
}

std::vector<std::vector<int>> equal_parts(std::span<const PartForm> forms, std::size_t fewest) {
    std::vector<int> order(forms.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int part) { return forms[part].area; });
    std::vector<std::vector<int>> kinds;
    for (const int part : order) {
        if (kinds.empty() || forms[part].area > 1.005 * forms[kinds.back()[0]].area)
            kinds.emplace_back();
        kinds.back().push_back(part);
    }
    std::erase_if(kinds,
                  [&](const std::vector<int>& kind) { return kind.size() < fewest || forms[kind[0]].area == 0; });
    return kinds;
}

} // namespace carom::kinematics
