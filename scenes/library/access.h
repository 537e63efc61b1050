#pragma once

#include "scenes/assembly/assembly_document.h"
#include "scenes/assembly/assembly_report.h"
#include "scenes/document/recording.h"
#include "scenes/fit/fit_report.h"
#include "scenes/simulation/frame.h"

#include <carom/assembly.h>
#include <carom/fit.h>
#include <carom/scene.h>

namespace carom::inline interference {
class InterferenceCamera;
}

namespace carom::library {

/// What lies behind the library's public classes, for the code that draws them and writes their reports.
struct Access {
    /// A million bodies are not copied from a document that nobody else has.
    static Recording recording(SceneDocument scene);
    static const Frame& frame(const SceneFrame& frame) { return *frame.frame_; }
    static const LoadedParts& loaded(const PartSet& parts) { return *parts.loaded_; }
    static const AssemblyDocument& document(const Assembly& assembly) { return *assembly.document_; }

    /// As AssemblyCheck's constructor, with images drawn by `camera` unless that is null.
    static AssemblyCheck check(Assembly assembly, const CheckOptions& options, InterferenceCamera* camera,
                               Progress& progress);
    /// All copies of `check` share it.
    static AssemblyReport& report(const AssemblyCheck& check);

    static const MachineReport& report(const MachineCheck& check) { return *check.report_; }

    static const FitDocument& document(const ShellFit& fit);
    /// Of the last check.
    static const FitReport& report(const ShellFit& fit);
};

} // namespace carom::library
