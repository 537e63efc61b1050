#include "scenes/fit/ear_canal.h"

#include "collision/mesh/builders.h"

namespace carom::inline scenes {
namespace {

using namespace build;

/// A frame whose z axis runs along the canal and whose y axis is nearest to up.
Pose frame_at(double along) {
    const Vec3 z = normalize(ear_canal_centre(along + 1e-4) - ear_canal_centre(along - 1e-4));
    const Vec3 x = normalize(cross(Vec3{0, 1, 0}, z));
    return {ear_canal_centre(along), quat_cast(Mat3{x, cross(z, x), z})};
}

Vec3 wall_point(double along, double turn) {
    const double radius = 3.1 + 3.3 * std::pow(1 - along, 1.6);
    const double lumps = 1 + 0.05 * std::sin(3 * turn + 7 * along) + 0.03 * std::sin(2 * turn - 13 * along);
    return frame_at(along).to_world(radius * lumps * Vec3{0.88 * std::cos(turn), 1.08 * std::sin(turn), 0});
}

TriangleMesh battery() {
    const Outline profile{{0, -1.8},  {3.7, -1.8}, {3.95, -1.55}, {3.95, 1.05}, {3.7, 1.3},
                          {3.2, 1.3}, {3.1, 1.65}, {2.9, 1.8},    {0, 1.8}};
    return revolve(profile, 48);
}

/// A can with rounded edges, and a spout for the sound at one end.
TriangleMesh transducer(const Vec3& size, double spout_radius, double spout_length) {
    const Point half{size.x / 2, size.y / 2};
    const TriangleMesh can = extrude(rounded_rectangle(-half, half, 0.45, 5), -size.z / 2, size.z / 2);
    return joined({can, tube(0.6 * spout_radius, spout_radius, size.z / 2, size.z / 2 + spout_length, 24)});
}

ComponentPose standing(double along, const Vec3& offset, const Vec3& turn) {
    const Pose frame = frame_at(along);
    return {{frame.to_world(offset), frame.orientation * from_rotation_vector(turn)}};
}

} // namespace

Vec3 ear_canal_centre(double along) {
    return {28 * along - 14, 2.6 * std::sin(1.9 * pi * along) + 3 * along, 2.2 * std::cos(1.4 * pi * along)};
}

TriangleMesh ear_canal_wall(int rings, int segments) {
    TriangleMesh wall;
    const auto index = [&](int ring, int segment) {
        return static_cast<std::uint32_t>(ring * segments + segment % segments);
    };
    for (int ring = 0; ring < rings; ++ring)
        for (int segment = 0; segment < segments; ++segment) {
            wall.vertices.push_back(wall_point(ring / (rings - 1.0), 2 * pi * segment / segments));
            if (ring > 0) {
                wall.triangles.push_back(
                    {index(ring - 1, segment), index(ring - 1, segment + 1), index(ring, segment + 1)});
                wall.triangles.push_back({index(ring - 1, segment), index(ring, segment + 1), index(ring, segment)});
            }
        }
    return wall;
}

FitDocument make_ear_canal() {
    return {.title = "Ear canal",
            .sources = {ear_canal_preset},
            .choices = {.options = {.clearance = 0.1},
                        .components = {standing(0.12, {0, 0, 0}, {0, 0.15, 0}),
                                       standing(0.66, {-0.9, 1.2, 0}, {-0.25, -0.1, -0.3}),
                                       standing(0.36, {0, -1.2, 0}, {0, pi, 0})}},
            .shell = ear_canal_wall(120, 80),
            .components = {{"battery", battery(), Vec3{0.74, 0.76, 0.79}},
                           {"receiver", transducer({4.3, 3.0, 6.3}, 0.7, 1.6), Vec3{0.33, 0.56, 0.78}},
                           {"microphone", transducer({3.5, 1.8, 3.5}, 0.5, 1), Vec3{0.87, 0.70, 0.32}}},
            .unit = "mm"};
}

} // namespace carom::inline scenes
