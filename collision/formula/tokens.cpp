#include "collision/formula/tokens.h"

#include "collision/formula/formula.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace carom::inline formulas {
namespace {

/// Other spellings, as they arrive from other languages and from pasted text.
constexpr struct {
    std::string_view written, meant;
} spellings[] = {{"**", "^"}, {"\u2212", "-"}, {"\u00d7", "*"}, {"\u00b7", "*"}, {"\u03c0", "pi"}};

constexpr std::string_view no_break_space = "\u00a0";

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

bool continues_character(char c) {
    return (static_cast<unsigned char>(c) & 0xc0U) == 0x80U;
}

bool is_quote(char c) {
    return c == '\'' || c == '"';
}

/// Whether `rest` starts with a letter, or a later byte of one.
bool starts_with_letter(std::string_view rest, Dialect dialect) {
    if (rest.empty() || static_cast<unsigned char>(rest[0]) < 0x80 || dialect == Dialect::solid)
        return !rest.empty() && is_letter(rest[0]);
    return !rest.starts_with(no_break_space) &&
           std::ranges::none_of(spellings, [&](const auto& spelling) { return rest.starts_with(spelling.written); });
}

std::size_t name_length(std::string_view rest, const Token& place, Dialect dialect) {
    std::size_t length = is_quote(rest[0]) ? rest.find(rest[0], 1) + 1 : 1;
    if (length == 0)
        throw FormulaError(place.line, place.column, "this quote is never closed");
    const auto goes_on = [&] {
        const bool dot = dialect == Dialect::number && rest[length] == '.';
        return is_digit(rest[length]) || starts_with_letter(rest.substr(length + (dot ? 1 : 0)), dialect);
    };
    if (is_quote(rest[0]) && !rest.substr(length).starts_with('.'))
        throw FormulaError(place.line, place.column, "a name in quotes needs a reading, as in 'left ball'.speed");
    while (length < rest.size() && goes_on())
        ++length;
    return length;
}

[[noreturn]] void refuse_character(std::string_view rest, const Token& place, Dialect dialect) {
    const char c = rest.front();
    if ((c == '<' || c == '>') && dialect == Dialect::number)
        throw FormulaError(place.line, place.column, "there are no comparisons: step(b - a) is 1 if a <= b, or else 0");
    if (c == '<' || c == '>')
        throw FormulaError(place.line, place.column,
                           "there are no comparisons: the solid is where the formula is zero or less, so write "
                           "a - b for a <= b");
    if (c >= 0 && (c < ' ' || c == '\x7f'))
        throw FormulaError(place.line, place.column, "unexpected control character");
    const auto end = std::find_if_not(rest.begin() + 1, rest.end(), continues_character);
    throw FormulaError(place.line, place.column,
                       fmt::format("unexpected character '{}'", std::string_view(rest.begin(), end).substr(0, 4)));
}

/// Reads the token at the start of `rest`, and returns its length in bytes.
std::size_t read_token(std::string_view rest, Token& token, Dialect dialect) {
    for (const auto& [written, meant] : spellings)
        if (rest.starts_with(written)) {
            token.kind = is_letter(meant.front()) ? Token::Kind::name : Token::Kind::symbol;
            token.text = meant;
            return written.size();
        }
    std::size_t length = 1;
    if (is_digit(rest[0]) || (rest.size() > 1 && rest[0] == '.' && is_digit(rest[1]))) {
        token.kind = Token::Kind::number;
        const auto [end, fault] = std::from_chars(rest.data(), rest.data() + rest.size(), token.number);
        if (fault != std::errc{})
            throw FormulaError(token.line, token.column, "this number is out of range");
        length = static_cast<std::size_t>(end - rest.data());
    } else if (starts_with_letter(rest, dialect) || (dialect == Dialect::number && is_quote(rest[0]))) {
        token.kind = Token::Kind::name;
        length = name_length(rest, token, dialect);
    } else if (std::string_view("+-*/^()[],;=").find(rest[0]) != std::string_view::npos) {
        token.kind = Token::Kind::symbol;
    } else {
        refuse_character(rest, token, dialect);
    }
    token.text = rest.substr(0, length);
    return length;
}

} // namespace

DottedName split_name(std::string_view token) {
    const bool in_quotes = is_quote(token[0]);
    const std::size_t end = std::min(in_quotes ? token.find(token[0], 1) + 1 : token.find('.'), token.size());
    return {in_quotes ? token.substr(1, end - 2) : token.substr(0, end), token.substr(std::min(end + 1, token.size()))};
}

std::vector<Token> tokenise(std::string_view text, Dialect dialect) {
    std::vector<Token> tokens;
    Token place{.starts_line = true}, end;
    while (!text.empty()) {
        std::size_t length = text.starts_with(no_break_space) ? no_break_space.size() : 1;
        const char c = text.front();
        const bool is_token = length == 1 && std::string_view(" \t\r\n#").find(c) == std::string_view::npos;
        if (is_token)
            length = read_token(text, tokens.emplace_back(place), dialect);
        else if (c == '#')
            length = std::min(text.find('\n'), text.size());
        place.column += static_cast<int>(length) -
                        static_cast<int>(std::ranges::count_if(text.substr(0, length), continues_character));
        if (c == '\n')
            place = {.line = place.line + 1, .starts_line = true};
        if (is_token) {
            place.starts_line = false;
            end = place;
        }
        text.remove_prefix(length);
    }
    tokens.push_back(end);
    return tokens;
}

} // namespace carom::inline formulas
