#include "collision/fit/placement.h"

#include "collision/base/random.h"
#include "collision/fit/relief.h"

#include <algorithm>

namespace carom::inline fit {
namespace {

constexpr int most_attempts = 40, most_sweeps = 40;
/// The first descent looks at one point in each box of this level, 256 in all.
constexpr int rough_level = 8;

/// The pose after a motion that turns about the model's centre.
Pose moved(const ObbModel& model, const Pose& pose, const Pose& motion) {
    const Vec3 pivot = pose.to_world(model.centre());
    return {pivot + motion.position + motion.orientation * (pose.position - pivot),
            normalize(motion.orientation * pose.orientation)};
}

/// For each component, the sum of the depths of everything that is wrong with it.
std::vector<double> faults_of(const FitResult& result) {
    std::vector<double> faults;
    for (const WallFit& fit : result.components)
        faults.push_back(fit.total_depth());
    for (const Clash& clash : result.clashes)
        for (const Contact& contact : clash.contacts) {
            faults[clash.first] -= 0.5 * contact.separation;
            faults[clash.second] -= 0.5 * contact.separation;
        }
    return faults;
}

class Search {
public:
    Search(FitCheck& check, const FitOptions& options, const std::vector<bool>& locked, Progress& progress)
        : check_(check), models_(check.models()), options_(options), progress_(progress) {
        for (std::size_t k = 0; k < models_.components.size(); ++k)
            if (k >= locked.size() || !locked[k])
                movable_.push_back(k);
    }

    Placement run(std::vector<Pose> start) {
        poses_ = std::move(start);
        judge();
        const double spacing = models_.shell.balls().spacing;
        double least_rough = infinity;
        while (!settled() && best_.attempts < most_attempts) {
            progress_.report(static_cast<double>(best_.attempts) / most_attempts);
            if (best_.attempts++ > 0)
                shake();
            const double rough = descend(0.2 * spacing, rough_level);
            if (rough > 1.5 * least_rough + spacing * spacing)
                continue;
            least_rough = std::min(least_rough, rough);
            // Aiming a margin clear of everything ends the search in a few steps. Tight fits need a small one.
            for (const double margin : {0.2 * spacing, 0.01 * spacing})
                if (!settled()) {
                    descend(margin, WallCheck::all_levels);
                    judge();
                }
        }
        return best_;
    }

private:
    bool settled() const {
        return std::ranges::all_of(movable_, [&](std::size_t k) { return best_faults_[k] == 0; });
    }

    void judge() {
        const FitResult result = check_.check(poses_, options_);
        std::vector<double> faults = faults_of(result);
        double sum = 0;
        for (const double fault : faults)
            sum += fault;
        if (sum < least_fault_) {
            least_fault_ = sum;
            best_faults_ = std::move(faults);
            best_.poses = poses_;
            best_.fits = result.fits();
        }
    }

    Relief constraints_on(std::size_t k, double margin, int last_level) {
        const ObbModel& model = models_.components[k];
        Relief relief(poses_[k].to_world(model.centre()), model.reach());
        WallFit fit = check_.wall(k).check(poses_[k], {options_.method, options_.clearance + margin}, last_level);
        for (Penetration& escaped : fit.escaped)
            escaped.depth += margin;
        relief.add(fit);
        for (std::size_t other = 0; other < poses_.size(); ++other)
            if (other != k)
                for (const Contact& contact : check_.contacts(other, k, poses_, margin))
                    relief.add(contact.point, contact.normal, margin - contact.separation);
        return relief;
    }

    /// One Levenberg-Marquardt step for one component. Returns its cost before and after.
    std::pair<double, double> improve(std::size_t k, double margin, int last_level, double& damping) {
        const Relief relief = constraints_on(k, margin, last_level);
        const double before = relief.cost();
        const Pose start = poses_[k];
        for (int retry = 0; retry < 4 && before > 0.01 * margin * margin; ++retry) {
            poses_[k] = moved(models_.components[k], start, relief.solve(damping));
            const double after = constraints_on(k, margin, last_level).cost();
            damping = std::clamp(after < before ? damping / 4 : damping * 8, 1e-5, 10.0);
            if (after < before)
                return {before, after};
        }
        poses_[k] = start;
        return {before, before};
    }

    /// Improves the components in turn until that stops paying. Returns the cost that is left.
    double descend(double margin, int last_level) {
        std::vector<double> dampings(poses_.size(), 0.01);
        double left = 0;
        for (int sweep = 0; sweep < most_sweeps; ++sweep) {
            progress_.report(progress_.fraction());
            double gained = left = 0;
            for (const std::size_t k : movable_) {
                const auto [before, after] = improve(k, margin, last_level, dampings[k]);
                gained += before - after;
                left += after;
            }
            if (gained <= 0.02 * left)
                break;
        }
        return left;
    }

    /// Starts again from the best poses with one faulty component moved: a little at first, and later to anywhere in
    /// the cavity, roomy places most often.
    void shake() {
        poses_ = best_.poses;
        const auto urgency = [&](std::size_t k) { return random_.uniform() * (best_faults_[k] > 0 ? 1 : 0.3); };
        std::pair<double, std::size_t> chosen{-1, 0};
        for (const std::size_t k : movable_)
            chosen = std::max(chosen, {urgency(k), k});
        const ObbModel& model = models_.components[chosen.second];
        Pose& pose = poses_[chosen.second];
        const double boldness = std::min(1.0, best_.attempts / 8.0);
        const Vec3 axis = random_.direction();
        const Quat turn = from_rotation_vector(axis * (boldness * random_.uniform(0, pi)));
        Vec3 shift = random_.in_cube(boldness * model.reach());
        if (const auto& balls = models_.shell.balls().inner; !balls.empty() && random_.uniform() < boldness - 0.3) {
            const auto rank = std::pow(random_.uniform(), 2) * static_cast<double>(balls.size());
            shift = balls[static_cast<std::size_t>(rank)].centre - pose.to_world(model.centre());
        }
        pose = moved(model, pose, {shift, turn});
    }

    FitCheck& check_;
    const FitModels& models_;
    FitOptions options_;
    Progress& progress_;
    std::vector<std::size_t> movable_;
    Random random_;
    std::vector<Pose> poses_;
    Placement best_;
    std::vector<double> best_faults_;
    double least_fault_ = infinity;
};

} // namespace

Placement place_components(FitCheck& check, std::vector<Pose> start, const FitOptions& options,
                           const std::vector<bool>& locked, Progress& progress) {
    progress.begin("Placing the components");
    return Search(check, options, locked, progress).run(std::move(start));
}

} // namespace carom::inline fit
