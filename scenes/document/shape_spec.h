#pragma once

#include "collision/mesh/triangle_mesh.h"

#include <carom/shape.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace carom::inline scenes {

enum class ShapeForm : std::uint8_t { sphere, box, plane, function, mesh, cylinder, cone, capsule, hull, compound };

/// Whether a form has a `height`, and so a `radius` too.
inline bool has_height(ShapeForm form) {
    return form == ShapeForm::cylinder || form == ShapeForm::cone || form == ShapeForm::capsule;
}

inline bool has_radius(ShapeForm form) {
    return form == ShapeForm::sphere || has_height(form);
}

/// A baked solid together with what it was made from, so that it can be saved. It never changes, and bodies share it.
struct SolidSource {
    std::string formula;                                    ///< Function: solid where this is at most zero.
    std::vector<std::pair<std::string, double>> parameters; ///< Function: values for its named parameters.
    Aabb bounds;                                            ///< Function: the solid is clipped to these.
    std::string file; ///< Mesh: an absolute path. Empty for a mesh that is written into the scene file.
    std::string part; ///< Mesh: which part of the file; empty takes them all as one.
    /// Mesh from a file that states its unit: whether it has its true size, or a metre for each millimetre.
    std::optional<bool> true_size;
    TriangleMesh mesh; ///< Mesh without a file. A hull has vertices alone.
    ShapePtr shape;    ///< At scale 1.
};

using SolidSourcePtr = std::shared_ptr<const SolidSource>;

struct ShapePiece;
using ShapePieces = std::shared_ptr<const std::vector<ShapePiece>>;

/// A shape as the scene file describes it. Only the members of its form count.
struct ShapeSpec {
    ShapeForm form = ShapeForm::sphere;
    double radius = 0.5;  ///< m; sphere, cylinder, cone and capsule.
    double height = 1;    ///< m; cylinder, cone and capsule.
    Vec3 size{1};         ///< m, full edges; box.
    Vec3 normal{0, 1, 0}; ///< Plane.
    SolidSourcePtr solid; ///< Function, mesh and hull.
    ShapePieces pieces;   ///< Compound.
    double scale = 1;     ///< Enlarges any form about its origin. Changing it never bakes again.

    /// Solids are equal if they were made from the same things.
    bool operator==(const ShapeSpec& other) const;
};

/// One of the shapes of a compound.
struct ShapePiece {
    ShapeSpec shape;
    Pose pose;                     ///< In the body, at scale 1.
    std::optional<double> density; ///< kg/m^3. Absent: the body's.
    std::optional<Vec3> colour;    ///< Absent: the body's.

    bool operator==(const ShapePiece&) const = default;
};

/// The solids in a shape, those of its pieces included.
std::vector<SolidSourcePtr> solids_in(const ShapeSpec& shape);

ShapeSpec compound_shape(std::vector<ShapePiece> pieces);
ShapeSpec sphere_shape(double radius);
ShapeSpec box_shape(const Vec3& size);
ShapeSpec plane_shape(const Vec3& normal);

// These bake, which takes a while. Any thread may call them, and they throw Error.

/// `source.shape` is baked from the formula, unless the caller has already done so.
ShapeSpec function_shape(SolidSource source);
ShapeSpec mesh_file_shape(const std::string& file);
ShapeSpec mesh_shape(TriangleMesh mesh);
ShapeSpec hull_shape(std::vector<Vec3> vertices);

/// The engine's shape, at its scale. This is quick. Throws Error for a size that is not positive and finite.
/// `density` is that of the body, with which its pieces' own are compared.
ShapePtr make_shape(const ShapeSpec& spec, double density = 1000);

} // namespace carom::inline scenes
