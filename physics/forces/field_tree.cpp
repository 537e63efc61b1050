// A fast multipole method in Cartesian terms of the third order, after Dehnen (2002). A cell that is far from another
// adds to the Taylor series of the field there, which is handed down to the points. Whatever is not far is handed down
// too, or opened if it is the wider.

#include "physics/forces/field_tree.h"

#include "collision/base/parallel.h"
#include "physics/forces/field_cells.h"

#include <glm/ext/matrix_float3x3.hpp>

#include <bit>

namespace carom::physics {
namespace {

/// The error that one cell may cause, as a share of the summed sizes of all the pulls at the place.
constexpr float cell_tolerance = 4e-4F;

/// The Taylor series of the potential about a point.
struct Series {
    float potential = 0;
    Vec3f pull{0};
    glm::mat3 gradient{0};
    std::array<glm::mat3, 3> curvature{glm::mat3{0}, glm::mat3{0}, glm::mat3{0}};

    /// Moves the point, but for the curvature, which stays.
    void shift(const Vec3f& x) {
        const glm::mat3 change = curvature[0] * x.x + curvature[1] * x.y + curvature[2] * x.z;
        const Vec3f first = gradient * x, second = change * x;
        potential += dot(x, pull + first * 0.5F + second * (1.0F / 6));
        pull += first + second * 0.5F;
        gradient += change;
    }

    void add(const FieldSums& sums, std::uint32_t lane) {
        potential += sums.potential[lane];
        pull += Vec3f{sums.pull[0][lane], sums.pull[1][lane], sums.pull[2][lane]};
        const auto g = [&](int k) { return sums.gradient[k][lane]; };
        gradient +=
            glm::mat3{g(0), g(5), g(4), g(5), g(1), g(3), g(4), g(3), g(2)} - glm::mat3{(g(0) + g(1) + g(2)) / 3};
        // The third derivative of 1 / d is (3 (I n + its two permutations) - 15 n n n) / d^4.
        const auto c = [&](int k) { return sums.curvature[k][lane]; };
        const Vec3f trace = 3.0F * Vec3f{c(0) + c(3) + c(6), c(1) + c(4) + c(7), c(2) + c(5) + c(8)};
        const std::array cubes{glm::mat3{c(0), c(1), c(2), c(1), c(3), c(9), c(2), c(9), c(6)},
                               glm::mat3{c(1), c(3), c(9), c(3), c(4), c(5), c(9), c(5), c(7)},
                               glm::mat3{c(2), c(9), c(6), c(9), c(5), c(7), c(6), c(7), c(8)}};
        for (int a = 0; a < 3; ++a) {
            curvature[a] += glm::mat3{trace[a]} - cubes[a] * 15.0F;
            for (int b = 0; b < 3; ++b) {
                curvature[a][a][b] += trace[b];
                curvature[a][b][a] += trace[b];
            }
        }
    }
};

class FieldTree {
public:
    FieldTree(std::span<const Source> sources, double rate)
        : sources_(sources), tree_(sources), patience_(static_cast<float>(1 / (rate * rate))), forces_(sources.size()) {
    }

    FieldSum sum() {
        const std::vector<std::uint32_t>& starts = tree_.level_starts;
        std::vector<Inheritance> inherited(starts.back() - starts[1]);
        inherited.back().near = {&tree_.cells.back()};
        for (std::size_t level = starts.size() - 2; level > 1; --level)
            parallel_for(starts[level + 1] - starts[level], [&](std::size_t k) {
                const auto cell = static_cast<std::uint32_t>(starts[level] + k);
                hand_down(cell, inherited[cell - starts[1]], &inherited[tree_.cells[cell].first - starts[1]]);
            });
        std::vector<FieldSum> findings(starts[2] - starts[1]);
        parallel_for(findings.size(), [&](std::size_t k) {
            thread_local std::array<Inheritance, field_lanes> leaves;
            const FieldCell& twig = tree_.cells[starts[1] + k];
            hand_down(static_cast<std::uint32_t>(starts[1] + k), inherited[k], leaves.data());
            for (std::uint32_t lane = 0; lane < twig.count; ++lane)
                sum_leaf(tree_.cells[twig.first + lane], leaves[lane], findings[k]);
        });

        FieldSum sum{std::move(forces_)};
        for (const FieldSum& found : findings) {
            sum.energy += found.energy;
            sum.strong.insert(sum.strong.end(), found.strong.begin(), found.strong.end());
        }
        // The errors do not cancel in pairs. What they add up to is taken back, so that momentum is kept.
        Vec3 excess{0};
        double total = 0;
        for (std::size_t k = 0; k < sources_.size(); ++k) {
            excess += sum.forces[k];
            total += std::abs(sources_[k].weight);
        }
        excess /= total;
        for (std::size_t k = 0; k < sources_.size(); ++k)
            sum.forces[k] -= excess * std::abs(sources_[k].weight);
        return sum;
    }

private:
    /// What a cell gets from its parent.
    struct Inheritance {
        Series far;
        std::vector<const FieldCell*> near; ///< The cells that are not in the series.
        float pulls = 0;                    ///< An estimate of the summed sizes of all the pulls there.
    };
    struct Lists {
        std::vector<SeenCell> cells, opened, far, leaves;
    };

