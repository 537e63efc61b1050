#include "physics/constraints/impact_law.h"

namespace carom::physics {
namespace {

/// When every dynamic body is a ball the normal and the friction impulse do not affect each other's speed.
Blow ball_impact(const Traits& a, Kinetics& at_a, const Traits& b, Kinetics& at_b, const Contact& contact,
                 double restitution, double friction) {
    const Vec3& normal = contact.normal;
    const Vec3 arm_a = a.dynamic() ? normal * a.radius : contact.point - at_a.centre;
    const Vec3 arm_b = b.dynamic() ? normal * -b.radius : contact.point - at_b.centre;
    const Vec3 relative = at_b.velocity + cross(at_b.spin, arm_b) - at_a.velocity - cross(at_a.spin, arm_a);
    const double opening = dot(relative, normal), mobility = a.inverse_mass + b.inverse_mass;
    const double pressure = (1 + restitution) * std::max(-opening, 0.0) / mobility;
    Vec3 impulse = normal * pressure;
    double loss = -pressure * (opening + 0.5 * pressure * mobility);

    const Vec3 slip = relative - normal * opening;
    if (const double speed = friction > 0 ? length(slip) : 0; speed > 0) {
        const double turning = a.inverse_inertia.x * a.radius * a.radius + b.inverse_inertia.x * b.radius * b.radius;
        const Vec3 grip = slip * -std::min(friction * pressure / speed, 1 / (mobility + turning));
        at_a.spin -= cross(arm_a, grip) * a.inverse_inertia.x;
        at_b.spin += cross(arm_b, grip) * b.inverse_inertia.x;
        impulse += grip;
        loss -= dot(grip, slip + grip * (0.5 * (mobility + turning)));
    }
    at_a.velocity -= impulse * a.inverse_mass;
    at_b.velocity += impulse * b.inverse_mass;
    return {pressure, loss};
}

} // namespace

Blow apply_impact(const Traits& a, Kinetics& at_a, const Traits& b, Kinetics& at_b, std::span<const Contact> points,
                  double restitution, double friction, double precision) {
    if (points.size() == 1 && (a.round() || !a.dynamic()) && (b.round() || !b.dynamic()))
        return ball_impact(a, at_a, b, at_b, points[0], restitution, friction);

    thread_local RowSolver solver;
    solver.reset();
    solver.bodies = {RowBody::of(a, at_a), RowBody::of(b, at_b)};
    std::array both{at_a, at_b};
    const Blow blow = solve_impact(solver, {}, both, points, restitution, friction, precision);
    at_a = both[0];
    at_b = both[1];
    return blow;
}

Blow solve_impact(RowSolver& solver, std::span<const double> restitutions, std::span<Kinetics> kinetics,
                  std::span<const Contact> points, double restitution, double friction, double precision) {
    for (const Contact& contact : points) {
        const Vec3 arm_a = contact.point - kinetics[0].centre, arm_b = contact.point - kinetics[1].centre;
        Row row = Row::at_point(0, arm_a, 1, arm_b, contact.normal);
        row.kind = Row::Kind::inequality;
        row.lower = 0;
        solver.add(row);
        if (friction > 0)
            solver.add_friction(static_cast<int>(solver.rows.size()) - 1, arm_a, arm_b, friction, Vec3{0});
    }
    std::vector<double> before;
    double fastest = 0;
    for (const Row& row : solver.rows)
        fastest = std::max(fastest, std::abs(before.emplace_back(solver.speed(row))));

    // All the points stop together; then each gives back its share, while friction goes on resisting (Poisson's law).
    const double tolerance = std::max(precision, restitutions.empty() ? 1e-13 : 1e-11) * fastest;
    solver.solve(tolerance);
    double pressure = 0;
    bool rebounds = false;
    for (std::size_t k = 0; k < solver.rows.size(); ++k)
        if (Row& row = solver.rows[k]; row.kind == Row::Kind::inequality) {
            // A rope that was taut already may take more than its share, and so holds as a rod would.
            const bool of_joint = k < restitutions.size();
            row.lower = (1 + (of_joint ? restitutions[k] : restitution)) * row.impulse;
            row.upper = of_joint ? infinity : row.lower;
            pressure += of_joint ? 0 : row.lower;
            rebounds = rebounds || row.lower > row.impulse;
            solver.set_impulse(row, row.lower);
        }
    if (rebounds && (friction > 0 || !restitutions.empty()))
        solver.solve(tolerance);

    // A share s of these impulses changes the energy by s work + s^2 stiffness / 2. Friction that reverses the slip of
    // an off-centre impact can make that positive at s = 1, and then s is cut to where it is zero.
    double work = 0, stiffness = 0;
    for (std::size_t k = 0; k < before.size(); ++k) {
        work += solver.rows[k].impulse * before[k];
        stiffness += solver.rows[k].impulse * (solver.speed(solver.rows[k]) - before[k]);
    }
    const double share = stiffness > 0 ? glm::clamp(-2 * work / stiffness, 0.0, 1.0) : 0;
    for (std::size_t m = 0; m < kinetics.size(); ++m) {
        kinetics[m].velocity += (solver.bodies[m].velocity - kinetics[m].velocity) * share;
        kinetics[m].spin += (solver.bodies[m].spin - kinetics[m].spin) * share;
    }
    return {pressure * share, -share * (work + 0.5 * share * stiffness)};
}

} // namespace carom::physics
