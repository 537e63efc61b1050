#pragma once

#include "scenes/parts/part_files.h"
#include "tests/support/temporary_folder.h"

#include <carom/error.h>
#include <doctest/doctest.h>

namespace carom {

/// Loads a file of this name and content.
inline LoadedParts load_content(const std::string& name, std::string_view content) {
    return load_parts({TemporaryFolder{}.write(name, content)});
}

/// Checks that a file is refused by name, with a message that holds `cause`.
inline void check_refused(const std::string& name, std::string_view content, const std::string& cause) {
    std::string message = "accepted";
    try {
        load_content(name, content);
    } catch (const Error& error) {
        message = error.what();
    }
    INFO(name, ": ", message, "; expected: ", cause);
    CHECK(message.find("/" + name + ":") != std::string::npos);
    CHECK(message.find(cause) != std::string::npos);
}

inline void check_bounds(const Part& part, const Vec3& low, const Vec3& high, double tolerance = 1e-9) {
    CHECK(distance(part.mesh.bounds().min, low) <= tolerance);
    CHECK(distance(part.mesh.bounds().max, high) <= tolerance);
}

/// `text` with every `old` in it changed.
inline std::string with_replaced(std::string text, std::string_view old, std::string_view changed) {
    REQUIRE(text.find(old) != std::string::npos);
    for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += changed.size())
        text.replace(at, old.size(), changed);
    return text;
}

/// Of ASCII text, with no byte-order mark.
inline std::string as_utf16(std::string_view text, bool big_endian) {
    std::string bytes;
    for (const char c : text)
        bytes += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
    return bytes;
}

} // namespace carom
