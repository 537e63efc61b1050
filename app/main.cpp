#include "app/cli/command_line.h"
#include "app/cli/subcommands.h"
#include "app/cli/terminal.h"
#include "app/window/run_window.h"
#include "scenes/io/input_guard.h"
#include "scenes/io/output_file.h"

#include <new>

namespace carom {
namespace {

int run_subcommand(const Subcommand& subcommand) {
    int status = 0;
    {
        Terminal terminal;
        try {
            return static_cast<int>(subcommand.run(terminal));
        } catch (const Cancelled&) {
            status = terminal.interrupted_status();
        }
    }
    print_message("interrupted");
    return status;
}

int run(const std::vector<std::string>& arguments) {
    const std::vector<Subcommand> subcommands = all_subcommands();
    const Request request = parse_command_line(arguments, subcommands);
    if (request.subcommand) {
        const InputGuard guard{request.targets};
        return run_subcommand(*request.subcommand);
    }
    if (request.text.empty())
        return run_window(request.inputs);
    write_file("-", request.text);
    return static_cast<int>(ExitStatus::done);
}

} // namespace
} // namespace carom

int main(int argc, char** argv) {
    // A closed pipe or a limit on file size is then a failed write, which is reported.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    try {
        return carom::run({argv + 1, argv + argc});
    } catch (const std::bad_alloc&) {
        carom::print_message("out of memory");
    } catch (const std::exception& error) {
        carom::print_message(error.what());
    }
    return static_cast<int>(carom::ExitStatus::bad_input);
}
