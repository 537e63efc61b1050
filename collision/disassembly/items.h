#pragma once

#include "collision/disassembly/form.h"
#include "collision/interference/analysis.h"

namespace carom::inline interference {

/// Groups the members that are of one shape, however they are placed or meshed. A mirror image is another shape.
std::vector<Item> find_items(std::span<const Part> parts, std::span<const PreparedPart> prepared,
                             std::span<const Form> forms, std::span<const int> members, Progress& progress);

} // namespace carom::inline interference
