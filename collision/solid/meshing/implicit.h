#pragma once

#include "collision/formula/program.h"

#include <carom/shape_table.h>

namespace carom::solids {

/// A point of a surface, and the surface's shape there.
struct SurfacePoint {
    Vec3 position{0};
    Vec3 normal{0, 1, 0};
    Mat3 curvature{0}; ///< The change of the normal for a step along the surface; positive where it is convex.

    struct Curvatures {
        double least, most;
    };
    Curvatures principal_curvatures() const;
};

/// Of a curvature, or of the difference of two: the root of the sum of the squares of the principal values.
inline double magnitude(const Mat3& k) {
    return std::sqrt(dot(k[0], k[0]) + dot(k[1], k[1]) + dot(k[2], k[2]));
}

/// The set of points within a box where a tape gives zero or less. Derivatives only ever make guesses here: every
/// answer is confirmed by a change of sign, and is found by signs alone where the guesses fail.
class Implicit {
public:
    Implicit(Tape tape, const Aabb& clip);

    const Tape& tape() const { return tape_; }
    const Aabb& clip() const { return clip_; }
    /// A box that holds the solid, as tightly as intervals can show. Empty if they show that there is none.
    const Aabb& extent() const { return extent_; }
    /// The length that tolerances are shares of.
    double size() const { return size_; }

    bool inside(const Vec3& point) const;
    /// Where the line through `point` along the unit vector `outward` leaves the solid, within `reach` either way.
    /// Unless `thorough`, it may miss a wall or a gap thinner than that, where the derivatives do not lead to it.
    std::optional<SurfacePoint> project(const Vec3& point, const Vec3& outward, double reach,
                                        bool thorough = true) const;
    /// The surface between a point inside and one outside. `guess` is a share of the way.
    SurfacePoint crossing(const Vec3& in, const Vec3& out, double guess = 0.5) const;
    /// Where the ray first passes from outside to inside.
    std::optional<RayHit> cast_ray(const Ray& ray, double limit) const;

private:
    void specialise(std::vector<Tape>& tapes, std::uint32_t tape, const glm::ivec3& first, int count);
    const Program& program_near(const Vec3& point) const;
    Jet jet(const Vec3& point) const;
    std::optional<SurfacePoint> newton(const Ray& line, double low, double high) const;
    Vec3 bisect(Vec3 in, Vec3 out) const;
    double height(const Vec3& point, const Vec3& outward, double scale) const;
    SurfacePoint shape_at(const Vec3& position, const Vec3& outward) const;

    Tape tape_;
    Aabb clip_, extent_;
    double size_ = 0;
    /// That of the whole tape, and then shorter ones for the regions of a grid over the extent.
    std::vector<Program> programs_;
    std::vector<std::uint32_t> program_of_region_;
    Vec3 regions_per_metre_{0};
};

} // namespace carom::solids
