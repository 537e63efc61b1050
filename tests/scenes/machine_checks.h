#pragma once

#include "collision/base/random.h"
#include "scenes/machine/machine_report.h"
#include "tests/support/drives.h"

#include <doctest/doctest.h>

#include <algorithm>

namespace carom::test {

inline constexpr double degree = pi / 180;

inline doctest::Approx within(double value, double share) {
    return doctest::Approx(value).epsilon(share).scale(0);
}

inline AssemblyDocument document_of(Parts parts, AssemblyOptions options = {}) {
    return {.title = "machine", .options = std::move(options), .parts = std::move(parts), .unit = "mm"};
}

inline MachineReport tried(const AssemblyDocument& document, std::optional<double> travel = {}) {
    Progress progress;
    return run_machine(document, travel, progress);
}

/// Of the joint that carries the part.
inline kinematics::Response response_of(const MachineReport& report, std::string_view name) {
    REQUIRE(report.trial);
    const int link = report.mechanism->link_of.at(std::ranges::find(report.names, name) - report.names.begin());
    const auto found = std::ranges::find_if(report.trial->responses, [&](const kinematics::Response& response) {
        return report.trial->freedoms[response.freedom].joint == link - 1;
    });
    REQUIRE(found != report.trial->responses.end());
    return *found;
}

/// As it was made, and then turned, moved and in other units. `check` gets the report and the scale.
template <class Check>
void in_any_frame(const Parts& parts, const AssemblyOptions& options, Check check) {
    Random random{parts.size()};
    for (const double scale : {1.0, 0.001, 1 / 25.4}) {
        const Pose pose = scale == 1 ? Pose{} : Pose{random.in_cube(300), random.orientation()};
        const MachineReport report = tried(document_of(as_exported(parts, pose, scale), options));
        INFO(machine_text(report));
        REQUIRE(report.trial);
        check(report, scale);
    }
}

inline bool assumes(const MachineReport& report, std::string_view words) {
    return std::ranges::any_of(report.assumptions, [&](const std::string& one) { return one.find(words) != one.npos; });
}

} // namespace carom::test
