#pragma once

#include "collision/formula/expression.h"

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

/// A formula gives a solid or a number. In the latter, names may have dots, quotes and letters of any alphabet.
enum class Dialect { solid, number };

/// Splits a formula, leaving out spaces and comments. The last token is the end. Throws FormulaError.
std::vector<Token> tokenise(std::string_view text, Dialect dialect = Dialect::solid);

DottedName split_name(std::string_view token);

} // namespace carom::inline formulas
