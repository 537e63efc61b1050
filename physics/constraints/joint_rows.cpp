#include "physics/constraints/joint_rows.h"

#include <algorithm>

namespace carom::physics {
namespace {

constexpr double grab_spin_damping = 25; // 1/s
constexpr double seeking_time = 0.02;    // s, in which a motor closes the last of the way to its target

Row scaled(const Row& row, double factor) {
    return {row.a, row.b, row.linear * factor, row.angular_a * factor, row.angular_b * factor};
}

/// Two ends with a point on each.
struct Span {
    const JointEnd &a, &b;
    Vec3 arm_a, arm_b, offset; ///< The last is from a's point to b's.

    Span(const JointEnd& end_a, const Vec3& anchor_a, const JointEnd& end_b, const Vec3& anchor_b)
        : a(end_a), b(end_b), arm_a(a.arm(anchor_a)), arm_b(b.arm(anchor_b)),
          offset((b.kinetics.centre - a.kinetics.centre) + (arm_b - arm_a)) {}

    double distance() const { return length(offset); }
    Row along(const Vec3& direction) const {
        return Row::at_point(a.solver_index, arm_a, b.solver_index, arm_b, direction);
    }
    Row lengthwise() const { return along(distance() > 0 ? offset / distance() : Vec3{0, 1, 0}); }
    Row about(const Vec3& axis) const { return Row::about(a.solver_index, b.solver_index, axis); }
    /// A slider's line is fixed in b, so b is pushed where a's anchor is.
    Row at_anchor(const Vec3& direction) const {
        return Row::at_point(a.solver_index, arm_a, b.solver_index, arm_b - offset, direction);
    }
    /// Measures how fast a hinge's or a slider's coordinate grows.
    Row axial(const JointDef& joint) const {
        return joint.kind == JointKind::hinge ? about(-(a.pose.orientation * joint.axis))
                                              : at_anchor(-(b.pose.orientation * *joint.rest_orientation * joint.axis));
    }
};

/// Hands each row to `Sink`. One that wants only the errors costs no more than those, once this is inlined.
template <class Sink>
class RowWriter {
public:
    RowWriter(const JointRecord& joint, JointEnds ends, double kick, double substep, Sink sink)
        : record_(joint), joint_(joint.definition), ends_(ends), a_(ends[0]), b_(ends[1]), kick_(kick),
          substep_(substep), sink_(sink), span_(a_, joint_.anchor_a, b_, joint_.anchor_b) {}

    void write() {
        switch (joint_.kind) {
        case JointKind::rod:
            return equal(span_.lengthwise(), span_.distance() - *joint_.length);
        case JointKind::rope:
            return at_least_zero(scaled(span_.lengthwise(), -1), *joint_.length - span_.distance());
        case JointKind::spring:
            return spring(span_.lengthwise(), span_.distance() - *joint_.length, joint_.stiffness, joint_.damping);
        case JointKind::ball:
            return pin();
        case JointKind::hinge:
            return hinge();
        case JointKind::slider:
            return slider();
        case JointKind::weld:
            pin();
            return lock_rotation();
        case JointKind::grab:
            return grab();
        case JointKind::pulley:
            return pulley();
        case JointKind::gear:
            return gear();
        }
    }

private:
    void equal(Row row, double error) {
        row.kind = Row::Kind::equality;
        row.error = error;
        sink_(row);
    }

    /// An open limit lets the gap close within the substep, and no further.
    void at_least_zero(Row row, double error) {
        row.kind = Row::Kind::inequality;
        row.error = std::min(error, 1e30);
        row.lower = 0;
        row.target = -std::max(row.error, 0.0) / substep_;
        sink_(row);
    }

    /// The impulse -kick (stiffness x stretch + damping x speed), with the speed taken after it.
    Row elastic(Row row, double stretch, double stiffness, double damping) const {
        row.account = joint_.kind == JointKind::grab ? Row::Account::hand : Row::Account::damper;
        if (damping * kick_ > 0) {
            row.softness = 1 / (kick_ * damping);
            row.target = -stiffness * stretch / damping;
        } else {
            row.lower = row.upper = -kick_ * stiffness * stretch;
        }
        return row;
    }

    void spring(Row row, double stretch, double stiffness, double damping) {
        Row pull = row;
        pull.kind = Row::Kind::elastic;
        pull.error = stretch;
        // The explicit force keeps the energy. Only a spring too stiff for the substep is made implicit, and so damped.
        if (joint_frequency(joint_, a_, b_) * substep_ > 1) {
            pull.disable();
            sink_(pull);
            return sink_(elastic(row, stretch, stiffness, damping + stiffness * substep_));
        }
        pull.lower = pull.upper = -kick_ * stiffness * stretch;
        sink_(pull);
        if (damping * kick_ == 0)
            return sink_(elastic(row, 0, 0, 0));
        // The damper feels the mean of the speeds before and after, or more of the latter if that would overshoot.
        const double before = dot(row.linear, b_.kinetics.velocity - a_.kinetics.velocity) +
                              dot(row.angular_b, b_.kinetics.spin) - dot(row.angular_a, a_.kinetics.spin);
        const double after = std::max(0.5, 1 - 1 / (kick_ * damping * joint_mobility(joint_, a_, b_)));
        row.account = Row::Account::damper;
        row.softness = 1 / (kick_ * damping * after);
        row.target = before * (1 - 1 / after);
        sink_(row);
    }

