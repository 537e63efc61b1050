// The functions of text.h that convert between encodings.

#include "scenes/io/text.h"

#include <carom/error.h>

#include <algorithm>
#include <cerrno>
#include <iconv.h>

namespace carom::inline io {
namespace {

class Converter {
public:
    Converter(const char* from, const char* to) : handle_{iconv_open(to, from)} {
        if (reinterpret_cast<std::intptr_t>(handle_) == -1)
            throw Error{std::string{"this system cannot convert text from "} + from};
    }
    Converter(const Converter&) = delete;
    Converter& operator=(const Converter&) = delete;
    ~Converter() { iconv_close(handle_); }

    /// Takes from `bytes` up to the first that starts no character, and gives what they convert to.
    std::string take(std::string_view& bytes) {
        std::string text;
        for (bool more = true; more;) {
            char block[4096], *in = const_cast<char*>(bytes.data()), *out = block;
            std::size_t left = bytes.size(), room = sizeof block;
            more = iconv(handle_, &in, &left, &out, &room) == static_cast<std::size_t>(-1) && errno == E2BIG;
            text.append(block, out);
            bytes = {in, left};
        }
        return text;
    }

    /// Converts it all. `unit` bytes at a time are replaced where there is no character.
    std::string convert(std::string_view bytes, std::size_t unit) {
        std::string text = take(bytes);
        while (!bytes.empty()) {
            bytes.remove_prefix(std::min(unit, bytes.size()));
            text += "\ufffd" + take(bytes);
        }
        return text;
    }

private:
    iconv_t handle_;
};

} // namespace

std::string to_utf8(std::string_view bytes, const std::string& encoding) {
    const std::size_t unit = encoding.starts_with("UTF-16") ? 2 : encoding.starts_with("UTF-32") ? 4 : 1;
    return Converter{encoding.c_str(), "UTF-8"}.convert(bytes, unit);
}

std::string valid_utf8(std::string_view text) {
    if (std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; }))
        return std::string{text};
    // Unlike UTF-8 itself as the target, this refuses what lies beyond Unicode.
    Converter checker{"UTF-8", "UTF-16LE"}, western{"WINDOWS-1252", "UTF-8"};
    constexpr std::size_t block_size = 256;
    std::string result;
    while (!text.empty()) {
        std::string_view block = text.substr(0, block_size);
        checker.take(block);
        const auto valid = static_cast<std::size_t>(block.data() - text.data());
        result += valid > 0 ? text.substr(0, valid) : western.convert(text.substr(0, 1), 1);
        text.remove_prefix(std::max<std::size_t>(valid, 1));
    }
    return result;
}

} // namespace carom::inline io
