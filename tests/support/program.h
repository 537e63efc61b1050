#pragma once

#include "tests/support/temporary_folder.h"

#include <vector>

namespace carom {

struct ProgramResult {
    int status = 0; ///< The exit status, or minus the signal that ended it.
    std::string out;
    std::string err;
};

std::string program_path();

/// The built program, running as a child process with no display.
class Program {
public:
    /// Standard output is captured unless `output` is a descriptor to send it to.
    explicit Program(const std::vector<std::string>& arguments, int output = -1);
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    ~Program();

    void send(int signal) const;
    ProgramResult wait();

private:
    TemporaryFolder captured_;
    int id_ = 0;
};

/// Runs `carom ARGUMENTS...` to its end.
inline ProgramResult run_carom(const std::vector<std::string>& arguments) {
    return Program{arguments}.wait();
}

} // namespace carom
