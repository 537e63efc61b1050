#include "collision/formula/interval.h"

#include "collision/formula/evaluate.h"

#include <algorithm>

// Rounding is monotonic, so the basic operations enclose the rounded point values as they stand. Only results from
// the maths library are widened.

namespace carom::inline formulas {
namespace {

constexpr Interval nothing{infinity, -infinity, true};
constexpr Interval anything{-infinity, infinity, true};

bool empty(const Interval& a) {
    return a.low > a.high;
}

bool bounded(const Interval& a) {
    return a.low > -infinity && a.high < infinity;
}

bool holds_zero(const Interval& a) {
    return a.low <= 0 && a.high >= 0;
}

Interval hull(std::initializer_list<double> values) {
    if (std::ranges::any_of(values, [](double value) { return std::isnan(value); }))
        return anything;
    return {std::min(values), std::max(values), false};
}

Interval widened(Interval a) {
    constexpr double error = 1e-15;
    a.low *= a.low > 0 ? 1 - error : 1 + error;
    a.high *= a.high > 0 ? 1 + error : 1 - error;
    return a;
}

Interval magnitude(const Interval& a) {
    return {std::max({a.low, -a.high, 0.0}), std::max(-a.low, a.high), false};
}

/// The image of `a` under a function that is monotonic from `first` to `last`, and NaN elsewhere.
Interval monotonic(const Instruction& step, const Interval& a, double first = -infinity, double last = infinity) {
    if (a.high < first || a.low > last)
        return nothing;
    Interval result = hull({apply(step, std::max(a.low, first), 0), apply(step, std::min(a.high, last), 0)});
    result.undefined = a.low < first || a.high > last;
    return result;
}

/// Whether `a` holds phase + k period for some whole k, erring towards yes.
bool passes(const Interval& a, double phase, double period) {
    const double slack = 1e-12 * (1 + std::abs(a.low) + std::abs(a.high));
    return std::ceil((a.low - slack - phase) / period) <= (a.high + slack - phase) / period;
}

Interval wave(const Instruction& step, const Interval& a, double crest) {
    if (!bounded(a))
        return {-1, 1, true};
    const Interval ends = widened(monotonic(step, a));
    return {passes(a, crest + pi, 2 * pi) ? -1 : ends.low, passes(a, crest, 2 * pi) ? 1 : ends.high, false};
}

Interval product(const Interval& a, const Interval& b) {
    Interval result = hull({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
    result.undefined |= (!bounded(a) && holds_zero(b)) || (!bounded(b) && holds_zero(a));
    return result;
}

Interval quotient(const Interval& a, const Interval& b) {
    if (holds_zero(b))
        return anything;
    return hull({a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high});
}

Interval angle(const Interval& y, const Interval& x) {
    if (holds_zero(y) && x.low <= 0)
        return widened({-pi, pi, false});
    return widened(hull(
        {std::atan2(y.low, x.low), std::atan2(y.low, x.high), std::atan2(y.high, x.low), std::atan2(y.high, x.high)}));
}

Interval modulo(const Interval& a, const Interval& b) {
    const Interval turns = quotient(a, b);
    if (!bounded(turns) || !bounded(b))
        return anything;
    if (const double whole = std::floor(turns.low); whole == std::floor(turns.high)) {
        const Interval taken = hull({whole * b.low, whole * b.high});
        return {a.low - taken.high, a.high - taken.low, false};
    }
    const double error = 1e-15 * (magnitude(a).high + magnitude(b).high);
    return {std::min(b.low, 0.0) - error, std::max(b.high, 0.0) + error, false};
}

Interval power(const Interval& a, const Interval& b) {
    const bool negative_base = a.low < 0;
    if ((negative_base && (std::floor(b.high) >= b.low || !bounded(a))) || (holds_zero(a) && b.low < 0))
        return anything;
    if (a.high < 0)
        return nothing;
    const double low = std::max(a.low, 0.0);
    Interval result =
        widened(hull({std::pow(low, b.low), std::pow(low, b.high), std::pow(a.high, b.low), std::pow(a.high, b.high)}));
    result.undefined |= negative_base;
    return result;
}

Interval least(const Interval& a, const Interval& b) {
    // Where one operand is NaN the other stands alone.
    const double high =
        std::max({std::min(a.high, b.high), a.undefined ? b.high : -infinity, b.undefined ? a.high : -infinity});
    return {std::min(a.low, b.low), high, a.undefined && b.undefined};
}

Interval of_numbers(const Instruction& step, const Interval& a, const Interval& b) {
    switch (step.op) {
    case Op::negate:
        return {-a.high, -a.low, false};
    case Op::square: {
        const Interval size = magnitude(a);
        return {size.low * size.low, size.high * size.high, false};
    }
    case Op::sqrt:
        return monotonic(step, a, 0);
    case Op::abs:
        return magnitude(a);
    case Op::exp:
    case Op::atan:
        return widened(monotonic(step, a));
    case Op::log:
        return widened(monotonic(step, a, 0));
    case Op::sin:
        return wave(step, a, pi / 2);
    case Op::cos:
        return wave(step, a, 0);
    case Op::tan:
        return !bounded(a) || passes(a, pi / 2, pi) ? anything : widened(monotonic(step, a));
    case Op::asin:
    case Op::acos:
        return widened(monotonic(step, a, -1, 1));
    case Op::floor:
        return monotonic(step, a);
    case Op::whole_power:
        return monotonic(step, static_cast<unsigned>(step.value) % 2 == 0 ? magnitude(a) : a);
    case Op::add:
        return bounded(a) || bounded(b) ? Interval{a.low + b.low, a.high + b.high, false} : anything;
    case Op::subtract:
        return bounded(a) || bounded(b) ? Interval{a.low - b.high, a.high - b.low, false} : anything;
    case Op::multiply:
        return product(a, b);
    case Op::divide:
        return quotient(a, b);
    case Op::max:
        return {std::max(a.low, b.low), std::max(a.high, b.high), false};
    case Op::atan2:
        return angle(a, b);
    case Op::mod:
        return modulo(a, b);
    default:
        return power(a, b);
    }
}

Interval interval_of(const Instruction& step, const Interval* slots, const Aabb& box) {
    if (step.op == Op::constant)
        return {step.value, step.value, false};
    if (operand_count(step.op) == 0) {
        const int axis = static_cast<int>(step.op) - static_cast<int>(Op::x);
        return {box.min[axis], box.max[axis], false};
    }
    const Interval &a = slots[step.a], &b = slots[operand_count(step.op) == 2 ? step.b : step.a];
    if (step.op == Op::min)
        return least(a, b);
    if (empty(a) || empty(b))
        return nothing;
    Interval result = of_numbers(step, a, b);
    result.undefined |= a.undefined || b.undefined;
    return result;
}

void fill(const Tape& tape, const Aabb& box, Interval* slots) {
    for (std::size_t k = 0; k < tape.code.size(); ++k)
        slots[k] = interval_of(tape.code[k], slots, box);
}

/// Whether a min or a max always gives its operand `a`, and never `b`.
bool always_wins(Op op, const Interval& a, const Interval& b) {
    return op == Op::min ? !a.undefined && a.high < b.low : op == Op::max && !b.undefined && a.low > b.high;
}

} // namespace

Interval evaluate_interval(const Tape& tape, const Aabb& box) {
    return with_slots<Interval>(tape.code.size(), [&](Interval* slots) {
        fill(tape, box, slots);
        return slots[tape.code.size() - 1];
    });
}

Tape specialised(const Tape& tape, const Aabb& box) {
    std::vector<Interval> ranges(tape.code.size());
    fill(tape, box, ranges.data());
    std::vector<Instruction> code = tape.code;
    std::vector<std::uint32_t> stands_for(code.size());
    for (std::uint32_t k = 0; k < code.size(); ++k) {
        Instruction& step = code[k];
        step.a = stands_for[step.a];
        step.b = stands_for[step.b];
        stands_for[k] = always_wins(step.op, ranges[step.a], ranges[step.b])   ? step.a
                        : always_wins(step.op, ranges[step.b], ranges[step.a]) ? step.b
                                                                               : k;
    }
    return extract_tape(code, stands_for.back());
}

} // namespace carom::inline formulas
