#include "collision/interference/bore_profile.h"

#include "collision/interference/convex_polygon.h"
#include "collision/mesh/signed_surface.h"

#include <algorithm>

namespace carom::inline interference {
namespace {

constexpr std::size_t rays = BoreProfile::rays;
/// How many sections are taken either way from the place: to find the axis roughly, and for the profile.
constexpr int rough_sections = 2, all_sections = 32;

/// The k-th of a series that covers [0, 1) evenly, and keeps in step with no polygon or pitch.
double stagger(int k, double step) {
    return (k + 0.5) * step - std::floor((k + 0.5) * step);
}

Vec3 normal_of(const PreparedPart& part, std::uint32_t triangle) {
    return unit_or_zero(area_normal(part.tree.corners(triangle)));
}

class Survey {
public:
    Survey(const PreparedPart& inner, const PreparedPart& outer, const Vec3& direction)
        : inner_(inner), outer_(outer), across_(perpendicular(direction)), up_(cross(direction, across_)) {
        profile_.axis.direction = direction;
    }

    std::optional<BoreProfile> run(const DeepestPoint& place) && {
        // The place is often on an end face, which the rays would graze.
        const auto finds_hole = [&](double step) { return find_hole(place.point + step * place.depth * direction()); };
        if (!finds_hole(0.3) && !finds_hole(-0.3))
            return std::nullopt;
        for (const PreparedPart* part : {&inner_, &outer_}) {
            double low = infinity, high = -infinity;
            for (const Vec3& vertex : part->mesh->vertices) {
                low = std::min(low, dot(vertex - profile_.axis.origin, direction()));
                high = std::max(high, dot(vertex - profile_.axis.origin, direction()));
            }
            low_ = std::max(low_, low);
            high_ = std::min(high_, high);
        }
        profile_.spacing = std::min(std::max(place.depth / 3, profile_.radius / 16), (high_ - low_) / 24);
        if (!(profile_.spacing > 0) || !centre(rough_sections) || !centre(rough_sections) || !centre(all_sections))
            return std::nullopt;
        measure();
        return std::move(profile_);
    }

private:
    const Vec3& direction() const { return profile_.axis.direction; }

    Ray ray(int section, std::size_t k) const {
        const double angle = 2 * pi * (static_cast<double>(k) + stagger(section, 0.6180339887)) / rays;
        return {profile_.axis.at(height(section)), std::cos(angle) * across_ + std::sin(angle) * up_};
    }
    double height(int section) const { return (section + stagger(section, 0.4142135624) - 0.5) * profile_.spacing; }

    /// Where a ray from within the hole enters its wall.
    std::optional<TriangleTree::Hit> wall(const Ray& ray, double limit) const {
        const auto hit = outer_.tree.cast_ray(ray, limit);
        return hit && dot(normal_of(outer_, hit->triangle), ray.direction) < 0 ? hit : std::nullopt;
    }

    /// Starts the axis halfway from the nearest wall to the one that faces it.
    bool find_hole(const Vec3& point) {
        double nearest = infinity;
        for (std::size_t k = 0; k < rays; ++k) {
            const Ray search{point, ray(0, k).direction};
            const auto hit = outer_.tree.cast_ray(search, nearest);
            if (!hit)
                continue;
            const Vec3 normal = normal_of(outer_, hit->triangle);
            Ray chord{search.at(hit->distance), unit_or_zero(normal - direction() * dot(normal, direction()))};
            chord.origin = chord.at(1e-7 * length(outer_.tree.bounds().size()));
            if (const auto opposite = wall(chord, infinity)) {
                nearest = hit->distance;
                profile_.radius = opposite->distance / 2;
                profile_.axis.origin = chord.at(profile_.radius);
            }
        }
        return nearest < infinity;
    }

    /// Moves the axis to the middle of the hole's diameters. Those of unusual length end in a keyway or a side hole.
    bool centre(int sections) {
        std::vector<std::pair<double, Vec3>> diameters;
        for (int section = -sections; section <= sections; ++section) {
            for (std::size_t k = 0; k < rays / 2 && height(section) > low_ && height(section) < high_; ++k) {
                const Ray ahead = ray(section, k);
                const auto one = wall(ahead, 2 * profile_.radius);
                if (const auto other = one ? wall({ahead.origin, -ahead.direction}, 2 * profile_.radius) : one)
                    diameters.emplace_back(one->distance + other->distance,
                                           (one->distance - other->distance) * ahead.direction);
            }
        }
        if (diameters.empty())
            return false;
        if (sections == rough_sections) {
            std::ranges::sort(diameters, {}, &std::pair<double, Vec3>::first);
            profile_.radius = diameters[diameters.size() / 2].first / 2;
        }
        std::erase_if(diameters, [&](const auto& d) { return std::abs(d.first / (2 * profile_.radius) - 1) > 0.1; });
        for (const auto& diameter : diameters)
            profile_.axis.origin += diameter.second / static_cast<double>(diameters.size());
        return true;
    }

