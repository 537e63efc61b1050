#include "collision/formula/evaluate.h"

#include <algorithm>

namespace carom::inline formulas {
namespace {

/// Calls `use` with the instruction's operation as a function of two numbers, so that a loop can hoist the choice.
template <class Use>
[[gnu::always_inline]] inline auto with_operation(const Instruction& instruction, const Use& use) {
    // clang-format off
    switch (instruction.op) {
    case Op::negate:      return use([](double a, double) { return -a; });
    case Op::square:      return use([](double a, double) { return a * a; });
    case Op::sqrt:        return use([](double a, double) { return std::sqrt(a); });
    case Op::abs:         return use([](double a, double) { return std::abs(a); });
    case Op::exp:         return use([](double a, double) { return std::exp(a); });
    case Op::log:         return use([](double a, double) { return std::log(a); });
    case Op::sin:         return use([](double a, double) { return std::sin(a); });
    case Op::cos:         return use([](double a, double) { return std::cos(a); });
    case Op::tan:         return use([](double a, double) { return std::tan(a); });
    case Op::asin:        return use([](double a, double) { return std::asin(a); });
    case Op::acos:        return use([](double a, double) { return std::acos(a); });
    case Op::atan:        return use([](double a, double) { return std::atan(a); });
    case Op::floor:       return use([](double a, double) { return std::floor(a); });
    case Op::whole_power: return use([&](double a, double) { return whole_power(a, instruction.value); });
    case Op::add:         return use([](double a, double b) { return a + b; });
    case Op::subtract:    return use([](double a, double b) { return a - b; });
    case Op::multiply:    return use([](double a, double b) { return a * b; });
    case Op::divide:      return use([](double a, double b) { return a / b; });
    case Op::min:         return use([](double a, double b) { return min_takes_first(a, b) ? a : b; });
    case Op::max:         return use([](double a, double b) { return max_takes_first(a, b) ? a : b; });
    case Op::atan2:       return use([](double a, double b) { return std::atan2(a, b); });
    case Op::mod:         return use([](double a, double b) { return a - b * std::floor(a / b); });
    case Op::power:       return use([](double a, double b) { return std::isunordered(a, b) ? a + b : std::pow(a, b); });
    default:              return use([&](double, double) { return instruction.value; });
    }
    // clang-format on
}

double leaf_value(const Instruction& leaf, const Vec3& point) {
    return leaf.op == Op::constant ? leaf.value : leaf.op == Op::x ? point.x : leaf.op == Op::y ? point.y : point.z;
}

} // namespace

double whole_power(double base, double exponent) {
    double result = 1;
    for (auto bits = static_cast<unsigned>(exponent); bits != 0; bits >>= 1U) {
        if (bits & 1U)
            result *= base;
        base *= base;
    }
    return result;
}

double apply(const Instruction& instruction, double a, double b) {
    return with_operation(instruction, [&](const auto& operation) { return operation(a, b); });
}

double evaluate(const Tape& tape, const Vec3& point) {
    return with_slots<double>(tape.code.size(), [&](double* slots) {
        double* next = slots;
        for (const Instruction& step : tape.code)
            *next++ = operand_count(step.op) == 0 ? leaf_value(step, point)
                                                  : with_operation(step, [&](const auto& operation) {
                                                        return operation(slots[step.a], slots[step.b]);
                                                    });
        return next[-1];
    });
}

void evaluate(const Tape& tape, std::span<const Vec3> points, std::span<double> values) {
    constexpr std::size_t width = 16;
    using Row = std::array<double, width>;
    with_slots<Row>(tape.code.size(), [&](Row* rows) {
        for (std::size_t first = 0; first < points.size(); first += width) {
            const std::size_t count = std::min(width, points.size() - first);
            Row* next = rows;
            for (const Instruction& step : tape.code) {
                double* __restrict out = (next++)->data();
                if (operand_count(step.op) == 0)
                    for (std::size_t k = 0; k < width; ++k)
                        out[k] = leaf_value(step, points[first + std::min(k, count - 1)]);
                else
                    with_operation(step, [&, a = rows[step.a], b = rows[step.b]](const auto& operation) {
                        for (std::size_t k = 0; k < width; ++k)
                            out[k] = operation(a[k], b[k]);
                    });
            }
            std::copy_n(next[-1].begin(), count, values.subspan(first).begin());
        }
    });
}

} // namespace carom::inline formulas
