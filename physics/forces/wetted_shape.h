#pragma once

#include "physics/forces/frontal_area.h"
#include "physics/forces/hollows.h"

#include <carom/force.h>

namespace carom::physics {

/// What fluids need to know of a shape. Everything is in the shape's axes, and from its centre of mass.
class WettedShape {
public:
    WettedShape(const Shape& shape, bool convex);

    /// The part whose height along `up` is under `level`.
    Displacement below(const Vec3& up, double level) const;

    /// The part of a shape between two levels, in a fluid that it moves through.
    struct Passage {
        Vec3 up, velocity, spin;
        double top, bottom;
    };
    /// For a density times a drag coefficient of one.
    Load drag(const Passage& passage) const;
    /// 0.47 for a ball and 1.05 for a box; for others, by how far their area is over a ball's.
    double drag_coefficient() const { return coefficient_; }

private:
    /// A small, nearly flat piece of the surface.
    struct Element {
        Vec3 centre{0}, normal{0};
        double area = 0, radius = 0;
    };

    void divide(const TriangleMesh& surface);

    double radius_ = 0; ///< Zero unless it is a ball.
    double reach_ = 0, coefficient_ = 0;
    double fullness_ = 1; ///< The true volume over that within the facets.
    Immersion immersion_;
    Hollows hollows_;
    Shelter shelter_;
    std::vector<Element> elements_;
};

} // namespace carom::physics
