#pragma once

#include "collision/interference/skin.h"

namespace carom::inline interference {

/// Whether a triangle comes within `gap` of the endless shadow of `caster`. Both are in the caster's coordinates.
bool near_shadow(const Triangle& triangle, const Skin& caster, double gap);

/// The same for any facet of a skin, as `mirror` places it.
bool near_shadow(const Skin& skin, const Mirror& mirror, const Skin& caster, double gap);

} // namespace carom::inline interference
