#pragma once

#include "collision/interference/camera.h"

#include <memory>

namespace carom::inline render {

/// An OpenGL 3.3 context must be current on the thread that makes, uses and destroys the camera. Each pass draws to a
/// framebuffer of its own, and puts back the bindings and the viewport that it found. With `always_draws`, it takes
/// depth images even where they cost more than they save, so that they can be tested and measured.
std::unique_ptr<InterferenceCamera> make_gl_interference_camera(bool always_draws = false);

} // namespace carom::inline render
