#pragma once

#include "scenes/parts/part_files.h"

namespace carom::inline parts {

/// Makes the names that one file gave its parts printable, and gives the file's name to those that have none.
void name_parts(LoadedParts& loaded, const std::string& path);

/// Numbers the names that repeat. A part with a full name then takes that, and keeps the other as an alias.
void make_names_unique(LoadedParts& loaded);

} // namespace carom::inline parts
