// Barnes and Hut's method, with one list of near sources and far cells for each group of neighbours (Barnes 1990). A
// far cell acts as two points, the centres of its positive and of its negative weights.

#include "physics/forces/field_tree.h"

#include "collision/base/parallel.h"
#include "physics/forces/field_kernel.h"

namespace carom::physics {
namespace {

constexpr std::uint32_t leaf_size = 8;
/// A cell is far from a group if its radius is under this share of the gap to its centre.
constexpr double opening = 0.4;
constexpr std::uint32_t least_parallel = 2048; ///< Sources, for two threads to build the halves of a cell.

class FieldTree {
public:
    FieldTree(std::span<const Source> sources, double rate) : sources_(sources), rate_(rate) {
        Aabb box;
        for (const Source& source : sources) {
            box.include(source.position);
            weight_ = std::max(weight_, std::abs(source.weight));
        }
        length_ = std::max(length(box.size()), sources[0].core);
        const auto count = static_cast<std::uint32_t>(sources.size());
        points_.reserve(count);
        for (std::uint32_t k = 0; k < count; ++k)
            points_.push_back({(sources[k].position - box.centre()) * (1 / length_),
                               static_cast<float>(sources[k].weight / weight_),
                               std::max(static_cast<float>(sources[k].core / length_), 1e-10F), k});
        cells_.resize(cells_for(count));
        poles_.resize(cells_.size());
        build(0, 0, count);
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
    /// Positions and weights are in the tree's own units, in which none is over one.
    struct Point {
        Vec3 position;
        float weight, core;
        std::uint32_t source;
    };
    struct Pole {
        Vec3 position{0};
        double weight = 0;
    };
    /// Cells are stored depth first.
    struct Cell {
        Vec3 centre{0};
        float radius = 0, heaviest = 0;
        std::uint32_t begin = 0, end = 0;
        std::uint32_t after = 0; ///< The next cell that is not within this one.
    };
    struct Findings {
        double energy = 0;
        std::vector<StrongPair> strong;
    };

    static std::uint32_t cells_for(std::uint32_t count) { return 2 * ((count + leaf_size - 1) / leaf_size) - 1; }

    void build(std::uint32_t index, std::uint32_t begin, std::uint32_t end) {
        Cell& cell = cells_[index] = {.begin = begin, .end = end, .after = index + cells_for(end - begin)};
        const std::span members{points_.data() + begin, end - begin};
        std::array<Pole, 2>& poles = poles_[index];
        for (const Point& point : members) {
            Pole& pole = poles[point.weight > 0 ? 0 : 1];
            pole.position += point.position * double{point.weight};
            pole.weight += point.weight;
            cell.heaviest = std::max(cell.heaviest, std::abs(point.weight));
        }
        const double weight = poles[0].weight - poles[1].weight;
        cell.centre = weight > 0 ? (poles[0].position - poles[1].position) / weight : members[0].position;
        for (Pole& pole : poles)
            pole.position = pole.weight != 0 ? pole.position / pole.weight : cell.centre;
        double square = 0;
        Aabb box;
        for (const Point& point : members) {
            square = std::max(square, length_squared(point.position - cell.centre));
            box.include(point.position);
        }
        cell.radius = static_cast<float>(std::sqrt(square));
        if (members.size() <= leaf_size)
            return;

        // Cut between groups or, within one, between leaves.
        const std::uint32_t unit = members.size() > field_group ? field_group : leaf_size;
        const std::uint32_t middle = begin + (end - begin + unit - 1) / unit / 2 * unit;
        const Vec3 size = box.size();
        const int axis = size.x >= size.y && size.x >= size.z ? 0 : (size.y >= size.z ? 1 : 2);
        std::ranges::nth_element(members, members.begin() + (middle - begin), {},
                                 [axis](const Point& point) { return point.position[axis]; });
        const auto half = [&](std::size_t second) {
            second != 0 ? build(index + 1 + cells_for(middle - begin), middle, end) : build(index + 1, begin, middle);
        };
        if (members.size() >= least_parallel)
            return parallel_for(2, half);
        half(0);
        half(1);
    }

    /// What acts on a group. Floats serve, since everything is measured from its middle.
    struct Lists {
        std::vector<FieldPoint> near, far;
        std::vector<std::uint32_t> leaves; ///< Those that the near points are from.
    };

    /// A cell must be opened, too, if its heaviest source times `urgency` is over the cube of its clearance.
    void list_points(const Aabb& box, double urgency, Lists& lists) const {
        const Vec3 origin = box.centre();
        lists.near.clear();
        lists.far.clear();
        lists.leaves.clear();
        for (std::uint32_t index = 0; index < cells_.size();) {
            const Cell& cell = cells_[index];
            const double gap = length(cell.centre - clamp(cell.centre, box.min, box.max)), clear = gap - cell.radius;
            if (cell.radius < opening * gap && urgency * cell.heaviest <= clear * clear * clear) {
                for (const Pole& pole : poles_[index])
                    if (pole.weight != 0)
                        lists.far.emplace_back() = {Vec3f{pole.position - origin}, static_cast<float>(pole.weight), 0};
                index = cell.after;
                continue;
            }
            if (cell.after == index + 1) {
                lists.leaves.push_back(index);
                for (const Point& point : std::span{points_}.subspan(cell.begin, cell.end - cell.begin))
                    lists.near.emplace_back() = {Vec3f{point.position - origin}, point.weight, point.core};
            }
            ++index;
        }
    }

    Findings sum_group(std::uint32_t first, std::vector<Vec3>& forces) const {
        const auto targets =
            std::span{points_}.subspan(first).first(std::min<std::size_t>(field_group, points_.size() - first));
        const double per_mobility = weight_ / (rate_ * rate_ * length_ * length_ * length_);
        Aabb box;
        double mobility = 0;
        for (const Point& target : targets) {
            box.include(target.position);
            mobility = std::max(mobility, sources_[target.source].mobility);
        }
        thread_local Lists lists;
        list_points(box, mobility * per_mobility, lists);

        FieldGroup group{};
        for (std::size_t k = 0; k < field_group; ++k) {
            const Point& target = targets[std::min(k, targets.size() - 1)];
            for (int axis = 0; axis < 3; ++axis)
                group.position[axis][k] = static_cast<float>(target.position[axis] - box.centre()[axis]);
            group.core[k] = target.core;
        }
        sum_points(lists.near, lists.far, group);

        Findings found;
        for (std::uint32_t k = 0; k < targets.size(); ++k) {
            const Source& target = sources_[targets[k].source];
            const double scale = target.weight * weight_ / length_;
            forces[targets[k].source] = Vec3{group.pull[0][k], group.pull[1][k], group.pull[2][k]} * (scale / length_);
            found.energy -= 0.5 * scale * group.potential[k];
            if (target.mobility * per_mobility * group.steepest[k] > 1)
                find_strong(targets[k], lists.leaves, found.strong);
        }
        return found;
    }

    void find_strong(const Point& target, std::span<const std::uint32_t> leaves, std::vector<StrongPair>& out) const {
        const double scale = sources_[target.source].mobility * weight_ / (length_ * length_ * length_);
        for (const std::uint32_t leaf : leaves) {
            const Cell& cell = cells_[leaf];
            const double clear = length(cell.centre - target.position) - cell.radius;
            if (scale * cell.heaviest <= rate_ * rate_ * clear * clear * clear)
                continue;
            for (const Point& other : std::span{points_}.subspan(cell.begin, cell.end - cell.begin)) {
                const double swing = scale * std::abs(other.weight) *
                                     inverse_cube(other.position - target.position, target.core + other.core);
                if (&other != &target && swing > rate_ * rate_)
                    out.push_back({ordered(target.source, other.source), swing});
            }
        }
    }

    std::span<const Source> sources_;
    double rate_;
    double length_ = 0, weight_ = 0; ///< The tree's units.
    std::vector<Point> points_;
    std::vector<Cell> cells_;
    std::vector<std::array<Pole, 2>> poles_; ///< Of each cell.
};

} // namespace

FieldSum sum_by_tree(std::span<const Source> sources, double rate) {
    return FieldTree(sources, rate).sum();
}

} // namespace carom::physics
