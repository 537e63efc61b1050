#pragma once

#include "render/renderer.h"

#include <mutex>

namespace carom::python {

/// While it lives, the process's one offscreen context is current on this thread, and other threads wait for it.
/// Make it without the interpreter's lock.
class OpenGlTurn {
public:
    /// Throws Error if there is no OpenGL and it is `needed`.
    explicit OpenGlTurn(bool needed);
    OpenGlTurn(const OpenGlTurn&) = delete;
    OpenGlTurn& operator=(const OpenGlTurn&) = delete;
    ~OpenGlTurn();

    bool available() const { return lock_.owns_lock(); }
    Renderer& renderer();

private:
    std::unique_lock<std::mutex> lock_;
};

} // namespace carom::python
