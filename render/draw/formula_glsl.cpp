#include "render/draw/formula_glsl.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace carom::inline render {
namespace {

constexpr std::array operation_names{"",       "x",    "y",     "z",           "negate", "square",   "sqrt",
                                     "abs",    "exp",  "log",   "sin",         "cos",    "tan",      "asin",
                                     "acos",   "atan", "floor", "whole_power", "add",    "subtract", "multiply",
                                     "divide", "min",  "max",   "atan2",       "mod",    "power"};
static_assert(operation_names.size() == static_cast<std::size_t>(Op::power) + 1);

/// What the shaders take for endless; see interval.glsl.
constexpr double largest = 1e30;

} // namespace

FormulaShader formula_shader(const Tape& tape) {
    FormulaShader shader;
    const auto constant = [&](double value) {
        shader.constants.push_back(static_cast<float>(std::clamp(value, -largest, largest)));
        const std::size_t index = shader.constants.size() - 1;
        return fmt::format("constants[{}][{}]", index / 4, index % 4);
    };
    const auto expression = [&](const Instruction& step) -> std::string {
        const char* name = operation_names[static_cast<std::size_t>(step.op)];
        if (step.op == Op::constant)
            return fmt::format("constant({})", constant(step.value));
        if (step.op == Op::whole_power)
            return fmt::format("op_{}(v{}, {})", name, step.a, constant(step.value));
        if (operand_count(step.op) == 2)
            return fmt::format("op_{}(v{}, v{})", name, step.a, step.b);
        return operand_count(step.op) == 1 ? fmt::format("op_{}(v{})", name, step.a) : name;
    };
    std::string body;
    for (std::size_t i = 0; i < tape.code.size(); ++i)
        body += fmt::format("T v{} = {}; ", i, expression(tape.code[i]));
    shader.constants.resize(shader.constants.size() / 4 * 4 + 4);
    shader.code = fmt::format("#define CONSTANT_COUNT {}\n#define FORMULA(T, constant) {}return v{};\n",
                              shader.constants.size() / 4, body, tape.code.size() - 1);
    return shader;
}

} // namespace carom::inline render
