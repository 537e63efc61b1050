#include "scenes/io/input_guard.h"

#include "scenes/io/text.h"

#include <carom/error.h>

#include <atomic>
#include <sys/stat.h>

namespace carom::inline io {
namespace {

std::atomic<InputGuard*> active_guard;

/// The device and inode, which all names of a file share. Nothing else than a regular file can be overwritten.
std::optional<std::pair<std::uint64_t, std::uint64_t>> id_of(const std::string& path) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode))
        return std::nullopt;
    return std::pair{status.st_dev, status.st_ino};
}

[[noreturn]] void refuse(const std::string& path) {
    throw Error{printable(path) + ": this input would be overwritten: write to another file"};
}

} // namespace

InputGuard::InputGuard(const std::vector<std::string>& targets) {
    for (const std::string& target : targets)
        if (const auto id = id_of(target))
            targets_.insert(*id);
    active_guard = this;
}

InputGuard::~InputGuard() {
    active_guard = nullptr;
}

void InputGuard::note_input(const std::string& path) {
    InputGuard* guard = active_guard;
    if (const auto id = guard ? id_of(path) : std::nullopt) {
        const std::lock_guard lock{guard->mutex_};
        guard->inputs_.insert(*id);
        if (guard->targets_.contains(*id))
            refuse(path);
    }
}

void InputGuard::check_output(const std::string& path) {
    InputGuard* guard = active_guard;
    if (const auto id = guard ? id_of(path) : std::nullopt) {
        const std::lock_guard lock{guard->mutex_};
        if (guard->inputs_.contains(*id))
            refuse(path);
    }
}

} // namespace carom::inline io
