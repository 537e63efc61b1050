#pragma once

#include "collision/formula/tape.h"

#include <carom/math.h>

#include <array>
#include <span>

namespace carom::inline formulas {

inline bool min_takes_first(double a, double b) {
    return a <= b || std::isnan(b);
}

inline bool max_takes_first(double a, double b) {
    return a >= b || std::isnan(a);
}

double whole_power(double base, double exponent);

/// The result of an instruction that has operands, given their values.
double apply(const Instruction& instruction, double a, double b);

double evaluate(const Tape& tape, const Vec3& point);

/// The same values for many points, several times faster.
void evaluate(const Tape& tape, std::span<const Vec3> points, std::span<double> values);

/// Calls `work` with uninitialised room for so many of T. A few need no allocation.
template <class T, class Work>
auto with_slots(std::size_t count, const Work& work) {
    std::array<T, 128> few;
    if (count <= few.size())
        return work(few.data());
    std::vector<T> many(count);
    return work(many.data());
}

} // namespace carom::inline formulas
