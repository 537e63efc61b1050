#pragma once

#include "collision/formula/jet.h"

namespace carom::inline formulas {

/// A tape in about half as many steps, for one point at a time. Its values are the tape's to the last bit.
class Program {
public:
    explicit Program(const Tape& tape);

    double value(const Vec3& point) const;
    /// At a kink the derivatives are those of one side. A root of exactly zero, as at a cone's tip, contributes none.
    Jet jet(const Vec3& point) const;

private:
    enum class Code : std::uint8_t {
        constant,
        scale,    ///< a * value.
        at_least, ///< max(a, value).
        at_most,  ///< min(a, value).
        abs,
        square,
        sqrt,
        add,
        add_square, ///< a + b^2.
        subtract,
        multiply,
        min,
        max,
        rare ///< What the instruction's own operation says.
    };
    /// Slots 0 to 2 hold the point, and each step fills the next.
    struct Step {
        Code code;
        Instruction instruction; ///< Its operands are slots.
        double offset = -0.0;    ///< Added to the result. Only this zero leaves the sign of a zero alone.
    };
    class Compiler;

    template <class Number>
    Number run(Number* slots) const;

    std::vector<Step> steps_;
    std::uint32_t result_ = 0;
};

} // namespace carom::inline formulas
