#include "app/shell/keys.h"

#include <SDL_keyboard.h>

#include <algorithm>
#include <string>

namespace carom::inline app {
namespace {

bool strip(std::string_view& text, std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    text.remove_prefix(found ? prefix.size() : 0);
    return found;
}

} // namespace

int key_of(const SDL_Keysym& key) {
    if (key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_0)
        return "1234567890"[key.scancode - SDL_SCANCODE_1];
    const bool foreign = key.sym > 0x7f && key.scancode >= SDL_SCANCODE_A && key.scancode <= SDL_SCANCODE_Z;
    return foreign ? 'a' + (key.scancode - SDL_SCANCODE_A) : key.sym;
}

bool Keys::pressed(std::string_view shortcut, bool repeats) {
    if (strokes_.empty() || shortcut.empty())
        return false;
    const bool ctrl = strip(shortcut, "Ctrl+"), shift = strip(shortcut, "Shift+"), alt = strip(shortcut, "Alt+");
    const int key = SDL_GetKeyFromName(std::string(shortcut).c_str());
    const auto found = std::find_if(strokes_.begin(), strokes_.end(), [&](const Stroke& stroke) {
        return stroke.key == key && stroke.ctrl == ctrl && stroke.shift == shift && stroke.alt == alt &&
               (repeats || !stroke.repeat);
    });
    if (found == strokes_.end())
        return false;
    strokes_.erase(found);
    return true;
}

void Keys::strike(int key, int modifiers, bool repeat) {
    strokes_.push_back(
        {key, (modifiers & KMOD_CTRL) != 0, (modifiers & KMOD_SHIFT) != 0, (modifiers & KMOD_ALT) != 0, repeat});
}

} // namespace carom::inline app
