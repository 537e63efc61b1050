#pragma once

#include "collision/fit/push.h"
#include "scenes/fit/fit_document.h"

namespace carom::inline scenes {

/// All that is said about one check.
struct FitReport {
    FitResult result;
    std::vector<Push> pushes; ///< For each component.
    Vec3 push{0};             ///< That of the component that is worst off.
    std::vector<std::string> notes;
    std::optional<int> placement_attempts; ///< Present if the poses came from automatic placement.
};

/// Checks the components at the poses of `choices`, and finds their pushes.
FitReport make_fit_report(FitCheck& check, const FitChoices& choices);

/// What is wrong with a component, most serious first, in a few words; "inside" if nothing is.
const char* verdict_of(const FitResult& result, std::size_t component);

std::string fit_text(const FitDocument& document, const FitReport& report);
std::string fit_json(const FitDocument& document, const FitReport& report);
/// A row for each point that is out of place.
std::string fit_csv(const FitDocument& document, const FitReport& report);

} // namespace carom::inline scenes
