#pragma once

#include "collision/formula/tape.h"

#include <carom/math.h>

namespace carom::inline formulas {

/// The compiler keeps these in one vector register, of a kind that every 64-bit processor has.
using DoublePair [[gnu::vector_size(16)]] = double;

/// A function's value and its first two derivatives at a point.
struct Jet {
    DoublePair value_z, x_y, xx_yy, xy_yz, zz_zx; ///< Named after the variables of each derivative.

    static Jet linear(double value, const Vec3& gradient) {
        constexpr DoublePair none{0, 0};
        return {DoublePair{value, gradient.z}, DoublePair{gradient.x, gradient.y}, none, none, none};
    }

    double value() const { return value_z[0]; }
    Vec3 gradient() const { return {x_y[0], x_y[1], value_z[1]}; }
    Mat3 hessian() const {
        return {xx_yy[0], xy_yz[0], zz_zx[1], xy_yz[0], xx_yy[1], xy_yz[1], zz_zx[1], xy_yz[1], zz_zx[0]};
    }

    [[gnu::always_inline]] Jet with_value(double value) const {
        return {DoublePair{value, value_z[1]}, x_y, xx_yy, xy_yz, zz_zx};
    }
    [[gnu::always_inline]] Jet operator+(const Jet& b) const {
        return {value_z + b.value_z, x_y + b.x_y, xx_yy + b.xx_yy, xy_yz + b.xy_yz, zz_zx + b.zz_zx};
    }
    [[gnu::always_inline]] Jet operator*(double factor) const {
        return {value_z * factor, x_y * factor, xx_yy * factor, xy_yz * factor, zz_zx * factor};
    }
    [[gnu::always_inline]] Jet operator*(const Jet& b) const {
        return (*this * b.value() + b * value())
            .with_outer(*this, b)
            .with_outer(b, *this)
            .with_value(value() * b.value());
    }
    /// g of this, given g and its two derivatives at this one's value.
    [[gnu::always_inline]] Jet chain(double value, double slope, double bend) const {
        return (*this * slope).with_outer(*this * bend, *this).with_value(value);
    }

private:
    /// Adds to the second derivatives the products of two gradients.
    [[gnu::always_inline]] Jet with_outer(const Jet& a, const Jet& b) const {
        return {value_z, x_y, xx_yy + a.x_y * b.x_y, xy_yz + a.x_y * DoublePair{b.x_y[1], b.value_z[1]},
                zz_zx + a.value_z[1] * DoublePair{b.value_z[1], b.x_y[0]}};
    }
};

/// Of an instruction that is neither a leaf nor one of the commonest, which a Program has steps of its own for.
Jet rare_jet(const Instruction& instruction, const Jet& a, const Jet& b);

} // namespace carom::inline formulas
