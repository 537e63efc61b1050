#pragma once

#include "scenes/document/shape_spec.h"

#include <carom/body.h>

#include <span>
#include <string_view>

namespace carom::inline scenes {

/// A side of a body, in its own frame.
enum class Face : std::uint8_t { plus_x, minus_x, plus_y, minus_y, plus_z, minus_z };

/// Text on a body, centred on one face of its bounding box. It stands upright on the four sides, and on the top and
/// the bottom its head points along -z and +z, or the other way if the viewer would see that upside down.
struct Label {
    std::string text; ///< UTF-8, perhaps of several lines. Empty: no label.
    Face face = Face::plus_z;
    double height = 0;          ///< m, of one line. Zero: as large as fits.
    std::optional<Vec3> colour; ///< Absent: black or white, whichever shows better.

    bool operator==(const Label&) const = default;
};

struct SceneBody {
    std::string name; ///< Unique in its scene. Everything else refers to the body by it.
    ShapeSpec shape;
    BodyState state;
    Motion motion = Motion::dynamic;
    std::string material_name; ///< The named material that `material` and `density` started from, if any.
    Material material;
    double density = 1000;      ///< kg/m^3.
    std::optional<double> mass; ///< kg; when given, the density is ignored.
    bool sensor = false;        ///< It collides with nothing, and reports the bodies that enter it.
    bool stoppable = true;      ///< Kinematic: whether static bodies and the valid area stop it.
    double rumble = 0;          ///< Its impacts shake the gamepad, by this share of full strength for each m/s.
    std::optional<Vec3> colour; ///< sRGB from 0 to 1. See colour_of.
    double opacity = 1;         ///< Zero is invisible.
    Label label;
    double linear_drag = 0;                 ///< N s/m.
    std::optional<double> drag_coefficient; ///< Absent: the shape's own.
    double charge = 0;                      ///< C.

    bool operator==(const SceneBody&) const = default;
};

struct NamedMaterial {
    std::string_view name;
    Material material;
    double density = 1000;
    Vec3 colour{0};
};

/// Steel, rubber, ice, wood and the rest.
std::span<const NamedMaterial> named_materials();

/// Gives the body the material's name, coefficients and density.
void set_material(SceneBody& body, const NamedMaterial& material);
/// A static friction that came with a named material gives way to a friction of the body's own.
void set_friction(SceneBody& body, double friction);

/// 0xrrggbb as red, green and blue from 0 to 1.
Vec3 hex_colour(unsigned hex);
/// From "#rrggbb". Throws Error.
Vec3 parse_colour(std::string_view text);

/// The body's own colour, else its material's, else grey if it is static, else one picked by its name.
Vec3 colour_of(const SceneBody& body);

/// Degrees about the fixed x, y and z axes, in that order, and back.
Quat from_degrees(const Vec3& rotation);
Vec3 to_degrees(const Quat& orientation);

/// To nine places, which is what a person most likely typed.
Vec3 tidied(const Vec3& v);

} // namespace carom::inline scenes
