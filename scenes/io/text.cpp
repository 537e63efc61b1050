#include "scenes/io/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

namespace carom::inline io {
namespace {

constexpr std::size_t longest_citation = 60;

char lowercase(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

template <class Number>
std::optional<Number> parse_whole(std::string_view text) {
    if (text.size() > 1 && text[0] == '+' && text[1] != '-')
        text.remove_prefix(1);
    Number number{};
    const char* end = text.data() + text.size();
    const auto result = std::from_chars(text.data(), end, number);
    return result.ec == std::errc{} && result.ptr == end ? std::optional{number} : std::nullopt;
}

} // namespace

std::optional<double> parse_number(std::string_view text) {
    const std::optional<double> number = parse_whole<double>(text);
    return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
    return parse_whole<std::int64_t>(text);
}

std::string format_number(double number) {
    return fmt::format("{}", number);
}

std::string counted(std::size_t count, std::string_view noun, std::string_view plural) {
    std::string digits = std::to_string(count);
    for (std::size_t left = digits.size(); left > 3; left -= 3)
        digits.insert(left - 3, 1, ',');
    if (count == 1)
        return fmt::format("1 {}", noun);
    return plural.empty() ? fmt::format("{} {}s", digits, noun) : fmt::format("{} {}", digits, plural);
}

std::string lowercase(std::string_view text) {
    std::string result{text};
    for (char& c : result)
        c = lowercase(c);
    return result;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](char x, char y) { return lowercase(x) == lowercase(y); });
}

std::string_view trim(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::vector<std::string_view> split_at(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> pieces;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
        pieces.push_back(trim(text.substr(start, end - start)));
        start = end + 1;
    }
    return pieces;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
    // Longer text is no word; cutting it bounds the quadratic cost.
    constexpr std::size_t longest_word = 128;
    const std::string x = lowercase(a.substr(0, longest_word)), y = lowercase(b.substr(0, longest_word));
    std::vector<std::size_t> older(y.size() + 1), old(y.size() + 1), row(y.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= x.size(); ++i) {
        older.swap(old);
        old.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= y.size(); ++j) {
            row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (x[i - 1] != y[j - 1])});
            if (i > 1 && j > 1 && x[i - 1] == y[j - 2] && x[i - 2] == y[j - 1])
                row[j] = std::min(row[j], older[j - 2] + 1);
        }
    }
    return row.back();
}

std::string_view nearest_word(std::string_view word, std::span<const std::string_view> known) {
    std::string_view nearest;
    double least = HUGE_VAL;
    for (const std::string_view candidate : known) {
        // As a share of the length, so that short words do not win by being short; "pos" is close to "position".
        const bool abbreviated = word.size() > 1 && equal_ignoring_case(word, candidate.substr(0, word.size()));
        const double distance = (abbreviated ? 0.4 : 1) * static_cast<double>(edit_distance(word, candidate)) /
                                static_cast<double>(std::max({word.size(), candidate.size(), std::size_t{1}}));
        if (distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

std::string printable(std::string_view text) {
    std::string result;
    for (const unsigned char c : valid_utf8(text)) {
        // The controls from U+0080 take two bytes.
        if (c < 0xa0 && result.ends_with('\xc2'))
            result.back() = '?';
        else
            result += c == '\t' || c == '\n' ? ' ' : c < 0x20 || c == 0x7f ? '?' : static_cast<char>(c);
    }
    return result;
}

std::string_view shortened(std::string_view text, std::size_t characters) {
    std::size_t end = 0;
    for (std::size_t i = 0; i < characters && end < text.size(); ++i) {
        const std::size_t start = end++;
        while (end < std::min(start + 4, text.size()) && (text[end] & 0xc0) == 0x80)
            ++end;
    }
    return text.substr(0, end);
}

std::string cited(std::string_view text) {
    const std::string_view start = shortened(text, longest_citation);
    return fmt::format("'{}{}'", printable(start), start.size() < text.size() ? "..." : "");
}

std::string csv_field(std::string_view text) {
    std::string field = valid_utf8(text);
    const std::size_t first = text.find_first_not_of(' ');
    if (first != std::string_view::npos && text.find_first_of("=+-@\t\r\n", first) == first)
        field.insert(0, 1, '\'');
    if (field.find_first_of(",;\"\t\r\n") == std::string::npos && trim(field).size() == field.size())
        return field;
    std::string quoted = "\"";
    for (const char c : field)
        quoted.append(c == '"' ? 2 : 1, c);
    return quoted + '"';
}

std::string html_escape(std::string_view text) {
    constexpr std::string_view special = "&<>\"'";
    constexpr std::string_view entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    std::string result;
    for (const char c : valid_utf8(text)) {
        if (const std::size_t index = special.find(c); index != std::string_view::npos)
            result += entities[index];
        else
            result += c;
    }
    return result;
}

} // namespace carom::inline io
