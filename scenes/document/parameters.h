#pragma once

#include "scenes/document/experiment.h"

#include <span>
#include <string_view>

namespace carom::inline scenes {

/// The value of a formula of these parameters. Throws Error.
double value_of(std::string_view formula, std::span<const SceneParameter> parameters);

/// Checks them, and gives each that has a formula its value. Throws Error.
void settle_parameters(std::vector<SceneParameter>& parameters);

} // namespace carom::inline scenes
