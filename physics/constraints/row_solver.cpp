#include "physics/constraints/row_solver.h"

#include <algorithm>
#include <span>

namespace carom::physics {
namespace {

constexpr int sweeps_per_round = 3, most_rounds = 10, hasty_sweeps = 6;
/// Where the bounds have been guessed rightly, a round or two meets any tolerance. Friction that hovers between
/// sticking and slipping gains a digit only now and then, so each further round settles for this many times as much,
/// unless the rows are so few that rounds cost nothing.
constexpr int exact_rounds = 1;
constexpr double relenting = 6;
constexpr std::size_t few_rows = 32;
constexpr double row_effort = 30;
/// What one solve may spend on factorising: this many multiplications, about half a millisecond, and so many for each
/// row, which is some twenty factorisations of a tower of any height.
constexpr double direct_allowance = 1.5e6, allowance_per_row = 4000;
constexpr int most_refinements = 6;

} // namespace

void RowSolver::reset() {
    clear();
    direct_.forget_pattern();
    effort = wasted = 0;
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
    row.turn_a = bodies[row.a].inverse_inertia * row.angular_a;
    row.turn_b = bodies[row.b].inverse_inertia * row.angular_b;
    row.compliance = coupling(row, row);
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
        } else if (row.compliance > 0 && (row.lower < row.upper || row.impulse != row.lower)) {
            const double impulse =
                std::clamp(row.impulse - residual(row) / (row.compliance + row.softness), row.lower, row.upper);
            change = std::max(change, std::abs(impulse - row.impulse) * row.compliance);
            set_impulse(row, impulse);
        }
    }
    return change;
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
    const bool jointed = thorough && rows.size() > 1 && rows[0].kind == Row::Kind::equality;
    for (int refinement = 0; jointed && refinement < most_refinements; ++refinement) {
        const std::optional<double> error = linear_error();
        if (!error)
            break;
        if ((shortfall = *error) <= tolerance)
            return true;
        effort += direct_.solve(*this, infinity);
    }
    const bool converged = solve_bounded(tolerance);
    wasted += converged ? 0 : effort - before;
    return converged;
}

bool RowSolver::solve_bounded(double tolerance) {
    for (int pass = 1; !thorough; ++pass)
        if ((shortfall = sweep()) <= tolerance || pass == hasty_sweeps)
            return shortfall <= tolerance;
    double allowance = direct_allowance + allowance_per_row * static_cast<double>(rows.size()), least = infinity;
    const auto restore_best = [&] {
        for (std::size_t k = 0; k < best_.size(); ++k)
            set_impulse(rows[k], best_[k]);
        shortfall = least;
    };
    const bool many = rows.size() > few_rows;
    const bool cold = many && std::ranges::all_of(rows, [](const Row& row) { return row.impulse == 0; });
    const int fresh_round = cold ? 0 : (many ? exact_rounds + 1 : most_rounds);
    for (int round = 0; round < most_rounds; ++round) {
        tolerance *= round > exact_rounds && many ? relenting : 1;
        for (int pass = 0; pass < sweeps_per_round; ++pass)
            if ((shortfall = sweep()) <= tolerance)
                return true;
        if (shortfall < least) {
            least = shortfall;
            best_.clear();
            for (const Row& row : rows)
                best_.push_back(row.impulse);
        } else if (round == fresh_round + 1 && !cold) {
            restore_best();
        }
        if (allowance > 0 && round + 2 < most_rounds) {
            const double spent = round == fresh_round ? direct_.solve_afresh(*this, allowance, shortfall)
                                                      : direct_.solve(*this, allowance);
            allowance -= spent;
            effort += spent;
        } else if (shortfall > least) {
            // The direct solves guessed the bounds wrongly; the sweeps go on from the best state seen.
            restore_best();
            least = infinity;
        }
    }
    return false;
}

} // namespace carom::physics
