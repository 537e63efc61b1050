#include "physics/constraints/joint_rows.h"

#include "collision/pipeline/tolerances.h"

#include <algorithm>

namespace carom::physics {
namespace {

constexpr double grab_frequency = 25;    // rad/s, critically damped
constexpr double grab_spin_damping = 25; // 1/s

/// 1/kg, a bound on how freely the anchors move apart.
double joint_mobility(const JointDef& joint, const JointEnd& a, const JointEnd& b) {
    return a.inverse_mass + a.inverse_inertia * length_squared(a.arm(joint.anchor_a)) + b.inverse_mass +
           b.inverse_inertia * length_squared(b.arm(joint.anchor_b));
}

/// Hands each row to `Sink`. One that wants only the errors costs no more than those, once this is inlined.
template <class Sink>
class RowWriter {
public:
    RowWriter(const JointRecord& joint, const JointEnd& a, const JointEnd& b, double kick, double substep, Sink sink)
        : record_(joint), joint_(joint.definition), a_(a), b_(b), kick_(kick), substep_(substep), sink_(sink),
          arm_a_(a.arm(joint_.anchor_a)), arm_b_(b.arm(joint_.anchor_b)),
          offset_((b.kinetics.centre - a.kinetics.centre) + (arm_b_ - arm_a_)) {}

    void write() {
        switch (joint_.kind) {
        case JointKind::rod:
            return equal(lengthwise(), distance() - *joint_.length);
        case JointKind::rope:
            return at_least_zero(reversed(lengthwise()), *joint_.length - distance());
        case JointKind::spring:
            return spring();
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
        }
    }

private:
    double distance() const { return length(offset_); }
    Row along(const Vec3& direction) const {
        return Row::at_point(a_.solver_index, arm_a_, b_.solver_index, arm_b_, direction);
    }
    Row lengthwise() const { return along(distance() > 0 ? offset_ / distance() : Vec3{0, 1, 0}); }
    Row about(const Vec3& axis) const { return Row::about(a_.solver_index, b_.solver_index, axis); }
    static Row reversed(const Row& row) { return {row.a, row.b, -row.linear, -row.angular_a, -row.angular_b}; }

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
        if (damping * kick_ > 0) {
            row.softness = 1 / (kick_ * damping);
            row.target = -stiffness * stretch / damping;
        } else {
            row.lower = row.upper = -kick_ * stiffness * stretch;
        }
        return row;
    }

    void spring() {
        Row row = lengthwise(), pull = row;
        pull.kind = Row::Kind::elastic;
        pull.error = distance() - *joint_.length;
        // The explicit force keeps the energy. Only a spring too stiff for the substep is made implicit, and so damped.
        if (joint_frequency(joint_, a_, b_) * substep_ > 1) {
            pull.disable();
            sink_(pull);
            return sink_(elastic(row, pull.error, joint_.stiffness, joint_.damping + joint_.stiffness * substep_));
        }
        pull.lower = pull.upper = -kick_ * joint_.stiffness * pull.error;
        sink_(pull);
        if (joint_.damping * kick_ == 0)
            return sink_(elastic(row, 0, 0, 0));
        // The damper feels the mean of the speeds before and after, or more of the latter if that would overshoot.
        const double before = dot(row.linear, b_.kinetics.velocity - a_.kinetics.velocity) +
                              dot(row.angular_b, b_.kinetics.spin) - dot(row.angular_a, a_.kinetics.spin);
        const double after = std::max(0.5, 1 - 1 / (kick_ * joint_.damping * joint_mobility(joint_, a_, b_)));
        row.softness = 1 / (kick_ * joint_.damping * after);
        row.target = before * (1 - 1 / after);
        sink_(row);
    }

    void pin() {
        for (int axis = 0; axis < 3; ++axis)
            equal(along(Mat3{1}[axis]), offset_[axis]);
    }

    void lock_rotation() {
        const Vec3 error = to_rotation_vector(rest() * conjugate(a_.pose.orientation));
        for (int axis = 0; axis < 3; ++axis)
            equal(about(Mat3{1}[axis]), error[axis]);
    }

    /// `row` measures how fast the joint's coordinate grows.
    void limits_and_motor(const Row& row) {
        if (joint_.max_force > 0) {
            Row motor = row;
            motor.target = joint_.motor_speed;
            motor.upper = kick_ > 0 ? joint_.max_force * kick_ : 0;
            motor.lower = -motor.upper;
            sink_(motor);
        }
        if (joint_.lower == -infinity && joint_.upper == infinity)
            return;
        const double coordinate = joint_coordinate(record_, a_.pose, b_.pose);
        at_least_zero(row, coordinate - joint_.lower);
        at_least_zero(reversed(row), joint_.upper - coordinate);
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
            equal(about(cross(across, axis)), dot(across, axis));
        limits_and_motor(about(-axis));
    }

