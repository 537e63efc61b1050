#include "collision/fit/placement.h"
#include "scenes/document/checks.h"
#include "scenes/document/words.h"
#include "scenes/library/access.h"
#include "scenes/library/sources.h"

#include <carom/error.h>

namespace carom {

struct library::FitBench {
    FitDocument document;
    std::optional<FitCheck> check; ///< Made when it is first needed.
    FitReport report;
    std::vector<std::string> anchored_sources; ///< The document keeps them as they were given, for messages.

    ComponentPose& component(const std::string& name) {
        return document.choices.components[find_part(document.components, name)];
    }
};

namespace {

std::vector<StrayPoint> stray_points(const std::vector<Penetration>& penetrations) {
    std::vector<StrayPoint> points;
    for (const Penetration& penetration : penetrations)
        points.push_back({penetration.point, penetration.vector(), penetration.depth});
    return points;
}

FitOutcome outcome_of(const FitReport& report, const FitChoices& choices) {
    const FitResult& result = report.result;
    FitOutcome outcome{.fits = result.fits(), .severity = result.severity(), .notes = report.notes};
    for (std::size_t k = 0; k < result.components.size(); ++k) {
        const WallFit& wall = result.components[k];
        outcome.components.push_back({verdict_of(result, k), choices.components[k].pose, result.severity(k),
                                      report.pushes[k].shift, report.pushes[k].fits, stray_points(wall.vertices),
                                      stray_points(wall.faces), stray_points(wall.escaped)});
    }
    for (const Clash& clash : result.clashes)
        outcome.clashes.push_back({clash.first, clash.second, clash.depth, clash.point});
    return outcome;
}

} // namespace

ShellFit::ShellFit(const std::vector<std::string>& sources, Progress* progress) {
    if (sources.empty())
        throw Error{"name the components' files, and then the shell's"};
    Progress unwatched;
    bench_ =
        std::make_unique<library::FitBench>(library::FitBench{open_fit(sources, progress ? *progress : unwatched)});
    bench_->anchored_sources = library::anchored(bench_->document.sources);
}

ShellFit::ShellFit(ShellFit&&) noexcept = default;
ShellFit& ShellFit::operator=(ShellFit&&) noexcept = default;
ShellFit::~ShellFit() = default;

std::vector<std::string> ShellFit::names() const {
    return names_of_parts(bench_->document.components);
}

std::span<const std::string> ShellFit::warnings() const {
    return bench_->document.warnings;
}

Pose ShellFit::pose(const std::string& component) const {
    return bench_->component(component).pose;
}

void ShellFit::set_pose(const std::string& component, const Pose& pose) {
    check_vector("position", pose.position);
    bench_->component(component).pose = {pose.position, checked_orientation(pose.orientation)};
}

void ShellFit::lock(const std::string& component, bool locked) {
    bench_->component(component).locked = locked;
}

FitOutcome ShellFit::check(const FitRequest& request, Progress* progress) {
    FitChoices choices = bench_->document.choices;
    choices.options.clearance = request.clearance.value_or(choices.options.clearance);
    if (!(choices.options.clearance >= 0 && choices.options.clearance <= 1e12))
        throw Error{"--clearance must be a length of zero or more"};
    if (!request.method.empty())
        choices.options.method = static_cast<FitMethod>(choose_word(fit_method_names, request.method));

    Progress unwatched;
    Progress& watched = progress ? *progress : unwatched;
    FitCheck& prepared = bench_->check ? *bench_->check : bench_->check.emplace(prepare_fit(bench_->document, watched));
    std::optional<int> attempts;
    if (request.place) {
        const Placement placement =
            place_components(prepared, choices.poses(), choices.options, choices.locks(), watched);
        choices.set_poses(placement.poses);
        attempts = placement.attempts;
    }
    bench_->report = make_fit_report(prepared, choices);
    bench_->report.placement_attempts = attempts;
    bench_->document.choices = choices;
    return outcome_of(bench_->report, choices);
}

void ShellFit::save(const std::string& path) const {
    FitDocument saved = bench_->document;
    saved.sources = bench_->anchored_sources;
    save_fit(saved, path);
}

const FitDocument& library::Access::document(const ShellFit& fit) {
    return fit.bench_->document;
}

const FitReport& library::Access::report(const ShellFit& fit) {
    return fit.bench_->report;
}

} // namespace carom
