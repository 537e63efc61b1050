#include "app/shell/autosave.h"

#include "scenes/io/input_file.h"
#include "scenes/io/output_file.h"
#include "scenes/io/paths.h"

#include <carom/error.h>

#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#include <utility>

namespace carom::inline app {
namespace {

constexpr std::string_view lock_extension = ".lock";

[[noreturn]] void fail(const std::string& path) {
    throw Error(path + ": no autosave can be kept: " + std::strerror(errno));
}

} // namespace

AutosaveFile::AutosaveFile(const std::string& folder, const std::string& kind) {
    make_folders(folder);
    std::string name = folder + "/" + kind + "-XXXXXX" + std::string(lock_extension);
    lock_ = mkostemps(name.data(), lock_extension.size(), O_CLOEXEC);
    if (lock_ < 0)
        fail(folder);
    flock(lock_, LOCK_EX);
    stem_ = name.substr(0, name.size() - lock_extension.size());
}

std::optional<AutosaveFile> AutosaveFile::find_abandoned(const std::string& folder, const std::string& kind) {
    if (!is_folder(folder))
        return std::nullopt;
    for (const std::string& name : list_folder(folder)) {
        const bool is_lock = file_name(name).starts_with(kind) && name.ends_with(lock_extension);
        const int lock = is_lock ? open(name.c_str(), O_RDWR | O_CLOEXEC) : -1;
        if (lock < 0)
            continue;
        AutosaveFile file(name.substr(0, name.size() - lock_extension.size()), lock);
        if (flock(lock, LOCK_EX | LOCK_NB) != 0)
            file.keep(true); // Its window is still open.
        else if (path_exists(file.path()))
            return file;
    }
    return std::nullopt;
}

AutosaveFile::AutosaveFile(AutosaveFile&& other) noexcept
    : stem_(std::move(other.stem_)), lock_(std::exchange(other.lock_, -1)), kept_(other.kept_) {}

AutosaveFile::~AutosaveFile() {
    if (lock_ < 0)
        return;
    if (!kept_ && std::uncaught_exceptions() == 0) {
        clear();
        remove_file(stem_ + std::string(lock_extension));
    }
    close(lock_);
}

void AutosaveFile::write(const std::string& bytes, const Origin& origin) const {
    const std::string note = origin.source + (origin.digest ? '\0' + std::to_string(*origin.digest) : "");
    if (pwrite(lock_, note.data(), note.size(), 0) < 0 || ftruncate(lock_, static_cast<off_t>(note.size())) != 0)
        fail(path());
    write_file(path(), bytes);
}

AutosaveFile::Origin AutosaveFile::origin() const {
    const std::string note = read_file(stem_ + std::string(lock_extension), mebibyte);
    const std::size_t end = note.find('\0');
    if (end == std::string::npos)
        return {note};
    return {note.substr(0, end), std::strtoull(&note[end + 1], nullptr, 10)};
}

void AutosaveFile::clear() const {
    remove_file(path());
}

} // namespace carom::inline app
