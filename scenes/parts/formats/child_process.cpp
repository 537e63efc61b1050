#include "scenes/parts/formats/child_process.h"

#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace carom::inline parts {
namespace {

template <class Result>
Result checked(Result result) {
    if (result < 0)
        throw std::system_error{errno, std::generic_category()};
    return result;
}

} // namespace

ChildProcess::Descriptor::~Descriptor() {
    if (number >= 0)
        close(number);
}

ChildProcess::ChildProcess(const std::vector<std::string>& arguments, std::string_view input) {
    // A file in memory, unlike a pipe, takes the whole input without waiting for the child.
    const Descriptor input_file{checked(memfd_create("input", MFD_CLOEXEC))};
    for (std::size_t done = 0; done < input.size();)
        done += checked(pwrite(input_file.number, &input[done], input.size() - done, static_cast<off_t>(done)));
    int ends[2];
    checked(pipe2(ends, O_CLOEXEC));
    output_.number = ends[0];
    const Descriptor child_output{ends[1]};

    std::vector<char*> words;
    for (const std::string& argument : arguments)
        words.push_back(const_cast<char*>(argument.c_str()));
    words.push_back(nullptr);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, input_file.number, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, child_output.number, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    const int failure = posix_spawn(&id_, words[0], &files, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&files);
    if (failure)
        throw std::system_error{failure, std::generic_category()};
}

ChildProcess::~ChildProcess() {
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
}

bool ChildProcess::read(void* bytes, std::size_t size, const std::function<void()>& waiting) {
    for (std::size_t done = 0; done < size;) {
        waiting();
        pollfd watched{output_.number, POLLIN, 0};
        if (poll(&watched, 1, 100) <= 0)
            continue;
        const ssize_t count = ::read(output_.number, static_cast<char*>(bytes) + done, size - done);
        if (count <= 0)
            return false;
        done += count;
    }
    return true;
}

} // namespace carom::inline parts
