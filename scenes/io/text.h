#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace carom::inline io {

/// The number that is the whole of `text`, in any locale. Takes a leading '+'. NaN and infinity give nothing.
std::optional<double> parse_number(std::string_view text);
std::optional<std::int64_t> parse_integer(std::string_view text);

/// The shortest text that reads back as `number`.
std::string format_number(double number);

/// "1 part", "1,200 parts". The plural is `noun` with an s unless it is given.
std::string counted(std::size_t count, std::string_view noun, std::string_view plural = {});

/// ASCII letters alone change case.
std::string lowercase(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);
std::string_view trim(std::string_view text);
/// The trimmed pieces between any of `separators`, empty ones too.
std::vector<std::string_view> split_at(std::string_view text, std::string_view separators);

/// How many letters must be added, dropped, changed or swapped to turn one word into the other, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b);

/// The known word that `word` is most likely a misspelling of; empty only if `known` is.
std::string_view nearest_word(std::string_view word, std::span<const std::string_view> known);

/// Text in an encoding that iconv knows, as UTF-8. What is no character becomes the replacement character.
std::string to_utf8(std::string_view bytes, const std::string& encoding);

/// `text` with any bytes that are not UTF-8 read as Windows-1252.
std::string valid_utf8(std::string_view text);

/// Users' text made safe for a terminal or a one-line label: valid UTF-8, with control characters replaced.
std::string printable(std::string_view text);

/// The start of `text`, up to a count of characters.
std::string_view shortened(std::string_view text, std::size_t characters);

/// Users' text as messages cite it: printable, cut short if it is long, and in single quotes.
std::string cited(std::string_view text);

/// Users' text as one CSV field, quoted where it must be. Text that a spreadsheet would run as a formula gets a
/// leading apostrophe. Numbers and the program's own labels need not pass through here.
std::string csv_field(std::string_view text);

/// Users' text for HTML or SVG content, or for an attribute in quotes.
std::string html_escape(std::string_view text);

} // namespace carom::inline io
