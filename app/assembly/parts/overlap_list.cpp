#include "app/assembly/parts/overlap_list.h"

#include "app/ui/fields.h"
#include "app/ui/paint.h"
#include "app/ui/widgets.h"
#include "scenes/io/text.h"

namespace carom::inline assembly {

std::string pair_name(const AssemblyState& state, int first, int second) {
    const double room = ui::room().x - 135;
    const std::string one = state.short_name(first, std::max(room / 2, room - ui::text_size(state.name(second)).x));
    return one + " and " + state.short_name(second, room - ui::text_size(one).x);
}

void overlap_row(AssemblyState& state, const Overlap& overlap) {
    const AssemblyReport& report = state.analysed->report;
    const bool chosen = state.overlap && state.examined() == std::pair{overlap.first, overlap.second};
    const bool clicked =
        ui::list_row(pair_name(state, overlap.first, overlap.second), chosen,
                     overlap.fastened    ? ui::icon::link
                     : overlap.excused() ? ui::icon::check
                                         : ui::icon::alert,
                     overlap.excused() ? ui::colour::muted : ui::colour::bad,
                     state.listing.order == OverlapListing::Order::volume ? report.volume(overlap.volume)
                                                                          : report.length(overlap.depth));
    if (!chosen) // It would cover the same words, and the fields below them.
        ui::tooltip(report.describe(overlap));
    if (clicked && chosen)
        state.stop_examining();
    else if (clicked)
        state.examine(overlap);
}

void OverlapList::draw_filters(AssemblyState& state) {
    OverlapListing& listing = state.listing;
    if (int order = static_cast<int>(listing.order);
        ui::segmented("overlap order", order, {"By part", "By depth", "By volume"}))
        listing.order = static_cast<OverlapListing::Order>(order);
    if (ui::search_box("Only of these parts", query_)) {
        // No part has this number, so a search that finds none lists nothing.
        listing.parts.assign(query_.empty() ? 0 : 1, -1);
        for (int part = 0; part < state.part_count() && !query_.empty(); ++part)
            if (const Part& own = state.loaded->document.parts[part];
                lowercase(part_path(own)).find(lowercase(query_)) != std::string::npos || part_matches(own, query_))
                listing.parts.push_back(part);
    }
    ui::number_field("Deeper than", listing.least_depth,
                     {state.loaded->document.unit.c_str(), state.analysed->report.analysis.tolerance / 10, 0});
    ui::switch_field("Excused too", listing.excused_too);
}

void OverlapList::draw_acceptance(AssemblyState& state) {
    const Overlap overlap = *state.overlap;
    if (!draft_.joins(overlap.first, overlap.second)) {
        // Two digits, rounded up past what the search may have missed.
        const double place = overlap.depth > 0 ? std::pow(10.0, 1 - std::floor(std::log10(overlap.depth))) : 1;
        draft_ = {overlap.first, overlap.second, std::ceil(1.03 * overlap.depth * place) / place};
        for (const Acceptance& accepted : state.options.accepted)
            draft_.note = accepted.joins(overlap.first, overlap.second) ? accepted.note : draft_.note;
    }
    ui::note(state.analysed->report.describe(overlap));
    ui::number_field("Up to", draft_.depth, {state.loaded->document.unit.c_str(), overlap.depth / 100, 0});
    ui::text_field("Note", draft_.note);
    if (ui::button("Accept this overlap", ui::icon::check, ui::Look::plain, -1))
        state.accept(draft_);
}

void OverlapList::draw(AssemblyState& state) {
    const std::size_t most_rows_shown = state.overlap ? 5 : 9;
    const AssemblyReport& report = state.analysed->report;
    if (report.analysis.overlaps.size() > 1)
        draw_filters(state);
    const std::vector<Overlap> listed =
        report.listed_overlaps(report.analysis.overlaps.size() > 1 ? state.listing : OverlapListing{});
    const auto rows = static_cast<float>(std::clamp<std::size_t>(listed.size(), 1, most_rows_shown));
    ImGui::BeginChild("overlaps", {0, rows * (22 + ImGui::GetStyle().ItemSpacing.y)});
    ui::for_visible_rows(static_cast<int>(listed.size()), [&](int row) { overlap_row(state, listed[row]); });
    ImGui::EndChild();
    if (state.overlap)
        draw_acceptance(state);
}

} // namespace carom::inline assembly
