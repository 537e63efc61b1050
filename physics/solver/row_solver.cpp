#include "physics/solver/row_solver.h"

#include "physics/solver/direct_solve.h"

#include <algorithm>
#include <span>

namespace carom {
namespace {

constexpr int sweeps_per_round = 3, most_rounds = 10, hasty_sweeps = 6;
constexpr double row_effort = 30;
/// Multiplications that one solve may spend on factoring, about half a millisecond.
constexpr double direct_allowance = 1.5e6;

} // namespace

void RowSolver::add(Row row) {
    row.turn_a = bodies[row.a].inverse_inertia * row.angular_a;
    row.turn_b = bodies[row.b].inverse_inertia * row.angular_b;
    row.compliance = coupling(row, row);
    row.crosstalk = 0;
    if (rows.size() <= block_ || rows.size() >= block_ + rows[block_].width)
        block_ = rows.size();
    for (Row& earlier : std::span{rows}.subspan(block_)) {
        const double shared = std::abs(coupling(earlier, row));
        earlier.crosstalk += shared;
        row.crosstalk += shared;
    }
    const double impulse = row.impulse;
    row.impulse = 0;
    set_impulse(rows.emplace_back(row), impulse);
}

void RowSolver::add_friction(int normal_row, const Vec3& arm_a, const Vec3& arm_b, double coefficient,
                             const Vec3& start) {
    const Row normal = rows[normal_row];
    const Vec3 across = perpendicular(normal.linear);
    int width = 2;
    for (const Vec3& tangent : {across, cross(normal.linear, across)}) {
        Row row = Row::at_point(normal.a, arm_a, normal.b, arm_b, tangent);
        row.impulse = dot(start, tangent);
        row.width = width--;
        row.bounded_by = normal_row;
        row.coefficient = coefficient;
        add(row);
    }
}

double RowSolver::coupling(const Row& p, const Row& q) const {
    return dot(p.linear, q.linear) * (bodies[p.a].inverse_mass + bodies[p.b].inverse_mass) +
           dot(p.angular_a, q.turn_a) + dot(p.angular_b, q.turn_b);
}

// The step is the same along every row of the block, so at the bound the impulse comes to oppose the slip exactly:
// friction is the same in every heading.
double RowSolver::sweep_block(Row* block) {
    const int width = block->width;
    const double bound = block_bound(*block);
    double stiffest = 0, square = 0, change = 0;
    std::array<double, 3> impulses{};
    if (bound > 0) {
        for (int i = 0; i < width; ++i)
            stiffest = std::max(stiffest, block[i].compliance + block[i].softness + block[i].crosstalk);
        for (int i = 0; i < width && stiffest > 0; ++i) {
            impulses[i] = block[i].impulse - residual(block[i]) / stiffest;
            square += impulses[i] * impulses[i];
        }
    }
    const double scale = square > bound * bound ? bound / std::sqrt(square) : 1;
    for (int i = 0; i < width; ++i) {
        change = std::max(change, std::abs(impulses[i] * scale - block[i].impulse) * block[i].compliance);
        set_impulse(block[i], impulses[i] * scale);
    }
    return change;
}

double RowSolver::sweep() {
    effort += row_effort * static_cast<double>(rows.size());
    double change = 0;
    for (std::size_t k = 0; k < rows.size(); k += rows[k].width) {
        Row& row = rows[k];
        if (row.width > 1) {
            change = std::max(change, sweep_block(&row));
        } else if (row.compliance > 0) {
            const double impulse =
                std::clamp(row.impulse - residual(row) / (row.compliance + row.softness), row.lower, row.upper);
            change = std::max(change, std::abs(impulse - row.impulse) * row.compliance);
            set_impulse(row, impulse);
        }
    }
    return change;
}

bool RowSolver::solve(double tolerance) {
    for (int pass = 1; !thorough; ++pass)
        if (const bool converged = sweep() <= tolerance; converged || pass == hasty_sweeps)
            return converged;
    double allowance = direct_allowance, least = infinity;
    std::vector<double> best;
    for (int round = 0; round < most_rounds; ++round) {
        double change = 0;
        for (int pass = 0; pass < sweeps_per_round; ++pass)
            if ((change = sweep()) <= tolerance)
                return true;
        if (change < least) {
            least = change;
            best.clear();
            for (const Row& row : rows)
                best.push_back(row.impulse);
        }
        if (allowance > 0 && round + 2 < most_rounds) {
            const double spent = solve_free_rows(*this, allowance);
            allowance -= spent;
            effort += spent;
        } else if (change > least) {
            // The direct solves guessed the bounds wrongly; the sweeps go on from the best state seen.
            for (std::size_t k = 0; k < best.size(); ++k)
                set_impulse(rows[k], best[k]);
            least = infinity;
        }
    }
    return false;
}

} // namespace carom
