#include "scenes/document/device_input.h"

#include "scenes/document/pad_controls.h"
#include "scenes/io/text.h"

#include <carom/error.h>

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline scenes {
namespace {

constexpr std::string_view digits = "0123456789";

constexpr auto pad_parts = [] {
    std::array<std::string_view, pad_axes.size() + pad_buttons.size()> parts;
    std::copy(pad_buttons.begin(), pad_buttons.end(), std::copy(pad_axes.begin(), pad_axes.end(), parts.begin()));
    return parts;
}();

constexpr std::string_view key_words[]{
    "left",     "right",      "up",          "down",       "space",        "return",       "escape",
    "tab",      "backspace",  "delete",      "insert",     "home",         "end",          "pageup",
    "pagedown", "capslock",   "numlock",     "scrolllock", "printscreen",  "pause",        "application",
    "menu",     "left_shift", "right_shift", "left_ctrl",  "right_ctrl",   "left_alt",     "right_alt",
    "left_gui", "right_gui",  "comma",       "period",     "slash",        "backslash",    "minus",
    "equals",   "semicolon",  "apostrophe",  "grave",      "left_bracket", "right_bracket"};

/// "pad2.left_x" is {"pad", "2", "left_x"}.
struct ControlName {
    std::string_view device, number, part;

    explicit ControlName(std::string_view control) {
        const std::string_view head = control.substr(0, control.find('.'));
        device = head.substr(0, head.find_last_not_of(digits) + 1);
        number = head.substr(device.size());
        part = control.substr(std::min(head.size() + 1, control.size()));
    }
};

/// Whether `part` is `prefix`, a number, and `suffix`.
bool is_numbered(std::string_view part, std::string_view prefix, std::string_view suffix = "") {
    if (part.size() <= prefix.size() + suffix.size() || !part.starts_with(prefix) || !part.ends_with(suffix))
        return false;
    const std::string_view number = part.substr(prefix.size(), part.size() - prefix.size() - suffix.size());
    return number.find_first_not_of(digits) == std::string_view::npos;
}

bool is_among(std::span<const std::string_view> words, std::string_view word) {
    return std::find(words.begin(), words.end(), word) != words.end();
}

bool is_key(std::string_view part) {
    const bool character = part.size() == 1 && (('a' <= part[0] && part[0] <= 'z') || is_numbered(part, ""));
    return character || is_numbered(part, "f") || part.starts_with("keypad_") || is_among(key_words, part);
}

} // namespace

void DeviceInput::set(std::string_view control, double value) {
    auto place = std::partition_point(readings_.begin(), readings_.end(),
                                      [&](const Reading& reading) { return reading.first < control; });
    if (place != readings_.end() && place->first == control)
        place = readings_.erase(place);
    if (value != 0 && !std::isnan(value))
        readings_.emplace(place, control, std::clamp(value, -1.0, 1.0));
}

double DeviceInput::value(std::string_view control) const {
    const ControlName wanted{control};
    double farthest = 0;
    for (const auto& [name, value] : readings_) {
        const ControlName read{name};
        if (read.device == wanted.device && read.part == wanted.part &&
            (wanted.number.empty() || wanted.number == read.number) && std::abs(value) > std::abs(farthest))
            farthest = value;
    }
    return farthest;
}

void check_control(std::string_view control) {
    const ControlName name{control};
    const auto fail = [&](const std::string& advice) { throw Error{cited(control) + " is not a control; " + advice}; };
    const auto suggest = [&](std::span<const std::string_view> parts) {
        fail(fmt::format("did you mean '{}{}.{}'?", name.device, name.number, nearest_word(name.part, parts)));
    };
    if (name.number.starts_with('0'))
        fail("devices are numbered from 1");
    if (name.device == "pad") {
        if (!is_among(pad_parts, name.part))
            suggest(pad_parts);
    } else if (name.device == "key" && name.number.empty()) {
        if (!is_key(name.part))
            suggest(key_words);
    } else if (name.device != "joystick") {
        fail("they look like 'pad.left_x', 'joystick1.axis0' and 'key.space'");
    } else if (!is_numbered(name.part, "axis") && !is_numbered(name.part, "button") &&
               !is_numbered(name.part, "hat", "_x") && !is_numbered(name.part, "hat", "_y")) {
        fail("a joystick has axis0, button0, hat0_x, hat0_y and so on");
    }
}

double response(const Binding& binding, const DeviceInput& input) {
    const double against = binding.opposite.empty() ? 0 : input.value(binding.opposite);
    const double reading = std::clamp(input.value(binding.control) - against, -1.0, 1.0);
    const double live = (std::abs(reading) - binding.dead_zone) / (1 - binding.dead_zone);
    return live > 0 ? std::copysign(std::pow(live, binding.curve), reading) : 0;
}

} // namespace carom::inline scenes
