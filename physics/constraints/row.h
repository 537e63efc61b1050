#pragma once

#include "physics/state/bodies.h"

namespace carom::physics {

/// One scalar constraint between two bodies, on the speed
///     linear . (v_b - v_a) + angular_b . w_b - angular_a . w_a.
/// The solver seeks the impulse within bounds that makes speed + softness x impulse equal to the target.
struct Row {
    enum class Kind : std::uint8_t {
        equality,   ///< `error` should be zero.
        inequality, ///< `error` should not be negative.
        effort,     ///< Friction, a motor or a damper: it says nothing about position.
        elastic     ///< A spring, whose impulse is given and whose `error` is its stretch.
    };

    /// Where the work of an effort is entered.
    enum class Account : std::uint8_t { none, friction, damper, motor, hand };

    std::uint32_t a = 0, b = 0;
    Vec3 linear{0}, angular_a{0}, angular_b{0};
    Kind kind = Kind::effort;
    Account account = Account::none;
    double error = 0;
    double target = 0, softness = 0;
    double lower = -infinity, upper = infinity;
    double impulse = 0;
    /// Over one in the first row of a block, whose impulses are bounded together, in length: by `upper`, or by
    /// `coefficient` times the impulse of the row `bounded_by`.
    int width = 1;
    int bounded_by = -1;
    double coefficient = 0;
    /// A pulley's or a gear's row has a second part, between two more bodies, whose speed adds to the first's.
    const Row* second = nullptr;

    Vec3 turn_a{0}, turn_b{0}; ///< Set by the solver: the change in spin for a unit impulse.
    double compliance = 0;     ///< Set by the solver: the change in speed for a unit impulse.
    double crosstalk = 0;      ///< Set by the solver: the same, summed in size over the other rows of its block.

    /// Along `direction` at a point that is `arm_a` and `arm_b` from the two centres of mass.
    static Row at_point(std::uint32_t a, const Vec3& arm_a, std::uint32_t b, const Vec3& arm_b, const Vec3& direction) {
        return {a, b, direction, cross(arm_a, direction), cross(arm_b, direction)};
    }
    /// Leaves what acts within a flat world's plane.
    void flatten(Flat flat) {
        constexpr double rounding = 1e-9;
        const auto kept = [](const Vec3& part, const Vec3& whole) {
            return length(part) > rounding * length(whole) ? part : Vec3{0};
        };
        linear = kept(along_plane(linear, flat), linear);
        angular_a = kept(about_normal(angular_a, flat), angular_a);
        angular_b = kept(about_normal(angular_b, flat), angular_b);
    }
    /// Calls visit(body, linear, angular) for each of its bodies, with what a unit impulse gives that one.
    template <class Visit>
    void for_each_side(const Visit& visit) const {
        for (const Row* part = this; part; part = part->second) {
            visit(part->a, -part->linear, -part->angular_a);
            visit(part->b, part->linear, part->angular_b);
        }
    }
    /// Takes it out of a solve.
    void disable() { lower = upper = impulse = 0; }
    static Row about(std::uint32_t a, std::uint32_t b, const Vec3& axis) { return {a, b, Vec3{0}, axis, axis}; }
};

struct RowBody {
    Vec3 velocity{0}, spin{0};
    double inverse_mass = 0;
    Mat3 inverse_inertia{0};
    Flat flat = Flat::no;

    static RowBody of(const Traits& body, const Kinetics& k) {
        return {k.velocity, k.spin, body.inverse_mass, body.world_inverse_inertia(k.orientation), body.flat};
    }
};

/// A row's speed among bodies with these kinetics. Those beyond them stand still.
inline double speed_at(const Row& row, std::span<const Kinetics> poses) {
    double speed = 0;
    row.for_each_side([&](std::uint32_t body, const Vec3& linear, const Vec3& angular) {
        speed += body < poses.size() ? dot(linear, poses[body].velocity) + dot(angular, poses[body].spin) : 0;
    });
    return speed;
}

/// The bodies and rows of one solve.
struct RowSystem {
    std::vector<RowBody> bodies;
    std::vector<Row> rows;
    /// The speed by which rows may be off, since they come from geometry that is known only so well.
    double noise = 0;

    double speed(const Row& row) const { return row.second ? speed_of(row) + speed_of(*row.second) : speed_of(row); }
    double speed_of(const Row& row) const {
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
        if (row.second)
            row.second->for_each_side([&](std::uint32_t index, const Vec3& linear, const Vec3& angular) {
                bodies[index].velocity += linear * (change * bodies[index].inverse_mass);
                bodies[index].spin += bodies[index].inverse_inertia * angular * change;
            });
    }
    /// Whether the row or the block that begins here is clear of its bounds.
    bool inside(std::size_t first) const {
        const Row& row = rows[first];
        if (row.width == 1)
            return row.impulse > row.lower && row.impulse < row.upper;
        double square = 0;
        for (std::size_t k = first; k < first + row.width; ++k)
            square += rows[k].impulse * rows[k].impulse;
        return std::sqrt(square) < (1 - 1e-9) * block_bound(row);
    }
    double block_bound(const Row& first) const {
        return first.bounded_by < 0 ? first.upper : first.coefficient * rows[first.bounded_by].impulse;
    }
};

} // namespace carom::physics
