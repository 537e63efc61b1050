#pragma once

#include <string>
#include <string_view>

namespace carom {

void append_utf8(std::string& text, char32_t code);

/// Removes the first character from text that is not empty, and gives its code point. A byte that does not start a
/// UTF-8 sequence is read as Windows-1252.
char32_t take_character(std::string_view& text);

/// Unpaired surrogates and a last odd byte become the replacement character.
std::string utf16_to_utf8(std::string_view bytes, bool big_endian);

bool is_ascii(std::string_view text);

} // namespace carom
