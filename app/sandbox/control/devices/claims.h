#pragma once

#include "scenes/document/scene.h"

namespace carom::inline sandbox {

/// "pad2.a" without its number: "pad.a".
std::string for_any_device(std::string_view control);

/// Whether the scene has a use of its own for a control, such as "pad1.a": a binding, or a mention in its script.
/// Such a control loses its standard meaning.
bool is_claimed(const SceneSetup& setup, std::string_view control);

} // namespace carom::inline sandbox
