#include "collision/formula/evaluate.h"

#include <algorithm>

namespace carom::inline formulas {
namespace {

double whole_power(double base, double exponent) {
    double result = 1;
    for (auto bits = static_cast<unsigned>(exponent); bits != 0; bits >>= 1U) {
        if (bits & 1U)
            result *= base;
        base *= base;
    }
    return result;
}

bool min_takes_first(double a, double b) {
    return a <= b || std::isnan(b);
}

bool max_takes_first(double a, double b) {
    return a >= b || std::isnan(a);
}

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

[[gnu::always_inline]] inline Vec3 rolled(const Vec3& v) {
    return {v.y, v.z, v.x};
}

/// g(a), given g and its two derivatives at a's value.
[[gnu::always_inline]] inline Jet chain(const Jet& a, double value, double slope, double bend) {
    const Vec3 bent = bend * a.gradient;
    return {value, slope * a.gradient, slope * a.pure + bent * a.gradient, slope * a.mixed + bent * rolled(a.gradient)};
}

[[gnu::always_inline]] inline Jet sum(const Jet& a, const Jet& b, double weight) {
    return {a.value + weight * b.value, a.gradient + weight * b.gradient, a.pure + weight * b.pure,
            a.mixed + weight * b.mixed};
}

Jet product(const Jet& a, const Jet& b) {
    return {a.value * b.value, a.value * b.gradient + b.value * a.gradient,
            a.value * b.pure + b.value * a.pure + 2.0 * a.gradient * b.gradient,
            a.value * b.mixed + b.value * a.mixed + a.gradient * rolled(b.gradient) + b.gradient * rolled(a.gradient)};
}

Jet quotient(const Jet& a, const Jet& b) {
    const double inverse = 1 / b.value;
    return product(a, chain(b, inverse, -inverse * inverse, 2 * inverse * inverse * inverse));
}

Jet arc_tangent(const Jet& a) {
    const double slope = 1 / (1 + a.value * a.value);
    return chain(a, 0, slope, -2 * a.value * slope * slope);
}

Jet power(const Jet& a, const Jet& b, double value) {
    if (a.value == 0)
        return chain(a, value, 0, 0);
    const double inverse = 1 / a.value;
    return chain(product(b, chain(a, std::log(std::abs(a.value)), inverse, -inverse * inverse)), value, value, value);
}

/// The derivatives of the rarer operations; the caller fills in the value `v`.
Jet derivatives(const Instruction& instruction, const Jet& a, const Jet& b, double v) {
    const double u = a.value, n = instruction.value;
    switch (instruction.op) {
    case Op::exp:
        return chain(a, v, v, v);
    case Op::log:
        return chain(a, v, 1 / u, -1 / (u * u));
    case Op::sin:
        return chain(a, v, std::cos(u), -v);
    case Op::cos:
        return chain(a, v, -std::sin(u), -v);
    case Op::tan:
        return chain(a, v, 1 + v * v, 2 * v * (1 + v * v));
    case Op::asin:
    case Op::acos: {
        const double slope = (instruction.op == Op::asin ? 1 : -1) / std::sqrt(1 - u * u);
        return std::abs(u) == 1 ? Jet{} : chain(a, v, slope, u * slope * slope * slope);
    }
    case Op::atan:
        return arc_tangent(a);
    case Op::whole_power:
        return chain(a, v, n * whole_power(u, n - 1), n * (n - 1) * whole_power(u, n - 2));
    case Op::divide:
        return quotient(a, b);
    case Op::atan2:
        if (std::abs(u) < std::abs(b.value))
            return arc_tangent(quotient(a, b));
        return u == 0 ? Jet{} : sum({}, arc_tangent(quotient(b, a)), -1);
    case Op::mod:
        return sum(a, b, -std::floor(u / b.value));
    case Op::power:
        return power(a, b, v);
    default:
        return {};
    }
}

[[gnu::always_inline]] inline Jet jet_of(const Instruction& instruction, const Jet& a, const Jet& b, const Vec3& p) {
    switch (instruction.op) {
    case Op::constant:
        return {instruction.value};
    case Op::x:
        return {p.x, {1, 0, 0}};
    case Op::y:
        return {p.y, {0, 1, 0}};
    case Op::z:
        return {p.z, {0, 0, 1}};
    case Op::negate:
        return {-a.value, -a.gradient, -a.pure, -a.mixed};
    case Op::abs:
        return a.value < 0 ? Jet{-a.value, -a.gradient, -a.pure, -a.mixed} : a;
    case Op::square:
        return chain(a, a.value * a.value, 2 * a.value, 2);
    case Op::sqrt: {
        const double root = std::sqrt(a.value), slope = root == 0 ? 0 : 0.5 / root;
        return chain(a, root, slope, -2 * slope * slope * slope);
    }
    case Op::add:
        return sum(a, b, 1);
    case Op::subtract:
        return sum(a, b, -1);
    case Op::multiply:
        return product(a, b);
    case Op::min:
        return min_takes_first(a.value, b.value) ? a : b;
    case Op::max:
        return max_takes_first(a.value, b.value) ? a : b;
    default:
        const double value = apply(instruction, a.value, b.value);
        Jet result = derivatives(instruction, a, b, value);
        result.value = value;
        return result;
    }
}

} // namespace

double apply(const Instruction& instruction, double a, double b) {
    return with_operation(instruction, [&](const auto& operation) { return operation(a, b); });
}

double evaluate(const Tape& tape, const Vec3& point) {
    return with_slots<double>(tape, [&](double* slots) {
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
    with_slots<Row>(tape, [&](Row* rows) {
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

Jet evaluate_jet(const Tape& tape, const Vec3& point) {
    return with_slots<Jet>(tape, [&](Jet* slots) {
        Jet* next = slots;
        for (const Instruction& step : tape.code)
            *next++ = jet_of(step, slots[step.a], slots[step.b], point);
        return next[-1];
    });
}

} // namespace carom::inline formulas
