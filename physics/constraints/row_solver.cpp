#include "physics/constraints/row_solver.h"

#include <algorithm>
#include <span>

namespace carom::physics {
namespace {

constexpr int sweeps_per_round = 3, most_rounds = 8, hasty_rounds = 2;
/// Where the bounds have been guessed rightly, a round or two meets any tolerance. Contacts that hover at their bounds
/// cost far more for each digit, so then this many tolerances will do, unless the rows are so few that it is no matter.
constexpr int exact_rounds = 2;
constexpr double adequate = 300;
constexpr std::size_t few_rows = 32;
constexpr double row_effort = 30;
constexpr int most_interior_solves = 2;
constexpr int most_refinements = 6;

} // namespace

void RowSolver::reset() {
    clear();
    matrix_.forget_pattern();
    effort = wasted = hard_solves = 0;
    thorough = true;
}

void RowSolver::clear() {
    bodies.clear();
    rows.clear();
    noise = 0;
    direct_.forget_factor();
}

void RowSolver::add(const Row& fresh) {
    Row& row = rows.emplace_back(fresh);
    const std::size_t place = rows.size() - 1;
    if (const Flat flat = std::max(bodies[row.a].flat, bodies[row.b].flat); flat != Flat::no)
        row.flatten(flat);
    row.turn_a = bodies[row.a].inverse_inertia * row.angular_a;
    row.turn_b = bodies[row.b].inverse_inertia * row.angular_b;
    row.compliance = row.second ? compliance_of_parts(row) : coupling(row, row);
    row.crosstalk = 0;
    if (place <= block_ || place >= block_ + rows[block_].width)
        block_ = place;
    for (Row& earlier : std::span{rows}.subspan(block_, place - block_)) {
        const double shared = std::abs(coupling(earlier, row));
        earlier.crosstalk += shared;
        row.crosstalk += shared;
    }
    row.impulse = 0;
    if (fresh.impulse != 0)
        set_impulse(row, fresh.impulse);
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

/// The two parts may have a body in common.
double RowSolver::compliance_of_parts(const Row& row) const {
    double sum = 0;
    row.for_each_side([&](std::uint32_t body, const Vec3& linear, const Vec3& angular) {
        row.for_each_side([&](std::uint32_t other, const Vec3& other_linear, const Vec3& other_angular) {
            if (other == body)
                sum += dot(linear, other_linear) * bodies[body].inverse_mass +
                       dot(angular, bodies[body].inverse_inertia * other_angular);
        });
    });
    return sum;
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

inline double RowSolver::relax(Row& row) {
    if (row.width > 1)
        return sweep_block(&row);
    if (!(row.compliance > 0 && (row.lower < row.upper || row.impulse != row.lower)))
        return 0;
    const double impulse =
        std::clamp(row.impulse - residual(row) / (row.compliance + row.softness), row.lower, row.upper);
    const double change = std::abs(impulse - row.impulse) * row.compliance;
    set_impulse(row, impulse);
    return change;
}

double RowSolver::sweep() {
    effort += row_effort * static_cast<double>(rows.size());
    double change = 0;
    for (std::size_t k = 0; k < rows.size(); k += rows[k].width)
        change = std::max(change, relax(rows[k]));
    return change;
}

void RowSolver::sweep_both_ways() {
    order_.clear();
    for (std::size_t k = 0; k < rows.size(); k += rows[k].width)
        relax(*order_.emplace_back(&rows[k]));
    std::for_each(order_.rbegin(), order_.rend(), [&](Row* row) { relax(*row); });
}

/// The largest error in speed, if the bounded rows are all content at their bounds, so that what is left is linear.
std::optional<double> RowSolver::linear_error() const {
    double worst = 0;
    for (const Row& row : rows) {
        if (row.width > 1 || row.bounded_by >= 0)
            return std::nullopt;
        if (row.lower == row.upper || row.compliance == 0)
            continue;
        const double error = residual(row);
        if (row.impulse > row.lower && row.impulse < row.upper)
            worst = std::max(worst, std::abs(error));
        else if (row.impulse <= row.lower ? error < 0 : error > 0)
            return std::nullopt;
    }
    return worst;
}

bool RowSolver::solve(double tolerance) {
    const double before = effort;
    // Sweeps would do nothing for a chain of joints but take time.
    const bool jointed = rows.size() > 1 && rows[0].kind == Row::Kind::equality;
    for (int refinement = 0; jointed && refinement < most_refinements; ++refinement) {
        const std::optional<double> error = linear_error();
        if (!error)
            break;
        if ((shortfall = *error) <= tolerance)
            return true;
        if (!direct_.solve(*this, matrix_, effort))
            break;
    }
    const bool converged = solve_bounded(tolerance);
    wasted += shortfall <= 10 * adequate * tolerance ? 0 : effort - before;
    return converged;
}

bool RowSolver::solve_bounded(double tolerance) {
    if (consistent && rows.size() > few_rows &&
        std::ranges::all_of(rows, [](const Row& row) { return row.impulse == 0; }) &&
        std::ranges::any_of(rows, [&](const Row& row) { return row.upper > 0 && residual(row) < -tolerance; }))
        direct_.solve_cold(*this, matrix_, tolerance, effort);
    const int rounds = thorough ? most_rounds : hasty_rounds;
    const double relaxed = rows.size() > few_rows ? adequate * tolerance : tolerance;
    for (int round = 0, interior_solves = 0; round < rounds; ++round) {
        for (int pass = 0; pass < sweeps_per_round; ++pass)
            if ((shortfall = sweep()) <= (round < exact_rounds && interior_solves == 0 ? tolerance : relaxed))
                return true;
        // Sliding friction is held fixed by the direct solve, which may so go on succeeding and get nowhere.
        const bool slow = round > exact_rounds && interior_solves == 0;
        if (round + 1 == rounds || (!slow && direct_.solve(*this, matrix_, effort)))
            continue;
        if (shortfall <= relaxed)
            return true;
        if (consistent && interior_solves < most_interior_solves) {
            direct_.forget_factor();
            hard_solves += interior_solves == 0 ? 1 : 0;
            interior_solves =
                interior_.solve(*this, matrix_, shortfall, effort) ? interior_solves + 1 : most_interior_solves;
        }
    }
    return false;
}

} // namespace carom::physics
