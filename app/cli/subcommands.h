#pragma once

#include "app/cli/subcommand.h"

namespace carom::inline cli {

// Each is defined in the file of its name, and listed in subcommands.cpp.

Subcommand simulate_subcommand();
Subcommand assembly_subcommand();
Subcommand machine_subcommand();
Subcommand fit_subcommand();
Subcommand inspect_subcommand();
Subcommand render_subcommand();

/// In the order that --help lists them.
std::vector<Subcommand> all_subcommands();

} // namespace carom::inline cli
