#include "scenes/document/generators.h"

#include "collision/base/random.h"
#include "scenes/document/scene.h"
#include "scenes/io/text.h"

#include <carom/error.h>

namespace carom::inline scenes {
namespace {

/// The number of copies along x and z in one layer.
std::array<int, 2> layer_counts(const Generator& generator, int layer) {
    const int fewer = generator.pattern == Pattern::stack && generator.taper ? layer : 0;
    return {std::max(1, generator.counts[0] - fewer), std::max(1, generator.counts[2] - fewer)};
}

std::vector<Vec3> lattice(const Generator& generator, const Vec3& spacing) {
    std::vector<Vec3> offsets;
    const double lowest = generator.pattern == Pattern::grid ? -0.5 * (generator.counts[1] - 1) : 0;
    for (int layer = 0; layer < generator.counts[1]; ++layer) {
        const auto [across, deep] = layer_counts(generator, layer);
        for (int i = 0; i < across; ++i)
            for (int k = 0; k < deep; ++k)
                offsets.push_back(spacing * Vec3{i - 0.5 * (across - 1), lowest + layer, k - 0.5 * (deep - 1)});
    }
    return offsets;
}

/// Evenly over the unit sphere, on a spiral of golden angles from the top.
std::vector<Vec3> directions(int count) {
    std::vector<Vec3> points;
    for (int k = 0; k < count; ++k) {
        const double y = 1 - (2 * k + 1.0) / count, flat = std::sqrt(1 - y * y), turn = k * pi * (3 - std::sqrt(5.0));
        points.emplace_back(flat * std::cos(turn), y, flat * std::sin(turn));
    }
    return points;
}

/// In whole steps of 1/255, so that a saved scene can give it as "#rrggbb".
Vec3 gradient(const std::vector<Vec3>& colours, double share) {
    const double place = share * static_cast<double>(colours.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    const Vec3 colour =
        mix(colours[below], colours[std::min(below + 1, colours.size() - 1)], place - std::floor(place));
    return round(colour * 255.0) / 255.0;
}

} // namespace

std::size_t copy_count(const Generator& generator) {
    if (generator.pattern == Pattern::burst)
        return static_cast<std::size_t>(std::max(generator.counts[0], 0));
    std::size_t count = 0;
    for (int layer = 0; layer < generator.counts[1] && count <= max_scene_bodies; ++layer) {
        const auto [across, deep] = layer_counts(generator, layer);
        count += static_cast<std::size_t>(across) * static_cast<std::size_t>(deep);
    }
    return count;
}

std::vector<SceneBody> generate(const SceneBody& body, const Generator& generator) {
    if (copy_count(generator) > max_scene_bodies)
        throw Error{"a scene holds at most " + counted(max_scene_bodies, "body", "bodies")};
    if (body.shape.form == ShapeForm::plane)
        throw Error{"a plane has no end, so there is no room for copies of it"};
    const bool burst = generator.pattern == Pattern::burst;
    const Vec3 size = make_shape(body.shape)->bounds({Vec3{0}, body.state.orientation}).size();
    const std::vector<Vec3> offsets =
        burst ? directions(generator.counts[0]) : lattice(generator, generator.spacing.value_or(size));

    Random random{generator.seed};
    std::vector<SceneBody> copies(offsets.size(), body);
    for (std::size_t k = 0; k < copies.size(); ++k) {
        SceneBody& copy = copies[k];
        copy.name += std::to_string(k + static_cast<std::size_t>(generator.first));
        copy.state.position += offsets[k] * (burst ? generator.radius : 1) + random.in_cube(generator.jitter);
        copy.state.velocity += offsets[k] * (burst ? generator.speed : 0) + random.direction() * generator.random_speed;
        if (generator.random_rotation)
            copy.state.orientation = random.orientation();
        if (!generator.colours.empty())
            copy.colour = gradient(generator.colours, static_cast<double>(k) / std::max(1.0, copies.size() - 1.0));
    }
    return copies;
}

} // namespace carom::inline scenes
