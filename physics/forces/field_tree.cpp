// Barnes and Hut's method, with one list of near sources and far cells for each group of neighbours (Barnes 1990). A
// far cell acts as two points, the centres of its positive and of its negative weights.

#include "physics/forces/field_tree.h"

#include "collision/base/parallel.h"
#include "physics/forces/field_kernel.h"

#include <numeric>

namespace carom::physics {
namespace {

constexpr std::uint32_t leaf_size = 8;
/// A cell is far from a group if its radius is under this share of the gap to its centre.
constexpr double opening = 0.4;
constexpr std::uint32_t least_parallel = 2048; ///< Sources, for two threads to build the halves of a cell.

class FieldTree {
public:
    FieldTree(std::span<const Source> sources, double rate) : sources_(sources), rate_(rate), order_(sources.size()) {
        std::iota(order_.begin(), order_.end(), 0);
        const auto count = static_cast<std::uint32_t>(sources.size());
        cells_.resize(cells_for(count));
        build(0, 0, count);
        for (const std::uint32_t k : order_)
            sorted_.push_back(sources[k]);
        length_ = std::max(cells_[0].radius, sources[0].core);
        weight_ = cells_[0].heaviest;
    }

    FieldSum sum() const {
        FieldSum sum{std::vector<Vec3>(sources_.size())};
        const std::size_t groups = (sources_.size() + field_group - 1) / field_group;
        std::vector<Findings> findings(groups);
        parallel_ranges(groups, 4, [&](std::size_t begin, std::size_t end) {
            for (std::size_t group = begin; group < end; ++group)
                findings[group] = sum_group(static_cast<std::uint32_t>(group * field_group), sum.forces);
        });
        for (const Findings& found : findings) {
            sum.energy += found.energy;
            sum.strong.insert(sum.strong.end(), found.strong.begin(), found.strong.end());
        }
        // The errors do not cancel in pairs. What they add up to is taken back, so that momentum is kept.
        Vec3 excess{0};
        double total = 0;
        for (const Vec3& force : sum.forces) {
            excess += force;
            total += length(force);
        }
        for (Vec3& force : sum.forces)
            force -= total > 0 ? excess * (length(force) / total) : Vec3{0};
        return sum;
    }

private:
    struct Pole {
        Vec3 position{0};
        double weight = 0;
    };
    /// Cells are stored depth first.
    struct Cell {
        Vec3 centre{0};
        double radius = 0, heaviest = 0;
        std::uint32_t begin = 0, end = 0;
        std::uint32_t after = 0; ///< The next cell that is not within this one.
        std::array<Pole, 2> poles;
    };
    struct Findings {
        double energy = 0;
        std::vector<StrongPair> strong;
    };

    static std::uint32_t cells_for(std::uint32_t count) { return 2 * ((count + leaf_size - 1) / leaf_size) - 1; }

    void build(std::uint32_t index, std::uint32_t begin, std::uint32_t end) {
        Cell& cell = cells_[index] = {.begin = begin, .end = end, .after = index + cells_for(end - begin)};
        const std::span members{order_.data() + begin, end - begin};
        Aabb box;
        for (const std::uint32_t k : members) {
            const Source& source = sources_[k];
            Pole& pole = cell.poles[source.weight > 0 ? 0 : 1];
            pole.position += source.position * source.weight;
            pole.weight += source.weight;
            box.include(source.position);
            cell.heaviest = std::max(cell.heaviest, std::abs(source.weight));
        }
        cell.centre = (cell.poles[0].position - cell.poles[1].position) / (cell.poles[0].weight - cell.poles[1].weight);
        for (Pole& pole : cell.poles)
            pole.position = pole.weight != 0 ? pole.position / pole.weight : cell.centre;
        double square = 0;
        for (const std::uint32_t k : members)
            square = std::max(square, length_squared(sources_[k].position - cell.centre));
        cell.radius = std::sqrt(square);
        if (members.size() <= leaf_size)
            return;

        // Cut between groups or, within one, between leaves.
        const std::uint32_t unit = members.size() > field_group ? field_group : leaf_size;
        const std::uint32_t middle = begin + (end - begin + unit - 1) / unit / 2 * unit;
        const Vec3 size = box.size();
        const int axis = size.x >= size.y && size.x >= size.z ? 0 : (size.y >= size.z ? 1 : 2);
        std::ranges::nth_element(members, members.begin() + (middle - begin), {}, [&](std::uint32_t k) {
            return std::pair{sources_[k].position[axis], k};
        });
        const auto half = [&](std::size_t second) {
            second != 0 ? build(index + 1 + cells_for(middle - begin), middle, end) : build(index + 1, begin, middle);
        };
        if (members.size() >= least_parallel)
            return parallel_for(2, half);
        half(0);
        half(1);
    }

