#include "collision/base/parallel.h"
#include "collision/disassembly/analyse.h"
#include "collision/disassembly/clearances.h"
#include "collision/planning/planner.h"
#include "scenes/assembly/named_choices.h"
#include "scenes/document/words.h"
#include "scenes/library/access.h"
#include "scenes/library/sources.h"
#include "scenes/machine/machine_report.h"

#include <carom/error.h>
#include <fmt/core.h>

namespace carom {

struct library::CheckedAssembly {
    std::unique_ptr<AssemblyDocument> document; ///< Its meshes have gone to the report.
    AssemblyReport report;
};

namespace {

AssemblyAnalysis analyse_document(AssemblyDocument& document, const CheckOptions& options, InterferenceCamera* camera,
                                  Progress& progress) {
    if (options.accept_suggested) {
        AssemblyAnalysis first = analyse_assembly(document.parts, document.options, camera, progress);
        if (first.suggested_fastenings.empty() && first.stuck.empty())
            return first;
        for (const Fastening& fastening : first.suggested_fastenings)
            document.options.fastenings.push_back(fastening);
    }
    planning::Planner planner{document.parts, document.options, options.search_effort};
    planner.on_long_search = options.on_long_search;
    return analyse_assembly(document.parts, document.options, camera, progress, &planner);
}

AssemblyReport report_on(AssemblyDocument& document, const CheckOptions& options, InterferenceCamera* camera,
                         Progress& progress) {
    const std::vector<Part> earlier = options.earlier.empty()
                                          ? std::vector<Part>{}
                                          : open_assembly(options.earlier, document.options.tolerance, progress).parts;
    AssemblyAnalysis analysis = analyse_document(document, options, camera, progress);
    AssemblyReport report{
        document.title, {{}, document.origins, document.warnings}, document.options, std::move(analysis)};
    for (Part& part : document.parts) {
        TriangleMesh mesh = std::exchange(part.mesh, {});
        report.loaded.parts.emplace_back(part).mesh = std::move(mesh);
    }
    if (!earlier.empty())
        report.comparison = compare_revisions(earlier, report.loaded.parts, report.options, report.analysis, progress);
    return report;
}

void declare_by_name(AssemblyOptions& options, const DeclaredJoint& joint, std::span<const Part> parts) {
    if (!std::isnormal(length(joint.axis.value_or(Vec3{1}))) || !is_finite(joint.through.value_or(Vec3{0})))
        throw Error{"a joint's axis and its point must be finite, and the axis not zero"};
    const auto kind = static_cast<MateKind>(choose_word(kinematics::mate_names, joint.kind));
    const int second = joint.second.empty() ? -1 : find_part(parts, joint.second);
    for (const int first : find_parts(parts, joint.first))
        declare_joint(options, {first, second, kind, joint.axis, joint.through});
}

/// A point is measured as a part of one collapsed triangle.
Part point_as_part(const Vec3& point) {
    if (!is_finite(point))
        throw Error{"a point to measure from must be finite"};
    return {.mesh = {{point, point, point}, {{0, 1, 2}}}, .rounding = 0};
}

} // namespace

Assembly::Assembly(const std::vector<std::string>& sources, std::optional<double> tolerance, Progress* progress) {
    if (sources.empty())
        throw Error{"name at least one part file or folder"};
    Progress unwatched;
    document_ = std::make_unique<AssemblyDocument>(open_assembly(sources, tolerance, progress ? *progress : unwatched));
    document_->sources = library::anchored(document_->sources);
}

Assembly::Assembly(const Assembly& other) : document_{std::make_unique<AssemblyDocument>(*other.document_)} {}
Assembly::Assembly(Assembly&&) noexcept = default;
Assembly::~Assembly() = default;

Assembly& Assembly::operator=(Assembly other) noexcept {
    document_ = std::move(other.document_);
    return *this;
}

std::vector<std::string> Assembly::names() const {
    return names_of_parts(document_->parts);
}

std::span<const std::string> Assembly::warnings() const {
    return document_->warnings;
}

void Assembly::choose(const AssemblyChoices& choices) {
    AssemblyOptions options = with_choices(document_->options, choices, document_->parts);
    for (const DeclaredJoint& joint : choices.joints)
        declare_by_name(options, joint, document_->parts);
    if (!choices.input.empty())
        options.input = find_part(document_->parts, choices.input);
    options.friction = choices.friction.value_or(options.friction);
    if (!(options.friction >= 0 && options.friction <= most_machine_friction))
        throw Error{fmt::format("--friction must be from 0 to {}", most_machine_friction)};
    document_->options = std::move(options);
}

void Assembly::save(const std::string& path) const {
    save_assembly(*document_, path);
}

AssemblyCheck library::Access::check(Assembly assembly, const CheckOptions& options, InterferenceCamera* camera,
                                     Progress& progress) {
    if (options.threads < 0)
        throw Error{"--threads cannot be negative"};
    if (!(options.search_effort >= 0 && options.search_effort <= 1000))
        throw Error{"--search-effort must be from 0 to 1000"};
    auto checked = std::make_shared<CheckedAssembly>(CheckedAssembly{std::move(assembly.document_)});
    ThreadPool{options.threads}.run(
        [&] { checked->report = report_on(*checked->document, options, camera, progress); });
    return AssemblyCheck{std::move(checked)};
}

AssemblyReport& library::Access::report(const AssemblyCheck& check) {
    return check.checked_->report;
}

AssemblyCheck::AssemblyCheck(Assembly assembly, const CheckOptions& options, Progress* progress) {
    Progress unwatched;
    *this = library::Access::check(std::move(assembly), options, nullptr, progress ? *progress : unwatched);
}

AssemblyCheck::AssemblyCheck(std::shared_ptr<library::CheckedAssembly> checked) : checked_{std::move(checked)} {}

PartSet AssemblyCheck::parts() const {
    return PartSet{std::shared_ptr<const LoadedParts>{checked_, &checked_->report.loaded}};
}

const AssemblyAnalysis& AssemblyCheck::analysis() const {
    return checked_->report.analysis;
}

const std::optional<Comparison>& AssemblyCheck::comparison() const {
    return checked_->report.comparison;
}

bool AssemblyCheck::passes() const {
    return comparison() ? !comparison()->is_worse() : checked_->report.passes();
}

std::string AssemblyCheck::verdict() const {
    return checked_->report.verdict() + (comparison() ? " " + comparison_verdict(*comparison()) : "");
}

Clearance AssemblyCheck::gap(const std::variant<std::string, Vec3>& first,
                             const std::variant<std::string, Vec3>& second) const {
    const std::vector<Part>& all = checked_->report.loaded.parts;
    const auto number = [&](const auto& end) {
        return std::holds_alternative<Vec3>(end) ? -1 : find_part(all, std::get<std::string>(end));
    };
    const int a = number(first), b = number(second);
    for (const Overlap& overlap : analysis().overlaps)
        if (std::minmax(a, b) == std::minmax(overlap.first, overlap.second))
            return {a, b, 0, {overlap.point, overlap.point}};
    const Part from = a < 0 ? point_as_part(std::get<Vec3>(first)) : Part{};
    const Part to = b < 0 ? point_as_part(std::get<Vec3>(second)) : Part{};
    const Part &one = a < 0 ? from : all[a], &other = b < 0 ? to : all[b];
    const TriangleTree one_tree{one.mesh}, other_tree{other.mesh};
    const Clearance found = measure_gap({one, one_tree}, {other, other_tree}).value_or(Clearance{});
    return {a, b, found.distance, found.points};
}

void AssemblyCheck::save(const std::string& path) const {
    save_assembly(*checked_->document, path);
}

MachineCheck::MachineCheck(const Assembly& assembly, std::optional<double> travel, Progress* progress) {
    Progress unwatched;
    report_ = std::make_shared<const MachineReport>(
        run_machine(library::Access::document(assembly), travel, progress ? *progress : unwatched));
}

bool MachineCheck::passes() const {
    return report_->passes();
}

std::string MachineCheck::verdict() const {
    return report_->verdict();
}

std::string MachineCheck::json() const {
    return machine_json(*report_);
}

} // namespace carom
