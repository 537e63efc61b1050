#include "app/sandbox/core/picking.h"

#include <algorithm>

namespace carom::inline sandbox {
namespace {

const ShapeTable& shape_table() {
    static const ShapeTable table = ShapeTable::standard();
    return table;
}

/// Whether the ray passes near enough to the body to be worth an exact test.
bool may_hit(const Frame& frame, std::size_t body, const Ray& ray) {
    const double reach = (*frame.bodies)[body].shape->reach();
    const Vec3 offset = centre_of_mass(frame, body) - ray.origin;
    return length_squared(cross(offset, ray.direction)) <= reach * reach;
}

template <class Filter>
std::optional<Pick> nearest_hit(const Frame& frame, const Ray& ray, double limit, const Filter& counts) {
    std::optional<Pick> nearest;
    for (std::size_t i = 0; i < frame.states.size(); ++i) {
        const LiveBody& body = (*frame.bodies)[i];
        if (!counts(body.description) || !may_hit(frame, i, ray))
            continue;
        if (const auto hit = shape_table().cast_ray({*body.shape, frame.states[i].pose()}, ray, limit)) {
            limit = hit->distance;
            nearest = Pick{body.description.name, hit->distance, ray.at(hit->distance), hit->normal};
        }
    }
    return nearest;
}

bool is_plane(const SceneBody& body) {
    return body.shape.form == ShapeForm::plane;
}

} // namespace

std::optional<Pick> pick(const Frame& frame, const Ray& ray, PickPlanes planes) {
    const auto counts = [&](const SceneBody& body) {
        // A plane that is met from behind, such as a tank's near wall, hides nothing.
        if (is_plane(body))
            return planes == PickPlanes::yes && dot(body.state.orientation * body.shape.normal, ray.direction) < 0;
        return body.opacity > 0;
    };
    const auto solid = nearest_hit(frame, ray, infinity, [&](const SceneBody& body) {
        return counts(body) && body.opacity == 1 && !body.sensor && !is_plane(body);
    });
    if (!solid)
        return nearest_hit(frame, ray, infinity, counts);
    const auto plane =
        nearest_hit(frame, ray, solid->distance, [&](const SceneBody& body) { return is_plane(body) && counts(body); });
    return plane ? plane : solid;
}

std::optional<Pick> first_obstacle(const Frame& frame, const Ray& ray, double limit) {
    return nearest_hit(frame, ray, limit, [](const SceneBody& body) { return !body.sensor; });
}

Vec3 centre_of_mass(const Frame& frame, std::size_t body) {
    const Vec3& centre = (*frame.bodies)[body].mass.centre;
    return centre == Vec3{0} ? frame.states[body].position : frame.states[body].pose().to_world(centre);
}

Aabb bounds_of(const Frame& frame, std::span<const std::size_t> bodies) {
    Aabb box;
    for (const std::size_t i : bodies)
        if (const LiveBody& body = (*frame.bodies)[i]; !is_plane(body.description))
            box.include(body.shape->bounds(frame.states[i].pose()));
    return box;
}

} // namespace carom::inline sandbox
