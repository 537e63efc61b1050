#pragma once

#include "collision/formula/tape.h"

#include <carom/error.h>
#include <carom/solid.h>

#include <string>
#include <string_view>

namespace carom::inline formulas {

inline constexpr std::size_t max_formula_bytes = 65536;
inline constexpr int max_formula_nesting = 200;
inline constexpr std::size_t max_formula_operations = 5000; ///< After ready-made solids and moves are expanded.

/// A mistake in a formula's text. what() is "line 2, column 7: cause", or "column 7: cause" on the first line.
class FormulaError : public Error {
public:
    FormulaError(int at_line, int at_column, const std::string& why);

    int line, column; ///< From 1; columns count characters.
    std::string cause;
};

/// Declared as `param radius = 0.5 in [0.1, 1]`; the range is for sliders, and is optional.
struct Parameter {
    std::string name;
    double value = 0; ///< The one the tape was compiled with.
    double default_value = 0;
    double low = 0, high = 1;
};

struct Formula {
    Tape tape;
    std::vector<Parameter> parameters; ///< In the order of the text.
};

/// Compiles `text` (see docs/formulas.md) with `values` in place of its parameters' defaults.
/// Throws FormulaError for a mistake in the text, and Error for a value that names no parameter or is not finite.
Formula compile_formula(std::string_view text, const ParameterValues& values = {});

} // namespace carom::inline formulas
