#include "render/draw/batches.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace carom::inline render {
namespace {

constexpr std::size_t min_crowd = 100;
/// A ball this many times the usual size is likely to be scenery, half sunk in the ground, and stays out of the crowd.
constexpr double crowd_size_range = 3;
/// Past these counts, meshes are simplified to suit their size on the screen.
constexpr std::size_t fast_triangle_budget = 40'000, fine_triangle_budget = 4'000'000;

Instance instance_at(const Vec3& centre, const Vec3& size, const Quat& q, Rgba colour) {
    return {centre, size, glm::vec4(q.x, q.y, q.z, q.w), colour};
}

double nearness(const Vec3& centre, double radius) {
    const double excess = length_squared(centre) / (radius * radius) - 1;
    return excess > 0 && excess < 0.1 ? excess : 0;
}

template <class Item>
void file_under(Batches& batches, std::vector<Item> Batch::*kind, const Item& item, Outline outline) {
    if (!is_finite(item.centre) || !is_finite(item.size))
        return;
    if (item.colour.a != 0)
        ((item.colour.a == 255 ? batches.opaque : batches.see_through).*kind).push_back(item);
    if (outline != Outline::none)
        ((outline == Outline::hovered ? batches.hovered : batches.selected).*kind).push_back(item);
}

/// A radix sort of depths cut to 22 bits, which is several times as quick as comparing them.
template <class Item>
std::vector<std::uint32_t> order_by_depth(const std::vector<Item>& items, const glm::vec3& direction) {
    constexpr unsigned digit_bits = 11, digits = 1U << digit_bits;
    std::vector<std::uint32_t> keys(items.size()), order(items.size()), sorted(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) {
        const auto bits = std::bit_cast<std::uint32_t>(dot(items[i].centre, direction));
        keys[i] = (bits >> 31U != 0 ? ~bits : bits | 1U << 31U) >> (32 - 2 * digit_bits); // Ordered as the floats are.
    }
    std::iota(order.begin(), order.end(), 0);
    for (const unsigned shift : {0U, digit_bits}) {
        std::array<std::uint32_t, digits + 1> starts{};
        for (const std::uint32_t key : keys)
            ++starts[(key >> shift) % digits + 1];
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        for (const std::uint32_t index : order)
            sorted[starts[(keys[index] >> shift) % digits]++] = index;
        order.swap(sorted);
    }
    return order;
}

template <class Item>
void sort_along(std::vector<Item>& items, const glm::vec3& direction) {
    std::vector<Item> sorted;
    sorted.reserve(items.size());
    for (const std::uint32_t index : order_by_depth(items, direction))
        sorted.push_back(items[index]);
    items = std::move(sorted);
}

void sort_along(Batch& batch, const glm::vec3& direction) {
    sort_along(batch.balls, direction);
    sort_along(batch.boxes, direction);
    sort_along(batch.meshes, direction);
}

double largest_crowd_radius(const std::vector<DrawSphere>& spheres) {
    double sum = 0;
    for (const DrawSphere& sphere : spheres)
        sum += sphere.radius;
    return spheres.size() < min_crowd ? 0 : crowd_size_range * sum / static_cast<double>(spheres.size());
}

} // namespace

std::vector<std::uint32_t> order_along(const std::vector<Instance>& items, const glm::vec3& direction) {
    return order_by_depth(items, direction);
}

Aabb Batch::bounds(const Mat3& axes) const {
    Aabb result;
    const auto include = [&](const Instance& item, const Vec3& reach) {
        const Vec3 centre = Vec3(item.centre) * axes;
        result.include({centre - reach, centre + reach});
    };
    const auto include_box = [&](const Instance& box) {
        const Mat3 turned = transpose(axes) * mat3_cast(box.orientation());
        include(box, Mat3{abs(turned[0]), abs(turned[1]), abs(turned[2])} * Vec3(box.size));
    };
    for (const auto* items : {&balls, &crowd})
        for (const Instance& ball : *items)
            include(ball, Vec3(ball.size.x));
    std::for_each(boxes.begin(), boxes.end(), include_box);
    std::for_each(meshes.begin(), meshes.end(), include_box);
    return result;
}

Batches sort_into_batches(const DrawList& list, const Camera& camera, bool fine, MeshCache& meshes) {
    Batches batches;
    const Vec3 eye = camera.eye();
    const double crowd_radius = fine ? 0 : largest_crowd_radius(list.spheres);
    for (const auto& [pose, radius, colour, outline, patterned] : list.spheres)
        file_under(batches, radius < crowd_radius ? &Batch::crowd : &Batch::balls,
                   instance_at(pose.position - eye, {radius, patterned, nearness(pose.position - eye, radius)},
                               pose.orientation, colour),
                   outline);
    for (const auto& [pose, half_size, colour, outline] : list.boxes)
        file_under(batches, &Batch::boxes, instance_at(pose.position - eye, half_size, pose.orientation, colour),
                   outline);

    std::size_t triangles = 0;
    meshes.forget_dead();
    for (const DrawMesh& item : list.meshes) {
        if (!item.mesh || item.mesh->triangles.empty())
            continue;
        GpuMesh& buffers = meshes.get(item.mesh);
        const Instance box =
            instance_at(item.pose.to_world(item.scale * buffers.bounds().centre()) - eye,
                        0.5 * item.scale * buffers.bounds().size(), item.pose.orientation, item.colour);
        file_under(batches, &Batch::meshes, MeshInstance{box, &item, &buffers}, item.outline);
        triangles += buffers.triangles();
    }
    if (triangles > (fine ? fine_triangle_budget : fast_triangle_budget))
        batches.mesh_error = fine ? 0.2 : 0.9;
    else if (!fine && !list.studio && 3 * triangles > fast_triangle_budget)
        batches.mesh_error = 0.6; // A moving scene needs its frames more than a still assembly does.

    sort_along(batches.opaque, camera.forward());
    sort_along(batches.see_through, -camera.forward());
    return batches;
}

} // namespace carom::inline render
