#include "app/graphics/container_walls.h"

#include <algorithm>

namespace carom::inline app {
namespace {

/// Walls are compared in pairs, and a scene with more than this many is a maze rather than a container.
constexpr std::size_t max_walls = 64;

struct Wall {
    std::size_t body = 0;
    Vec3 centre{0}, normal{0};
    double half_width = 0, half_height = 0;
};

std::optional<Wall> as_wall(const Frame& frame, std::size_t index) {
    const LiveBody& body = (*frame.bodies)[index];
    const SceneBody& description = body.description;
    if (description.motion != Motion::fixed || body.shape->kind() != ShapeKind::box || description.colour ||
        description.sensor)
        return std::nullopt;
    const Vec3& half = static_cast<const Box&>(*body.shape).half_size();
    const Mat3 axes = mat3_cast(frame.states[index].orientation);
    const int thin = half.x < half.y ? (half.x < half.z ? 0 : 2) : (half.y < half.z ? 1 : 2);
    int high = (thin + 1) % 3, wide = (thin + 2) % 3;
    if (std::abs(axes[high].y) < std::abs(axes[wide].y))
        std::swap(high, wide);
    if (std::abs(axes[thin].y) > 0.3 || 3 * half[thin] > std::min(half[high], half[wide]))
        return std::nullopt;
    return Wall{index, frame.states[index].position, axes[thin], half[wide], half[high]};
}

bool hides_the_way_to(const Wall& wall, const Wall& other, const Vec3& to_eye) {
    const Vec3 offset = wall.centre - other.centre;
    const double gap = dot(offset, wall.normal);
    const bool opposite = std::abs(dot(wall.normal, other.normal)) > 0.9 &&
                          length(offset - gap * wall.normal) < std::min(wall.half_width, other.half_width);
    const bool large = 16 * std::min(wall.half_height, wall.half_width) > std::abs(gap);
    return opposite && large && dot(to_eye, wall.normal) * gap > 0.1 * std::abs(gap);
}

} // namespace

std::vector<bool> near_container_walls(const Frame& frame, const Camera& camera) {
    std::vector<bool> near(frame.states.size());
    std::vector<Wall> walls;
    for (std::size_t i = 0; i < near.size(); ++i)
        if (const auto wall = as_wall(frame, i))
            walls.push_back(*wall);
    if (walls.size() > max_walls)
        return near;
    for (const Wall& wall : walls) {
        const Vec3 to_eye = camera.orthographic ? -camera.forward() : normalize(camera.eye() - wall.centre);
        near[wall.body] = std::any_of(walls.begin(), walls.end(),
                                      [&](const Wall& other) { return hides_the_way_to(wall, other, to_eye); });
    }
    return near;
}

} // namespace carom::inline app
