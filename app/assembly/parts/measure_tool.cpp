#include "app/assembly/parts/measure_tool.h"

#include "app/assembly/parts/assembly_drawing.h"
#include "app/ui/fields.h"
#include "app/ui/theme.h"
#include "collision/disassembly/clearances.h"

namespace carom::inline assembly {
namespace {

constexpr const char* gap_job = "Measuring the gap";
constexpr double corner_snap = 8; ///< Points.

Picked snapped(const View& view, Picked hit) {
    double nearest = corner_snap;
    for (const Vec3& corner : hit.facet.value_or(Triangle{hit.point, hit.point, hit.point})) {
        if (const auto seen = view.project(corner); seen && distance(*seen, view.pointer().position) < nearest) {
            nearest = distance(*seen, view.pointer().position);
            hit.point = corner;
        }
    }
    return hit;
}

} // namespace

MeasureTool::~MeasureTool() {
    shell_.jobs.cancel(gap_job);
}

void MeasureTool::toggle(AssemblyState& state) {
    on_ = !on_;
    ends_.clear();
    if (on_ && state.poses() != std::vector<Pose>(state.slid.size()))
        state.reassemble();
}

void MeasureTool::find_gap(const AssemblyState& state) {
    const int first = ends_[0].part, second = ends_[1].part;
    for (const Overlap& overlap : state.analysed ? state.analysed->report.analysis.overlaps : std::vector<Overlap>{})
        if (std::minmax(first, second) == std::minmax(overlap.first, overlap.second))
            gap_ = Clearance{.points = {overlap.point, overlap.point}};
    if (first == second || gap_)
        return;
    shell_.jobs.start(gap_job, [this, loaded = state.loaded, first, second](Progress&) -> Jobs::Finish {
        const auto gauged = [&](int part) { return GaugedPart{loaded->document.parts[part], loaded->trees[part]}; };
        return [this, gap = measure_gap(gauged(first), gauged(second))] { gap_ = gap; };
    });
}

void MeasureTool::update(const View& view, AssemblyState& state) {
    if (state.poses() != std::vector<Pose>(state.slid.size()))
        return toggle(state);
    const Pointer& pointer = view.pointer();
    const Picked hit = pointer.over && pointer.held == Button::none ? snapped(view, pick(state, view.ray())) : Picked{};
    shell_.hints.push_back({"Click", ends_.size() == 1 ? "measure to here" : "measure from here"});
    if (pointer.clicked()) {
        shell_.jobs.cancel(gap_job);
        gap_.reset();
        if (ends_.size() == 2 || hit.part < 0)
            ends_.clear();
        if (hit.part >= 0)
            ends_.push_back(hit);
        if (ends_.size() == 2)
            find_gap(state);
    }
    const std::string& unit = state.loaded->document.unit;
    if (hit.part >= 0)
        view.dot(hit.point, ui::colour::accent, 4.5);
    if (ends_.empty())
        return;
    const Vec3 end = ends_.size() == 2 || hit.part < 0 ? ends_.back().point : hit.point;
    std::string text = ui::quantity(distance(ends_[0].point, end), unit, 5);
    if (ends_.size() == 2 && gap_) {
        show_gap(view, gap_->points, {}, ui::colour::warning);
        text += gap_->distance > 0 ? "; least gap " + ui::quantity(gap_->distance, unit, 4) : "; the parts touch";
    }
    show_gap(view, {ends_[0].point, end}, text, ui::colour::text);
}

} // namespace carom::inline assembly
