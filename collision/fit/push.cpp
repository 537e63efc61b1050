#include "collision/fit/push.h"

#include "collision/fit/relief.h"

#include <algorithm>
#include <utility>

namespace carom::inline fit {
namespace {

/// Enough to choose the shortest of equally good pushes, and to keep nearly opposed walls from asking for a huge one.
constexpr double push_damping = 1e-5;
/// A push is found to within this share of its length.
constexpr double precision = 2e-3;

class PushSearch {
public:
    PushSearch(FitCheck& check, std::vector<Pose> poses, std::size_t component, double clearance, bool with_others)
        : check_(check), poses_(std::move(poses)), component_(component),
          home_(poses_[component]), options_{FitMethod::exact, clearance}, with_others_(with_others) {}

    Push run() && {
        Trial start = attempt(Vec3{0});
        // A second round goes on from the best of the first, for a component that must move two ways.
        for (int round = 0; round < 2 && !best_.fits() && (round == 0 || best_.shift != start.shift); ++round) {
            start = best_;
            cut_planes(start);
            for (const Vec3& direction : ways_out(start))
                march(start, direction);
        }
        if (best_.fits() && start.shift != Vec3{0})
            for (const Vec3& direction : ways_out(attempt(Vec3{0})))
                shorten(best_.shift, best_.shift - direction * dot(direction, best_.shift));
        return {best_.shift, best_.fits()};
    }

private:
    struct Trial {
        Vec3 shift{0};
        WallFit faults;
        double total = infinity; ///< Of their depths.

        bool fits() const { return total == 0; }
    };

    Trial attempt(const Vec3& shift) {
        poses_[component_].position = home_.position + shift;
        Trial trial{shift, check_.wall_fit(component_, poses_[component_], options_)};
        for (std::size_t other = 0; with_others_ && other < poses_.size(); ++other)
            if (const auto clash = other == component_ ? std::nullopt : check_.clash(other, component_, poses_))
                clash->add_faults(component_, trial.faults);
        trial.total = trial.faults.total_depth();
        if (std::pair{trial.total, length(shift)} < std::pair{best_.total, length(best_.shift)})
            best_ = trial;
        return trial;
    }

    // Each try adds what it finds to the constraints. They approach the answer from outside, so the walls are brought
    // in by a hair to make it end inside.
    void cut_planes(Trial trial) {
        const double hair = precision * trial.faults.max_depth();
        Relief relief;
        for (int cut = 0; cut < 24 && !trial.fits(); ++cut) {
            relief.add(trial.faults, trial.shift, hair);
            const Vec3 previous = trial.shift;
            trial = attempt(relief.solve(push_damping / (1 << std::min(cut, 8))).position);
            if (cut > 8 && distance(trial.shift, previous) < hair)
                break;
        }
    }

    /// The ways back of the deepest faults, the component's normals there, and its own axes. The points of a board that
    /// lie in a rib lead only to the rib's two sides, and the way out is along the board's normal.
    std::vector<Vec3> ways_out(const Trial& trial) const {
        constexpr std::size_t most_from_faults = 12;
        const ObbModel& model = check_.models().components[component_];
        std::vector<Vec3> ways;
        const auto add = [&](const Vec3& way, double cosine) {
            const bool is_new = std::ranges::none_of(ways, [&](const Vec3& old) { return dot(old, way) > cosine; });
            if (is_new && way != Vec3{0})
                ways.push_back(way);
            return is_new;
        };
        std::vector<Penetration> faults = trial.faults.all();
        std::ranges::stable_sort(faults, std::greater{}, &Penetration::depth);
        for (const Penetration& fault : faults) {
            if (ways.size() >= most_from_faults || !add(fault.direction, 0.9))
                continue;
            if (const auto foot = model.surface().nearest(home_.to_local(fault.point - trial.shift)))
                for (const double sense : {-1, 1})
                    add(home_.orientation * model.surface().face_normal(foot->triangle) * sense, 0.999);
        }
        for (int k = 0; k < 6; ++k)
            add(home_.orientation * model.tree().nodes()[0].box.axes[k / 2] * (k % 2 == 0 ? 1.0 : -1.0), 0.999);
        return ways;
    }

    /// Goes along a line until the component fits. No fault ends sooner than its depth, so that is a safe step.
    void march(const Trial& start, const Vec3& direction) {
        const double first_depth = start.faults.max_depth(), size = check_.models().shell.size();
        double depth = first_depth, travel = 0;
        for (int step = 0; step < 100 && depth <= 2 * first_depth && travel < size; ++step) {
            const Vec3 blocked = start.shift + (travel + (1 - precision) * depth) * direction;
            if (best_.fits() && length(blocked) > (1 - 2 * precision) * length(best_.shift))
                return;
            travel += std::max({(1 + precision) * depth, 0.05 * travel, step > 8 ? 0.005 * size : 0});
            const Trial trial = attempt(start.shift + travel * direction);
            if (trial.fits())
                return shorten(trial.shift, blocked);
            depth = trial.faults.max_depth();
        }
    }

    /// Bisects for the last shift that fits on the way to `goal`.
    void shorten(Vec3 fitting, Vec3 goal) {
        while (distance(fitting, goal) > 2 * precision * length(fitting)) {
            const Vec3 middle = 0.5 * (fitting + goal);
            (attempt(middle).fits() ? fitting : goal) = middle;
        }
    }

    FitCheck& check_;
    std::vector<Pose> poses_;
    std::size_t component_;
    Pose home_;
    FitOptions options_;
    bool with_others_;
    Trial best_;
};

} // namespace

Vec3 estimate_push(const WallFit& faults) {
    Relief relief;
    relief.add(faults);
    return relief.solve(push_damping).position;
}

Push find_push(FitCheck& check, std::vector<Pose> poses, std::size_t component, const FitOptions& options) {
    const Push clear = PushSearch{check, poses, component, options.clearance, true}.run();
    if (clear.fits || poses.size() == 1 || check.wall(component).check(poses[component], options).inside())
        return clear;
    return {PushSearch{check, std::move(poses), component, options.clearance, false}.run().shift, false};
}

} // namespace carom::inline fit
