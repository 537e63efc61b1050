#pragma once

#include "scenes/assembly/assembly_report.h"

namespace carom::inline io {
class OutputFile;
}

namespace carom::inline report {

/// What is known while paths are still being searched for: the overlaps' count, the parts and the matrices so far.
void write_assembly_text_ahead(OutputFile& output, const AssemblyReport& report);
void write_assembly_text(OutputFile& output, const AssemblyReport& report);
void write_assembly_json(OutputFile& output, const AssemblyReport& report);
/// `table` is "matrix", "sequence", "overlaps", "stuck", "clearances" or "items".
void write_assembly_csv(OutputFile& output, const AssemblyReport& report, std::string_view table);

} // namespace carom::inline report
