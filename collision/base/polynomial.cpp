#include "collision/base/polynomial.h"

#include <algorithm>
#include <cmath>

namespace carom {
namespace {

bool is_quadratic(const Polynomial& f) {
    return f.c[3] == 0 && f.c[4] == 0;
}

/// Both roots in rising order, in the form that does not cancel. A linear `f` has one of them at infinity.
std::array<double, 2> quadratic_roots(const Polynomial& f, double discriminant) {
    const double q = -0.5 * (f.c[1] + std::copysign(std::sqrt(discriminant), f.c[1]));
    const double one = f.c[0] / q, other = q / f.c[2];
    return {std::min(one, other), std::max(one, other)};
}

double discriminant(const Polynomial& f) {
    return f.c[1] * f.c[1] - 4 * f.c[2] * f.c[0];
}

/// The root of an `f` that is monotonic between `low` and `high` and changes sign there.
double bracketed_root(const Polynomial& f, double low, double high) {
    if (is_quadratic(f) && discriminant(f) > 0) {
        const auto [first, second] = quadratic_roots(f, discriminant(f));
        const double middle = 0.5 * (low + high);
        return std::clamp(std::abs(first - middle) < std::abs(second - middle) ? first : second, low, high);
    }
    const Polynomial slope = f.derivative();
    const bool falling = f(low) > 0;
    double t = 0.5 * (low + high);
    for (int iteration = 0; iteration < 80; ++iteration) {
        const double value = f(t);
        ((value > 0) == falling ? low : high) = t;
        const double newton = t - value / slope(t);
        if (std::abs(newton - t) <= 1e-15 * std::abs(t))
            break;
        t = newton > low && newton < high ? newton : 0.5 * (low + high);
    }
    return t;
}

} // namespace

void Polynomial::add_square(const Polynomial& q) {
    c[0] += q.c[0] * q.c[0];
    c[1] += 2 * q.c[0] * q.c[1];
    c[2] += q.c[1] * q.c[1] + 2 * q.c[0] * q.c[2];
    c[3] += 2 * q.c[1] * q.c[2];
    c[4] += q.c[2] * q.c[2];
}

Roots sign_changes(const Polynomial& f, double from, double to) {
    Roots roots;
    if (is_quadratic(f)) {
        if (const double d = discriminant(f); d > 0)
            for (const double t : quadratic_roots(f, d))
                if (t > from && t < to)
                    roots.at[roots.count++] = t;
        return roots;
    }
    // Between two turning points there is one root at most.
    const Roots turns = sign_changes(f.derivative(), from, to);
    for (int k = 0; k <= turns.count; ++k) {
        const double end = k < turns.count ? turns.at[k] : to;
        if ((f(from) > 0) != (f(end) > 0))
            roots.at[roots.count++] = bracketed_root(f, from, end);
        from = end;
    }
    return roots;
}

std::optional<double> first_descent(const Polynomial& f, double from, double to) {
    const Polynomial slope = f.derivative();
    const Roots turns = sign_changes(slope, from, to);
    for (int k = 0; k <= turns.count; ++k) {
        const double end = k < turns.count ? turns.at[k] : to;
        if (f(end) <= 0 && slope(0.5 * (from + end)) < 0)
            return f(from) <= 0 ? from : bracketed_root(f, from, end);
        from = end;
    }
    return std::nullopt;
}

} // namespace carom
