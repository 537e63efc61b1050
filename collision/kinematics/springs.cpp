#include "collision/kinematics/springs.h"

#include <algorithm>

namespace carom::kinematics {
namespace {

constexpr int fewest_coils = 3, coil_probes = 7, coil_heights = 23;

int entries_along(const PartForm& form, const Ray& ray) {
    int count = 0;
    form.surface.tree().for_each_hit(ray, [&](const TriangleTree::Hit&, int way) { count += way < 0 ? 1 : 0; });
    return count;
}

bool is_coiled_about(const PartForm& form, const Ray& axis) {
    std::vector<double> radii;
    for (const PartForm::Sample& sample : form.samples)
        radii.push_back(distance_from(axis, sample.point));
    const auto [least, most] = std::ranges::minmax(radii);
    if (least < 0.35 * most)
        return false;
    const auto [low, high] = form.span_along(axis);
    for (int probe = 0; probe < coil_probes; ++probe) {
        const Vec3 outwards = from_rotation_vector(2.4 * probe * axis.direction) * perpendicular(axis.direction);
        if (entries_along(form, {axis.at(low - most) + (least + most) / 2 * outwards, axis.direction}) < fewest_coils)
            return false;
        // A threaded or a finned tube has a wall behind its ridges.
        int open = 0;
        for (int k = 0; k < coil_heights; ++k) {
            const double share = std::fmod(0.618034 * (k + 1), 1);
            open += entries_along(form, {axis.at(std::lerp(low, high, 0.15 + 0.7 * share)), outwards}) == 0 ? 1 : 0;
        }
        if (open == 0)
            return false;
    }
    return true;
}

/// The ends of a helix tilt its principal axes, so the axis is found again from the middles of its two halves.
Ray coil_axis(const PartForm& form, Vec3 direction) {
    const auto [low, high] = form.span_along({form.centre, direction});
    std::array<Vec3, 2> middles{};
    const Mat3 frame{perpendicular(direction), cross(direction, perpendicular(direction)), direction};
    for (const std::size_t half : {0, 1}) {
        Aabb box;
        for (const Vec3& vertex : form.surface.mesh().vertices)
            if (const Vec3 own = (vertex - form.centre) * frame; (own.z > (low + high) / 2) == (half == 1))
                box.include(own);
        middles.at(half) = form.centre + frame * box.centre();
    }
    return {(middles[0] + middles[1]) / 2.0, normalize(middles[1] - middles[0])};
}

} // namespace

bool is_coil_spring(const PartForm& form) {
    if (form.area == 0 || form.outside || std::ranges::any_of(form.barrels, &Barrel::hollow))
        return false;
    for (int k = 0; k < 3; ++k)
        if (form.extent[k] > form.thickness &&
            is_coiled_about(form, coil_axis(form, coil_axis(form, form.axes[k]).direction)))
            return true;
    return false;
}

} // namespace carom::kinematics
