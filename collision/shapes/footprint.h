#pragma once

#include "collision/shapes/convex.h"

// The parts of a core that face another, and where two of them overlap as seen along a normal.

namespace carom::convex {

/// The point of a core that is farthest along a direction, with the edge and the face there that are nearest to level.
/// A frustum's edge is the straight line up its side.
struct Corner {
    Corner() = default;
    Corner(const Core& core, const Vec3& direction);

    bool has_edge() const { return edge_tilt < 1; }

    Vec3 point;
    Vec3 edge_end; ///< The same point if there is no edge.
    /// The edge is level for a direction whose cosine with `edge_axis` is `edge_cosine`.
    Vec3 edge_axis;
    double edge_cosine;
    double edge_tilt; ///< The sine of its slope.
    Vec3 face_normal;
    double face_cosine; ///< With the direction; -1 if there is no face.
    std::uint32_t face; ///< Its number, or for a frustum the end that the point is at.
    /// The circle about the core's y axis that the point is on. A vertex is one of no radius.
    Vec3 hub;
    double radius;
};

/// A flat face, or a lone edge.
struct Footprint {
    /// A face with more corners is stood in for by some of them.
    static constexpr std::size_t most_corners = 16;
    enum class Kind : std::uint8_t { edge, polygon, disc, plane };

    static Footprint of_face(const Core& core, const Corner& corner);
    static Footprint of_edge(const Corner& corner);
    static Footprint of_plane(const Vec3& point, const Vec3& normal);

    /// Whether the line through `point` along `direction` passes through the face.
    bool covers(const Vec3& point, const Vec3& direction) const;

    Kind kind;
    Vec3 origin, normal; ///< The origin of a disc is its centre.
    double radius;
    Vec3 across; ///< A direction in a disc that turns with its body.
    std::size_t count;
    std::array<Vec3, most_corners> corners;
};

/// The corners of the region where two footprints overlap, the lowest point of any rim among them.
class Overlap {
public:
    struct Point {
        Vec3 on_base;
        double gap;
        Vec3 normal; ///< That the cores would have if they met here, of any length and either sign.
    };

    /// `base` is a face, and `direction` is the unit vector from it to `other` along which they are seen. A disc that
    /// rises by less than `level` across its radius counts as lying flat.
    Overlap(const Footprint& base, const Footprint& other, const Vec3& direction, double level);

    std::span<Point> points() { return {points_.data(), count_}; }

private:
    void add(const Vec3& point, const Vec3& normal);
    void add_edges(const Footprint& outline, const Footprint& region);
    void add_rim(const Footprint& disc, const Footprint& region, double level);
    void add_lens();

    const Footprint &base_, &other_;
    Vec3 direction_;
    double base_rate_, other_rate_; ///< How far along the direction a step across each plane is.
    bool cut_ = false;              ///< Some edge is not wholly within the other footprint.
    std::size_t count_ = 0;
    std::array<Point, 3 * Footprint::most_corners> points_;
};

} // namespace carom::convex
