#pragma once

#include "app/assembly/parts/picking.h"
#include "app/shell/shell.h"
#include "app/shell/view.h"

namespace carom::inline assembly {

/// Measures between two clicked points and, if they are on two parts, finds the least gap between those.
class MeasureTool {
public:
    explicit MeasureTool(Shell& shell) : shell_(shell) {}
    MeasureTool(const MeasureTool&) = delete;
    MeasureTool& operator=(const MeasureTool&) = delete;
    ~MeasureTool();

    bool is_on() const { return on_; }
    /// Turning it on puts every part back where it belongs.
    void toggle(AssemblyState& state);
    void update(const View& view, AssemblyState& state);

private:
    void find_gap(const AssemblyState& state);

    Shell& shell_;
    bool on_ = false;
    std::vector<Picked> ends_;
    std::optional<Clearance> gap_;
};

} // namespace carom::inline assembly
