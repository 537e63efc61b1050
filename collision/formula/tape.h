#pragma once

#include <cstdint>
#include <vector>

namespace carom::inline formulas {

/// NaN means "outside", so `min` ignores a NaN operand; every other operation passes it on.
enum class Op : std::uint8_t {
    constant, ///< `value`.
    x,
    y,
    z,

    negate,
    square,
    sqrt,
    abs,
    exp,
    log,
    sin,
    cos,
    tan,
    asin,
    acos,
    atan,
    floor,
    whole_power, ///< a to the power `value`, a whole number of 3 or more; a may be negative.

    add,
    subtract,
    multiply,
    divide,
    min,
    max,
    atan2, ///< atan2(a, b), as in C.
    mod,   ///< a - b floor(a / b).
    power  ///< a to the power b; NaN where a is negative, unless b is whole.
};

constexpr int operand_count(Op op) {
    return op < Op::negate ? 0 : op < Op::add ? 1 : 2;
}

struct Instruction {
    Op op = Op::constant;
    std::uint32_t a = 0, b = 0; ///< Indices of earlier instructions; zero where the operation has no such operand.
    double value = 0;           ///< Always finite.

    bool operator==(const Instruction&) const = default;
};

/// A function of x, y and z as straight-line code. The last instruction is the result, and all the others feed it.
struct Tape {
    std::vector<Instruction> code;

    bool operator==(const Tape&) const = default;
};

/// The tape of instruction `result` of `code`: it and the instructions that feed it.
Tape extract_tape(const std::vector<Instruction>& code, std::uint32_t result);

} // namespace carom::inline formulas
