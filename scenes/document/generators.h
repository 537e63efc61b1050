#pragma once

#include "scenes/document/scene_body.h"

#include <array>

namespace carom::inline scenes {

enum class Pattern : std::uint8_t {
    grid,  ///< counts[0] x counts[1] x counts[2] copies along x, y and z, centred on the body.
    stack, ///< counts[1] layers upwards from the body. The lowest is counts[0] x counts[2]; see `taper`.
    burst  ///< counts[0] copies that fly apart from the body at `speed`, evenly in all directions.
};

/// How to make many copies of one body.
struct Generator {
    Pattern pattern = Pattern::grid;
    std::array<int, 3> counts{1, 1, 1};
    std::optional<Vec3> spacing; ///< m between centres; grid and stack. Absent: the body's own size, so they touch.
    bool taper = true;           ///< Stack: each layer has one fewer along x and z, down to one.
    double speed = 0;            ///< m/s; burst.
    double radius = 0;           ///< m; burst: they start on a sphere of this radius.
    double jitter = 0;           ///< m; each copy is shifted by up to this along each axis.
    double random_speed = 0;     ///< m/s, added in a random direction.
    bool random_rotation = false;
    std::uint64_t seed = 1;
    std::vector<Vec3> colours; ///< A gradient from the first copy to the last. Empty keeps the body's colour.
    int first = 1;             ///< The number in the first copy's name.
};

/// How many copies it makes, or some number past max_scene_bodies.
std::size_t copy_count(const Generator& generator);

/// The copies, named after the body: "ball1", "ball2"... Throws Error past max_scene_bodies.
std::vector<SceneBody> generate(const SceneBody& body, const Generator& generator);

} // namespace carom::inline scenes
