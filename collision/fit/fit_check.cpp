#include "collision/fit/fit_check.h"

#include "collision/fit/face_crossings.h"

#include <algorithm>

namespace carom::inline fit {

void Clash::add_faults(std::size_t component, WallFit& faults) const {
    for (const Contact& contact : contacts)
        faults.faces.push_back({.point = contact.point,
                                .direction = component == second ? contact.normal : -contact.normal,
                                .depth = -contact.separation});
}

bool FitResult::inside() const {
    return std::ranges::all_of(components, &WallFit::inside);
}

double FitResult::severity() const {
    double sum = 0;
    for (const WallFit& fit : components)
        sum += fit.severity();
    for (const Clash& clash : clashes)
        sum += clash.depth;
    return sum;
}

double FitResult::severity(std::size_t component) const {
    double sum = components[component].severity();
    for (const Clash& clash : clashes)
        sum += clash.first == component || clash.second == component ? clash.depth : 0;
    return sum;
}

WallFit FitResult::faults(std::size_t component) const {
    WallFit all = components[component];
    for (const Clash& clash : clashes)
        if (clash.first == component || clash.second == component)
            clash.add_faults(component, all);
    return all;
}

FitModels::FitModels(TriangleMesh scan, std::vector<TriangleMesh> meshes, Progress& progress, std::size_t pole_samples)
    : shell(std::move(scan), progress, pole_samples), seats(find_seats(shell.surface())) {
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
    return contacts_between({models_->components[first], poses[first]}, {models_->components[second], poses[second]},
                            margin);
}

void FitCheck::excuse_seats(WallFit& fit, const ObbModel& model, const Pose& pose, double clearance) const {
    const double gap = 1e-5 * models_->shell.size();
    std::vector<const Seat*> used;
    for (const Seat& seat : models_->seats)
        if (seat.bounds.grown(gap).overlaps(model.bounds(pose)) && seat.carries(model, pose, gap))
            used.push_back(&seat);
    if (used.empty())
        return;
    const auto excused = [&](const Penetration& p, const Vec3& wall) {
        return p.depth < clearance + gap && std::ranges::any_of(used, [&](const Seat* seat) {
                   return seat->explains(p.point, wall, clearance + gap, gap);
               });
    };
    for (std::vector<Penetration>* list : {&fit.vertices, &fit.faces})
        std::erase_if(
            *list, [&](const Penetration& p) { return excused(p, models_->shell.surface().nearest(p.point)->point); });
    if (!fit.inside())
        return;
    // A seat may have been nearer to a sample than a wall that is too near as well.
    std::vector<std::uint32_t> leaves;
    for (std::uint32_t node = 0; node < model.tree().nodes().size(); ++node)
        if (model.tree().nodes()[node].is_leaf())
            leaves.push_back(node);
    fit.faces = face_crossings(models_->shell, model, pose, leaves, clearance, [&](const Penetration& p) {
        return excused(p, p.point - (clearance - p.depth) * p.direction);
    });
}

WallFit FitCheck::wall_fit(std::size_t component, const Pose& pose, const FitOptions& options) {
    WallFit fit = walls_[component].check(pose, options);
    if (options.clearance > 0 && !fit.inside())
        excuse_seats(fit, models_->components[component], pose, options.clearance);
    const double known = std::max(max_depth(fit.vertices), max_depth(fit.faces)) - options.clearance;
    if (known <= 1e-9 * models_->shell.size())
        return fit;
    const ObbModel& model = models_->components[component];
    std::optional<Penetration> through = deepest_cut(models_->shell.surface().tree(), {}, model, pose, known);
    if (const auto retreat =
            fit.vertices.empty() ? shortest_retreat(models_->shell, model, pose, fit.faces) : std::nullopt;
        retreat && retreat->depth > 1.5 * (through ? through->depth : known))
        through = retreat;
    if (through)
        fit.faces.emplace_back(*through).depth += options.clearance;
    return fit;
}

std::optional<Clash> FitCheck::clash(std::size_t first, std::size_t second, std::span<const Pose> poses) const {
    const double touching = 1e-9 * models_->shell.size();
    std::vector<Contact> found = contacts(first, second, poses, 0);
    std::erase_if(found, [&](const Contact& contact) { return contact.separation >= -touching; });
    if (found.empty())
        return std::nullopt;
    Contact deepest = *std::ranges::min_element(found, {}, &Contact::separation);
    if (const auto cut = deepest_cut(models_->components[first].surface().tree(), poses[first],
                                     models_->components[second], poses[second], -deepest.separation))
        deepest = found.emplace_back(Contact{cut->point, cut->direction, -cut->depth});
    return Clash{first, second, -deepest.separation, deepest.point, std::move(found)};
}

FitResult FitCheck::check(std::span<const Pose> poses, const FitOptions& options) {
    FitResult result;
    for (std::size_t second = 0; second < walls_.size(); ++second) {
        result.components.push_back(wall_fit(second, poses[second], options));
        for (std::size_t first = 0; first < second; ++first)
            if (std::optional<Clash> found = clash(first, second, poses))
                result.clashes.push_back(std::move(*found));
    }
    return result;
}

} // namespace carom::inline fit
