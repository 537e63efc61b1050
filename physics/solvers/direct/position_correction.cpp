#include "physics/solvers/direct/position_correction.h"

#include "collision/pipeline/tolerances.h"

namespace carom::physics {
namespace {

constexpr double correction_share = 0.5;      ///< Of a large overlap, that one step removes.
constexpr double most_correcting_turn = 0.25; ///< rad.
constexpr double most_in_close_fit = 0.01;    ///< Of the size: how far any point of a nut is moved on its bolt.

} // namespace

bool correct_positions(const Members& members, const IslandContacts& contacts, IslandJoints& joints, RowSolver& solver,
                       std::span<Kinetics> poses, double size, double steps) {
    thread_local std::vector<Row> rows;
    rows.clear();
    const bool overlapping = contacts.overlapping();
    if (overlapping)
        contacts.add_overlap_rows(rows);
    const std::size_t of_contacts = rows.size();
    if (!joints.add_position_rows(poses, solver.bodies, rows) && !overlapping)
        return true;
    std::rotate(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(of_contacts), rows.end());
    if (!overlapping)
        contacts.add_overlap_rows(rows);

    members.load(solver, poses);
    for (RowBody& body : solver.bodies)
        body.velocity = body.spin = Vec3{0};
    const double share = correction_share * std::min(1.0, steps);
    double worst = 0;
    for (Row& row : rows) {
        const bool open = row.kind == Row::Kind::inequality && row.error > 0;
        worst = std::max(worst, open ? 0 : std::abs(row.error));
        row.target = -row.error * (open || std::abs(row.error) < tolerance::slop * size ? 1 : share);
        solver.add(row);
    }
    // Overlaps may contradict each other. If they are deep, even a direct solve would answer that with a leap.
    solver.consistent = false;
    if (worst > tolerance::deep * size && joints.empty())
        for (int pass = 0; pass < 12; ++pass)
            solver.sweep();
    else
        solver.solve(0.01 * tolerance::shut * size);
    // Joints may hold two bodies in each other. The overlaps then push no harder, and the joints have the last word.
    const bool blocked = overlapping && !joints.empty() && solver.shortfall > tolerance::slop * size;
    if (blocked) {
        for (Row& row : std::span{solver.rows}.last(of_contacts))
            row.lower = row.upper = row.impulse;
        solver.solve(0.01 * tolerance::shut * size);
    }

    double excess = 1;
    for (std::size_t m = 0; m < members.dynamic; ++m)
        excess = std::max({excess, length(solver.bodies[m].velocity) / std::max(worst, size),
                           length(solver.bodies[m].spin) / most_correcting_turn});
    // Of solids that fit all over, only a few contacts are listed. A long move that pleased those would go into others.
    if (joints.empty() && worst < tolerance::deep * size && contacts.has_close_fit())
        for (std::size_t m = 0; m < members.dynamic; ++m) {
            const double way =
                length(solver.bodies[m].velocity) + members.traits(m).reach * length(solver.bodies[m].spin);
            excess = std::max(excess, way / (most_in_close_fit * size));
        }
    for (std::size_t m = 0; m < members.dynamic; ++m) {
        poses[m].centre += solver.bodies[m].velocity / excess;
        poses[m].orientation = normalize(from_rotation_vector(solver.bodies[m].spin / excess) * poses[m].orientation);
    }
    return !blocked;
}

} // namespace carom::physics
