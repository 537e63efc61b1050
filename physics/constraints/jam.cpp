// The drivers are given a great but finite mass M, and run into the others at rest. Bodies of mass m that get out of
// the way at L times a driver's speed take the share L^2 m / M of that speed from it. A jam takes far more.

#include "physics/constraints/jam.h"

#include "physics/constraints/row_solver.h"

namespace carom::physics {

std::optional<std::uint32_t> find_jam(const RowSystem& system, std::span<const Driver> drivers, double touch) {
    constexpr double mass_ratio = 1e5;
    RowSolver solver;
    solver.bodies = system.bodies;
    double mass = 0;
    for (RowBody& body : solver.bodies)
        if (body.inverse_mass > 0) {
            mass += mass_ratio / body.inverse_mass;
            body.velocity = body.spin = Vec3{0};
        }
    const auto size = [](const Vec3& velocity, const Vec3& spin, const Driver& driver) {
        return length(velocity) + length(spin) * driver.reach;
    };
    double fastest = 0;
    for (const Driver& driver : drivers) {
        RowBody& body = solver.bodies[driver.body];
        body.inverse_mass = 1 / mass;
        body.inverse_inertia = Mat3{1 / (mass * driver.reach * driver.reach)};
        fastest = std::max(fastest, size(body.velocity, body.spin, driver));
    }
    for (Row row : system.rows) {
        row.target = row.impulse = 0;
        if (row.bounded_by < 0 &&
            (row.kind > Row::Kind::inequality || (row.kind == Row::Kind::inequality && row.error > touch)))
            row.disable();
        solver.add(row);
    }
    solver.solve(1e-9 * fastest);

    std::optional<std::uint32_t> jammed;
    double greatest = 2 * most_leverage * most_leverage / mass_ratio;
    for (const Driver& driver : drivers) {
        const RowBody &before = system.bodies[driver.body], &after = solver.bodies[driver.body];
        const double loss = size(after.velocity - before.velocity, after.spin - before.spin, driver) / fastest;
        if (loss > greatest) {
            greatest = loss;
            jammed = driver.body;
        }
    }
    return jammed;
}

} // namespace carom::physics
