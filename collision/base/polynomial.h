#pragma once

#include <array>
#include <optional>

namespace carom {

/// Of degree four at most; `c[k]` multiplies t^k.
struct Polynomial {
    std::array<double, 5> c{};

    double operator()(double t) const { return c[0] + t * (c[1] + t * (c[2] + t * (c[3] + t * c[4]))); }
    Polynomial derivative() const { return {{c[1], 2 * c[2], 3 * c[3], 4 * c[4], 0}}; }
    /// Adds the square of a polynomial of degree two at most.
    void add_square(const Polynomial& q);
};

/// A few times, in rising order.
struct Roots {
    std::array<double, 4> at{};
    int count = 0;
};

/// Where `f` changes sign strictly between `from` and `to`.
Roots sign_changes(const Polynomial& f, double from, double to);

/// The first time in [from, to] at which `f` is at most zero and falling.
std::optional<double> first_descent(const Polynomial& f, double from, double to);

} // namespace carom
