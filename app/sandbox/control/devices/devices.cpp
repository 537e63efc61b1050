#include "app/sandbox/control/devices/devices.h"

#include "scenes/document/pad_controls.h"

#include <carom/error.h>

#include <SDL.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace carom::inline sandbox {
namespace {

constexpr Uint32 rumble_milliseconds = 90;

/// Readings are rounded to this, which is finer than a hand and keeps a stick's jitter out of recordings.
constexpr double axis_steps = 256;

double axis_reading(Sint16 raw) {
    return std::round(axis_steps * raw / SDL_JOYSTICK_AXIS_MAX) / axis_steps;
}

std::string_view word_for_mark(char mark) {
    constexpr std::string_view marks = ",./\\-=;'`[]+*";
    constexpr std::array words{"comma",      "period", "slash",        "backslash",     "minus", "equals",  "semicolon",
                               "apostrophe", "grave",  "left_bracket", "right_bracket", "plus",  "asterisk"};
    const std::size_t index = marks.find(mark);
    return index == std::string_view::npos ? "" : words[index];
}

} // namespace

std::string key_control(int scancode) {
    std::string control = "key.";
    for (const char letter : std::string_view(SDL_GetScancodeName(static_cast<SDL_Scancode>(scancode)))) {
        if (const std::string_view word = word_for_mark(letter); !word.empty())
            control += word;
        else
            control += letter == ' ' ? '_' : static_cast<char>(SDL_tolower(letter));
    }
    try {
        check_control(control);
    } catch (const Error&) {
        return {};
    }
    return control;
}

/// One gamepad, or one joystick whose layout SDL does not know.
class Devices::Device {
public:
    Device(int index, std::string given_name) : name(std::move(given_name)) {
        if (SDL_IsGameController(index) == SDL_TRUE)
            pad_ = SDL_GameControllerOpen(index);
        else
            joystick = SDL_JoystickOpen(index);
        if (pad_ != nullptr)
            joystick = SDL_GameControllerGetJoystick(pad_);
    }
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device() {
        if (pad_ != nullptr)
            SDL_GameControllerClose(pad_);
        else if (joystick != nullptr)
            SDL_JoystickClose(joystick);
    }

    bool is_pad() const { return pad_ != nullptr; }

    Connected describe() const {
        const char* product = is_pad() ? SDL_GameControllerName(pad_) : SDL_JoystickName(joystick);
        Connected description{name, product != nullptr ? product : ""};
        if (is_pad())
            description.axes.assign(pad_axes.begin(), pad_axes.end());
        for (int axis = 0; !is_pad() && axis < SDL_JoystickNumAxes(joystick); ++axis)
            description.axes.push_back(fmt::format("axis{}", axis));
        return description;
    }

    void read(DeviceInput& input) const {
        if (SDL_JoystickGetAttached(joystick) == SDL_FALSE)
            return;
        const auto set = [&](std::string_view part, double value) {
            input.set(fmt::format("{}.{}", name, part), value);
        };
        if (is_pad()) {
            for (std::size_t axis = 0; axis < pad_axes.size(); ++axis) {
                const bool downwards = axis == SDL_CONTROLLER_AXIS_LEFTY || axis == SDL_CONTROLLER_AXIS_RIGHTY;
                const double reading = axis_reading(SDL_GameControllerGetAxis(pad_, SDL_GameControllerAxis(axis)));
                set(pad_axes[axis], downwards ? -reading : reading);
            }
            for (std::size_t button = 0; button < pad_buttons.size(); ++button)
                set(pad_buttons[button], SDL_GameControllerGetButton(pad_, SDL_GameControllerButton(button)));
            return;
        }
        for (int axis = 0; axis < SDL_JoystickNumAxes(joystick); ++axis)
            set(fmt::format("axis{}", axis), axis_reading(SDL_JoystickGetAxis(joystick, axis)));
        for (int button = 0; button < SDL_JoystickNumButtons(joystick); ++button)
            set(fmt::format("button{}", button), SDL_JoystickGetButton(joystick, button));
        for (int hat = 0; hat < SDL_JoystickNumHats(joystick); ++hat) {
            const auto towards = [&](int side) { return (SDL_JoystickGetHat(joystick, hat) & side) != 0 ? 1 : 0; };
            set(fmt::format("hat{}_x", hat), towards(SDL_HAT_RIGHT) - towards(SDL_HAT_LEFT));
            set(fmt::format("hat{}_y", hat), towards(SDL_HAT_UP) - towards(SDL_HAT_DOWN));
        }
    }

