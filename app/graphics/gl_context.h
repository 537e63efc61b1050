#pragma once

#include <memory>

struct SDL_Window;

namespace carom::inline app {

/// An OpenGL 3.3 core context of an SDL window, which must outlive it. It is current on the thread that made it.
class GlContext {
public:
    /// Call before making the window: it fixes the window's pixel format.
    static void request_format();

    /// Throws Error, in plain words, if OpenGL 3.3 is missing or `window` is null because SDL could not make it.
    explicit GlContext(SDL_Window* window);

    /// Makes it current on the calling thread. It must not be current on another.
    void make_current() const;
    /// Leaves the calling thread with none, so that another may take it.
    void release() const;

private:
    SDL_Window* window_;
    std::unique_ptr<void, void (*)(void*)> context_;
};

/// A context with no visible window, for drawing into framebuffer objects. It needs no display: unless the program
/// has already started SDL's video, it uses SDL's offscreen driver. Make and destroy it on the main thread; it starts
/// out current there, in place of any other.
class OffscreenContext {
public:
    /// Throws Error, in plain words, if OpenGL 3.3 is missing.
    OffscreenContext();

    void make_current() const { context_.make_current(); }
    void release() const { context_.release(); }

private:
    struct Video {
        Video();
        Video(const Video&) = delete;
        Video& operator=(const Video&) = delete;
        ~Video();
    };

    Video video_;
    std::unique_ptr<SDL_Window, void (*)(SDL_Window*)> window_;
    GlContext context_;
};

} // namespace carom::inline app
