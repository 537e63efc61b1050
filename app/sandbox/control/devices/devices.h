#pragma once

#include "scenes/document/device_input.h"

#include <memory>

union SDL_Event;

namespace carom::inline sandbox {

/// The gamepads, joysticks and keyboard, as plain data. Devices may come and go at any time.
class Devices {
public:
    struct Connected {
        std::string name;    ///< Such as "pad1" or "joystick2". A new device takes the lowest number that is free.
        std::string product; ///< What it calls itself.
        std::vector<std::string> axes; ///< Such as "left_x" or "axis0".
    };

    /// Where SDL cannot look for devices, there is only the keyboard.
    Devices();
    Devices(const Devices&) = delete;
    Devices& operator=(const Devices&) = delete;
    ~Devices();

    /// Give it every event. While the user is `typing`, keys that go down are not input.
    void handle(const SDL_Event& event, bool typing);
    /// What is held now, and what was pressed since forget_taps(), however briefly.
    DeviceInput read() const;
    /// Call once a tick has seen read().
    void forget_taps() { taps_.clear(); }
    /// The keys and buttons that went down since the last call.
    std::vector<std::string> take_presses() { return std::exchange(presses_, {}); }

    std::vector<Connected> connected() const;
    /// Shakes every device that can, from 0 to 1, for a moment.
    void rumble(double strength) const;

private:
    class Device;

    void plug_in(int index);
    void unplug(int instance);
    void press(std::string control);
    const Device* find(int instance) const;

    bool started_;
    std::vector<std::unique_ptr<Device>> devices_;
    DeviceInput keys_;
    std::vector<std::string> taps_, presses_;
};

/// The control that a key is, such as "key.left_shift", from SDL's scancode. Empty if it has no name.
std::string key_control(int scancode);

} // namespace carom::inline sandbox
