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

[[noreturn]] void refuse_character(std::string_view rest, const Token& place) {
    const char c = rest.front();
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
std::size_t read_token(std::string_view rest, Token& token) {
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
    } else if (is_letter(rest[0])) {
        token.kind = Token::Kind::name;
        while (length < rest.size() && (is_letter(rest[length]) || is_digit(rest[length])))
            ++length;
    } else if (std::string_view("+-*/^()[],;=").find(rest[0]) != std::string_view::npos) {
        token.kind = Token::Kind::symbol;
    } else {
        refuse_character(rest, token);
    }
    token.text = rest.substr(0, length);
    return length;
}

} // namespace

std::vector<Token> tokenise(std::string_view text) {
    std::vector<Token> tokens;
    Token place{.starts_line = true}, end;
    while (!text.empty()) {
        std::size_t length = text.starts_with(no_break_space) ? no_break_space.size() : 1;
        const char c = text.front();
        const bool is_token = length == 1 && std::string_view(" \t\r\n#").find(c) == std::string_view::npos;
        if (is_token)
            length = read_token(text, tokens.emplace_back(place));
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
