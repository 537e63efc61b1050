#pragma once

#include "scenes/io/json_writer.h"
#include "scenes/parts/part_files.h"

namespace carom::inline parts {

/// Writes the "parts" and "unit" fields of the object that is open, as `inspect` and `assembly` give them.
void write_parts_fields(JsonWriter& json, const LoadedParts& loaded);

} // namespace carom::inline parts
