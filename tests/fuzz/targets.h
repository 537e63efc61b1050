#pragma once

#include <stdexcept>
#include <string_view>

namespace carom {

// Each gives any bytes to a parser, and tells whether they were accepted. The parser may refuse them with Error; any
// other exception, a crash or a hang is a fault.

bool fuzz_stl(std::string_view bytes);
bool fuzz_obj(std::string_view bytes);
bool fuzz_ply(std::string_view bytes);
bool fuzz_xyz(std::string_view bytes);
bool fuzz_3mf(std::string_view bytes);
bool fuzz_gltf(std::string_view bytes);
bool fuzz_step(std::string_view bytes);
bool fuzz_formula(std::string_view bytes);
bool fuzz_scene(std::string_view bytes);
bool fuzz_recording(std::string_view bytes);
/// A slicer's settings, in a 3MF archive.
bool fuzz_slicer(std::string_view bytes);
/// A formula that reads a running scene.
bool fuzz_reading(std::string_view bytes);
/// A scene, which is then edited and saved in place.
bool fuzz_revision(std::string_view bytes);
/// Lines as --set takes them, an empty line, and a scene.
bool fuzz_setting(std::string_view bytes);
/// The rest of an [assembly] or a [fit] table that names a preset, so that no file is read.
bool fuzz_assembly(std::string_view bytes);
bool fuzz_fit(std::string_view bytes);
/// Text in any encoding.
bool fuzz_text(std::string_view bytes);

/// States what must hold of anything that a parser accepts.
inline void must_hold(bool holds, const char* what) {
    if (!holds)
        throw std::logic_error{what};
}

} // namespace carom
