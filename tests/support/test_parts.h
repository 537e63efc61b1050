#pragma once

#include "collision/base/random.h"
#include "collision/disassembly/analyse.h"
#include "collision/mesh/builders.h"

#include <algorithm>

namespace carom {

/// Indices into AssemblyAnalysis::matrices.
enum Way { plus_x, minus_x, plus_y, minus_y, plus_z, minus_z };

inline std::vector<Part> as_parts(std::vector<TriangleMesh> meshes, const Pose& pose = {}) {
    std::vector<Part> parts;
    for (TriangleMesh& mesh : meshes)
        parts.push_back({"part" + std::to_string(parts.size()), build::placed(std::move(mesh), pose)});
    return parts;
}

/// As a binary STL file would hold them.
inline std::vector<Part> in_single_precision(std::vector<Part> parts) {
    for (Part& part : parts)
        for (Vec3& vertex : part.mesh.vertices)
            for (int axis = 0; axis < 3; ++axis)
                vertex[axis] = static_cast<float>(vertex[axis]);
    return parts;
}

inline AssemblyAnalysis analysed(std::span<const Part> parts, const AssemblyOptions& options,
                                 InterferenceCamera* camera = nullptr) {
    Progress progress;
    return analyse_assembly(parts, options, camera, progress);
}

/// The entries of one pair along +x, -x, +y, -y, +z and -z, such as "222211".
inline std::string entries(const AssemblyAnalysis& analysis, int moving = 0, int fixed = 1) {
    std::string text;
    for (int way = plus_x; way <= minus_z; ++way)
        text += static_cast<char>('0' + static_cast<int>(analysis.matrices[way].at(moving, fixed)));
    return text;
}

/// A shaft of this radius in a sleeve whose bore has a radius of 5. Their facets do not match.
inline std::vector<TriangleMesh> shaft_in_sleeve(double radius) {
    return {build::cylinder(radius, -15, 15, 90), build::tube(5, 9, -6, 6, 128)};
}

/// Boxes, rods, rings, brackets and balls within a cube 20 wide. Most lie on a grid of 0.5, so that faces coincide.
inline std::vector<Part> random_parts(Random& random, int count) {
    const auto size = [&] { return 0.5 * (2 + random.below(8)); };
    std::vector<TriangleMesh> meshes;
    for (int k = 0; k < count; ++k) {
        const double a = size(), b = size(), c = size();
        const std::array shapes{build::box({-a, -b, -c}, {a, b, c}), build::cylinder(a, -2 * b, 2 * b, 20),
                                build::tube(a, a + b, -c, c, 24), build::sphere(a, 12),
                                build::extrude({{-a, -a}, {b, -a}, {b, 0}, {0, 0}, {0, b}, {-a, b}}, -c, c)};
        const Quat quarter_turn = from_rotation_vector(0.5 * pi * Mat3{1}[random.below(3)]);
        const Pose pose{0.5 * round(random.in_cube(10)), random.below(4) == 0 ? random.orientation() : quarter_turn};
        meshes.push_back(build::placed(shapes.at(random.below(5)), pose));
    }
    return as_parts(std::move(meshes));
}

} // namespace carom
