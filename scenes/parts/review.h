#pragma once

#include "scenes/parts/part_files.h"

namespace carom::inline parts {

/// Finds duplicated parts, and adds warnings of them and of defects, mixed units and unassembled positions.
void review_parts(LoadedParts& loaded, const PartOptions& options);

/// Such as "not closed (3 open edges), 2 flipped triangles turned round"; empty for a sound part.
std::string describe_defects(const LoadedParts& loaded, std::size_t part);

} // namespace carom::inline parts
