#include "collision/mesh/rounding.h"

#include <algorithm>
#include <charconv>
#include <set>

namespace carom::inline meshes {
namespace {

/// A number with fewer digits is taken for the designer's own.
constexpr int long_number = 7;

/// The shortest decimal form of a positive number.
struct Decimal {
    int digits = 0;
    double last_place = 0;

    explicit Decimal(double value) {
        std::array<char, 32> text{};
        char* const end = std::to_chars(text.data(), &text.back(), value, std::chars_format::scientific).ptr;
        char* const mark = std::find(text.data(), end, 'e');
        int exponent = 0;
        std::from_chars(mark + (mark[1] == '+' ? 2 : 1), end, exponent);
        digits = std::max(1, static_cast<int>(mark - text.data()) - 1);
        last_place = std::pow(10.0, exponent + 1 - digits);
    }
};

} // namespace

double rounding_of(const TriangleMesh& mesh, double last_place) {
    constexpr std::size_t most_samples = 500, telling_count = 12;
    std::set<double> values;
    for (std::size_t k = 0; k < mesh.vertices.size(); k += mesh.vertices.size() / most_samples + 1)
        for (int axis = 0; axis < 3; ++axis)
            values.insert(std::abs(mesh.vertices[k][axis]));
    values.erase(0);
    if (values.empty())
        return 0;

    int digits = 0;
    std::size_t long_count = 0;
    double finest = infinity, off_float = 0;
    bool floats = true;
    for (const double value : values) {
        const Decimal decimal{value};
        const double off = std::abs(value - static_cast<float>(value));
        digits = std::max(digits, decimal.digits);
        long_count += decimal.digits >= long_number ? 1 : 0;
        finest = std::min(finest, decimal.last_place);
        off_float = std::max(off_float, off);
        floats = floats && off <= std::max(decimal.last_place, 1e-14 * value);
    }
    // A writer keeps either so many decimals or so many digits.
    const double largest = *values.rbegin();
    double step = long_count == 0 ? 0 : std::max(finest, std::pow(10.0, std::floor(std::log10(largest)) + 1 - digits));
    // Zeros after a few numbers show that they are exact. After many long ones they are only padding.
    if (long_count < telling_count && last_place < single_rounding * largest / 2) {
        step = std::min(step, last_place);
        floats = floats && long_count > 0 && off_float <= last_place;
    }
    return std::hypot(step / 2, floats ? single_rounding * farthest_corner(mesh.bounds()) : 0);
}

} // namespace carom::inline meshes
