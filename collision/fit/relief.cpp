#include "collision/fit/relief.h"

namespace carom::inline fit {

// A turn w about the pivot moves the point along its direction by w . (arm x direction). The unknown is w times the
// reach, so that all six are lengths.
void Relief::add(const Vec3& point, const Vec3& direction, double depth) {
    const Vec3 lever = cross(point - pivot_, direction) * per_reach_;
    constraints_.push_back({{direction.x, direction.y, direction.z, lever.x, lever.y, lever.z}, depth});
}

void Relief::add(const WallFit& fit, const Vec3& shift, double extra) {
    for (const auto* list : {&fit.vertices, &fit.faces, &fit.escaped})
        for (const Penetration& p : *list)
            add(p.point - shift, p.direction, p.depth + extra + dot(shift, p.direction));
}

double Relief::cost(const Vector6& motion, double ridge) const {
    double sum = ridge * dot(motion, motion);
    for (const auto& [row, depth] : constraints_)
        if (const double left = depth - dot(row, motion); left > 0)
            sum += left * left;
    return sum;
}

// Newton's method on a convex, piecewise quadratic cost: fit the constraints that are still unmet, and back off until
// the cost falls.
Pose Relief::solve(double damping) const {
    const double ridge = damping * static_cast<double>(constraints_.size());
    Vector6 motion{};
    double least = cost(motion, ridge);
    for (int iteration = 0; iteration < 30 && least > 0; ++iteration) {
        NormalEquations equations;
        for (const auto& [row, depth] : constraints_)
            if (depth > dot(row, motion))
                equations.add(row, depth);
        Vector6 next = equations.solve(ridge);
        double next_cost = cost(next, ridge);
        for (int halving = 0; halving < 12 && next_cost >= least; ++halving) {
            for (std::size_t k = 0; k < 6; ++k)
                next[k] = 0.5 * (next[k] + motion[k]);
            next_cost = cost(next, ridge);
        }
        if (next_cost > least * (1 - 1e-4))
            break;
        motion = next;
        least = next_cost;
    }
    return {{motion[0], motion[1], motion[2]},
            from_rotation_vector(Vec3{motion[3], motion[4], motion[5]} * per_reach_)};
}

} // namespace carom::inline fit
