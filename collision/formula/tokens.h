#pragma once

#include <string_view>
#include <vector>

namespace carom::inline formulas {

struct Token {
    enum class Kind { number, name, symbol, end };

    Kind kind = Kind::end;
    std::string_view text;
    double number = 0;
    int line = 1, column = 1;
    bool starts_line = false;

    bool is(std::string_view symbol) const { return kind == Kind::symbol && text == symbol; }
};

/// Splits a formula, leaving out spaces and comments. The last token is the end. Throws FormulaError.
std::vector<Token> tokenise(std::string_view text);

} // namespace carom::inline formulas
