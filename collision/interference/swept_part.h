#pragma once

#include "collision/interference/analysis.h"
#include "collision/interference/skin.h"

namespace carom::inline interference {

/// The frame of the skin that faces the one made with `frame`.
Mat3 mirrored(const Mat3& frame);

/// A part made ready for the tests along one direction, which its frame takes to +z.
struct SweptPart {
    Skin trailing; ///< In the frame's coordinates.
    Skin leading;  ///< In their mirror image.
    Aabb box;      ///< In the frame's coordinates.
    /// How deep another part can be asked to reach into this one's shadow. It is the tolerance, unless the part is so
    /// slender that its shadow is nowhere that deep.
    double core_depth = 0;

    SweptPart() = default;
    SweptPart(const PreparedPart& part, const Mat3& frame, double tolerance);
};

/// False if the boxes alone show that the pair is free.
bool may_interfere(const Aabb& moving, const Aabb& fixed, double tolerance);

/// The depth at which the pair collides: the tolerance, or less if both are thinner than that.
double collision_depth(const SweptPart& a, const SweptPart& b);

/// Whether a point of either lies deeper than `depth` in what the other sweeps, or thin walls of theirs cross.
/// `shift` is the place from which the moving part starts, relative to where it stands.
bool collides(const SweptPart& moving, const SweptPart& fixed, double depth, const Vec3& shift = Vec3{0});

Interference interference_of(const SweptPart& moving, const SweptPart& fixed, double tolerance);

} // namespace carom::inline interference
