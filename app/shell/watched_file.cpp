#include "app/shell/watched_file.h"

#include "scenes/io/input_file.h"
#include "scenes/io/paths.h"

#include <carom/error.h>

#include <filesystem>
#include <sys/stat.h>
#include <utility>

namespace carom::inline app {

bool same_file(const std::string& a, const std::string& b) {
    std::error_code missing;
    return std::filesystem::equivalent(a, b, missing);
}

std::string read_document(const std::string& path) {
    return read_file(path, 256 * mebibyte);
}

std::uint64_t WatchedFile::digest_of(std::string bytes) {
    return std::hash<std::string>{}(decode_text(std::move(bytes)));
}

bool WatchedFile::differs() const {
    try {
        return is_regular_file(path_) && digest_of(read_document(path_)) != digest_;
    } catch (const Error&) {
        return true;
    }
}

bool WatchedFile::notice_change() {
    const Stamp now = stamp();
    // An editor may empty a file before it writes it.
    return std::exchange(stamp_, now) != now && now.size > 0 && differs();
}

WatchedFile::Stamp WatchedFile::stamp() const {
    struct stat status {};
    if (stat(path_.c_str(), &status) != 0)
        return {};
    return {status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

} // namespace carom::inline app