    void slider() {
        // The line is fixed in b, so b is pushed where a's anchor is.
        const auto at_anchor = [&](const Vec3& direction) {
            return Row::at_point(a_.solver_index, arm_a_, b_.solver_index, arm_b_ - offset_, direction);
        };
        for (const Vec3& across : across_axis())
            equal(at_anchor(across), dot(across, offset_));
        lock_rotation();
        limits_and_motor(at_anchor(-(rest() * joint_.axis)));
    }

    void grab() {
        const double inverse_mass = a_.inverse_mass + b_.inverse_mass;
        const double stiffness = grab_frequency * grab_frequency / inverse_mass;
        const double damping = 2 * grab_frequency / inverse_mass + stiffness * substep_;
        for (int axis = 0; axis < 3; ++axis) {
            Row row = elastic(along(Mat3{1}[axis]), offset_[axis], stiffness, damping);
            row.width = axis == 0 ? 3 : 1;
            row.upper = kick_ > 0 ? joint_.max_force * kick_ : 0;
            sink_(row);
        }
        for (int axis = 0; axis < 3; ++axis)
            sink_(elastic(about(Mat3{1}[axis]), 0, 0, grab_spin_damping / (a_.inverse_inertia + b_.inverse_inertia)));
    }

    const JointRecord& record_;
    const JointDef& joint_;
    const JointEnd &a_, &b_;
    double kick_, substep_;
    Sink sink_;
    Vec3 arm_a_, arm_b_, offset_; ///< The last is from a's anchor to b's.
};

} // namespace

[[gnu::flatten]] void append_joint_rows(const JointRecord& joint, const JointEnd& a, const JointEnd& b, double kick,
                                        double substep, std::vector<Row>& out) {
    RowWriter(joint, a, b, kick, substep, [&](const Row& row) { out.push_back(row); }).write();
}

[[gnu::flatten]] void write_joint_errors(const JointRecord& joint, const JointEnd& a, const JointEnd& b, double* out) {
    RowWriter(joint, a, b, 0, 1, [&](const Row& row) { *out++ = row.error; }).write();
}

double joint_coordinate(const JointRecord& record, const Pose& a, const Pose& b) {
    const JointDef& joint = record.definition;
    const Quat rest = b.orientation * *joint.rest_orientation;
    const Vec3 offset = a.to_world(joint.anchor_a) - b.to_world(joint.anchor_b);
    if (joint.kind == JointKind::slider)
        return dot(offset, rest * joint.axis);
    if (joint.kind != JointKind::hinge)
        return length(offset);
    // Of the angles that give this pose, the one nearest the last, or the middle of limits that leave no doubt.
    const Quat turn = conjugate(rest) * a.orientation;
    const double angle = 2 * std::atan2(dot(Vec3{turn.x, turn.y, turn.z}, joint.axis), turn.w);
    const double middle = std::isfinite(joint.lower + joint.upper) ? 0.5 * (joint.lower + joint.upper) : 0;
    const double near = counts_turns(joint) ? record.angle : middle;
    return near + std::remainder(angle - near, 2 * pi);
}

double joint_frequency(const JointDef& joint, const JointEnd& a, const JointEnd& b) {
    if (joint.kind != JointKind::spring)
        return joint.kind == JointKind::grab ? grab_frequency : 0;
    return std::sqrt(joint.stiffness * joint_mobility(joint, a, b));
}

double joint_size(const WorldState& state, const JointDef& joint) {
    double size = infinity;
    for (const BodyId id : {joint.a, joint.b})
        if (const Index body = state.index_of(id); id && state.traits[body].dynamic())
            size = std::min(size, state.traits[body].size);
    return size;
}

double joint_rest_speed(const WorldState& state, const JointDef& joint) {
    const double size = joint_size(state, joint);
    double pull = 0, reach = 0;
    for (const BodyId id : {joint.a, joint.b})
        if (const Index body = state.index_of(id); id && state.traits[body].dynamic()) {
            pull = std::max(pull, length(state.free_acceleration(body)));
            reach = std::max(reach, state.traits[body].reach);
        }
    const double step = state.settings.step, brief = pull * step * std::max(0.5 * (1 - joint.restitution), 0.0025);
    const double speed =
        std::min(brief, std::sqrt(2 * pull * tolerance::rebound * size)) + tolerance::noise * size / step;
    return joint.kind == JointKind::hinge ? speed / reach : speed;
}

} // namespace carom::physics
