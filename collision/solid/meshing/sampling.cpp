#include "collision/solid/meshing/sampling.h"

#include "collision/base/random.h"
#include "collision/formula/evaluate.h"
#include "collision/formula/interval.h"

#include <carom/error.h>
#include <fmt/core.h>

#include <algorithm>

namespace carom::solids {
namespace {

using Block = Sampling::Block;

// The mesh gets one vertex for each crossing: an edge of the grid with one end inside.
constexpr double usual_crossings = 12'000;
constexpr double cheap_crossings = 50'000; ///< Up to here any doubt is reason enough for a finer grid.
constexpr double most_crossings = 400'000;
constexpr double least_cells = 48;        ///< Along the longest side.
constexpr double least_cells_across = 10; ///< Along any side: a plate or a rod gets flattened cells.
constexpr double most_cells = 16'000;
constexpr double most_work = 1.5e9; ///< Operations of the tape, for one grid.
constexpr double refinement = 1.45;

double longest(const Vec3& v) {
    return std::max({v.x, v.y, v.z});
}

/// Samples one grid, and judges whether it resolves the solid.
class Survey {
public:
    Survey(const Implicit& implicit, double cell, Progress& progress) : implicit_(implicit), progress_(progress) {
        const Aabb& extent = implicit.extent();
        sampling.cell = glm::min(Vec3{cell}, extent.size() / least_cells_across);
        // An odd offset keeps nodes off the faces that people place at round numbers.
        sampling.origin = extent.min - sampling.cell * Vec3{0.41421356, 0.57721566, 0.36787944};
        int cells = Sampling::block_cells;
        while (cells < longest(extent.size() / sampling.cell) + 2)
            cells *= 2;
        descend(implicit.tape(), glm::ivec3{0}, cells);
    }

    bool affordable() const { return work_ <= most_work && crossings <= most_crossings; }

    /// Fills in `tight` and `thin` from the width of the solid, and of its gaps, at some of the crossings.
    void measure_widths() {
        const std::size_t every = sampling.blocks.size() / 1500 + 1;
        Random random;
        double total = 0;
        for (std::size_t k = 0; k < sampling.blocks.size(); k += every) {
            const auto edges = crossed_edges(sampling.blocks[k]);
            const auto& [in, out] = edges[random.bits() % edges.size()];
            const SurfacePoint at = implicit_.crossing(sampling.position(in), sampling.position(out));
            const double width = std::min(cells_across(at, true, 0.8), cells_across(at, false, 0.95));
            const auto weight = static_cast<double>(edges.size());
            total += weight;
            tight += width < 1.8 ? weight : 0;
            thin += width < 1.05 ? weight : 0;
            if (width < 1.8)
                widths_.push_back(width);
        }
        tight = (tight + 8 * missed) / std::max(total + 8 * missed, 1.0);
        thin = (thin + 8 * missed) / std::max(total + 8 * missed, 1.0);
    }

    /// Whether most of the thin parts would stay unresolved on the finest grid allowed.
    bool is_hopeless() {
        std::ranges::sort(widths_);
        return !widths_.empty() && crossings + 8 * missed > most_crossings * std::pow(widths_[widths_.size() / 2], 2);
    }

    Sampling sampling;
    Aabb found; ///< Holds the crossings.
    double crossings = 0;
    double missed = 0; ///< Blocks with some thin part that lies between their nodes.
    double tight = 0;  ///< The share of the surface that is barely resolved, or not at all.
    double thin = 0;   ///< The share that is not resolved.

private:
    void descend(const Tape& tape, const glm::ivec3& first, int cells) {
        const Aabb box{sampling.position(first), sampling.position(first + cells)};
        if (!box.overlaps(implicit_.extent()) || !affordable())
            return;
        work_ += 20 * static_cast<double>(tape.code.size());
        const Interval range = evaluate_interval(tape, box);
        const Aabb& clip = implicit_.clip();
        if (range.all_outside() || (range.all_inside() && clip.contains(box.min) && clip.contains(box.max)))
            return;
        const Tape shorter = tape.code.size() > 30 ? specialised(tape, box) : Tape{};
        const Tape& local = shorter.code.empty() ? tape : shorter;
        if (cells == Sampling::block_cells)
            return sample_block(local, first, box);
        for (int octant = 0; octant < 8; ++octant)
            descend(local, first + cells / 2 * glm::ivec3{octant & 1, octant >> 1 & 1, octant >> 2}, cells / 2);
    }

    void sample_block(const Tape& tape, const glm::ivec3& first, const Aabb& box) {
        progress_.report(work_ / most_work);
        Block block{first};
        std::array<Vec3, std::tuple_size_v<decltype(block.values)>> points;
        for (std::size_t k = 0; k < points.size(); ++k)
            points[k] = sampling.position(first + Block::node(k));
        evaluate(tape, points, block.values);
        work_ += static_cast<double>(points.size() * (tape.code.size() + 20));
        std::size_t inside = 0;
        for (std::size_t k = 0; k < points.size(); ++k) {
            if (!implicit_.clip().contains(points[k]) || std::isnan(block.values[k]))
                block.values[k] = infinity;
            inside += block.values[k] <= 0;
        }
        if (inside == 0) {
            const auto lowest = std::ranges::min_element(block.values) - block.values.begin();
            look_between_nodes(tape, points[static_cast<std::size_t>(lowest)], box);
        } else if (inside < points.size()) {
            // Edges on a block's sides are met again from its neighbours.
            crossings += 0.64 * static_cast<double>(crossed_edges(block).size());
            found.include(box);
            sampling.blocks.push_back(block);
        }
    }

