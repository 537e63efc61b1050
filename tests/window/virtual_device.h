#pragma once

#include <SDL.h>

namespace carom {

/// A gamepad or a plain joystick that SDL takes for a real one. It is plugged in for as long as it lives.
class VirtualDevice {
public:
    enum class Kind { gamepad, joystick };

    explicit VirtualDevice(Kind kind = Kind::gamepad);
    VirtualDevice(const VirtualDevice&) = delete;
    VirtualDevice& operator=(const VirtualDevice&) = delete;
    ~VirtualDevice() { unplug(); }

    /// From -1 to 1, as the hardware has it: a stick's y is positive downwards, and a trigger rests at -1.
    void set_axis(int axis, double value);
    void set_button(int button, bool down);
    /// Down and up again before the window has made a frame.
    void tap(int button);
    void set_hat(int direction);
    void unplug();

    /// The strongest rumble that it has been asked for, from 0 to 1.
    double strongest_rumble = 0;

private:
    SDL_Joystick* joystick_ = nullptr;
};

} // namespace carom
