#include "python/binding/opengl.h"

#include "app/graphics/gl_context.h"

#include <carom/error.h>

#include <atomic>
#include <optional>
#include <unistd.h>

namespace carom::python {
namespace {

struct Studio {
    std::mutex mutex;
    std::atomic<pid_t> process = 0; ///< That started OpenGL.
    std::optional<OffscreenContext> context;
    std::optional<Renderer> renderer; ///< Kept, since compiling its shaders takes longer than many pictures.
};

/// It is never destroyed: the driver may have gone by the time that static objects do.
Studio& studio() {
    static Studio* const only = new Studio;
    return *only;
}

} // namespace

OpenGlTurn::OpenGlTurn(bool needed) {
    Studio& shared = studio();
    try {
        // The driver's threads do not survive a fork, and it would wait for them for ever.
        if (shared.process != 0 && shared.process != getpid())
            throw Error{"a process cannot draw if it was forked after its parent had drawn: start it with "
                        "multiprocessing.get_context('spawn')"};
        std::unique_lock lock{shared.mutex};
        if (!shared.context)
            shared.context.emplace();
        shared.process = getpid();
        shared.context->make_current();
        lock_ = std::move(lock);
    } catch (const Error&) {
        if (needed)
            throw;
    }
}

OpenGlTurn::~OpenGlTurn() {
    if (available())
        studio().context->release();
}

Renderer& OpenGlTurn::renderer() {
    std::optional<Renderer>& kept = studio().renderer;
    return kept ? *kept : kept.emplace();
}

} // namespace carom::python
