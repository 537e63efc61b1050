#include "app/window/shell.h"

#include "app/window/mode.h"

#include <SDL_events.h>

namespace carom {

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

void Shell::after_saving(Mode& mode, const std::function<void()>& then) {
    if (!mode.modified())
        return then();
    messages.ask("Save your changes?", "The changes to " + mode.title() + " are lost unless you save them.",
                 {{"Save", [&mode, then] { mode.save(then); }}, {"Discard", then}, {"Cancel", {}}});
}

} // namespace carom
