#pragma once

#include "collision/solid/contact/placed_model.h"

namespace carom::solids {

/// The middle of the segment in which a triangle of one model passes through one of the other.
struct Crossing {
    Vec3 point{0};
    std::array<Vec3, 2> normals{};
    bool slight =
        false; ///< One hardly reaches behind the other, as all along the edge of a face that rests on another.
};

// These descend the sphere trees to every contact that the query asks for; if `nearest_only`, at least to the nearest.
// The last model must have the identity as its frame.

/// Tree against tree, from `a` to `b`.
std::vector<ContactPoint> search_pair(const PlacedModel& a, const PlacedModel& b, const Query& query,
                                      bool nearest_only);

/// Some of the places where the triangles of the two cross.
std::vector<Crossing> search_crossings(const PlacedModel& a, const PlacedModel& b);

/// Whether any cross once those of `a` are moved into it by `inset`. Beside a sharp edge they may then stick out.
bool crosses_deeper(const PlacedModel& a, const PlacedModel& b, double inset);

/// From a point outside the model to it.
std::vector<ContactPoint> search_point(const Vec3& point, const PlacedModel& body, const Query& query,
                                       bool nearest_only);

/// From the model to the plane through `point`.
std::vector<ContactPoint> search_plane(const Vec3& point, const Vec3& normal, const PlacedModel& body,
                                       const Query& query, bool nearest_only);

} // namespace carom::solids
