#pragma once

#include "app/report/instructions.h"

namespace carom::inline report {

/// A binary glTF file, in metres with y up, with the animations "Put together" and "Take apart". Lengths with no unit
/// are taken for millimetres. Throws Error, also if `path` is a model that something else wrote.
void write_assembly_gltf(const std::string& path, const Instructions& instructions);

/// An MP4 film of the assembly being put together. Needs a current OpenGL context, and ffmpeg. Throws Error.
void write_assembly_video(const std::string& path, const Instructions& instructions, Progress& progress);

} // namespace carom::inline report
