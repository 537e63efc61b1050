#pragma once

#include "physics/constraints/joint_ends.h"
#include "physics/constraints/row.h"

#include <deque>

namespace carom::physics {

/// The rows of some joints, one joint after another.
class JointRows {
public:
    std::vector<Row> rows;
    std::vector<std::size_t> starts{0}; ///< Where each joint's rows begin, and then their count.

    /// Copies of the rows are of no use afterwards, since their second parts go too.
    void clear();
    /// Appends a joint's rows, the same ones every time and the equalities first, for an impulse that stands for `kick`
    /// seconds of force and is followed by `substep` seconds of motion. The ends move as they did before the impulse.
    void append(const JointRecord& joint, JointEnds ends, double kick, double substep);
    std::span<Row> of(std::size_t joint) { return {rows.data() + starts[joint], rows.data() + starts[joint + 1]}; }

private:
    void finish_last(Flat flat);

    std::deque<Row> second_parts_;
};

/// Writes the `error` of each of those rows.
void write_joint_errors(const JointRecord& joint, JointEnds ends, double* out);

/// Turns the forces of those rows that lie along the world's axes, as the joint turns in `duration`. Left to sweeps, a
/// force that lagged behind would wind up others in the loops of a spinning net, until that burst.
void turn_joint_forces(const JointDef& joint, JointEnds ends, double duration, double* forces);

/// What a joint's rows do to one of its bodies when they have these forces, with the torque about the centre of mass.
Load load_on(const JointEnd& end, std::span<const Row> rows, const double* forces);

/// The same for its first body, with the torque about the anchor.
Load joint_load(const JointRecord& joint, JointEnds ends, std::span<const Row> rows, const double* forces);

/// That load as a share of what breaks the joint.
inline double joint_strain(const JointDef& joint, const Load& load) {
    return std::max(length(load.force) / joint.break_force, length(load.torque) / joint.break_torque);
}

/// m or rad, whichever a row's error is in: a share of `size`.
inline double row_tolerance(const Row& row, double share, double size) {
    return row.linear == Vec3{0} ? share : share * size;
}

} // namespace carom::physics
