#pragma once

#include "app/cli/subcommand.h"

#include <span>

namespace carom::inline cli {

/// What a command line asks for: some text, a subcommand, or else the window.
struct Request {
    std::string text;                       ///< The help or the version.
    const Subcommand* subcommand = nullptr; ///< Its variables have been set.
    std::vector<std::string> inputs;        ///< What the window is to open.
    std::vector<std::string> targets;       ///< The files that the subcommand is to write.
};

/// `arguments` leaves out the program's name. Throws Error for bad usage.
Request parse_command_line(const std::vector<std::string>& arguments, std::span<const Subcommand> subcommands);

} // namespace carom::inline cli
