// A fast multipole method in Cartesian terms of the third order, after Dehnen (2002). A cell that is far from another
// adds to the Taylor series of the field there, which is handed down to the points. Whatever is not far is handed down
// too, or opened if it is the wider.

#include "physics/forces/field_tree.h"

#include "collision/base/parallel.h"
#include "physics/forces/field_cells.h"

#include <glm/ext/matrix_float3x3.hpp>

namespace carom::physics {
namespace {

/// The error that one cell may cause, as a share of the summed sizes of all the pulls at the place.
constexpr float cell_tolerance = 4e-4F;

/// A list that is filled without branches, which would be guessed wrong: every candidate is written, and the end moves
/// on past those that are kept.
template <class Item>
class Sieve {
public:
    /// `fill` writes up to `most` items from the place that it is given, and returns their end.
    template <class Fill>
    void append(std::size_t most, const Fill& fill) {
        if (room_.size() < size_ + most)
            room_.resize(size_ + most);
        size_ = static_cast<std::size_t>(fill(room_.data() + size_) - room_.data());
    }
    void clear() { size_ = 0; }
    std::span<Item> items() { return {room_.data(), size_}; }
    std::span<const Item> items() const { return {room_.data(), size_}; }

private:
    std::vector<Item> room_;
    std::size_t size_ = 0;
};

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
        inherited.back().near.append(1, [&](const FieldCell** out) {
            *out = &tree_.cells.back();
            return out + 1;
        });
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
        Sieve<const FieldCell*> near; ///< The cells that are not in the series.
        float pulls = 0;              ///< An estimate of the summed sizes of all the pulls there.
    };
    /// What becomes of a cell, for each target.
    struct Fate {
        unsigned far, near, opened;
    };
    struct Lists {
        Sieve<SeenCell> cells, opened, far, near;
    };

    /// Judges the near cells, and then the children of those that `fate` opens.
    template <class Decide>
    const Lists& open_cells(const FieldTargets& targets, std::uint32_t count, const Inheritance& inherited,
                            const Decide& fate) const {
        thread_local Lists own;
        Lists& lists = own;
        lists.far.clear();
        lists.near.clear();
        lists.cells.append(inherited.near.items().size(), [&](SeenCell* out) {
            for (const FieldCell* cell : inherited.near.items())
                *out++ = {cell, (1U << count) - 1};
            return out;
        });
        while (!lists.cells.items().empty()) {
            const std::span<SeenCell> cells = lists.cells.items();
            judge_cells(targets, cells);
            const auto sift = [&](Sieve<SeenCell>& list, unsigned Fate::*lanes) {
                list.append(cells.size(), [&](SeenCell* out) {
                    for (const SeenCell& seen : cells) {
                        const unsigned chosen = fate(seen).*lanes;
                        *out = seen;
                        out->lanes = static_cast<std::uint8_t>(chosen);
                        out += chosen != 0 ? 1 : 0;
                    }
                    return out;
                });
            };
            lists.opened.clear();
            sift(lists.far, &Fate::far);
            sift(lists.near, &Fate::near);
            sift(lists.opened, &Fate::opened);
            lists.cells.clear();
            lists.cells.append(field_lanes * lists.opened.items().size(), [&](SeenCell* out) {
                for (const SeenCell& seen : lists.opened.items())
                    for (const FieldCell& child : std::span{tree_.cells}.subspan(seen.cell->first, seen.cell->count))
                        *out++ = {&child, seen.lanes};
                return out;
            });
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
        const FieldValues pulls = weigh_cells(targets, inherited.near.items());
        for (std::uint32_t lane = 0; lane < parent.count; ++lane) {
            heirs[lane].pulls = std::max(inherited.pulls, pulls[lane]);
            targets.tolerance[lane] = cell_tolerance * heirs[lane].pulls;
        }
        const Lists& lists = open_cells(targets, parent.count, inherited, [](const SeenCell& seen) {
            const unsigned near = seen.lanes & ~seen.far, opened = near & seen.wider & (seen.leaf - 1U);
            return Fate{seen.far, near & ~opened, opened};
        });
        FieldSums sums{};
        expand_cells(targets, lists.far.items(), sums);
        for (std::uint32_t lane = 0; lane < parent.count; ++lane) {
            heirs[lane].far.add(sums, lane);
            heirs[lane].near.append(lists.near.items().size(), [&](const FieldCell** out) {
                for (const SeenCell& seen : lists.near.items()) {
                    *out = seen.cell;
                    out += seen.lanes >> lane & 1U;
                }
                return out;
            });
        }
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
        const Lists& lists = open_cells(targets, leaf.count, inherited, [](const SeenCell& seen) {
            const unsigned near = seen.lanes * static_cast<unsigned>(seen.far != seen.lanes);
            return Fate{seen.lanes - near, near * seen.leaf, near & (seen.leaf - 1U)};
        });
        FieldSums sums{};
        sum_points(targets, lists.far.items(), lists.near.items(), sums);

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
                find_strong(target, lists.near.items(), found.strong);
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
