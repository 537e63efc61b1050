#include "app/cli/subcommands.h"

namespace carom::inline cli {

std::vector<Subcommand> all_subcommands() {
    return {
        simulate_subcommand(),

        assembly_subcommand(),

        machine_subcommand(),

        fit_subcommand(),

        inspect_subcommand(),

        render_subcommand(),
    };
}

} // namespace carom::inline cli
