#include "app/shell/shell.h"

#include <SDL_events.h>

namespace carom::inline app {

void Shell::wake() {
    SDL_Event event{};
    event.type = SDL_USEREVENT;
    SDL_PushEvent(&event);
}

void Shell::guarded(const std::function<void()>& work) {
    try {
        work();
    } catch (const std::exception& error) {
        messages.error(error.what());
    }
}

} // namespace carom::inline app
