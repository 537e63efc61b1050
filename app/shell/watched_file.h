#pragma once

#include <cstdint>
#include <string>

namespace carom::inline app {

/// A text file as this window last read or wrote it, to tell when another program has changed it.
class WatchedFile {
public:
    /// No file, which never changes.
    WatchedFile() = default;
    WatchedFile(std::string path, std::uint64_t digest) : path_(std::move(path)), digest_(digest) {}
    /// Of the text, whatever its encoding and its line ends.
    static std::uint64_t digest_of(std::string bytes);

    const std::string& path() const { return path_; }
    std::uint64_t digest() const { return digest_; }
    /// Whether it now holds something else, which writing it would lose. This reads it.
    bool differs() const;
    /// Whether it may have been written since the last notice_change(). This is quick.
    bool touched() const { return stamp() != stamp_; }
    /// True once each time that it has been written, if it differs.
    bool notice_change();
    /// From now on it differs, whatever it holds.
    void forget_content() { digest_ = 0; }

private:
    struct Stamp {
        std::uint64_t inode = 0;
        std::int64_t size = 0, seconds = 0, nanoseconds = 0;

        bool operator==(const Stamp&) const = default;
    };
    Stamp stamp() const;

    std::string path_;
    std::uint64_t digest_ = 0;
    Stamp stamp_;
};

/// Whether both paths lead to one existing file.
bool same_file(const std::string& a, const std::string& b);

/// The bytes of a file that a mode opens or watches. Throws Error.
std::string read_document(const std::string& path);

} // namespace carom::inline app