    /// Each as its inside node and its outside node.
    static std::vector<std::pair<glm::ivec3, glm::ivec3>> crossed_edges(const Block& block) {
        std::vector<std::pair<glm::ivec3, glm::ivec3>> edges;
        edges.reserve(64);
        for (std::size_t k = 0; k < block.values.size(); ++k)
            for (int axis = 0; axis < 3; ++axis) {
                const glm::ivec3 low = Block::node(k);
                glm::ivec3 high = low;
                if (++high[axis] > Sampling::block_cells || block.inside(low) == block.inside(high))
                    continue;
                edges.emplace_back(block.first + low, block.first + high);
                if (block.inside(high))
                    std::swap(edges.back().first, edges.back().second);
            }
        return edges;
    }

    /// A pattern search downhill from the lowest node, for a sheet, a wire or a speck that no node is in.
    void look_between_nodes(const Tape& tape, const Vec3& start, const Aabb& box) {
        Vec3 best = start, step = 0.503 * sampling.cell;
        double lowest = infinity;
        for (int round = 0; round < 16 && !(lowest < 0); ++round, step *= 0.6)
            for (int move = 0; move < 6; ++move) {
                Vec3 trial = best;
                trial[move / 2] += move % 2 ? step[move / 2] : -step[move / 2];
                if (!box.contains(trial) || !implicit_.clip().contains(trial))
                    continue;
                work_ += 3 * static_cast<double>(tape.code.size());
                if (const double value = evaluate(tape, trial); value < lowest) {
                    lowest = value;
                    best = trial;
                }
            }
        if (!(lowest < 0) || best == start)
            return;
        if (const double width = cells_across(implicit_.crossing(best, start), true, 0.97); width < 1.8) {
            ++missed;
            widths_.push_back(width);
        }
    }

    /// The width of the solid, or of the gap, at a point; infinite if that is ample. Sides that are less parallel
    /// than the cosine `parallel` belong to a wedge, which is thin near its edge on any grid.
    double cells_across(const SurfacePoint& at, bool solid, double parallel) const {
        const double cell = length(at.normal * sampling.cell);
        const Vec3 across = (solid ? -cell : cell) * at.normal;
        for (const double cells : {0.4, 1.05, 1.8}) {
            const Vec3 near = at.position + 1e-7 * across, far = at.position + cells * across;
            if (implicit_.inside(far) == solid)
                continue;
            const SurfacePoint other = solid ? implicit_.crossing(near, far) : implicit_.crossing(far, near);
            return dot(other.normal, at.normal) < -parallel ? length(other.position - at.position) / cell : infinity;
        }
        return infinity;
    }

    const Implicit& implicit_;
    Progress& progress_;
    double work_ = 0;
    std::vector<double> widths_; ///< In cells, of the tight places.
};

[[noreturn]] void refuse_empty() {
    throw Error("the solid is empty: the formula is nowhere below zero within the bounds");
}

/// Of a wall, for a solid of this size. It is what `most_crossings` allows a hollow ball.
double least_thickness(const Implicit& implicit) {
    return longest(implicit.extent().size()) / 150;
}

[[noreturn]] void refuse_thin(const Implicit& implicit) {
    throw Error(fmt::format("the solid is too thin to resolve: at this size, make its walls, wires and gaps "
                            "about {:.2g} m thick or more",
                            least_thickness(implicit)));
}

/// The cell that gives the usual number of crossings, judged from a coarse grid.
double first_cell(const Implicit& implicit, Progress& progress) {
    const double extent = longest(implicit.extent().size()), coarse = extent / 24;
    const Survey survey(implicit, coarse, progress);
    if (survey.crossings == 0)
        return extent / least_cells;
    return std::min(std::min(extent, longest(survey.found.size())) / least_cells,
                    coarse * std::max(0.25, std::sqrt(survey.crossings / usual_crossings)));
}

} // namespace

Sampling sample_surface(const Implicit& implicit, Progress& progress) {
    const Vec3 extent = implicit.extent().size();
    if (implicit.extent().empty() || longest(extent) < 1e-9 * longest(implicit.clip().size()))
        refuse_empty();
    if (std::min({extent.x, extent.y, extent.z}) < 1e-5 * implicit.size())
        refuse_thin(implicit);

    std::optional<Survey> best;
    for (double cell = first_cell(implicit, progress); longest(extent) / cell < most_cells; cell /= refinement) {
        Survey survey(implicit, cell, progress);
        if (!survey.affordable())
            break;
        survey.measure_widths();
        Survey& latest = best.emplace(std::move(survey));
        const bool cheap = latest.crossings * refinement * refinement < cheap_crossings;
        const bool resolved = cheap ? latest.tight < 0.004 && latest.missed == 0 : latest.thin < 0.02;
        if (latest.is_hopeless())
            break;
        if (latest.crossings == 0 ? latest.missed == 0 && longest(extent) / cell > 150
                                  : resolved && latest.crossings > 0.1 * usual_crossings)
            break;
    }
    if (!best)
        throw Error("the formula is too intricate to bake: simplify it, or make its bounds smaller");
    if (best->thin > 0.2)
        refuse_thin(implicit);
    if (best->crossings == 0)
        refuse_empty();
    if (best->thin > 0.02 || best->missed > 0)
        best->sampling.warning =
            fmt::format("some parts are too thin to resolve: those under about {:.2g} m thick may be ragged or missing",
                        least_thickness(implicit));
    return std::move(best->sampling);
}

} // namespace carom::solids
