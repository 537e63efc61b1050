#include "app/assembly/core/worker_gl.h"

#include <carom/error.h>

#include <SDL_video.h>

namespace carom::inline assembly {
namespace {

/// Puts back the calling thread's context, or its lack of one.
class KeptContext {
public:
    KeptContext() = default;
    KeptContext(const KeptContext&) = delete;
    KeptContext& operator=(const KeptContext&) = delete;
    ~KeptContext() { SDL_GL_MakeCurrent(window_, context_); }

private:
    SDL_Window* window_ = SDL_GL_GetCurrentWindow();
    SDL_GLContext context_ = SDL_GL_GetCurrentContext();
};

} // namespace

WorkerGl::WorkerGl() {
    const KeptContext kept;
    try {
        context_.emplace();
    } catch (const Error&) {
        // The analysis then works on the triangles alone, and says so.
    }
}

WorkerGl::~WorkerGl() {
    const KeptContext kept;
    context_.reset();
}

void WorkerGl::use(const std::function<void(bool)>& work) {
    const std::lock_guard lock(turn_);
    const KeptContext kept;
    if (context_)
        context_->make_current();
    work(context_.has_value());
}

} // namespace carom::inline assembly