    void pin() {
        for (int axis = 0; axis < 3; ++axis)
            equal(span_.along(Mat3{1}[axis]), span_.offset[axis]);
    }

    void lock_rotation() {
        const Vec3 error = to_rotation_vector(rest() * conjugate(a_.pose.orientation));
        for (int axis = 0; axis < 3; ++axis)
            equal(span_.about(Mat3{1}[axis]), error[axis]);
    }

    void effort(Row row, Row::Account account, double speed, double most_force) {
        row.account = account;
        row.target = speed;
        row.upper = kick_ > 0 ? most_force * kick_ : 0;
        row.lower = -row.upper;
        sink_(row);
    }

    /// No faster than half the motor's force could stop in time.
    double seeking_speed(double way) const {
        const double inertia = 1 / joint_mobility(joint_, a_, b_) + hinged_inertia();
        double speed = std::abs(way) / std::max(substep_, seeking_time);
        if (speed > 0)
            speed = std::min(speed, std::sqrt(joint_.max_force / inertia * std::abs(way)));
        return std::copysign(joint_.motor_speed != 0 ? std::min(speed, std::abs(joint_.motor_speed)) : speed, way);
    }

    /// kg m^2 that the more mobile body has from being off the hinge's axis.
    double hinged_inertia() const {
        const bool first = a_.inverse_inertia >= b_.inverse_inertia;
        const Vec3 arm = cross(first ? span_.arm_a : span_.arm_b, a_.pose.orientation * joint_.axis);
        return joint_.kind == JointKind::hinge ? length_squared(arm) / (first ? a_ : b_).inverse_mass : 0;
    }

    /// All that acts along the axis of a hinge or a slider.
    void axial() {
        const bool limited = joint_.lower > -infinity || joint_.upper < infinity, sprung = has_axis_spring(joint_);
        const Row row = span_.axial(joint_);
        const double coordinate = limited || sprung || joint_.motor_target ? joint_coordinate(record_, ends_) : 0;
        if (joint_.max_force > 0)
            effort(row, Row::Account::motor,
                   joint_.motor_target ? seeking_speed(*joint_.motor_target - coordinate) : joint_.motor_speed,
                   joint_.max_force);
        if (limited) {
            at_least_zero(row, coordinate - joint_.lower);
            at_least_zero(scaled(row, -1), joint_.upper - coordinate);
        }
        if (joint_.friction > 0)
            effort(row, Row::Account::friction, 0, joint_.friction);
        if (sprung)
            spring(row, coordinate - joint_.axis_rest, joint_.axis_stiffness, joint_.axis_damping);
    }

    /// The orientation that a would have at zero angle.
    Quat rest() const { return b_.pose.orientation * *joint_.rest_orientation; }

    std::array<Vec3, 2> across_axis() const {
        const Vec3 across = perpendicular(joint_.axis);
        return {rest() * across, rest() * cross(joint_.axis, across)};
    }

    void hinge() {
        pin();
        const Vec3 axis = a_.pose.orientation * joint_.axis;
        for (const Vec3& across : across_axis())
            equal(span_.about(cross(across, axis)), dot(across, axis));
        axial();
    }

    void slider() {
        for (const Vec3& across : across_axis())
            equal(span_.at_anchor(across), dot(across, span_.offset));
        lock_rotation();
        axial();
    }

    /// The rope, and a stop for each end short of its wheel.
    void pulley() {
        const Span first{a_, joint_.anchor_a, ends_[1], joint_.over[0]},
            second{ends_[2], joint_.anchor_b, ends_[3], joint_.over[1]};
        const Row far_side = scaled(second.lengthwise(), -joint_.ratio);
        Row rope = scaled(first.lengthwise(), -1);
        rope.second = &far_side;
        at_least_zero(rope, *joint_.length - first.distance() - joint_.ratio * second.distance());
        at_least_zero(first.lengthwise(), first.distance() - record_.keep_off);
        at_least_zero(second.lengthwise(), joint_.b ? second.distance() - record_.keep_off : infinity);
    }

