#include "collision/formula/library.h"

#include <algorithm>

namespace carom::inline formulas {
namespace {

using enum LibraryFunction::Group;

// The solids give true distances wherever that is cheap, so that offset, shell and blend work in metres.
constexpr LibraryFunction functions[] = {
    {solid, "sphere", "radius", "A ball", "length(x, y, z) - radius"},
    {solid, "box", "width, height, depth", "A box with these full edges",
     "a = abs(x) - width/2; b = abs(y) - height/2; c = abs(z) - depth/2;"
     "length(max(a, 0), max(b, 0), max(c, 0)) + min(max(a, b, c), 0)"},
    {solid, "cylinder", "radius, height", "A cylinder along y",
     "a = length(x, z) - radius; b = abs(y) - height/2; length(max(a, 0), max(b, 0)) + min(max(a, b), 0)"},
    {solid, "capsule", "radius, height", "A cylinder of that height along y, and a half ball on each end",
     "length(x, max(abs(y) - height/2, 0), z) - radius"},
    {solid, "cone", "radius, height", "A cone with its tip at y = height/2",
     "max((height*length(x, z) + radius*(y - height/2)) / length(radius, height), -y - height/2)"},
    {solid, "torus", "major, minor", "A ring about y", "length(length(x, z) - major, y) - minor"},
    {solid, "ellipsoid", "a, b, c", "An ellipsoid with these half axes", "(length(x/a, y/b, z/c) - 1) * min(a, b, c)"},
    {solid, "superellipsoid", "a, b, c, n", "An ellipsoid at n = 2 that nears a box as n grows",
     "((abs(x/a)^n + abs(y/b)^n + abs(z/c)^n)^(1/n) - 1) * min(a, b, c)"},
    {solid, "gyroid", "period, thickness", "An endless wall between two mazes",
     "k = 2*pi/period;"
     "abs(sin(k*x)*cos(k*y) + sin(k*y)*cos(k*z) + sin(k*z)*cos(k*x)) / (1.5*k) - thickness/2"},

    {combination, "union", "a, b, ...", "What is in any of them", "", Op::min},
    {combination, "intersection", "a, b, ...", "What is in all of them", "", Op::max},
    // The min turns NaN, which is outside b, into a number that can be negated.
    {combination, "difference", "a, b, ...", "The first without the others", "max(a, -min(b, 1e30))"},
    {combination, "blend", "a, b, width", "A union with a smooth fillet",
     "w = max(width, 1e-12); min(a, b) - max(w - abs(a - b), 0)^2 / (4*w)"},
    {combination, "offset", "solid, distance", "Grown by a distance, or shrunk if it is negative", "solid - distance"},
    {combination, "shell", "solid, thickness", "A wall centred on the surface", "abs(solid) - thickness/2"},
    {combination, "bump", "solid, cx, cy, cz, radius, height", "Raised within a radius of a point",
     "solid - height * max(1 - ((x - cx)^2 + (y - cy)^2 + (z - cz)^2) / radius^2, 0)^3"},
    {combination, "dent", "solid, cx, cy, cz, radius, depth", "Pressed in within a radius of a point",
     "bump(solid, cx, cy, cz, radius, -depth)"},

    {placement, "move", "solid, dx, dy, dz", "Moved", "remap(solid, x - dx, y - dy, z - dz)"},
    {placement, "rotate", "solid, about_x, about_y, about_z", "Turned by degrees about x, then y, then z",
     "a = radians(about_x); b = radians(about_y); c = radians(about_z);"
     "once = remap(solid, x, cos(a)*y + sin(a)*z, cos(a)*z - sin(a)*y);"
     "twice = remap(once, cos(b)*x - sin(b)*z, y, cos(b)*z + sin(b)*x);"
     "remap(twice, cos(c)*x + sin(c)*y, cos(c)*y - sin(c)*x, z)"},
    {placement, "scale", "solid, factor", "Resized about the origin",
     "remap(solid, x/factor, y/factor, z/factor) * abs(factor)"},
    {placement, "scale", "solid, sx, sy, sz", "Stretched along each axis",
     "remap(solid, x/sx, y/sy, z/sz) * min(abs(sx), abs(sy), abs(sz))"},
    {placement, "twist", "solid, rate", "Twisted about y by degrees a metre", "rotate(solid, 0, rate*y, 0)"},
    {placement, "remap", "solid, new_x, new_y, new_z", "With x, y and z replaced", ""},

    {maths, "sqrt", "a", "Square root", "", Op::sqrt},
    {maths, "cbrt", "a", "Cube root", "max(a, 0)^(1/3) - max(-a, 0)^(1/3)"},
    {maths, "pow", "a, b", "a^b", "", Op::power},
    {maths, "abs", "a", "Magnitude", "", Op::abs},
    {maths, "sign", "a", "-1, 0 or 1", "clamp(ceil(a), 0, 1) + clamp(floor(a), -1, 0)"},
    {maths, "min", "a, b, ...", "The least", "", Op::min},
    {maths, "max", "a, b, ...", "The greatest", "", Op::max},
    {maths, "clamp", "a, low, high", "Held between two limits", "max(-max(-a, -high), low)"},
    {maths, "mix", "a, b, t", "From a at t = 0 to b at t = 1", "a*(1 - t) + b*t"},
    {maths, "length", "a, b", "Length of a vector", "sqrt(a^2 + b^2)"},
    {maths, "length", "a, b, c", "Length of a vector", "sqrt(a^2 + b^2 + c^2)"},
    {maths, "hypot", "a, b, ...", "Length of a vector", "length(a, b)"},
    {maths, "exp", "a", "e^a", "", Op::exp},
    {maths, "log", "a", "Natural logarithm", "", Op::log},
    {maths, "ln", "a", "Natural logarithm", "", Op::log},
    {maths, "log10", "a", "Logarithm to base 10", "log(a) / log(10)"},
    {maths, "sin", "a", "Sine, of radians", "", Op::sin},
    {maths, "cos", "a", "Cosine, of radians", "", Op::cos},
    {maths, "tan", "a", "Tangent, of radians", "", Op::tan},
    {maths, "asin", "a", "Inverse sine", "", Op::asin},
    {maths, "acos", "a", "Inverse cosine", "", Op::acos},
    {maths, "atan", "a", "Inverse tangent", "", Op::atan},
    {maths, "atan2", "b, a", "Angle of the point (a, b)", "", Op::atan2},
    {maths, "sinh", "a", "Hyperbolic sine", "(exp(a) - exp(-a)) / 2"},
    {maths, "cosh", "a", "Hyperbolic cosine", "(exp(a) + exp(-a)) / 2"},
    {maths, "tanh", "a", "Hyperbolic tangent", "1 - 2 / (exp(clamp(2*a, -80, 80)) + 1)"},
    {maths, "radians", "degrees", "Degrees as radians", "degrees * (pi/180)"},
    {maths, "degrees", "angle", "Radians as degrees", "angle * (180/pi)"},
    {maths, "step", "a", "1 from a = 0 on, and 0 before", "clamp(floor(a) + 1, 0, 1)"},
    {maths, "floor", "a", "Rounded down", "", Op::floor},
    {maths, "ceil", "a", "Rounded up", "-floor(-a)"},
    {maths, "round", "a", "The nearest whole number", "floor(a + 0.5)"},
    {maths, "mod", "a, b", "Remainder, with the sign of b", "", Op::mod},
};

} // namespace

bool LibraryFunction::takes(std::size_t count) const {
    const auto commas = static_cast<std::size_t>(std::ranges::count(arguments, ','));
    return arguments.ends_with("...") ? count >= commas : count == commas + 1;
}

std::span<const LibraryFunction> formula_library() {
    return functions;
}

} // namespace carom::inline formulas
