#pragma once

#include "collision/formula/tape.h"

#include <span>
#include <string_view>

namespace carom::inline formulas {

/// A function that every formula can call.
struct LibraryFunction {
    enum class Group { solid, combination, placement, maths };

    Group group;
    std::string_view name;
    std::string_view arguments; ///< Their names, with commas between. A last "..." stands for any number more.
    std::string_view summary;
    std::string_view body; ///< In the formula language. Empty for `remap` and for those that are one operation.
    Op op = Op::constant;

    bool takes(std::size_t count) const;
};

/// A name appears once for each number of arguments that it takes.
std::span<const LibraryFunction> formula_library();

} // namespace carom::inline formulas
