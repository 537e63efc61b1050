#include "app/assembly/parts/side_jobs.h"

#include "scenes/parts/part_files.h"

#include <utility>

namespace carom::inline assembly {
namespace {

constexpr const char* region_job = "Finding what the parts share";
constexpr const char* comparison_job = "Comparing the revisions";

} // namespace

SideJobs::~SideJobs() {
    shell_.jobs.cancel(region_job);
    shell_.jobs.cancel(comparison_job);
}

void SideJobs::choose_revision() {
    std::vector<std::string> extensions = part_file_extensions();
    extensions.emplace_back(".toml");
    const auto read = [this](const std::vector<std::string>& paths) {
        forget_revision();
        shell_.jobs.start(comparison_job,
                          [this, paths, tolerance = state_.loaded->document.options.tolerance](Progress& progress) {
                              return [this, parts = std::make_shared<const std::vector<Part>>(
                                                open_assembly(paths, tolerance, progress).parts)] { earlier_ = parts; };
                          });
    };
    shell_.files.open({"Compare with an earlier revision", FileRequest::Kind::open_many, extensions, "", read});
}

void SideJobs::forget_revision() {
    shell_.jobs.cancel(comparison_job);
    earlier_.reset();
    compared_.reset();
    state_.comparison.reset();
}

void SideJobs::update() {
    const auto wanted = state_.overlap ? state_.examined() : std::nullopt;
    if (std::exchange(region_for_, wanted) != wanted && wanted) {
        shell_.jobs.start(region_job, [this, wanted, analysed = state_.analysed, overlap = *state_.overlap](Progress&) {
            return
                [this, wanted, region = std::make_shared<const TriangleMesh>(analysed->probe.overlap_region(overlap))] {
                    if (state_.overlap && state_.examined() == wanted)
                        state_.overlap_region = region;
                };
        });
    }
    if (!earlier_ || !state_.analysed || std::exchange(compared_, state_.analysed) == state_.analysed)
        return;
    shell_.jobs.start(comparison_job, [this, earlier = earlier_, analysed = compared_](Progress& progress) {
        const AssemblyReport& report = analysed->report;
        return [this, analysed,
                found = std::make_shared<const Comparison>(compare_revisions(
                    *earlier, analysed->loaded->document.parts, report.options, report.analysis, progress))] {
            state_.comparison = analysed == state_.analysed ? found : nullptr;
        };
    });
}

} // namespace carom::inline assembly
