#pragma once

#include "collision/mesh/triangle.h"
#include "collision/solid/meshing/fitted_mesh.h"
#include "collision/solid/meshing/implicit.h"

#include <span>

namespace carom::solids {

/// Names a feature, or a node of the sphere tree.
struct FeatureId {
    enum Kind : std::uint32_t { node, face, crease, tip };

    Kind kind : 2;
    std::uint32_t index : 30;

    bool operator==(const FeatureId&) const = default;
};

/// A piece of a formula's surface. Contact is sought from its anchor, and the formula says where the surface goes.
struct Sheet {
    SurfacePoint anchor;
    double radius = 0;   ///< Of the piece, about the anchor.
    double spread = 0;   ///< Of its normals, about the anchor's. Zero if it is flat.
    bool uneven = false; ///< Whether part of it bends quite differently from the anchor.
};

struct Face {
    static constexpr std::uint32_t flat = ~std::uint32_t{0};

    Triangle corners;
    Vec3 normal{0};
    std::uint32_t sheet = flat;     ///< The sheet that the triangle stands for, unless it is the surface itself.
    std::uint8_t concave_edges = 0; ///< A bit for each.
};

/// A piece of a convex sharp edge, as a cubic Bezier curve.
struct Crease {
    struct Point {
        Vec3 position, first, second; ///< With its derivatives.
    };

    std::array<Vec3, 4> controls;
    std::array<Vec3, 2> left, right; ///< The normals of the faces on each side, at each end.
    bool curved = false;
    std::array<bool, 2> meets_concave_edge{}; ///< At each end.
    double slack = 0;                         ///< How far out the normals between the ends may be.

    static Crease straight(const Vec3& from, const Vec3& to, const Vec3& left, const Vec3& right);
    Point at(double t) const;
    /// The directions in which the two faces leave the crease, and a direction out of the solid.
    std::array<Vec3, 3> wings(double t) const;
};

/// A convex corner.
struct Tip {
    Vec3 position{0};
    Vec3 outward{0};                    ///< Zero if no one direction will do.
    std::uint32_t first = 0, count = 0; ///< Its spokes: the directions in which the surface leaves it.
    double slack = 0;                   ///< How far out the spokes may be.
};

/// Where a feature lies and which ways it faces, for building the tree.
struct FeatureHull {
    /// A flat face can touch no flat face or straight crease but at their ends, which other features stand for.
    enum Form : std::uint32_t { flat_face = 1, straight_crease = 2, sheet = 4, other_wire = 8 };

    FeatureId id;
    Form form = other_wire;
    std::uint32_t first = 0, count = 0;               ///< Its points.
    std::uint32_t first_normal = 0, normal_count = 0; ///< The extremes of its normals.
    double pad = 0;                                   ///< It is within this of its points' convex hull.
    /// A normal is within `slack` of a mean of the extremes, made up to `bulge` times as long. Infinite allows any.
    double bulge = infinity, slack = 0;
    Vec3 middle{0}, axis{0, 1, 0}; ///< Of its points, and of its normals.
    double length = 0;             ///< Roughly.
    /// The least curvature along which a contact on it could lean. Positive only for a sheet that bulges every way.
    double bend = 0;
};

struct FeatureHulls {
    std::vector<FeatureHull> hulls;
    std::vector<Vec3> points, normals;

    /// `extremes` are those of the feature's normals, give or take `slack`.
    void add(FeatureId id, std::span<const Vec3> corners, double pad, std::span<const Vec3> extremes, double slack);
    std::span<const Vec3> points_of(const FeatureHull& hull) const {
        return std::span{points}.subspan(hull.first, hull.count);
    }
    std::span<const Vec3> normals_of(const FeatureHull& hull) const {
        return std::span{normals}.subspan(hull.first_normal, hull.normal_count);
    }
};

/// The parts of a surface that can touch another.
struct Features {
    std::vector<Face> faces;
    std::vector<Sheet> sheets;
    std::vector<Crease> creases;
    std::vector<Tip> tips;
    std::vector<Vec3> spokes;

    /// Null unless the feature is a face that stands for one.
    const Sheet* sheet_of(FeatureId id) const {
        return id.kind == FeatureId::face && faces[id.index].sheet != Face::flat ? &sheets[faces[id.index].sheet]
                                                                                 : nullptr;
    }
};

/// The features of a welded, consistently wound mesh. If it is not `closed`, both its sides count.
Features mesh_features(const TriangleMesh& mesh, bool closed, FeatureHulls& hulls);

/// The features of a formula's surface, which `fitted` follows to about `tolerance`.
Features formula_features(const Implicit& implicit, const FittedMesh& fitted, double tolerance, FeatureHulls& hulls);

} // namespace carom::solids
