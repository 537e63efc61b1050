#pragma once

#include "physics/state/bodies.h"

#include <vector>

namespace carom {

/// One scalar constraint between two bodies, on the speed
///     linear . (v_b - v_a) + angular_b . w_b - angular_a . w_a.
/// The solver seeks the impulse within bounds that makes speed + softness x impulse equal to the target.
struct Row {
    enum class Kind : std::uint8_t {
        equality,   ///< `error` should be zero.
        inequality, ///< `error` should not be negative.
        effort      ///< Friction, a motor or a spring: it says nothing about position.
    };

    std::uint32_t a = 0, b = 0;
    Vec3 linear{0}, angular_a{0}, angular_b{0};
    Kind kind = Kind::effort;
    double error = 0;
    double target = 0, softness = 0;
    double lower = -infinity, upper = infinity;
    double impulse = 0;
    /// Over one in the first row of a block, whose impulses are bounded together, in length: by `upper`, or by
    /// `coefficient` times the impulse of the row `bounded_by`.
    int width = 1;
    int bounded_by = -1;
    double coefficient = 0;

    Vec3 turn_a{0}, turn_b{0}; ///< Set by the solver: the change in spin for a unit impulse.
    double compliance = 0;     ///< Set by the solver: the change in speed for a unit impulse.
    double crosstalk = 0;      ///< Set by the solver: the same, summed in size over the other rows of its block.

    /// Along `direction` at a point that is `arm_a` and `arm_b` from the two centres of mass.
    static Row at_point(std::uint32_t a, const Vec3& arm_a, std::uint32_t b, const Vec3& arm_b, const Vec3& direction) {
        return {a, b, direction, cross(arm_a, direction), cross(arm_b, direction)};
    }
    static Row about(std::uint32_t a, std::uint32_t b, const Vec3& axis) { return {a, b, Vec3{0}, axis, axis}; }
};

struct RowBody {
    Vec3 velocity{0}, spin{0};
    double inverse_mass = 0;
    Mat3 inverse_inertia{0};

    static RowBody of(const Traits& body, const Kinetics& k) {
        return {k.velocity, k.spin, body.inverse_mass, body.world_inverse_inertia(k.orientation)};
    }
};

/// Solves a small set of rows in double precision, to convergence: Gauss-Seidel sweeps find which rows are at their
/// bounds, and a direct solve settles the others, which sweeps alone cannot do across large mass ratios.
class RowSolver {
public:
    std::vector<RowBody> bodies;
    std::vector<Row> rows;
    double effort = 0;    ///< A running estimate of the multiplications spent.
    bool thorough = true; ///< Otherwise solve() makes a few sweeps and no direct solve.

    /// Appends a row and applies the impulse it starts with.
    void add(Row row);
    /// Appends a contact's two rows of friction, which start from the impulse `start`.
    void add_friction(int normal_row, const Vec3& arm_a, const Vec3& arm_b, double coefficient, const Vec3& start);
    /// Iterates until no row's speed is off by more than `tolerance`, or the effort allowed is spent.
    /// Returns whether it converged.
    bool solve(double tolerance);
    /// One Gauss-Seidel pass. Returns the largest change that it made to a row's speed.
    double sweep();

    double speed(const Row& row) const {
        const RowBody &a = bodies[row.a], &b = bodies[row.b];
        return dot(row.linear, b.velocity - a.velocity) + dot(row.angular_b, b.spin) - dot(row.angular_a, a.spin);
    }
    double residual(const Row& row) const { return speed(row) + row.softness * row.impulse - row.target; }
    void set_impulse(Row& row, double impulse) {
        const double change = impulse - row.impulse;
        RowBody &a = bodies[row.a], &b = bodies[row.b];
        row.impulse = impulse;
        a.velocity -= row.linear * (change * a.inverse_mass);
        b.velocity += row.linear * (change * b.inverse_mass);
        a.spin -= row.turn_a * change;
        b.spin += row.turn_b * change;
    }
    double block_bound(const Row& first) const {
        return first.bounded_by < 0 ? first.upper : first.coefficient * rows[first.bounded_by].impulse;
    }

private:
    double sweep_block(Row* block);
    double coupling(const Row& p, const Row& q) const;

    std::size_t block_ = 0; ///< Where the block of the last row added begins.
};

} // namespace carom
