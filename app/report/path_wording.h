#pragma once

#include "app/report/assembly_report.h"

namespace carom::inline report {

/// Such as "Slide bolt 5 mm along +y", or "Unscrew rod 6 turns along +y (right-hand thread, 1.75 mm a turn)". With
/// `fitting`, it tells how to go back along the leg.
std::string leg_text(const AssemblyReport& report, const PathLeg& outwards, bool fitting = false);

/// A sentence for each leg, with no full stop, but one for all the legs of a path that twists freely. With
/// `fitting`, they tell how to go back along it.
std::vector<std::string> path_text(const AssemblyReport& report, std::span<const PathLeg> path, bool fitting = false);

/// "+x" along an axis, and otherwise "(0.6, 0.8, 0)".
std::string way_text(const Vec3& direction);

/// A whole sentence.
const char* reason_text(StuckReason reason);
/// As JSON and CSV have it.
const char* reason_name(StuckReason reason);

} // namespace carom::inline report
