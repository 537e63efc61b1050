#pragma once

#include "collision/kinematics/part_form.h"

#include <bitset>

namespace carom::kinematics {

/// Where some triangles can be as they turn about an axis: a coarse map of radius against height.
class Reach {
public:
    Reach(const TriangleMesh& mesh, const std::vector<bool>& kept, const Ray& axis);

    /// Whether a triangle may come within `margin` of them.
    bool meets(const Triangle& triangle, double margin) const;

private:
    static constexpr int cells = 128;

    /// Radius as x, and height as y.
    Aabb footprint(const Triangle& triangle) const;
    /// Calls visit(row, columns) for each row of cells that a footprint covers, until it returns true.
    template <class Visit>
    bool any_row(const Aabb& box, Visit visit) const;

    Ray axis_;
    Aabb whole_;
    std::array<std::bitset<cells>, cells> rows_;
};

} // namespace carom::kinematics
