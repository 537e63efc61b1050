#pragma once

#include <carom/math.h>

#include <array>

// The part of the test of two boxes that has no branches, for several pairs side by side.
namespace carom::boxes {

inline constexpr int lanes = 4;
/// By this share of the size a face wins close calls: it gives several points and a steady normal.
inline constexpr double doubt = 1e-5;

struct alignas(32) Numbers : std::array<double, lanes> {};

struct Vectors {
    Numbers x, y, z;

    Vec3 operator[](int lane) const { return {x[lane], y[lane], z[lane]}; }
    void set(int lane, const Vec3& v) {
        x[lane] = v.x;
        y[lane] = v.y;
        z[lane] = v.z;
    }
};

struct Boxes {
    Vectors half;
    Vectors turn; ///< The vector part of the orientation...
    Numbers rest; ///< ...and its scalar part.
};

/// The axis of one kind along which the boxes are farthest apart.
struct BestAxis {
    Numbers separation;
    Numbers index; ///< Of the face's axis, or three times that of the first box's edge plus that of the second's.
};

/// The corners of the region where the best face and the other box's nearest face overlap.
struct FaceOverlap {
    static constexpr int candidates = 12;

    Numbers sign;                           ///< 1 if the best face is the first box's, and else -1.
    Vectors origin;                         ///< Its middle.
    std::array<Vectors, 3> axes;            ///< Two along it, and its outward normal.
    Numbers slack;                          ///< Points this near to each other are one.
    std::array<Vectors, candidates> points; ///< Along those axes. One that is no corner has a height of NaN.
};

/// Vectors have the world's axes and their origin at the first box, which keeps the numbers small.
struct Pairs {
    Boxes a, b;
    Vectors offset; ///< Of the second box.

    std::array<Vectors, 3> axes_a, axes_b;
    BestAxis face_a, face_b, edges;
    Numbers size; ///< The least half edge of the two.

    FaceOverlap overlap;
};

/// Fills in the axes and the size from the boxes, in at least the first `count` lanes.
void find_axes(Pairs& pairs, int count);
/// Then the overlap.
void find_overlap(Pairs& pairs, int count);

} // namespace carom::boxes
