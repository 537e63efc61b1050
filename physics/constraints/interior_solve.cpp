// With the scaling V, each cone's impulse changes by dx = q - V^2 (J dv + misfit), where q aims at the central path.
// Together with M dv = J^T dx that is a BodyMatrix with the weights V^2.

#include "physics/constraints/interior_solve.h"

#include "physics/constraints/cone.h"
#include "physics/constraints/direct_solve.h"

namespace carom::physics {
namespace {

constexpr int most_iterations = 30;
/// Shares of the first gap between impulses and speeds: at which it stops, which will do, and below which the slip is
/// held as it is.
constexpr double least_gap = 1e-11, adequate_gap = 1e-6, gap_for_slip = 1e-7;
constexpr double to_boundary = 0.98;     ///< The share of the way that a step may go.
constexpr double iteration_effort = 900; ///< For each cone.

/// What a solution may multiply the greatest speed and impulse by.
constexpr double most_growth = 4;

struct Extremes {
    double mass = 0;               ///< kg, of all that can move.
    double speed = 0, impulse = 0; ///< The greatest.
};

Extremes extremes_of(const RowSystem& system) {
    Extremes extremes;
    for (const RowBody& body : system.bodies) {
        extremes.mass += body.inverse_mass > 0 ? 1 / body.inverse_mass : 0;
        extremes.speed = std::max(extremes.speed, length(body.velocity));
    }
    for (const Row& row : system.rows)
        extremes.impulse = std::max(extremes.impulse, std::abs(row.impulse));
    return extremes;
}

} // namespace

void InteriorSolve::apply(RowSystem& system, const Cone& cone) const {
    Row* rows = &system.rows[cone.row];
    system.set_impulse(rows[0], rows[0].lower + cone.x.x / cone.coefficient);
    for (int k = 1; k < cone.rows; ++k)
        system.set_impulse(rows[k], cone.x[k]);
}

/// Starts near the present impulses, but well inside the cones.
void InteriorSolve::begin(RowSystem& system, double error) {
    std::vector<Row>& rows = system.rows;
    cones_.clear();
    free_.clear();
    saved_.clear();
    for (const Row& row : rows)
        saved_.push_back(row.impulse);
    for (std::size_t k = 0; k < rows.size();) {
        const Row& row = rows[k];
        if (row.width == 1 && row.lower > -infinity && row.upper == infinity && row.compliance > 0) {
            const bool rough =
                k + 1 < rows.size() && rows[k + 1].bounded_by == static_cast<int>(k) && rows[k + 1].width == 2;
            cones_.push_back({k, rough ? 3 : 1, rough ? rows[k + 1].coefficient : 1});
            k += cones_.back().rows;
            continue;
        }
        for (std::size_t n = k; n < k + row.width && system.inside(k); ++n)
            if (rows[n].compliance > 0)
                free_.push_back({n, direct_weight(rows[n])});
        k += row.width;
    }
    for (Cone& cone : cones_) {
        const Row* own = &rows[cone.row];
        const double pressure = 1.2 * (own->impulse - own->lower) + error / own->compliance;
        cone.x = {cone.coefficient * pressure, cone.rows > 1 ? own[1].impulse : 0, cone.rows > 1 ? own[2].impulse : 0};
        cone.x.x = std::max(cone.x.x, 1.2 * cone::aside(cone.x));
        cone.s = {0, cone.rows > 1 ? system.residual(own[1]) : 0, cone.rows > 1 ? system.residual(own[2]) : 0};
        cone.slip = cone::aside(cone.s);
        cone.s.x = 1.2 * cone.slip +
                   (std::max(system.residual(*own), 0.0) + error + 0.2 * pressure * own->compliance) / cone.coefficient;
    }
    for (const Cone& cone : cones_)
        apply(system, cone);
}

/// Lists the matrix's terms, and returns the worst misfit.
double InteriorSolve::linearise(const RowSystem& system, BodyMatrix& matrix, bool follow_slip) {
    double worst = 0;
    matrix.terms.clear();
    for (FreeRow& free : free_) {
        free.residual = system.residual(system.rows[free.row]);
        matrix.terms.push_back(BodyMatrix::Term::of(system.rows[free.row], free.weight));
    }
    for (Cone& cone : cones_) {
        const Row* rows = &system.rows[cone.row];
        cone.slip = follow_slip ? cone::aside(cone.s) : cone.slip;
        cone.misfit = Vec3{system.residual(rows[0]) / cone.coefficient + cone.slip, 0, 0} - cone.s;
        for (int k = 1; k < cone.rows; ++k)
            cone.misfit[k] += system.residual(rows[k]);
        worst = std::max(worst, std::abs(cone.misfit.x) * cone.coefficient + cone::aside(cone.misfit));
        cone.scaling = cone::scaling(cone.x, cone.s);
        if (rows->second) {
            matrix.terms.push_back(BodyMatrix::Term::of(*rows, cone.scaling[0][0] * cone.scaling[0][0]));
            continue;
        }
        for (int column = 0; column < cone.rows; ++column) {
            BodyMatrix::Term term{rows->a, rows->b, Vec3{0}, Vec3{0}, Vec3{0}, 1};
            for (int k = 0; k < cone.rows; ++k) {
                const double share = cone.scaling[column][k] / (k == 0 ? cone.coefficient : 1);
                term.linear += rows[k].linear * share;
                term.angular_a += rows[k].angular_a * share;
                term.angular_b += rows[k].angular_b * share;
            }
            matrix.terms.push_back(term);
        }
    }
    return worst;
}

/// Aims at the point of the central path with this gap. Returns how much of the step the cones have room for.
double InteriorSolve::find_step(const RowSystem& system, const BodyMatrix& matrix, double gap, bool corrector) {
    matrix.zero(change_);
    for (const FreeRow& free : free_)
        matrix.push(change_, system.rows[free.row], -free.weight * free.residual);
    for (Cone& cone : cones_) {
        const Mat3& v = cone.scaling;
        const Vec3 middle = v * cone.s, along = v * cone.ds;
        // The predictor's scaled steps add up to -middle, and their product is what it left out.
        const Vec3 wanted = gap * cone::unit - (corrector ? cone::product(-middle - along, along) : Vec3{0});
        cone.dx = v * (cone::quotient(wanted, middle) - middle - v * cone.misfit);
        for (int k = 0; k < cone.rows; ++k)
            matrix.push(change_, system.rows[cone.row + k], cone.dx[k] / (k == 0 ? cone.coefficient : 1));
    }
    matrix.solve(change_);
    for (FreeRow& free : free_)
        free.change = -free.weight * (free.residual + matrix.speed(change_, system.rows[free.row]));
    double room = infinity;
    for (Cone& cone : cones_) {
        Vec3 speed{0};
        for (int k = 0; k < cone.rows; ++k)
            speed[k] = matrix.speed(change_, system.rows[cone.row + k]) / (k == 0 ? cone.coefficient : 1);
        cone.dx -= cone.scaling * (cone.scaling * speed);
        cone.ds = speed + cone.misfit;
        room = std::min({room, cone::room(cone.x, cone.dx), cone::room(cone.s, cone.ds)});
    }
    return room;
}

double InteriorSolve::mean_gap(double share) const {
    double sum = 0;
    for (const Cone& cone : cones_)
        sum += dot(cone.x + share * cone.dx, cone.s + share * cone.ds);
    return sum / static_cast<double>(std::max<std::size_t>(cones_.size(), 1));
}

bool InteriorSolve::solve(RowSystem& system, BodyMatrix& matrix, double error, double& effort) {
    const Extremes before = extremes_of(system);
    begin(system, error);
    const double first_gap = mean_gap(0);
    double gap = first_gap, misfit = 0;
    for (int iteration = 0;; ++iteration) {
        misfit = linearise(system, matrix, gap > gap_for_slip * first_gap);
        if (iteration == most_iterations || (iteration > 0 && !(gap > least_gap * first_gap)) ||
            !matrix.factor(system.bodies))
            break;
        effort += matrix.effort() + iteration_effort * static_cast<double>(cones_.size());
        const double predicted = mean_gap(std::min(1.0, find_step(system, matrix, 0, false))) / (gap + 1e-300);
        const double share =
            std::min(1.0, to_boundary * find_step(system, matrix, gap * predicted * predicted * predicted, true));
        if (!(share > 0 && mean_gap(share) < infinity))
            break;
        for (const FreeRow& free : free_)
            system.set_impulse(system.rows[free.row], system.rows[free.row].impulse + share * free.change);
        for (Cone& cone : cones_) {
            cone.x += share * cone.dx;
            cone.s += share * cone.ds;
            apply(system, cone);
        }
        gap = mean_gap(0);
    }
    // Rows that contradict each other have no solution, and the method then heads for infinite impulses.
    const Extremes after = extremes_of(system);
    const double speed = before.speed + error;
    if (gap <= adequate_gap * first_gap && misfit < error && after.speed <= most_growth * speed &&
        after.impulse <= most_growth * (before.impulse + before.mass * speed))
        return true;
    for (std::size_t k = 0; k < saved_.size(); ++k)
        system.set_impulse(system.rows[k], saved_[k]);
    return false;
}

} // namespace carom::physics
