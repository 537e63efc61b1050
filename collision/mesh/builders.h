#pragma once

#include "collision/mesh/triangle_mesh.h"

#include <glm/ext/vector_double2.hpp>

#include <functional>
#include <span>

/// Closed, outward-facing meshes made from outlines.
namespace carom::build {

using Point = glm::dvec2;
/// A simple closed polygon, in either winding, with its first point not repeated.
using Outline = std::vector<Point>;

Outline circle(double radius, int segments, Point centre = {0, 0});
Outline rectangle(Point min, Point max);
Outline rounded_rectangle(Point min, Point max, double radius, int segments_per_corner);

/// The region of the xy plane inside `outline` and outside `holes`, from z = `bottom` to `top`.
TriangleMesh extrude(const Outline& outline, std::span<const Outline> holes, double bottom, double top);
TriangleMesh extrude(const Outline& outline, double bottom, double top);

/// Turns an outline of (radius, z) points about the z axis. Points of radius zero lie on the axis.
TriangleMesh revolve(const Outline& profile, int segments);

/// Joins `rings` closed loops of `segments` points each into a tube whose ends are capped by fans, or, if `looped`,
/// joined to each other.
TriangleMesh loft(int rings, int segments, const std::function<Vec3(int ring, int segment)>& point,
                  bool looped = false);

TriangleMesh box(const Vec3& min, const Vec3& max);
/// These lie along the z axis.
TriangleMesh cylinder(double radius, double bottom, double top, int segments);
TriangleMesh tube(double inner_radius, double outer_radius, double bottom, double top, int segments);
TriangleMesh sphere(double radius, int segments);

TriangleMesh placed(TriangleMesh mesh, const Pose& pose);
TriangleMesh moved(TriangleMesh mesh, const Vec3& offset);
/// One mesh holding all the shells, which may touch or overlap.
TriangleMesh joined(std::span<const TriangleMesh> meshes);
TriangleMesh joined(std::initializer_list<TriangleMesh> meshes);

} // namespace carom::build
