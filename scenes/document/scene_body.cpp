#include "scenes/document/scene_body.h"

#include <carom/error.h>

#include <array>
#include <charconv>

namespace carom::inline scenes {
namespace {

constexpr double degree = pi / 180;

} // namespace

Vec3 hex_colour(unsigned hex) {
    return Vec3{hex >> 16U, (hex >> 8U) & 255U, hex & 255U} / 255.0;
}

Vec3 parse_colour(std::string_view text) {
    unsigned hex = 0;
    const char* end = text.data() + text.size();
    if (text.size() != 7 || text[0] != '#' || std::from_chars(text.data() + 1, end, hex, 16).ptr != end)
        throw Error{"expected a colour such as \"#e8604c\", or red, green and blue from 0 to 1"};
    return hex_colour(hex);
}

std::span<const NamedMaterial> named_materials() {
    static const std::array<NamedMaterial, 7> materials{{
        {"steel", {0.6, 0.4, 0.001, 0.6}, 7850, hex_colour(0xaab3bd)},
        {"rubber", {0.85, 1, 0.02, 1.15}, 1100, hex_colour(0xd9534a)},
        {"ice", {0.1, 0.02, 0, 0.08}, 917, hex_colour(0xbfe6f5)},
        {"wood", {0.35, 0.45, 0.005, 0.55}, 650, hex_colour(0xc8975a)},
        {"glass", {0.9, 0.3, 0.001, 0.7}, 2500, hex_colour(0x8fd3c7)},
        {"stone", {0.15, 0.7, 0.01, 0.8}, 2600, hex_colour(0x97928a)},
        {"plastic", {0.5, 0.3, 0.003, 0.4}, 1050, hex_colour(0xf2c14e)},
    }};
    return materials;
}

void set_material(SceneBody& body, const NamedMaterial& material) {
    body.material_name = material.name;
    body.material = material.material;
    body.density = material.density;
    body.mass.reset();
}

void set_friction(SceneBody& body, double friction) {
    for (const NamedMaterial& named : named_materials())
        if (named.name == body.material_name && named.material.static_friction == body.material.static_friction &&
            named.material.friction != friction)
            body.material.static_friction = 0;
    body.material.friction = friction;
}

Vec3 colour_of(const SceneBody& body) {
    if (body.colour)
        return *body.colour;
    for (const NamedMaterial& material : named_materials())
        if (material.name == body.material_name)
            return material.colour;
    if (body.motion == Motion::fixed)
        return hex_colour(0x9aa3ad);
    constexpr std::array palette{0xe8604cU, 0xf2a03dU, 0xf2cf4eU, 0x6fbf73U,
                                 0x3db5b0U, 0x4c8fe0U, 0x8f74d9U, 0xe072a8U};
    std::uint32_t hash = 0;
    for (const char c : body.name)
        hash = hash * 29 + static_cast<unsigned char>(c);
    return hex_colour(palette[hash % palette.size()]);
}

Quat from_degrees(const Vec3& rotation) {
    const auto about = [](double angle, const Vec3& axis) { return glm::angleAxis(angle * degree, axis); };
    return about(rotation.z, {0, 0, 1}) * about(rotation.y, {0, 1, 0}) * about(rotation.x, {1, 0, 0});
}

Vec3 to_degrees(const Quat& orientation) {
    const Mat3 m = mat3_cast(orientation);
    const double level = std::hypot(m[0].x, m[0].y);
    // At a quarter turn about y, the turns about x and z are one and the same.
    const bool locked = level < 1e-9;
    const Vec3 angles = Vec3{locked ? std::atan2(-m[2].y, m[1].y) : std::atan2(m[1].z, m[2].z),
                             std::atan2(-m[0].z, level), locked ? 0 : std::atan2(m[0].y, m[0].x)} /
                        degree;
    // Two sets of angles give each orientation. People expect the smaller: [0, 120, 0], not [180, 60, 180].
    const auto half_turn_from = [](double angle) { return angle > 0 ? angle - 180 : angle + 180; };
    const Vec3 other{half_turn_from(angles.x), -half_turn_from(angles.y), half_turn_from(angles.z)};
    return (length_squared(other) < length_squared(angles) ? other : angles) + 0.0;
}

Vec3 tidied(const Vec3& v) {
    return round(v * 1e9) / 1e9 + 0.0;
}

} // namespace carom::inline scenes