    /// Where a ray leaves the shaft: the last place before the wall, or the first beyond it if the shaft reaches it.
    /// Counting from outside passes over hollows, and over the faces between shells that overlap.
    std::optional<TriangleTree::Hit> shaft(const Ray& ray, double wall_distance) const {
        std::vector<std::pair<TriangleTree::Hit, int>> hits;
        inner_.tree.for_each_hit(ray, [&](const TriangleTree::Hit& hit, int way) { hits.emplace_back(hit, way); });
        std::ranges::sort(hits, std::greater{}, [](const auto& hit) { return hit.first.distance; });
        std::optional<TriangleTree::Hit> surface;
        int winding = 0;
        for (const auto& [hit, way] : hits) {
            if (hit.distance < wall_distance)
                return winding > 0 ? surface : hit;
            if (winding <= 0)
                surface = hit;
            winding += way;
        }
        return winding > 0 ? surface : std::nullopt;
    }

    void measure() {
        std::size_t met = 0, sloping = 0;
        const auto slopes = [&](const PreparedPart& part, const TriangleTree::Hit& hit) {
            return std::abs(dot(normal_of(part, hit.triangle), direction())) > BoreProfile::steepest_wall;
        };
        for (int index = -all_sections; index <= all_sections; ++index) {
            if (height(index) <= low_ || height(index) >= high_)
                continue;
            BoreProfile::Section section;
            for (std::size_t k = 0; k < rays; ++k) {
                const auto hole = wall(ray(index, k), 2.5 * profile_.radius);
                section.hole.at(k) = hole ? hole->distance : infinity;
                if (const auto surface = hole ? shaft(ray(index, k), hole->distance) : hole) {
                    section.shaft.at(k) = surface->distance;
                    ++met;
                    sloping += slopes(inner_, *surface) || slopes(outer_, *hole) ? 1 : 0;
                }
            }
            if (std::ranges::min(section.hole) < infinity)
                profile_.sections.push_back(section);
        }
        profile_.ridged = 2 * sloping > met;
    }

    const PreparedPart &inner_, &outer_;
    Vec3 across_, up_;
    double low_ = -infinity, high_ = infinity; ///< The stretch of the axis that has both parts.
    BoreProfile profile_;
};

} // namespace

std::optional<BoreProfile> measure_bore(const PreparedPart& inner, const PreparedPart& outer, const Vec3& direction,
                                        const DeepestPoint& place) {
    return Survey{inner, outer, direction}.run(place);
}

std::optional<DeepestPoint> find_interlock(const PreparedPart& a, const PreparedPart& b, const Vec3& direction) {
    constexpr std::size_t most_samples = 256;
    std::vector<std::uint32_t> near;
    a.tree.traverse([&](const Aabb& box) { return box.overlaps(b.tree.bounds()); },
                    [&](std::uint32_t triangle) { near.push_back(triangle); });
    const auto flank_ahead = [&](const Ray& ray) {
        const auto hit = b.tree.cast_ray(ray);
        const bool faces = hit && dot(normal_of(b, hit->triangle), ray.direction) < -BoreProfile::steepest_wall;
        return faces ? hit->distance : infinity;
    };
    std::vector<DeepestPoint> confined;
    for (std::size_t k = 0; k < near.size(); k += near.size() / most_samples + 1) {
        // From the middle of a ridge, since flanks that touch cross by their facets.
        const double slope = dot(normal_of(a, near[k]), direction);
        Ray inward{ConvexPolygon{a.tree.corners(near[k])}.centre(), slope > 0 ? -direction : direction};
        inward.origin = inward.at(1e-7 * length(a.tree.bounds().size()));
        const auto far_side = std::abs(slope) > BoreProfile::steepest_wall ? a.tree.cast_ray(inward) : std::nullopt;
        if (!far_side)
            continue;
        const Vec3 point = inward.at(far_side->distance / 2);
        if (const double room = flank_ahead({point, direction}) + flank_ahead({point, -direction}); room < infinity)
            confined.push_back({room, point});
    }
    std::ranges::sort(confined, {}, &DeepestPoint::depth);
    return confined.empty() ? std::nullopt : std::optional{confined[confined.size() / 4]};
}

} // namespace carom::inline interference