    void gear() {
        const auto& [first, second] = *record_.geared;
        const Row driving = scaled(Span{a_, first.anchor_a, b_, first.anchor_b}.axial(first), -joint_.ratio);
        Row row = Span{ends_[2], second.anchor_a, ends_[3], second.anchor_b}.axial(second);
        row.second = &driving;
        equal(row, axis_coordinate(second, ends_[2].pose, ends_[3].pose, record_.angles[1]) -
                       joint_.ratio * joint_coordinate(record_, ends_) - record_.phase);
    }

    void grab() {
        const double inverse_mass = a_.inverse_mass + b_.inverse_mass;
        const double stiffness = grab_frequency * grab_frequency / inverse_mass;
        const double damping = 2 * grab_frequency / inverse_mass + stiffness * substep_;
        for (int axis = 0; axis < 3; ++axis) {
            Row row = elastic(span_.along(Mat3{1}[axis]), span_.offset[axis], stiffness, damping);
            row.width = axis == 0 ? 3 : 1;
            row.upper = kick_ > 0 ? joint_.max_force * kick_ : 0;
            sink_(row);
        }
        for (int axis = 0; axis < 3; ++axis)
            sink_(elastic(span_.about(Mat3{1}[axis]), 0, 0,
                          grab_spin_damping / (a_.inverse_inertia + b_.inverse_inertia)));
    }

    const JointRecord& record_;
    const JointDef& joint_;
    JointEnds ends_;
    const JointEnd &a_, &b_;
    double kick_, substep_;
    Sink sink_;
    Span span_;
};

} // namespace

void JointRows::clear() {
    rows.clear();
    starts.resize(1);
    second_parts_.clear();
}

[[gnu::noinline]] void JointRows::finish_last(Flat flat) {
    Row& row = rows.back();
    if (row.second)
        row.second = &second_parts_.emplace_back(*row.second);
    if (flat == Flat::no)
        return;
    row.flatten(flat);
    if (row.second)
        second_parts_.back().flatten(flat);
}

[[gnu::flatten]] void JointRows::append(const JointRecord& joint, JointEnds ends, double kick, double substep) {
    RowWriter(joint, ends, kick, substep, [&](const Row& row) {
        rows.push_back(row);
        if (row.second || ends[0].flat != Flat::no)
            finish_last(ends[0].flat);
    }).write();
    starts.push_back(rows.size());
}

[[gnu::flatten]] void write_joint_errors(const JointRecord& joint, JointEnds ends, double* out) {
    RowWriter(joint, ends, 0, 1, [&](const Row& row) { *out++ = row.error; }).write();
}

void turn_joint_forces(const JointDef& joint, JointEnds ends, double duration, double* forces) {
    using enum JointKind;
    const auto turn_three = [&](int first, const Vec3& spin) {
        const Vec3 turned =
            from_rotation_vector(duration * spin) * Vec3{forces[first], forces[first + 1], forces[first + 2]};
        for (int axis = 0; axis < 3; ++axis)
            forces[first + axis] = turned[axis];
    };
    const Vec3 &spin_a = ends[0].kinetics.spin, &spin_b = ends[1].kinetics.spin;
    if (joint.kind == weld || joint.kind == slider) {
        turn_three(joint.kind == weld ? 3 : 2, 0.5 * (spin_a + spin_b));
        if (joint.kind == weld)
            turn_three(0, 0.5 * (spin_a + spin_b));
    } else if (joint.kind == ball || joint.kind == hinge) {
        // With the arms, and about the line between the bodies as far as both turn so: a wheel does not turn its load.
        const Vec3 a = ends[0].inverse_mass > 0 ? ends[0].arm(joint.anchor_a) : Vec3{0},
                   b = ends[1].inverse_mass > 0 ? ends[1].arm(joint.anchor_b) : Vec3{0}, line = a - b;
        const double twist_a = dot(spin_a, line), twist_b = dot(spin_b, line);
        turn_three(0, (cross(a, cross(spin_a, a)) + cross(b, cross(spin_b, b))) / (dot(a, a) + dot(b, b) + 1e-300) +
                          line * std::clamp(0.0, std::min(twist_a, twist_b), std::max(twist_a, twist_b)) /
                              (dot(line, line) + 1e-300));
    }
}

Load load_on(const JointEnd& end, std::span<const Row> rows, const double* forces) {
    Load load;
    for (std::size_t n = 0; n < rows.size(); ++n)
        rows[n].for_each_side([&](std::uint32_t body, const Vec3& linear, const Vec3& angular) {
            if (body == end.solver_index)
                load += {linear * forces[n], angular * forces[n]};
        });
    return load;
}

Load joint_load(const JointRecord& joint, JointEnds ends, std::span<const Row> rows, const double* forces) {
    const JointEnd& end = ends[body_at_end(joint, 0) == joint.definition.a ? 0 : 1];
    const Load load = load_on(end, rows, forces);
    return {load.force, about_normal(load.torque - cross(end.arm(joint.definition.anchor_a), load.force), end.flat)};
}

} // namespace carom::physics
