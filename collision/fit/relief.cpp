#include "collision/fit/relief.h"

#include <algorithm>
#include <utility>

namespace carom {
namespace {

/// Enough to choose the shortest of equally good pushes, and to keep nearly opposed walls from asking for a huge one.
constexpr double push_damping = 1e-5;

double total_depth(const WallFit& fit) {
    return total_depth(fit.vertices) + total_depth(fit.faces) + total_depth(fit.escaped);
}

} // namespace

// A turn w about the pivot moves the point along its direction by w . (arm x direction). The unknown is w times the
// reach, so that all six are lengths.
void Relief::add(const Vec3& point, const Vec3& direction, double depth) {
    const Vec3 lever = cross(point - pivot_, direction) * per_reach_;
    constraints_.push_back({{direction.x, direction.y, direction.z, lever.x, lever.y, lever.z}, depth});
}

void Relief::add(const WallFit& fit, const Vec3& shift) {
    for (const auto* list : {&fit.vertices, &fit.faces, &fit.escaped})
        for (const Penetration& p : *list)
            add(p.point - shift, p.direction, p.depth + dot(shift, p.direction));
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

Vec3 estimate_push(const WallFit& fit) {
    Relief relief;
    relief.add(fit);
    return relief.solve(push_damping).position;
}

// Cutting planes: each try adds what it finds to the constraints. They approach the answer from outside, so the walls
// are brought in by a hair to make it end inside.
Vec3 find_push(WallCheck& check, const Pose& pose, const FitOptions& options) {
    const FitOptions exact{FitMethod::exact, options.clearance};
    WallFit fit = check.check(pose, exact);
    const double hair = 2e-3 * std::max({max_depth(fit.vertices), max_depth(fit.faces), max_depth(fit.escaped)});
    Relief relief;
    Vec3 push{0}, best{0};
    double least = total_depth(fit);
    for (int attempt = 0; attempt < 24 && least > 0; ++attempt) {
        for (auto* list : {&fit.vertices, &fit.faces, &fit.escaped})
            for (Penetration& penetration : *list)
                penetration.depth += hair;
        relief.add(fit, push);
        const Vec3 previous = std::exchange(push, relief.solve(push_damping / (1 << std::min(attempt, 8))).position);
        fit = check.check({pose.position + push, pose.orientation}, exact);
        if (total_depth(fit) < least) {
            least = total_depth(fit);
            best = push;
        }
        if (attempt > 8 && distance(push, previous) < hair)
            break;
    }
    return best;
}

} // namespace carom
