#pragma once

#include "app/assembly/parts/assembly_state.h"
#include "app/shell/shell.h"

namespace carom::inline assembly {

/// Works out in the background what follows from an analysis: the region of the examined overlap, and the comparison
/// with an earlier revision.
class SideJobs {
public:
    SideJobs(Shell& shell, AssemblyState& state) : shell_(shell), state_(state) {}
    SideJobs(const SideJobs&) = delete;
    SideJobs& operator=(const SideJobs&) = delete;
    ~SideJobs();

    /// Asks for the files of an earlier revision, and reads them.
    void choose_revision();
    bool has_revision() const { return earlier_ != nullptr; }
    void forget_revision();
    /// Starts whatever is out of date.
    void update();

private:
    Shell& shell_;
    AssemblyState& state_;
    std::shared_ptr<const std::vector<Part>> earlier_;
    std::shared_ptr<const AnalysedAssembly> compared_; ///< That the last comparison was started for.
    std::optional<std::pair<int, int>> region_for_;
};

} // namespace carom::inline assembly
