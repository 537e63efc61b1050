#include "scenes/io/input_file.h"

#include "scenes/io/input_guard.h"
#include "scenes/io/paths.h"
#include "scenes/io/text.h"

#include <carom/error.h>
#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <linux/magic.h>
#include <memory>
#include <sys/stat.h>
#include <sys/vfs.h>

namespace carom::inline io {
namespace {

/// Null unless the text is UTF-16. Without a mark, that shows in the first character, which our formats keep to ASCII.
const char* utf16_encoding(std::string_view bytes) {
    if (bytes.starts_with("\xff\xfe") || (bytes.size() > 1 && bytes[0] != 0 && bytes[1] == 0))
        return "UTF-16LE";
    if (bytes.starts_with("\xfe\xff") || (bytes.size() > 1 && bytes[0] == 0 && bytes[1] != 0))
        return "UTF-16BE";
    return nullptr;
}

/// As in `carom simulate <(make_scene)`. Its writer is already there, while that of a named pipe may never come.
bool is_pipe_from_shell(const std::string& path) {
    struct statfs system {};
    return names_a_descriptor(path) && statfs(path.c_str(), &system) == 0 && system.f_type == PIPEFS_MAGIC;
}

void unify_line_ends(std::string& text) {
    std::size_t kept = text.find('\r');
    if (kept == std::string::npos)
        return;
    for (std::size_t i = kept; i < text.size(); ++i)
        if (text[i] != '\r' || text[i + 1] != '\n')
            text[kept++] = text[i] == '\r' ? '\n' : text[i];
    text.resize(kept);
}

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};

} // namespace

std::string read_file(const std::string& path, std::size_t max_bytes) {
    const auto failure = [&](std::string_view cause) { return Error{fmt::format("{}: {}", printable(path), cause)}; };
    const auto too_large = [&] {
        return failure(fmt::format("the file is larger than the limit of {:g} MiB", double(max_bytes) / mebibyte));
    };
    const auto unreadable = [&] {
        return failure(errno == ENOENT ? "no such file" : fmt::format("cannot read it: {}", std::strerror(errno)));
    };

    // Merely opening a pipe or a device can wait for ever.
    struct stat status {};
    if (stat(path.c_str(), &status) != 0)
        throw unreadable();
    const bool regular = S_ISREG(status.st_mode);
    if (!regular && !is_pipe_from_shell(path))
        throw failure(fmt::format("this is a {}, not a file", S_ISDIR(status.st_mode)    ? "folder"
                                                              : S_ISFIFO(status.st_mode) ? "pipe"
                                                              : S_ISSOCK(status.st_mode) ? "socket"
                                                                                         : "device"));
    InputGuard::note_input(path);
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | (regular ? O_NONBLOCK : 0));
    const std::unique_ptr<std::FILE, CloseFile> file{descriptor < 0 ? nullptr : fdopen(descriptor, "rb")};
    if (!file)
        throw unreadable();
    if (static_cast<std::size_t>(status.st_size) > max_bytes)
        throw too_large();

    std::string bytes;
    bytes.reserve(status.st_size);
    char block[1U << 16U];
    while (const std::size_t count = std::fread(block, 1, sizeof block, file.get())) {
        if (count > max_bytes - bytes.size())
            throw too_large();
        bytes.append(block, count);
    }
    if (std::ferror(file.get()))
        throw unreadable();
    return bytes;
}

std::string decode_text(std::string bytes) {
    const char* utf16 = utf16_encoding(bytes);
    bytes = utf16 ? to_utf8(bytes, utf16) : valid_utf8(bytes);
    if (bytes.starts_with("\ufeff"))
        bytes.erase(0, 3);
    unify_line_ends(bytes);
    // DOS programs end their text with Ctrl-Z.
    if (bytes.ends_with('\x1a'))
        bytes.pop_back();
    return bytes;
}

std::string read_text_file(const std::string& path, std::size_t max_bytes) {
    std::string text = decode_text(read_file(path, max_bytes));
    if (text.find('\0') != std::string::npos)
        throw Error{fmt::format("{}: this is not a text file in UTF-8 or UTF-16", printable(path))};
    return text;
}

} // namespace carom::inline io
