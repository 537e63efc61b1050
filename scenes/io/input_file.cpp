#include "scenes/io/input_file.h"

#include "scenes/io/text.h"
#include "scenes/io/unicode.h"

#include <carom/error.h>
#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <sys/stat.h>

namespace carom {
namespace {

enum class Encoding { bytes, utf16_little, utf16_big };

Encoding detect_encoding(std::string_view bytes) {
    if (bytes.starts_with("\xff\xfe"))
        return Encoding::utf16_little;
    if (bytes.starts_with("\xfe\xff"))
        return Encoding::utf16_big;
    // Our formats are mostly ASCII, so UTF-16 with no mark shows as zeros in every other byte.
    const std::string_view sample = bytes.substr(0, 1024);
    std::size_t zeros[2] = {0, 0};
    for (std::size_t i = 0; i < sample.size(); ++i)
        zeros[i % 2] += sample[i] == 0;
    const auto dominates = [&](int side) { return 8 * zeros[side] > sample.size() && zeros[side] > 8 * zeros[!side]; };
    return dominates(1) ? Encoding::utf16_little : dominates(0) ? Encoding::utf16_big : Encoding::bytes;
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

    const std::unique_ptr<std::FILE, CloseFile> file{std::fopen(path.c_str(), "rbe")};
    struct stat status {};
    if (!file || fstat(fileno(file.get()), &status) != 0)
        throw failure(errno == ENOENT ? "no such file" : fmt::format("cannot read it: {}", std::strerror(errno)));
    if (S_ISDIR(status.st_mode))
        throw failure("this is a folder, not a file");
    if (!S_ISREG(status.st_mode) && !S_ISFIFO(status.st_mode))
        throw failure("this is a device, not a file");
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
        throw failure(fmt::format("cannot read it: {}", std::strerror(errno)));
    return bytes;
}

std::string decode_text(std::string bytes) {
    if (const Encoding encoding = detect_encoding(bytes); encoding != Encoding::bytes)
        bytes = utf16_to_utf8(bytes, encoding == Encoding::utf16_big);
    if (bytes.starts_with("\xef\xbb\xbf"))
        bytes.erase(0, 3);
    if (!is_ascii(bytes))
        bytes = valid_utf8(bytes);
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

} // namespace carom
