#include "collision/fit/face_crossings.h"

#include <algorithm>

namespace carom::inline fit {
namespace {

/// Whether all of a triangle lies more than `gap` to one side of a plane.
bool clear_of_plane(const Triangle& t, const Vec3& origin, const Vec3& normal, double gap) {
    const auto [low, high] =
        std::minmax({dot(t[0] - origin, normal), dot(t[1] - origin, normal), dot(t[2] - origin, normal)});
    return low > gap || high < -gap;
}

/// All in the model's frame.
std::optional<Penetration> crossing(const ObbModel& model, const Triangle& face, const Triangle& wall,
                                    double clearance) {
    if (const auto move = triangle_penetration(wall, face); move && length(*move) > 1e-9 * model.reach()) {
        Penetration found{.point = closest_between_triangles(face, wall).first,
                          .direction = normalize(*move),
                          .depth = length(*move)};
        for (const Vec3& corner : wall)
            if (const auto foot = model.surface().nearest(corner); model.closed() && -foot->distance > found.depth)
                found = {.point = foot->point, .direction = -foot->gradient, .depth = -foot->distance};
        found.depth += clearance;
        return found;
    }
    if (clearance == 0)
        return std::nullopt;
    const ClosestPair pair = closest_between_triangles(face, wall);
    const double gap = std::sqrt(pair.distance_squared());
    const Vec3 away = unit_or_zero(gap > 0 ? pair.first - pair.second : -area_normal(wall));
    return Penetration{.point = pair.first, .direction = away, .depth = clearance - gap};
}

} // namespace

std::vector<Penetration> face_crossings(const FitShell& shell, const ObbModel& model, const Pose& pose,
                                        std::span<const std::uint32_t> leaves, double clearance,
                                        const std::function<bool(const Penetration&)>& excused) {
    const TriangleTree& walls = shell.surface().tree();
    std::vector<Penetration> found;
    for (const std::uint32_t leaf : leaves) {
        const ObbTree::Node& node = model.tree().nodes()[leaf];
        const Obb box = node.box.placed(pose.position, mat3_cast(pose.orientation));
        const auto is_near = [&](const Aabb& bounds) {
            const double reach = node.radius + clearance;
            return distance_squared(bounds, box.centre) <= reach * reach &&
                   gap_between(box, {bounds.centre(), Mat3{1}, 0.5 * bounds.size()}) <= clearance;
        };
        Penetration worst{.depth = 1e-9 * shell.size()};
        walls.traverse(is_near, [&](std::uint32_t triangle) {
            Triangle wall = walls.corners(triangle);
            const Vec3 normal = unit_or_zero(area_normal(wall));
            if (std::abs(dot(box.centre - wall[0], normal)) > box.extent_along(normal) + clearance)
                return;
            for (Vec3& corner : wall)
                corner = pose.to_local(corner);
            const Vec3 local_normal = conjugate(pose.orientation) * normal;
            const Aabb bounds = bounds_of(wall).grown(clearance);
            for (const std::uint32_t index : model.tree().triangles_of(node)) {
                const Triangle face = model.samples().corners(index);
                if (!bounds.overlaps(bounds_of(face)) || clear_of_plane(face, wall[0], local_normal, clearance))
                    continue;
                std::optional<Penetration> hit = crossing(model, face, wall, clearance);
                if (!hit || hit->depth <= worst.depth)
                    continue;
                hit = {hit->sample, pose.to_world(hit->point), pose.orientation * hit->direction, hit->depth};
                worst = excused && excused(*hit) ? worst : *hit;
            }
        });
        if (worst.direction != Vec3{0})
            found.push_back(worst);
    }
    return found;
}

std::optional<Penetration> deepest_cut(const TriangleTree& obstacle, const Pose& obstacle_pose, const ObbModel& model,
                                       const Pose& pose, double known) {
    const Pose relative = obstacle_pose.to_local(pose);
    std::optional<Penetration> deepest;
    double least = 1.01 * known;
    obstacle.any_pair(
        model.surface().tree(),
        [&](const Aabb& box, const Aabb& other) { return box.grown(-least).overlaps(transformed(other, relative)); },
        [&](const Triangle& wall, Triangle face) {
            for (Vec3& corner : face)
                corner = relative.to_world(corner);
            if (const std::optional<Vec3> move = triangle_penetration(wall, face, least)) {
                least = length(*move);
                deepest = {.point = obstacle_pose.to_world(closest_between_triangles(face, wall).first),
                           .direction = obstacle_pose.orientation * (*move / least),
                           .depth = least};
            }
            return false;
        });
    return deepest;
}

std::optional<Penetration> shortest_retreat(const FitShell& shell, const ObbModel& model, const Pose& pose,
                                            std::span<const Penetration> samples) {
    constexpr std::size_t most_samples = 200;
    std::vector<Penetration> retreats;
    for (std::size_t k = 0; k < samples.size(); k += samples.size() / most_samples + 1) {
        const auto foot = model.surface().nearest(pose.to_local(samples[k].point));
        if (!foot || samples[k].sample == Penetration::between_samples)
            continue;
        const Ray back{samples[k].point, pose.orientation * -model.surface().face_normal(foot->triangle)};
        const auto hit = shell.surface().tree().cast_ray(back);
        const bool frees = hit && dot(shell.surface().face_normal(hit->triangle), back.direction) < 0;
        const Penetration retreat{
            .point = back.origin, .direction = back.direction, .depth = frees ? hit->distance : infinity};
        const auto same_face = std::ranges::find_if(
            retreats, [&](const Penetration& p) { return dot(p.direction, back.direction) > 0.999; });
        if (same_face == retreats.end())
            retreats.push_back(retreat);
        else if (retreat.depth > same_face->depth)
            *same_face = retreat;
    }
    std::erase_if(retreats, [](const Penetration& p) { return p.depth == infinity; });
    return retreats.empty() ? std::nullopt : std::optional{std::ranges::min(retreats, {}, &Penetration::depth)};
}

} // namespace carom::inline fit
