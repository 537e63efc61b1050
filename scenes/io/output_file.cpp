#include "scenes/io/output_file.h"

#include "scenes/io/input_guard.h"
#include "scenes/io/paths.h"
#include "scenes/io/text.h"

#include <carom/error.h>
#include <fmt/core.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>

namespace carom::inline io {
namespace {

constexpr int write_flags = O_WRONLY | O_CLOEXEC;

/// Opens what is written directly. A named pipe's reader is given a moment to come, and not for ever.
int open_directly(const std::string& path, bool is_pipe) {
    constexpr int tries = 100;
    constexpr useconds_t pause = 20'000;
    for (int tried = 1;; ++tried, usleep(pause)) {
        const int descriptor = open(path.c_str(), write_flags | O_APPEND | O_NONBLOCK);
        if (descriptor >= 0)
            fcntl(descriptor, F_SETFL, O_APPEND);
        if (descriptor >= 0 || errno != ENXIO || !is_pipe || tried == tries)
            return descriptor;
    }
}

/// Unlike realpath, this also follows a link to a file that does not exist yet.
std::string follow_links(std::string path) {
    constexpr int max_links = 40;
    char target[PATH_MAX];
    for (int i = 0; i < max_links; ++i) {
        const ssize_t length = readlink(path.c_str(), target, sizeof target);
        if (length <= 0)
            break;
        path.erase(target[0] == '/' ? 0 : path.rfind('/') + 1).append(target, length);
    }
    return path;
}

std::string folder_of(const std::string& path) {
    const std::string folder = parent_folder(path);
    return folder.empty() ? "." : folder;
}

/// Offers hidden names beside `target` to `create` until one is free. Gives that name, or nothing with errno set.
template <class Create>
std::string create_beside(const std::string& target, const Create& create) {
    for (int attempt = 0;; ++attempt) {
        std::string name = fmt::format("{}/.carom-{}-{}.tmp", folder_of(target), getpid(), attempt);
        if (create(name.c_str()) >= 0)
            return name;
        if (errno != EEXIST)
            return {};
    }
}

} // namespace

OutputFile::OutputFile(const std::string& path) : name_{printable(path)} {
    struct stat existing {};
    if (path.empty() || path == "-") {
        name_ = "standard output";
        descriptor_ = dup(STDOUT_FILENO);
    } else if (stat(path.c_str(), &existing) == 0 && (!S_ISREG(existing.st_mode) || names_a_descriptor(path))) {
        InputGuard::check_output(path);
        descriptor_ = open_directly(path, S_ISFIFO(existing.st_mode));
    } else if (access(path.c_str(), W_OK) == 0 || errno == ENOENT) {
        InputGuard::check_output(path);
        target_ = follow_links(path);
        open_replacement();
        if (descriptor_ >= 0 && S_ISREG(existing.st_mode))
            fchmod(descriptor_, existing.st_mode & 0777U);
    }
    if (descriptor_ < 0)
        fail();
    shares_terminal_ = isatty(descriptor_) && isatty(STDERR_FILENO);
}

OutputFile::~OutputFile() {
    if (descriptor_ >= 0)
        close(descriptor_);
    if (!temporary_.empty())
        unlink(temporary_.c_str());
}

void OutputFile::open_replacement() {
    // A file with no name leaves nothing behind even if the process is killed. Naming it later needs /proc.
    if (path_exists("/proc/self/fd"))
        descriptor_ = open(folder_of(target_).c_str(), write_flags | O_TMPFILE, 0666);
    if (descriptor_ < 0)
        temporary_ = create_beside(
            target_, [&](const char* name) { return descriptor_ = open(name, write_flags | O_CREAT | O_EXCL, 0666); });
}

void OutputFile::flush(bool all) {
    std::string_view left = buffer_;
    if (shares_terminal_) {
        // A progress bar may stand on the cursor's line. It is wiped, and the cursor left where the next can go.
        std::fputs("\x1b[K", stderr);
        if (const std::size_t end = left.rfind('\n'); !all && end != left.npos)
            left = left.substr(0, end + 1);
    }
    const std::size_t size = left.size();
    while (!left.empty()) {
        const ssize_t written = ::write(descriptor_, left.data(), left.size());
        if (written >= 0)
            left.remove_prefix(written);
        else if (errno != EINTR)
            fail();
    }
    buffer_.erase(0, size);
}

void OutputFile::commit() {
    flush(true);
    if (target_.empty())
        return;
    InputGuard::check_output(target_);
    if (temporary_.empty()) {
        const std::string unnamed = fmt::format("/proc/self/fd/{}", descriptor_);
        temporary_ = create_beside(target_, [&](const char* name) {
            return linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW);
        });
    }
    // Network file systems may report a full disk only on closing.
    if (temporary_.empty() || close(std::exchange(descriptor_, -1)) != 0 ||
        rename(temporary_.c_str(), target_.c_str()) != 0)
        fail();
    temporary_.clear();
    target_.clear();
}

void OutputFile::fail() const {
    const char* cause = errno == EPIPE    ? "the pipe was closed"
                        : errno == ENOENT ? "no such folder"
                        : errno == ENXIO  ? "it is a pipe, socket or device that nothing reads"
                                          : std::strerror(errno);
    throw Error{fmt::format("{}: cannot write: {}", name_, cause)};
}

void write_file(const std::string& path, std::string_view bytes) {
    OutputFile file{path};
    file.write(bytes);
    file.commit();
}

} // namespace carom::inline io
