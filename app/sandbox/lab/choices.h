#pragma once

// Lets the user pick what to read from lists, where otherwise a formula would be typed.

#include "app/sandbox/core/sandbox.h"
#include "scenes/document/readings.h"

namespace carom::inline sandbox {

/// What formulas can name in the present frame.
ReadingScope scope_of(const Frame& frame);

/// A drop-down list of the formulas that read the selected bodies, their joints, the measures and the world.
std::optional<std::string> pick_reading(const Sandbox& sandbox, const char* name, const char* prompt);

/// A drop-down list of ready-made measures of the selected body, such as its period, and then of those formulas.
std::optional<SceneMeasure> pick_measure(const Sandbox& sandbox, const char* name, const char* prompt);

/// `stem`, with a number if a parameter or a measure has that name.
std::string free_reading_name(const SceneSetup& setup, const std::string& stem);

/// A name as a label shows it, with spaces for its underscores.
std::string spoken(std::string name);

} // namespace carom::inline sandbox
