#pragma once

// The objects that change, as Python holds them.

#include "python/binding/binding.h"

#include <carom/assembly.h>
#include <carom/fit.h>
#include <carom/scene.h>

namespace carom::python {

/// What a run has to say. It waits until the interpreter's lock is held.
struct Remarks {
    std::vector<std::string> printed, warnings;
};

struct HeldRun : Guarded<SceneRun> {
    HeldRun(SceneRun run, std::shared_ptr<Remarks> its_remarks)
        : Guarded{std::move(run)}, remarks{std::move(its_remarks)} {}

    std::shared_ptr<Remarks> remarks;
    std::vector<SceneEvent> events; ///< Of the last stretch.
    /// Those of its last step are the run's own, and are copied only if they are asked for.
    std::span<const SceneEvent> last_events;
};

using HeldAssembly = Guarded<Assembly>;
using HeldFit = Guarded<ShellFit>;

} // namespace carom::python
