#pragma once

// What OpenGL and the reports add to the library's check of an assembly.

#include "app/report/assembly_report.h"

#include <carom/assembly.h>

namespace carom::inline report {

/// Those that CSV can hold.
inline constexpr std::array<std::string_view, 6> assembly_tables{"matrix", "sequence",   "overlaps",
                                                                 "stuck",  "clearances", "items"};

/// What depth images would do for a check.
enum class ImageUse { none, quicker, needed };

ImageUse image_use(const Assembly& assembly);

/// With `has_opengl`, a context is current.
AssemblyCheck check_with_images(Assembly assembly, const CheckOptions& options, bool has_opengl, Progress& progress);

/// `format` is "text", "json", "csv" with its `table`, or "html", which has pictures if a context is current.
void write_assembly_report(OutputFile& output, const AssemblyReport& report, std::string_view format,
                           std::string_view table, bool has_opengl, Progress& progress);

} // namespace carom::inline report
