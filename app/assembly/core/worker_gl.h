#pragma once

#include "app/graphics/gl_context.h"

#include <functional>
#include <mutex>
#include <optional>

namespace carom::inline assembly {

/// An OpenGL context that background jobs take turns with. Make and destroy it on the window's thread.
class WorkerGl {
public:
    /// Leaves the window's own context current.
    WorkerGl();
    ~WorkerGl();

    /// Calls `work` with the context current, or with `false` if this system has no second one to give.
    void use(const std::function<void(bool has_opengl)>& work);

private:
    std::mutex turn_;
    std::optional<OffscreenContext> context_;
};

} // namespace carom::inline assembly
