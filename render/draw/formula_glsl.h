#pragma once

#include "collision/formula/tape.h"

#include <string>

namespace carom::inline render {

/// A tape as a shader. The code is made of fixed words and whole numbers alone, so nothing that a user typed is in
/// it. The constants stay outside, so that moving a slider compiles nothing.
struct FormulaShader {
    /// Defines CONSTANT_COUNT, and FORMULA(T, constant), the body of a function of x, y and z of type T that calls
    /// the operations of interval.glsl and dual.glsl.
    std::string code;
    std::vector<float> constants;
};

/// Longer tapes take too long to compile, and are drawn as their meshes.
inline constexpr std::size_t max_ray_cast_instructions = 600;

FormulaShader formula_shader(const Tape& tape);

} // namespace carom::inline render
