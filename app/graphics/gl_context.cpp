#include "app/graphics/gl_context.h"

#include <carom/error.h>

#include <SDL.h>
#include <fmt/core.h>

namespace carom::inline app {
namespace {

[[noreturn]] void refuse_without_opengl() {
    throw Error(fmt::format("Carom needs OpenGL 3.3 to draw, and this system does not offer it ({}). Install the "
                            "graphics card's driver, or Mesa's software one (libgl1-mesa-dri and libegl1).",
                            SDL_GetError()));
}

SDL_Window* make_hidden_window() {
    GlContext::request_format();
    return SDL_CreateWindow("Carom", 0, 0, 16, 16, SDL_WINDOW_OPENGL | SDL_WINDOW_HIDDEN);
}

} // namespace

void GlContext::request_format() {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    for (const SDL_GLattr channel : {SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE})
        SDL_GL_SetAttribute(channel, 8);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0); // The renderer has depth buffers of its own.
}

GlContext::GlContext(SDL_Window* window)
    : window_(window), context_(window != nullptr ? SDL_GL_CreateContext(window) : nullptr, SDL_GL_DeleteContext) {
    if (!context_)
        refuse_without_opengl();
}

void GlContext::make_current() const {
    if (SDL_GL_MakeCurrent(window_, context_.get()) != 0)
        throw Error(fmt::format("OpenGL could not be used: {}", SDL_GetError()));
}

void GlContext::release() const {
    SDL_GL_MakeCurrent(window_, nullptr);
}

OffscreenContext::Video::Video() {
    if (SDL_WasInit(SDL_INIT_VIDEO) == 0) {
        SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1"); // Or SDL would turn Ctrl-C into an event that nobody reads.
        SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "offscreen", SDL_HINT_OVERRIDE);
    }
    const int status = SDL_InitSubSystem(SDL_INIT_VIDEO);
    SDL_ResetHint(SDL_HINT_VIDEODRIVER);
    if (status != 0)
        refuse_without_opengl();
}

OffscreenContext::Video::~Video() {
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
}

OffscreenContext::OffscreenContext() : window_(make_hidden_window(), SDL_DestroyWindow), context_(window_.get()) {}

} // namespace carom::inline app
