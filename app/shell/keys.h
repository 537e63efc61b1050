#pragma once

#include <string_view>
#include <vector>

struct SDL_Keysym;

namespace carom::inline app {

/// SDL's code for the key that shortcuts take this one for. On keyboards whose top row gives digits only with Shift,
/// that row still counts as digits, and letters of other alphabets count as the Latin ones in their places.
int key_of(const SDL_Keysym& key);

/// The keys struck since the last frame, except those that a text box or a dialog has taken.
class Keys {
public:
    /// `shortcut` is SDL's name for a key after any of "Ctrl+", "Shift+" and "Alt+": "Space", "Ctrl+Shift+Z", "F1".
    /// The first to ask gets the stroke. With `repeats`, a key that is held down strikes again and again.
    bool pressed(std::string_view shortcut, bool repeats = false);
    bool any() const { return !strokes_.empty(); }

    /// SDL's key code and modifier bits.
    void strike(int key, int modifiers, bool repeat);
    /// Keeps the key of the event that is being handled from the shortcuts.
    void take_back_last() {
        if (!strokes_.empty())
            strokes_.pop_back();
    }
    void clear() { strokes_.clear(); }

private:
    struct Stroke {
        int key = 0;
        bool ctrl = false, shift = false, alt = false, repeat = false;
    };
    std::vector<Stroke> strokes_;
};

} // namespace carom::inline app
