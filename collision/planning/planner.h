#pragma once

#include "collision/interference/path_finder.h"

#include <functional>
#include <memory>

namespace carom::planning {

class PairBook;

/// Finds paths for the groups of one analysis. Every leg and pull that it gives has been proven on the triangles, and
/// its answers depend neither on the clock nor on the threads.
class Planner final : public PathFinder {
public:
    /// `effort` multiplies the work that it may do. It does none for the paper method, or where the options forbid
    /// looking for directions. The parts must outlive it.
    Planner(std::span<const Part> parts, const AssemblyOptions& options, double effort = 1);
    ~Planner() override;

    /// Called once, on the thread of the analysis, if the search turns out to be a long one. The matrices so far and
    /// the overlaps are final, and the order is not.
    std::function<void(const AssemblyAnalysis&)> on_long_search;

    bool searches() const { return effort_ > 0; }

    PathAnswer split(const PathQuery& query, Progress& progress) override;
    bool collides(int moving, int fixed, std::span<const Pose> poses, const Vec3& direction) override;
    std::vector<int> in_the_way(const DisassemblyStep& step, std::span<const Unit> units, Progress& progress) override;

private:
    std::span<const Part> parts_;
    double effort_;
    double spent_ = 0;
    double wasted_ = 0; ///< The work of searches that found nothing.
    int clashes_searched_ = 0;
    std::unique_ptr<PairBook> book_;
};

} // namespace carom::planning
