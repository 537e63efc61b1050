#pragma once

// The formula language for plain numbers: no solids and no coordinates, but names that the caller gives a meaning.

#include "collision/formula/tape.h"

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace carom::inline formulas {

/// A function of any number of variables. It never changes, so any number of threads may evaluate it at once.
struct Expression {
    Tape tape; ///< Each Op::x reads the variable whose index is its `value`.

    /// NaN where it has no value. It allocates nothing, unless it is very long.
    double operator()(std::span<const double> variables) const;
    /// Its value, if it has no variables.
    std::optional<double> constant() const;
};

/// A name such as `angle`, `ball.position.y` or `'left ball'.speed`.
struct DottedName {
    std::string_view head; ///< Without its quotes.
    std::string_view rest; ///< After the first dot.
};

/// What a name stands for: a number, or else the variable with this index.
struct NameMeaning {
    std::optional<double> number;
    std::size_t variable = 0;
};

/// Throws Error for a name that means nothing.
using NameResolver = std::function<NameMeaning(const DottedName&)>;

/// Throws FormulaError.
Expression compile_expression(std::string_view text, const NameResolver& resolve);

/// Whether the text is one name that needs no quotes.
bool is_plain_name(std::string_view text);
/// The name as a formula must spell it, in quotes if need be.
std::string spelled_name(std::string_view name);
/// Whether `text` has a dotted name with this head.
bool mentions(std::string_view text, const std::function<bool(const std::string&)>& head);
/// `text` with the head of each dotted name replaced.
std::string with_heads_renamed(std::string_view text, const std::function<std::string(const std::string&)>& new_name);

} // namespace carom::inline formulas
