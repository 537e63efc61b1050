#pragma once

#include "app/report/assembly_pictures.h"
#include "app/report/assembly_report.h"

namespace carom::inline report {

/// One page that needs no other file and runs no script. Pictures that are missing are left out.
void write_assembly_html(OutputFile& output, const AssemblyReport& report, const AssemblyPictures& pictures);

} // namespace carom::inline report
