#include "app/graphics/joint_drawing.h"
#include "scenes/document/references.h"

#include <algorithm>

namespace carom::inline app {
namespace {

constexpr Rgba steel = rgb(0x4a5566), hemp = rgb(0x8a6a45);

template <class Curve>
void add_curve(DrawList& list, int segments, const Stroke& stroke, const Curve& point_at) {
    for (int i = 0; i < segments; ++i)
        list.lines.push_back({point_at(1.0 * i / segments), point_at((i + 1.0) / segments), stroke});
}

void add_rope(DrawList& list, const Vec3& a, const Vec3& b, double rope_length, const Vec3& down, Rgba colour) {
    // A shallow parabola is longer than its chord by 8 sag^2 / (3 chord).
    const double chord = distance(a, b), slack = std::max(0.0, rope_length - chord);
    const double sag = std::sqrt(0.375 * chord * slack + 0.25 * slack * slack);
    add_curve(list, slack > 1e-3 * chord ? 16 : 1, {colour, 1.6F},
              [&](double t) { return mix(a, b, t) + 4 * t * (1 - t) * sag * down; });
}

void add_spring(DrawList& list, const Vec3& a, const Vec3& b, double rest_length, Rgba colour) {
    constexpr int coils = 10;
    if (a == b)
        return;
    const Vec3 along = normalize(b - a), u = coil_share * rest_length * perpendicular(along), v = cross(along, u);
    add_curve(list, 12 * coils, {colour, 1.6F}, [&](double t) {
        const double swell = std::min(1.0, 2 * coils * std::min(t, 1 - t)), angle = 2 * pi * coils * t;
        return mix(a, b, t) + swell * (std::cos(angle) * u + std::sin(angle) * v);
    });
}

/// A wheel in the corner that a rope makes, and where the rope meets it.
struct Sheave {
    Vec3 centre, axis, towards_body, towards_other;
};

Sheave sheave_at(const Vec3& corner, const Vec3& body, const Vec3& other, double radius, const Camera& camera) {
    const Vec3 u = body - corner, v = other - corner, axis = cross(u, v);
    if (length(axis) <= 0.5 * length(u) * length(v) || std::min(length(u), length(v)) < 2 * radius)
        return {corner, camera.forward(), corner, corner};
    const Vec3 along_u = normalize(u), along_v = normalize(v);
    const double sine = length(cross(along_u, along_v)), tangent = radius * (1 + dot(along_u, along_v)) / sine;
    return {corner + radius / sine * (along_u + along_v), normalize(axis), corner + tangent * along_u,
            corner + tangent * along_v};
}

void add_pulley(DrawList& list, const SceneJoint& joint, const JointView& ends, const Camera& camera) {
    const double slack = std::max(0.0, ends.length - ends.position), pixel = camera.pixel_size(joint.over[0]);
    const double radius = std::clamp(distance(joint.over[0], joint.over[1]) / 8, 4 * pixel, 13 * pixel);
    const Sheave first = sheave_at(joint.over[0], ends.anchor_a, joint.over[1], radius, camera),
                 second = sheave_at(joint.over[1], ends.anchor_b, joint.over[0], radius, camera);
    add_rope(list, first.towards_other, second.towards_other,
             distance(first.towards_other, second.towards_other) + slack, -camera.world_up, hemp);
    list.lines.push_back({ends.anchor_a, first.towards_body, {hemp, 1.6F}});
    const int falls = std::clamp(static_cast<int>(std::lround(joint.ratio)), 1, 6);
    for (int k = 0; k < falls; ++k) {
        const Vec3 aside = 2.0 * k / std::max(falls - 1, 1) * (second.centre - second.towards_body);
        list.lines.push_back({ends.anchor_b + 0.25 * aside, second.towards_body + aside, {hemp, 1.6F}});
    }
    for (const Sheave& wheel : {first, second}) {
        list.add_circle(wheel.centre, wheel.axis, radius, {steel, 2.5F});
        list.points.push_back({wheel.centre, {steel, 6}});
    }
}

} // namespace

void add_joint(DrawList& list, JointKind kind, const JointView& ends, std::optional<double> length,
               const Camera& camera, std::optional<Rgba> colour) {
    const Vec3 &a = ends.anchor_a, &b = ends.anchor_b;
    const Rgba ink = colour.value_or(kind == JointKind::rope ? hemp : steel);
    const double pixel = camera.pixel_size(a), own_length = length.value_or(distance(a, b));
    if (kind == JointKind::rope) {
        add_rope(list, a, b, own_length, -camera.world_up, ink);
    } else if (kind == JointKind::spring) {
        add_spring(list, a, b, own_length > 0 ? own_length : distance(a, b), ink);
    } else if (kind == JointKind::hinge) {
        list.lines.push_back({a - 18 * pixel * ends.axis, a + 18 * pixel * ends.axis, {ink, 3}});
        list.add_circle(a, ends.axis, 8 * pixel, {ink, 1.5F, true});
    } else if (kind == JointKind::slider) {
        const Vec3 overhang = (dot(a - b, ends.axis) < 0 ? -50 : 50) * pixel * ends.axis;
        list.add_dashed_line(b - overhang, a + overhang, 9, {ink, 2});
    } else {
        list.lines.push_back({a, b, {ink, 3}});
    }
    for (const Vec3& end : {a, b})
        list.points.push_back({end, {ink, kind == JointKind::rope ? 4.5F : 7, kind == JointKind::hinge}});
}

void add_joints(DrawList& list, const Frame& frame, const Camera& camera) {
    const std::vector<SceneJoint>& joints = frame.setup->joints;
    const auto axle = [&](const std::string& name) {
        return frame.joints[static_cast<std::size_t>(find_named(joints, name) - joints.data())].anchor_a;
    };
    for (std::size_t i = 0; i < joints.size(); ++i) {
        const SceneJoint& joint = joints[i];
        if (frame.joints[i].broken)
            continue;
        if (joint.kind == JointKind::pulley)
            add_pulley(list, joint, frame.joints[i], camera);
        else if (joint.kind == JointKind::gear)
            list.add_dashed_line(axle(joint.joints[0]), axle(joint.joints[1]), 12, {steel, 1.2F, true});
        else
            add_joint(list, joint.kind, frame.joints[i], frame.joints[i].length, camera);
    }
}

} // namespace carom::inline app
