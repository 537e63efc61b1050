#pragma once

#include "scenes/document/binding.h"

#include <string_view>
#include <utility>
#include <vector>

namespace carom::inline scenes {

/// What every device reads during one tick. A control that is not listed reads zero, so unplugging needs no event.
///
/// A control is named "device.part", in lower case:
/// - pad1, pad2...: left_x, left_y, right_x, right_y (-1 to 1; right and up are positive), left_trigger,
///   right_trigger (0 to 1), a, b, x, y, back, guide, start, left_stick, right_stick, left_shoulder, right_shoulder,
///   up, down, left, right;
/// - joystick1, joystick2...: axis0..., button0..., hat0_x, hat0_y...;
/// - key: a to z, 0 to 9, f1 to f24, left, right, up, down, space, return, left_shift and so on: SDL's scancode name
///   with "_" for a space, and a word for a punctuation mark (comma, period, slash, minus, left_bracket...).
class DeviceInput {
public:
    using Reading = std::pair<std::string, double>;

    void set(std::string_view control, double value);
    /// Without a number, "pad" and "joystick" stand for whichever such device reads farthest from zero.
    double value(std::string_view control) const;
    /// Those that are not zero, by name.
    const std::vector<Reading>& readings() const { return readings_; }

    bool operator==(const DeviceInput&) const = default;

private:
    std::vector<Reading> readings_;
};

/// Throws Error, naming the nearest control, unless `control` is one of the above.
void check_control(std::string_view control);

/// The binding's reading after its dead zone and curve, from -1 to 1. The gain is not in it.
double response(const Binding& binding, const DeviceInput& input);

} // namespace carom::inline scenes