    std::string name;
    SDL_Joystick* joystick = nullptr; ///< Null if it could not be opened.

private:
    SDL_GameController* pad_ = nullptr;
};

Devices::Devices() : started_(SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER) == 0) {
    for (int index = 0; started_ && index < SDL_NumJoysticks(); ++index)
        plug_in(index);
}

Devices::~Devices() {
    devices_.clear();
    if (started_)
        SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
}

const Devices::Device* Devices::find(int instance) const {
    for (const auto& device : devices_)
        if (SDL_JoystickInstanceID(device->joystick) == instance)
            return device.get();
    return nullptr;
}

void Devices::plug_in(int index) {
    if (find(SDL_JoystickGetDeviceInstanceID(index)) != nullptr)
        return;
    std::string name;
    const auto has_the_name = [&](const auto& device) { return device->name == name; };
    for (int number = 1; name.empty() || std::any_of(devices_.begin(), devices_.end(), has_the_name); ++number)
        name = fmt::format("{}{}", SDL_IsGameController(index) == SDL_TRUE ? "pad" : "joystick", number);
    if (auto device = std::make_unique<Device>(index, name); device->joystick != nullptr)
        devices_.push_back(std::move(device));
}

void Devices::unplug(int instance) {
    const Device* gone = find(instance);
    if (gone == nullptr)
        return;
    std::erase_if(taps_, [&](const std::string& control) { return control.starts_with(gone->name + '.'); });
    std::erase_if(devices_, [&](const auto& device) { return device.get() == gone; });
}

void Devices::press(std::string control) {
    taps_.push_back(control);
    presses_.push_back(std::move(control));
}

void Devices::handle(const SDL_Event& event, bool typing) {
    if (event.type == SDL_JOYDEVICEADDED) {
        plug_in(event.jdevice.which);
    } else if (event.type == SDL_JOYDEVICEREMOVED) {
        unplug(event.jdevice.which);
    } else if (event.type == SDL_CONTROLLERBUTTONDOWN && event.cbutton.button < pad_buttons.size()) {
        if (const Device* device = find(event.cbutton.which))
            press(fmt::format("{}.{}", device->name, pad_buttons[event.cbutton.button]));
    } else if (event.type == SDL_JOYBUTTONDOWN) {
        if (const Device* device = find(event.jbutton.which); device != nullptr && !device->is_pad())
            press(fmt::format("{}.button{}", device->name, event.jbutton.button));
    } else if (event.type == SDL_KEYUP) {
        keys_.set(key_control(event.key.keysym.scancode), 0);
    } else if (event.type == SDL_KEYDOWN && event.key.repeat == 0 && !typing) {
        const std::string control = key_control(event.key.keysym.scancode);
        const bool is_shortcut = (event.key.keysym.mod & KMOD_CTRL) != 0 && !control.ends_with("_ctrl");
        if (control.empty() || is_shortcut)
            return;
        keys_.set(control, 1);
        press(control);
    }
}

DeviceInput Devices::read() const {
    DeviceInput input = keys_;
    for (const auto& device : devices_)
        device->read(input);
    for (const std::string& control : taps_)
        input.set(control, 1);
    return input;
}

std::vector<Devices::Connected> Devices::connected() const {
    std::vector<Connected> list;
    for (const auto& device : devices_)
        list.push_back(device->describe());
    return list;
}

void Devices::rumble(double strength) const {
    const auto level = static_cast<Uint16>(0xffff * std::clamp(strength, 0.0, 1.0));
    for (const auto& device : devices_)
        SDL_JoystickRumble(device->joystick, level, level, rumble_milliseconds);
}

} // namespace carom::inline sandbox
