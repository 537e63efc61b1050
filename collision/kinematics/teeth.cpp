#include "collision/kinematics/teeth.h"

#include <algorithm>
#include <complex>

namespace carom::kinematics {
namespace {

constexpr int rim_rays = 2048;
/// Half the depth of an outline's waves, times their count, over its radius. That of teeth is 1 to 2, and that of a
/// polygon's corners less than 0.36.
constexpr double least_steepness = 0.4;
constexpr int fewest_rim_teeth = 7, fewest_rack_teeth = 5;

using Complex = std::complex<double>;

const std::vector<Complex>& ray_directions() {
    static const std::vector<Complex> directions = [] {
        std::vector<Complex> all(rim_rays);
        for (int k = 0; k < rim_rays; ++k)
            all[k] = std::polar(1.0, 2 * pi * k / rim_rays);
        return all;
    }();
    return directions;
}

/// The radius along each ray, or zero where it meets nothing.
std::vector<double> section_radii(const PartForm& form, const Ray& axis, double height, Side side) {
    const Vec3 across = perpendicular(axis.direction), up = cross(axis.direction, across), centre = axis.at(height);
    const auto wedge = [](const Complex& a, const Complex& b) { return a.real() * b.imag() - a.imag() * b.real(); };
    std::vector<double> radii(rim_rays);
    for (std::size_t triangle = 0; triangle < form.surface.mesh().triangles.size(); ++triangle) {
        const Triangle t = form.surface.mesh().corners(triangle);
        Complex from, to; // The cut runs anticlockwise round the material.
        for (std::size_t k = 0; k < 3; ++k) {
            const Vec3 a = t[k] - centre, b = t[(k + 1) % 3] - centre;
            const double start = dot(a, axis.direction), end = dot(b, axis.direction);
            if ((start > 0) != (end > 0)) {
                const Vec3 point = mix(a, b, start / (start - end));
                (start > 0 ? from : to) = {dot(point, across), dot(point, up)};
            }
        }
        if (side == Side::inner)
            std::swap(from, to);
        if (wedge(from, to) <= 0)
            continue;
        const double first = std::arg(from) / (2 * pi) * rim_rays + rim_rays;
        const double last = first + std::arg(to / from) / (2 * pi) * rim_rays;
        for (auto ray = static_cast<int>(std::ceil(first - 1e-9)); ray <= last + 1e-9; ++ray) {
            const double radius =
                std::min(std::abs(wedge(from, to) / wedge(ray_directions()[ray % rim_rays], to - from)),
                         std::max(std::abs(from), std::abs(to)));
            double& known = radii[ray % rim_rays];
            known = known == 0 || (radius > known) == (side == Side::outer) ? radius : known;
        }
    }
    return radii;
}

/// The outline's wave that goes so many times round.
Complex wave_of(std::span<const double> radii, int waves) {
    const std::vector<Complex>& directions = ray_directions();
    Complex sum;
    for (int ray = 0; ray < rim_rays; ++ray)
        sum += radii[ray] * directions[ray * waves % rim_rays];
    return sum * (2.0 / rim_rays);
}

/// The two slowest waves are taken out: they are those of a wheel that is off centre, or oval.
int count_teeth(std::vector<double> radii, double radius) {
    for (const int waves : {1, 2}) {
        const Complex wave = std::conj(wave_of(radii, waves));
        for (int ray = 0; ray < rim_rays; ++ray)
            radii[ray] -= (wave * ray_directions()[ray * waves % rim_rays]).real();
    }
    std::rotate(radii.begin(), std::ranges::min_element(radii), radii.end());
    const double root = radii[0], depth = std::ranges::max(radii) - root;
    std::vector<int> rises;
    bool up = false;
    for (int ray = 0; ray < rim_rays; ++ray)
        if (up ? radii[ray] < root + 0.4 * depth : radii[ray] > root + 0.6 * depth) {
            up = !up;
            if (up)
                rises.push_back(ray);
        }
    const auto count = static_cast<int>(rises.size());
    for (int k = 0; k < count; ++k)
        if (const int pitch = (rises[(k + 1) % count] - rises[k] + rim_rays) % rim_rays;
            std::abs(pitch * count - rim_rays) > 0.3 * rim_rays)
            return 0;
    return count >= fewest_rim_teeth && depth / 2 * count > least_steepness * radius ? count : 0;
}

} // namespace

std::optional<Rim> rim_of(const PartForm& form, const Ray& axis, double height, Side side) {
    std::vector<double> radii = section_radii(form, axis, height, side);
    if (std::ranges::count(radii, 0.0) > rim_rays / 20)
        return std::nullopt;
    for (int ray = 0; ray < 2 * rim_rays; ++ray) // Over any cracks in the mesh.
        if (double& next = radii[(ray + 1) % rim_rays]; next == 0)
            next = radii[ray % rim_rays];
    const auto [least, most] = std::ranges::minmax(radii);
    return Rim{least, most, std::abs(wave_of(radii, 1)), count_teeth(radii, (least + most) / 2)};
}

bool is_gear_on(const PartForm& form, const Ray& axis) {
    if (const std::optional<Ray> own = form.toothed_axis(); own && coaxial(*own, axis, 0.05 * form.size()))
        return true;
    const auto [low, high] = form.span_along(axis);
    // Splines in a hub are no gear.
    const double least = 0.5 * form.radius_about(axis);
    for (const double share : {0.5, 0.3, 0.7, 0.1, 0.9})
        if (const auto rim = rim_of(form, axis, std::lerp(low, high, share), Side::inner);
            rim && rim->teeth > 0 && rim->least > least)
            return true;
    return false;
}

bool is_rack_along(const PartForm& form, const Vec3& direction) {
    // Each tooth has a flank like that of the last, and one pitch further on.
    int tries = 0;
    for (const Flat& flank : form.flats) {
        if (const double lean = std::abs(dot(flank.normal, direction)); lean < 0.5 || lean > 0.995)
            continue;
        std::vector<double> places;
        for (const Flat& other : form.flats)
            if (dot(other.normal, flank.normal) > 0.9999 && std::abs(other.area - flank.area) < 0.05 * flank.area)
                places.push_back(dot(other.point, flank.normal));
        std::ranges::sort(places);
        int row = 2;
        for (std::size_t k = 2; k < places.size(); ++k) {
            const double pitch = places[k] - places[k - 1];
            row = std::abs(places[k - 1] - places[k - 2] - pitch) < 0.01 * pitch ? row + 1 : 2;
            if (row == fewest_rack_teeth)
                return true;
        }
        if (++tries == 20)
            break;
    }
    return false;
}

} // namespace carom::kinematics
