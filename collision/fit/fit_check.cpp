#include "collision/fit/fit_check.h"

#include <algorithm>

namespace carom {

bool FitResult::inside() const {
    return std::ranges::all_of(components, &WallFit::inside);
}

double FitResult::severity() const {
    double sum = 0;
    for (const WallFit& fit : components)
        sum += total_depth(fit.vertices);
    return sum;
}

FitModels::FitModels(TriangleMesh scan, std::vector<TriangleMesh> meshes, Progress& progress, std::size_t pole_samples)
    : shell(std::move(scan), progress, pole_samples) {
    progress.begin("Preparing the components");
    components.reserve(meshes.size());
    for (TriangleMesh& mesh : meshes) {
        progress.report(static_cast<double>(components.size()) / static_cast<double>(meshes.size()));
        components.emplace_back(std::move(mesh), 2 * shell.balls().spacing);
    }
}

FitCheck::FitCheck(std::shared_ptr<const FitModels> models) : models_(std::move(models)) {
    for (const ObbModel& component : models_->components)
        walls_.emplace_back(models_->shell, component);
}

std::vector<Contact> FitCheck::contacts(std::size_t first, std::size_t second, std::span<const Pose> poses,
                                        double margin) const {
    const Placed a{models_->components[first], poses[first]}, b{models_->components[second], poses[second]};
    std::vector<Contact> found;
    if (a.shape.bounds(a.pose).grown(margin).overlaps(b.shape.bounds(b.pose)))
        table_.contacts(a, b, margin, found);
    return found;
}

FitResult FitCheck::check(std::span<const Pose> poses, const FitOptions& options) {
    FitResult result;
    const double touching = 1e-9 * models_->shell.size();
    for (std::size_t second = 0; second < walls_.size(); ++second) {
        result.components.push_back(walls_[second].check(poses[second], options));
        for (std::size_t first = 0; first < second; ++first) {
            std::vector<Contact> found = contacts(first, second, poses, 0);
            std::erase_if(found, [&](const Contact& contact) { return contact.separation >= -touching; });
            if (found.empty())
                continue;
            const Contact deepest = *std::ranges::min_element(found, {}, &Contact::separation);
            result.clashes.push_back({first, second, -deepest.separation, deepest.point, std::move(found)});
        }
    }
    return result;
}

} // namespace carom