    /// Floats serve, since everything is measured from the group and in the tree's own units.
    FieldPoint point(const Vec3& offset, double weight, double core) const {
        return {Vec3f{offset / length_}, static_cast<float>(weight / weight_),
                std::max(static_cast<float>(core / length_), 1e-10F)};
    }

    Findings sum_group(std::uint32_t first, std::vector<Vec3>& forces) const {
        const std::span targets =
            std::span{sorted_}.subspan(first).first(std::min<std::size_t>(field_group, sorted_.size() - first));
        Aabb box;
        double mobility = 0;
        for (const Source& target : targets) {
            box.include(target.position);
            mobility = std::max(mobility, target.mobility);
        }
        const Vec3 origin = box.centre();
        thread_local std::vector<FieldPoint> near, far;
        thread_local std::vector<std::uint32_t> near_places;
        near.clear();
        far.clear();
        near_places.clear();
        for (std::uint32_t index = 0; index < cells_.size();) {
            const Cell& cell = cells_[index];
            const double gap = length(cell.centre - clamp(cell.centre, box.min, box.max)), clear = gap - cell.radius;
            if (cell.radius < opening * gap && mobility * cell.heaviest <= rate_ * rate_ * clear * clear * clear) {
                for (const Pole& pole : cell.poles)
                    if (pole.weight != 0)
                        far.push_back(point(pole.position - origin, pole.weight, 0));
                index = cell.after;
                continue;
            }
            for (std::uint32_t k = cell.begin; k < cell.end && cell.after == index + 1; ++k) {
                near.push_back(point(sorted_[k].position - origin, sorted_[k].weight, sorted_[k].core));
                near_places.push_back(k);
            }
            ++index;
        }

        FieldGroup group{};
        for (std::size_t k = 0; k < field_group; ++k) {
            const Source& target = targets[std::min(k, targets.size() - 1)];
            const FieldPoint at = point(target.position - origin, 0, target.core);
            for (int axis = 0; axis < 3; ++axis)
                group.position[axis][k] = at.position[axis];
            group.core[k] = at.core;
        }
        sum_points(near, far, group);

        Findings found;
        for (std::uint32_t k = 0; k < targets.size(); ++k) {
            const Source& target = targets[k];
            const double scale = target.weight * weight_ / length_;
            forces[order_[first + k]] = Vec3{group.pull[0][k], group.pull[1][k], group.pull[2][k]} * (scale / length_);
            found.energy -= 0.5 * scale * group.potential[k];
            if (target.mobility * group.steepest[k] * weight_ > rate_ * rate_ * length_ * length_ * length_)
                find_strong(first + k, near_places, found.strong);
        }
        return found;
    }

    void find_strong(std::uint32_t place, std::span<const std::uint32_t> others, std::vector<StrongPair>& out) const {
        const Source& a = sorted_[place];
        for (const std::uint32_t other : others) {
            const Source& b = sorted_[other];
            const double swing =
                a.mobility * std::abs(b.weight) * inverse_cube(b.position - a.position, a.core + b.core);
            if (other != place && swing > rate_ * rate_)
                out.push_back({ordered(order_[place], order_[other]), swing});
        }
    }

    std::span<const Source> sources_;
    double rate_;
    std::vector<std::uint32_t> order_;
    std::vector<Source> sorted_;
    std::vector<Cell> cells_;
    double length_ = 1, weight_ = 1;
};

} // namespace

FieldSum sum_by_tree(std::span<const Source> sources, double rate) {
    return FieldTree(sources, rate).sum();
}

} // namespace carom::physics
