#include "collision/formula/jet.h"

#include "collision/formula/evaluate.h"

namespace carom::inline formulas {
namespace {

Jet quotient(const Jet& a, const Jet& b) {
    const double inverse = 1 / b.value();
    return a * b.chain(inverse, -inverse * inverse, 2 * inverse * inverse * inverse);
}

Jet arc_tangent(const Jet& a) {
    const double slope = 1 / (1 + a.value() * a.value());
    return a.chain(0, slope, -2 * a.value() * slope * slope);
}

Jet power(const Jet& a, const Jet& b, double value) {
    if (a.value() == 0)
        return a.chain(value, 0, 0);
    const double inverse = 1 / a.value();
    return (b * a.chain(std::log(std::abs(a.value())), inverse, -inverse * inverse)).chain(value, value, value);
}

/// The caller fills in the value `v`.
Jet derivatives(const Instruction& instruction, const Jet& a, const Jet& b, double v) {
    const double u = a.value(), n = instruction.value;
    switch (instruction.op) {
    case Op::exp:
        return a.chain(v, v, v);
    case Op::log:
        return a.chain(v, 1 / u, -1 / (u * u));
    case Op::sin:
        return a.chain(v, std::cos(u), -v);
    case Op::cos:
        return a.chain(v, -std::sin(u), -v);
    case Op::tan:
        return a.chain(v, 1 + v * v, 2 * v * (1 + v * v));
    case Op::asin:
    case Op::acos: {
        const double slope = (instruction.op == Op::asin ? 1 : -1) / std::sqrt(1 - u * u);
        return std::abs(u) == 1 ? Jet() : a.chain(v, slope, u * slope * slope * slope);
    }
    case Op::atan:
        return arc_tangent(a);
    case Op::whole_power:
        return a.chain(v, n * whole_power(u, n - 1), n * (n - 1) * whole_power(u, n - 2));
    case Op::divide:
        return quotient(a, b);
    case Op::atan2:
        if (std::abs(u) < std::abs(b.value()))
            return arc_tangent(quotient(a, b));
        return u == 0 ? Jet() : arc_tangent(quotient(b, a)) * -1;
    case Op::mod:
        return a + b * -std::floor(u / b.value());
    case Op::power:
        return power(a, b, v);
    default:
        return Jet();
    }
}

} // namespace

Jet rare_jet(const Instruction& instruction, const Jet& a, const Jet& b) {
    const double value = apply(instruction, a.value(), b.value());
    return derivatives(instruction, a, b, value).with_value(value);
}

} // namespace carom::inline formulas
