#pragma once

#include "scenes/machine/machine_report.h"

// Signs in a trial that its joints are not the real machine's, or that it has not shown everything. Each gives whole
// sentences, or nothing. The report has a trial.
namespace carom::inline scenes {

/// A gear train that only turns as one block, or an output that the input does not determine.
std::string doubt_of_ratio(const MachineReport& report);
/// A frame that has only one of the joints, or an input that drives nothing in a whole run.
std::string doubt_of_frame(const MachineReport& report, bool whole_run);
/// A jam from the start, against a part that was only taken to stand still or to be a belt.
std::string doubt_of_jam(const MachineReport& report);
/// An output that has not been all the way round.
std::string doubt_of_travel(const MachineReport& report);

} // namespace carom::inline scenes
