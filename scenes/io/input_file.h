#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace carom::inline io {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20U;

/// The bytes of a file, or of a pipe that the shell opened. Throws Error, naming the file, if it cannot be read, holds
/// more than `max_bytes`, or is something that could make the reader wait: a named pipe, a device or a socket.
std::string read_file(const std::string& path, std::size_t max_bytes);

/// Text as people save it, turned into valid UTF-8 with '\n' line ends. Takes UTF-8 and UTF-16 of either byte order,
/// with or without a byte-order mark, and CRLF or CR line ends. Bytes that are not UTF-8 are read as Windows-1252.
std::string decode_text(std::string bytes);

/// read_file, then decode_text. Also throws Error if the file is not text.
std::string read_text_file(const std::string& path, std::size_t max_bytes);

} // namespace carom::inline io
