#pragma once

#include "collision/mesh/triangle_mesh.h"

#include <carom/shape.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace carom::inline scenes {

enum class ShapeForm : std::uint8_t { sphere, box, plane, function, mesh };

/// A baked solid together with what it was made from, so that it can be saved. It never changes, and bodies share it.
struct SolidSource {
    std::string formula;                                    ///< Function: solid where this is at most zero.
    std::vector<std::pair<std::string, double>> parameters; ///< Function: values for its named parameters.
    Aabb bounds;                                            ///< Function: the solid is clipped to these.
    std::string file; ///< Mesh: an absolute path. Empty for a mesh that is written into the scene file.
    std::string part; ///< Mesh: which part of the file; empty takes them all as one.
    /// Mesh from a file that states its unit: whether it has its true size, or a metre for each millimetre.
    std::optional<bool> true_size;
    TriangleMesh mesh; ///< Mesh without a file.
    ShapePtr shape;    ///< At scale 1.
};

using SolidSourcePtr = std::shared_ptr<const SolidSource>;

/// A shape as the scene file describes it. Only the members of its form count.
struct ShapeSpec {
    ShapeForm form = ShapeForm::sphere;
    double radius = 0.5;  ///< m; sphere.
    Vec3 size{1};         ///< m, full edges; box.
    Vec3 normal{0, 1, 0}; ///< Plane.
    SolidSourcePtr solid; ///< Function and mesh.
    double scale = 1;     ///< Enlarges any form about its origin. Changing it never bakes again.

    /// Solids are equal if they were made from the same things.
    bool operator==(const ShapeSpec& other) const;
};

ShapeSpec sphere_shape(double radius);
ShapeSpec box_shape(const Vec3& size);
ShapeSpec plane_shape(const Vec3& normal);

// These bake, which takes a while. Any thread may call them, and they throw Error.

/// `source.shape` is baked from the formula, unless the caller has already done so.
ShapeSpec function_shape(SolidSource source);
ShapeSpec mesh_file_shape(const std::string& file);
ShapeSpec mesh_shape(TriangleMesh mesh);

/// The engine's shape, at its scale. This is quick. Throws Error for a size that is not positive and finite.
ShapePtr make_shape(const ShapeSpec& spec);

} // namespace carom::inline scenes
