#pragma once

#include "collision/mesh/triangle_mesh.h"
#include "render/picture/colour.h"

#include <memory>
#include <optional>
#include <string>

namespace carom::inline formulas {
struct Tape;
}

namespace carom::inline render {

/// An outline round an item, which shows even where the item is hidden.
enum class Outline : std::uint8_t { none, hovered, selected };

struct DrawSphere {
    Pose pose;
    double radius = 1;
    Rgba colour;
    Outline outline = Outline::none;
    bool patterned = true; ///< Whether it bears the marks that show its spin.

    bool operator==(const DrawSphere&) const = default;
};

struct DrawBox {
    Pose pose;
    Vec3 half_size{1};
    Rgba colour;
    Outline outline = Outline::none;

    bool operator==(const DrawBox&) const = default;
};

/// An endless plane. The one that faces most nearly upwards is drawn as the ground, with a grid. The others are
/// see-through walls, trimmed to each other and to the list's `stage`.
struct DrawPlane {
    Vec3 point{0};
    Vec3 normal{0, 1, 0};       ///< Of unit length.
    std::optional<Rgba> colour; ///< Absent: the standard ground or glass.
    Outline outline = Outline::none;

    bool operator==(const DrawPlane&) const = default;
};

/// The points of `clip` where the tape gives zero or less.
struct DrawFormula {
    std::shared_ptr<const Tape> tape;
    Aabb clip;

    bool operator==(const DrawFormula&) const = default;
};

struct DrawMesh {
    /// Prepared for drawing once, and known by its address for as long as it lives: never change one that was drawn.
    /// (For a mesh inside a larger shared object, use shared_ptr's aliasing constructor.) Either winding will do.
    std::shared_ptr<const TriangleMesh> mesh;
    Pose pose;
    Rgba colour;
    Outline outline = Outline::none;
    Vec3 scale{1};
    /// One for each vertex, laid over `colour` by its own opacity. Known by address too: make a new one to change it.
    std::shared_ptr<const std::vector<Rgba>> vertex_colours;
    /// With a tape, an opaque mesh gives way to the exact, ray-cast picture of it, and serves for shadow and outline.
    DrawFormula formula;

    bool operator==(const DrawMesh&) const = default;
};

/// How lines, arrows and points are drawn. They are not lit and cast no shadow.
struct Stroke {
    Rgba colour;
    float width = 1.5F;  ///< In the camera's pixels; a point's diameter.
    bool on_top = false; ///< Whether it shows through what stands in front of it.

    bool operator==(const Stroke&) const = default;
};

struct DrawLine {
    Vec3 from{0}, to{0};
    Stroke stroke;

    bool operator==(const DrawLine&) const = default;
};

struct DrawPoint {
    Vec3 position{0};
    Stroke stroke;

    bool operator==(const DrawPoint&) const = default;
};

/// A flat, unlit triangle, for handles and marks.
struct DrawTriangle {
    std::array<Vec3, 3> corners;
    Rgba colour;
    bool on_top = false;

    bool operator==(const DrawTriangle&) const = default;
};

/// Text lying in the xy plane of `pose`, centred on its origin and read from +z.
struct DrawText {
    std::string text; ///< UTF-8, of one line or several.
    Pose pose;
    double height = 0.1; ///< Of one line.
    Rgba colour;

    bool operator==(const DrawText&) const = default;
};

/// Cuts away the part of every mesh that lies on the side to which `normal` points, and hatches the cut faces.
struct SectionPlane {
    Vec3 point{0};
    Vec3 normal{1, 0, 0};

    bool operator==(const SectionPlane&) const = default;
};

/// All that one picture shows, as plain data in world coordinates. Fill it anew for each frame.
struct DrawList {
    std::vector<DrawSphere> spheres;
    std::vector<DrawBox> boxes;
    std::vector<DrawPlane> planes;
    std::vector<DrawMesh> meshes;
    std::vector<DrawLine> lines;
    std::vector<DrawLine> arrows; ///< The head is at `to`.
    std::vector<DrawPoint> points;
    std::vector<DrawTriangle> triangles;
    std::vector<DrawText> texts;
    std::optional<SectionPlane> section;

    /// The region that walls span. Empty: the bounds of the spheres, boxes and meshes.
    Aabb stage;
    /// Whether the ground has a grid. With no ground, a see-through grid then lies level through the origin.
    bool grid = true;
    bool shadows = true;
    /// For inspecting parts: a plain backdrop in place of the sky, and a light that turns with the camera.
    bool studio = false;

    /// Adds the twelve edges of a box that is given in the frame `pose`.
    void add_wire_box(const Aabb& box, const Pose& pose, const Stroke& stroke);
    /// Adds a circle about the unit vector `axis`.
    void add_circle(const Vec3& centre, const Vec3& axis, double radius, const Stroke& stroke);
    void add_dashed_line(const Vec3& from, const Vec3& to, int dashes, const Stroke& stroke);
};

} // namespace carom::inline render