    /// Judges the near cells, and then the children of those for which `sort` returns any lanes.
    template <class Sort>
    const Lists& open_cells(const FieldTargets& targets, std::uint32_t count, const Inheritance& inherited,
                            const Sort& sort) const {
        thread_local Lists own;
        Lists& lists = own;
        lists.far.clear();
        lists.leaves.clear();
        for (const FieldCell* cell : inherited.near)
            lists.cells.emplace_back(cell, (1U << count) - 1);
        for (; !lists.cells.empty(); std::swap(lists.cells, lists.opened)) {
            judge_cells(targets, lists.cells);
            lists.opened.clear();
            for (const SeenCell& seen : lists.cells)
                if (const unsigned lanes = sort(seen, lists); lanes != 0)
                    for (const FieldCell& child : std::span{tree_.cells}.subspan(seen.cell->first, seen.cell->count))
                        lists.opened.emplace_back(&child, lanes);
        }
        return lists;
    }

    void hand_down(std::uint32_t index, const Inheritance& inherited, Inheritance* heirs) const {
        const FieldCell& parent = tree_.cells[index];
        FieldTargets targets{parent.centre};
        for (std::uint32_t lane = 0; lane < parent.count; ++lane) {
            const FieldCell& child = tree_.cells[parent.first + lane];
            const Vec3f position = child.centre - parent.centre;
            heirs[lane].near.clear();
            heirs[lane].far = inherited.far;
            heirs[lane].far.shift(position);
            aim(targets, lane, {position, child.mobility, child.radius}, 0);
        }
        const FieldValues pulls = weigh_cells(targets, inherited.near);
        for (std::uint32_t lane = 0; lane < parent.count; ++lane) {
            heirs[lane].pulls = std::max(inherited.pulls, pulls[lane]);
            targets.tolerance[lane] = cell_tolerance * heirs[lane].pulls;
        }
        const Lists& lists = open_cells(targets, parent.count, inherited, [&](const SeenCell& seen, Lists& sorted) {
            if (seen.far != 0)
                sorted.far.push_back(seen);
            const unsigned near = seen.lanes & ~seen.far, open = seen.cell->points ? 0 : near & seen.wider;
            for (unsigned lanes = near & ~open; lanes != 0; lanes &= lanes - 1)
                heirs[std::countr_zero(lanes)].near.push_back(seen.cell);
            return open;
        });
        FieldSums sums{};
        expand_cells(targets, lists.far, sums);
        for (std::uint32_t lane = 0; lane < parent.count; ++lane)
            heirs[lane].far.add(sums, lane);
    }

    struct Target {
        Vec3f position;
        float mobility, radius;
    };
    void aim(FieldTargets& targets, std::uint32_t lane, const Target& target, float pulls) const {
        for (int axis = 0; axis < 3; ++axis)
            targets.position[axis][lane] = target.position[axis];
        targets.radius[lane] = target.radius;
        targets.urgency[lane] = target.mobility * patience_;
        targets.tolerance[lane] = cell_tolerance * pulls;
    }

    void sum_leaf(const FieldCell& leaf, const Inheritance& inherited, FieldSum& found) {
        FieldTargets targets{leaf.centre};
        for (std::uint32_t lane = 0; lane < leaf.count; ++lane) {
            const FieldPoint& point = leaf.points[lane];
            aim(targets, lane, {point.position, tree_.points[leaf.first + lane].mobility, point.core}, inherited.pulls);
        }
        const Lists& lists =
            open_cells(targets, leaf.count, inherited, [](const SeenCell& seen, Lists& sorted) -> unsigned {
                if (seen.far != seen.lanes && !seen.cell->points)
                    return seen.lanes;
                (seen.far == seen.lanes ? sorted.far : sorted.leaves).push_back(seen);
                return 0;
            });
        FieldSums sums{};
        sum_points(targets, lists.far, lists.leaves, sums);

        for (std::uint32_t lane = 0; lane < leaf.count; ++lane) {
            const FieldCells::Point& target = tree_.points[leaf.first + lane];
            Series far = inherited.far;
            far.shift(leaf.points[lane].position);
            const double scale = sources_[target.source].weight * tree_.weight / tree_.length;
            forces_[target.source] =
                Vec3{far.pull + Vec3f{sums.pull[0][lane], sums.pull[1][lane], sums.pull[2][lane]}} *
                (scale / tree_.length);
            found.energy -= 0.5 * scale * (far.potential + sums.potential[lane]);
            if (targets.urgency[lane] * sums.steepest[lane] > 1)
                find_strong(target, lists.leaves, found.strong);
        }
    }

    void find_strong(const FieldCells::Point& target, std::span<const SeenCell> leaves,
                     std::vector<StrongPair>& out) const {
        for (const SeenCell& leaf : leaves) {
            const FieldCell& cell = *leaf.cell;
            const double clear = length(cell.centre - target.position) - cell.radius;
            if (target.mobility * patience_ * cell.heaviest <= clear * clear * clear)
                continue;
            for (const FieldCells::Point& other : std::span{tree_.points}.subspan(cell.first, cell.count)) {
                const double swing = double{target.mobility} * std::abs(other.weight) *
                                     inverse_cube(other.position - target.position, target.core + other.core);
                if (&other != &target && swing * patience_ > 1)
                    out.push_back({ordered(target.source, other.source), swing});
            }
        }
    }

    std::span<const Source> sources_;
    FieldCells tree_;
    float patience_; ///< s^2; one over the square of the rate above which a pair is strong.
    std::vector<Vec3> forces_;
};

} // namespace

FieldSum sum_by_tree(std::span<const Source> sources, double rate) {
    return FieldTree(sources, rate).sum();
}

} // namespace carom::physics
