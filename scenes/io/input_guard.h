#pragma once

#include <cstdint>
#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace carom::inline io {

/// While one lives, no file is both read by read_file and written by OutputFile, under any of its names. Readers follow
/// references from file to file on many threads, so the watch is kept for the whole process, where files are opened.
/// Make it before the work starts. There can be one at a time.
class InputGuard {
public:
    /// `targets` will be written later: reading one fails at once, before any long work.
    explicit InputGuard(const std::vector<std::string>& targets);
    InputGuard(const InputGuard&) = delete;
    InputGuard& operator=(const InputGuard&) = delete;
    ~InputGuard();

    /// Each throws Error if the file is used the other way too, and does nothing if there is no guard.
    static void note_input(const std::string& path);
    static void check_output(const std::string& path);

private:
    using FileId = std::pair<std::uint64_t, std::uint64_t>;

    std::mutex mutex_;
    std::set<FileId> inputs_, targets_;
};

} // namespace carom::inline io
