#include "tests/support/program.h"

#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <stdexcept>
#include <sys/wait.h>
#include <unistd.h>

namespace carom {
namespace {

std::vector<char*> environment_without_display() {
    std::vector<char*> variables;
    for (char** variable = environ; *variable; ++variable) {
        const std::string_view text = *variable;
        if (!text.starts_with("DISPLAY=") && !text.starts_with("WAYLAND_DISPLAY="))
            variables.push_back(*variable);
    }
    variables.push_back(nullptr);
    return variables;
}

} // namespace

std::string program_path() {
    return CAROM_PROGRAM;
}

Program::Program(const std::vector<std::string>& arguments, int output) {
    std::vector<char*> words{const_cast<char*>(CAROM_PROGRAM)};
    for (const std::string& argument : arguments)
        words.push_back(const_cast<char*>(argument.c_str()));
    words.push_back(nullptr);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, captured_.path("out").c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, captured_.path("err").c_str(), O_WRONLY | O_CREAT, 0600);
    if (output >= 0)
        posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    const int failure =
        posix_spawn(&id_, words[0], &files, nullptr, words.data(), environment_without_display().data());
    posix_spawn_file_actions_destroy(&files);
    if (failure)
        throw std::runtime_error{"cannot start " CAROM_PROGRAM};
}

Program::~Program() {
    if (id_) {
        send(SIGKILL);
        waitpid(id_, nullptr, 0);
    }
}

void Program::send(int signal) const {
    if (id_)
        kill(id_, signal);
}

ProgramResult Program::wait() {
    int status = 0;
    waitpid(id_, &status, 0);
    id_ = 0;
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), captured_.read("out"), captured_.read("err")};
}

} // namespace carom
