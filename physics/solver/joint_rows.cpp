#include "physics/solver/joint_rows.h"

#include <algorithm>

namespace carom {
namespace {

constexpr double grab_frequency = 25;    // rad/s, critically damped
constexpr double grab_spin_damping = 25; // 1/s

class RowWriter {
public:
    RowWriter(const JointDef& joint, const JointEnd& a, const JointEnd& b, double kick, double stride,
              std::vector<Row>& out)
        : joint_(joint), a_(a), b_(b), kick_(kick), stride_(stride), out_(out),
          point_a_(a.pose.to_world(joint.anchor_a)), point_b_(b.pose.to_world(joint.anchor_b)),
          rest_(b.pose.orientation * *joint.rest_orientation) {}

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
    double distance() const { return length(point_b_ - point_a_); }
    Row along(const Vec3& direction) const {
        return Row::at_point(a_.solver_index, point_a_ - a_.centre, b_.solver_index, point_b_ - b_.centre, direction);
    }
    Row lengthwise() const { return along(distance() > 0 ? (point_b_ - point_a_) / distance() : Vec3{0, 1, 0}); }
    Row about(const Vec3& axis) const { return Row::about(a_.solver_index, b_.solver_index, axis); }
    static Row reversed(const Row& row) { return {row.a, row.b, -row.linear, -row.angular_a, -row.angular_b}; }

    void equal(Row row, double error) {
        row.kind = Row::Kind::equality;
        row.error = error;
        out_.push_back(row);
    }

    /// An open limit lets the gap close within the stride, and no further.
    void at_least_zero(Row row, double error) {
        row.kind = Row::Kind::inequality;
        row.error = std::min(error, 1e30);
        row.lower = 0;
        row.target = -std::max(row.error, 0.0) / stride_;
        out_.push_back(row);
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
        // The explicit force keeps the energy. Only a spring too stiff for the stride is made implicit, and so damped.
        const bool too_stiff = joint_frequency(joint_, a_, b_) * stride_ > 1;
        out_.push_back(elastic(lengthwise(), distance() - *joint_.length, joint_.stiffness,
                               joint_.damping + (too_stiff ? joint_.stiffness * stride_ : 0)));
    }

    void pin() {
        for (int axis = 0; axis < 3; ++axis)
            equal(along(Mat3{1}[axis]), (point_b_ - point_a_)[axis]);
    }

    void lock_rotation() {
        const Vec3 error = to_rotation_vector(rest_ * conjugate(a_.pose.orientation));
        for (int axis = 0; axis < 3; ++axis)
            equal(about(Mat3{1}[axis]), error[axis]);
    }

    /// `row` measures how fast the joint's coordinate grows.
    void limits_and_motor(const Row& row) {
        const double coordinate = joint_coordinate(joint_, a_.pose, b_.pose);
        Row motor = row;
        motor.target = joint_.motor_speed;
        motor.upper = kick_ > 0 ? joint_.max_force * kick_ : 0;
        motor.lower = -motor.upper;
        out_.push_back(motor);
        at_least_zero(row, coordinate - joint_.lower);
        at_least_zero(reversed(row), joint_.upper - coordinate);
    }

    std::array<Vec3, 2> across_axis() const {
        const Vec3 across = perpendicular(joint_.axis);
        return {rest_ * across, rest_ * cross(joint_.axis, across)};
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
        const Vec3 offset = point_b_ - point_a_;
        const auto at_anchor = [&](const Vec3& direction) {
            return Row::at_point(a_.solver_index, point_a_ - a_.centre, b_.solver_index, point_a_ - b_.centre,
                                 direction);
        };
        for (const Vec3& across : across_axis())
            equal(at_anchor(across), dot(across, offset));
        lock_rotation();
        limits_and_motor(at_anchor(-(rest_ * joint_.axis)));
    }

    void grab() {
        const double inverse_mass = a_.inverse_mass + b_.inverse_mass;
        const double stiffness = grab_frequency * grab_frequency / inverse_mass;
        const double damping = 2 * grab_frequency / inverse_mass + stiffness * stride_;
        for (int axis = 0; axis < 3; ++axis) {
            Row row = elastic(along(Mat3{1}[axis]), (point_b_ - point_a_)[axis], stiffness, damping);
            row.width = axis == 0 ? 3 : 1;
            row.upper = kick_ > 0 ? joint_.max_force * kick_ : 0;
            out_.push_back(row);
        }
        for (int axis = 0; axis < 3; ++axis)
            out_.push_back(
                elastic(about(Mat3{1}[axis]), 0, 0, grab_spin_damping / (a_.inverse_inertia + b_.inverse_inertia)));
    }

    const JointDef& joint_;
    const JointEnd &a_, &b_;
    double kick_, stride_;
    std::vector<Row>& out_;
    Vec3 point_a_, point_b_;
    Quat rest_; ///< The orientation that a would have at zero angle.
};

} // namespace

JointEnd JointEnd::of(std::uint32_t solver_index, const Traits& body, const Kinetics& k) {
    const Vec3& inverse = body.inverse_inertia;
    return {solver_index, body.pose(k), k.centre, body.inverse_mass, std::max({inverse.x, inverse.y, inverse.z})};
}

void append_joint_rows(const JointDef& joint, const JointEnd& a, const JointEnd& b, double kick, double stride,
                       std::vector<Row>& out) {
    RowWriter(joint, a, b, kick, stride, out).write();
}

double joint_coordinate(const JointDef& joint, const Pose& a, const Pose& b) {
    const Quat rest = b.orientation * *joint.rest_orientation;
    const Vec3 offset = a.to_world(joint.anchor_a) - b.to_world(joint.anchor_b);
    if (joint.kind == JointKind::slider)
        return dot(offset, rest * joint.axis);
    if (joint.kind != JointKind::hinge)
        return length(offset);
    // Of the angles that give this pose, the one nearest the middle of the limits.
    const Quat turn = conjugate(rest) * a.orientation;
    const double angle = 2 * std::atan2(dot(Vec3{turn.x, turn.y, turn.z}, joint.axis), turn.w);
    const double middle = std::isfinite(joint.lower + joint.upper) ? 0.5 * (joint.lower + joint.upper) : 0;
    return middle + std::remainder(angle - middle, 2 * pi);
}

double joint_frequency(const JointDef& joint, const JointEnd& a, const JointEnd& b) {
    if (joint.kind != JointKind::spring)
        return joint.kind == JointKind::grab ? grab_frequency : 0;
    const auto mobility = [](const JointEnd& end, const Vec3& anchor) {
        return end.inverse_mass + end.inverse_inertia * length_squared(end.pose.to_world(anchor) - end.centre);
    };
    return std::sqrt(joint.stiffness * (mobility(a, joint.anchor_a) + mobility(b, joint.anchor_b)));
}

} // namespace carom
