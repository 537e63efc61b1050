#pragma once

#include "app/cli/subcommand.h"
#include "app/report/assembly_report.h"

#include <carom/assembly.h>

namespace carom::inline cli {

/// What the command line says about an assembly's parts, as it was typed.
struct ChoiceSettings {
    std::string method, base, extract, up;
    std::vector<std::string> directions, groups, units, left_out, flexible, threads, press_fits, accepted;
    std::optional<double> clearance;
    bool no_finding = false;
};

std::vector<Option> choice_options(ChoiceSettings& settings);

/// From "10:0:2.5".
std::optional<Vec3> colon_vector(std::string_view text);

// These throw Error.

AssemblyChoices choices_of(const ChoiceSettings& settings);

/// Of "A,B", where each is a part or a point such as 10:0:2.5.
Measurement measure_between(const AssemblyCheck& check, const std::string& ends);

} // namespace carom::inline cli
