#pragma once

#include "collision/formula/tape.h"

#include <carom/math.h>

#include <array>
#include <span>

namespace carom::inline formulas {

/// A function's value and its first two derivatives at a point.
struct Jet {
    double value;
    Vec3 gradient;
    Vec3 pure;  ///< d2/dx2, d2/dy2, d2/dz2.
    Vec3 mixed; ///< d2/dxdy, d2/dydz, d2/dzdx.

    Mat3 hessian() const { return {pure.x, mixed.x, mixed.z, mixed.x, pure.y, mixed.y, mixed.z, mixed.y, pure.z}; }
};

/// The result of an instruction that has operands, given their values.
double apply(const Instruction& instruction, double a, double b);

double evaluate(const Tape& tape, const Vec3& point);

/// The same values for many points, several times faster.
void evaluate(const Tape& tape, std::span<const Vec3> points, std::span<double> values);

/// At a kink the derivatives are those of one side. A root of exactly zero, as at a cone's tip, contributes none.
Jet evaluate_jet(const Tape& tape, const Vec3& point);

/// Calls `work` with uninitialised room for one T for each instruction. Short tapes allocate nothing.
template <class T, class Work>
auto with_slots(const Tape& tape, const Work& work) {
    std::array<T, 128> few;
    if (tape.code.size() <= few.size())
        return work(few.data());
    std::vector<T> many(tape.code.size());
    return work(many.data());
}

} // namespace carom::inline formulas
