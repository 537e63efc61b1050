#pragma once

#include "app/report/assembly_pictures.h"

namespace carom::inline report {

/// One page that needs no other file and no network. Only its 3D view needs a script. Pictures that are missing are
/// left out.
void write_assembly_html(OutputFile& output, const Instructions& instructions, const AssemblyPictures& pictures);

} // namespace carom::inline report
