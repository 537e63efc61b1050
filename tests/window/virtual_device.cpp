#include "tests/window/virtual_device.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace carom {

VirtualDevice::VirtualDevice(Kind kind) {
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1"); // A window with no screen never has the focus.
    SDL_VirtualJoystickDesc description{};
    description.version = SDL_VIRTUAL_JOYSTICK_DESC_VERSION;
    description.type = kind == Kind::gamepad ? SDL_JOYSTICK_TYPE_GAMECONTROLLER : SDL_JOYSTICK_TYPE_FLIGHT_STICK;
    description.name = kind == Kind::gamepad ? "Test gamepad" : "Test joystick";
    description.naxes = kind == Kind::gamepad ? 6 : 3;
    description.nbuttons = kind == Kind::gamepad ? 15 : 4;
    description.nhats = kind == Kind::gamepad ? 0 : 1;
    description.userdata = this;
    description.Rumble = [](void* self, Uint16 low, Uint16 high) {
        double& strongest = static_cast<VirtualDevice*>(self)->strongest_rumble;
        strongest = std::max(strongest, std::max(low, high) / 65535.0);
        return 0;
    };
    joystick_ = SDL_JoystickOpen(SDL_JoystickAttachVirtualEx(&description));
    if (joystick_ == nullptr)
        throw std::runtime_error(SDL_GetError());
    if (kind == Kind::gamepad)
        for (const int trigger : {SDL_CONTROLLER_AXIS_TRIGGERLEFT, SDL_CONTROLLER_AXIS_TRIGGERRIGHT})
            SDL_JoystickSetVirtualAxis(joystick_, trigger, SDL_JOYSTICK_AXIS_MIN);
    SDL_JoystickUpdate();
}

void VirtualDevice::set_axis(int axis, double value) {
    SDL_JoystickSetVirtualAxis(joystick_, axis, static_cast<Sint16>(value * SDL_JOYSTICK_AXIS_MAX));
    SDL_JoystickUpdate();
}

void VirtualDevice::set_button(int button, bool down) {
    SDL_JoystickSetVirtualButton(joystick_, button, down ? SDL_PRESSED : SDL_RELEASED);
    SDL_JoystickUpdate();
}

void VirtualDevice::tap(int button) {
    set_button(button, true);
    set_button(button, false);
}

void VirtualDevice::set_hat(int direction) {
    SDL_JoystickSetVirtualHat(joystick_, 0, static_cast<Uint8>(direction));
    SDL_JoystickUpdate();
}

void VirtualDevice::unplug() {
    if (joystick_ == nullptr)
        return;
    for (int index = 0; index < SDL_NumJoysticks(); ++index)
        if (SDL_JoystickGetDeviceInstanceID(index) == SDL_JoystickInstanceID(joystick_))
            SDL_JoystickDetachVirtual(index);
    SDL_JoystickClose(std::exchange(joystick_, nullptr));
}

} // namespace carom
