#include "app/sandbox/control/devices/controls_panel.h"

#include "app/sandbox/control/devices/claims.h"
#include "app/sandbox/control/devices/standard_gamepad.h"
#include "app/sandbox/control/forms.h"

#include <carom/error.h>

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline sandbox {
namespace {

constexpr std::size_t most_listed_bodies = 200;
constexpr const char* waiting_caption = "Press the control…";

/// A bar that grows either way from its middle.
void draw_meter(ImDrawList& list, const Rect& rect, double value) {
    ui::fill(list, rect, ui::colour::field, 3);
    const double middle = rect.centre().x, end = middle + 0.5 * rect.size().x * value;
    ui::fill(list, {{std::min(middle, end) - 1, rect.min.y}, {std::max(middle, end) + 1, rect.max.y}},
             value == 0 ? ui::colour::hovered : ui::colour::accent, 2);
}

void draw_axes(const Devices::Connected& device, const DeviceInput& input) {
    const double width = (ui::room().x - 12) / 2;
    for (std::size_t i = 0; i < device.axes.size(); ++i) {
        if (i % 2 == 1)
            ImGui::SameLine(0, 12);
        const std::string control = device.name + '.' + device.axes[i];
        const ui::Area area(control.c_str(), {width, 15});
        const Vec2 left{area.rect.min.x, area.rect.centre().y};
        ui::draw_text(area.list, left, {0, 0.5}, device.axes[i], ui::colour::muted, ui::Font::small);
        draw_meter(area.list, {left + Vec2{78, -3}, left + Vec2{width, 3}}, input.value(control));
    }
}

/// The device's buttons that are down, as a row of plates.
void draw_held(const Devices::Connected& device, const DeviceInput& input, std::string_view when_none) {
    const ui::Area area((device.name + " buttons").c_str(), {ui::room().x, 22});
    Vec2 place{area.rect.min.x, area.rect.centre().y};
    for (const auto& [control, value] : input.readings()) {
        const std::string part = control.substr(control.find('.') + 1);
        if (control.starts_with(device.name + '.') && std::count(device.axes.begin(), device.axes.end(), part) == 0)
            place.x += ui::draw_key(area.list, place, part) + 4;
    }
    if (place.x == area.rect.min.x)
        ui::draw_text(area.list, place, {0, 0.5}, when_none, ui::colour::muted, ui::Font::small);
}

void draw_devices(const Devices& devices, const DeviceInput& input) {
    ui::heading("Devices");
    const std::vector<Devices::Connected> connected = devices.connected();
    for (const Devices::Connected& device : connected) {
        ui::list_row(device.product, false, ui::icon::gamepad, ui::colour::good, device.name);
        draw_axes(device, input);
        draw_held(device, input, "No button is down");
    }
    draw_held({.name = "key"}, input, "No key is down");
    if (connected.empty())
        ui::note("Plug in a gamepad or a joystick at any time.");
}

bool drives_a_body(BindingTarget target) {
    return target <= BindingTarget::tilt;
}

/// What a binding with this target could drive, the selected bodies first.
std::vector<std::string> subjects_for(const Sandbox& sandbox, BindingTarget target) {
    const Frame& frame = sandbox.frame();
    std::vector<std::string> names;
    const auto offer = [&](std::size_t index) {
        const SceneBody& body = (*frame.bodies)[index].description;
        const bool suits = target <= BindingTarget::torque     ? body.motion == Motion::dynamic
                           : target >= BindingTarget::position ? body.motion == Motion::kinematic
                                                               : body.motion != Motion::fixed;
        if (suits && std::count(names.begin(), names.end(), body.name) == 0)
            names.push_back(body.name);
    };
    if (drives_a_body(target)) {
        if (const auto active = sandbox.active_body())
            offer(*active);
        for (std::size_t index = 0; index < frame.bodies->size() && names.size() < most_listed_bodies; ++index)
            offer(index);
    }
    for (const SceneJoint& joint : frame.setup->joints)
        if (target == BindingTarget::motor && (joint.kind == JointKind::hinge || joint.kind == JointKind::slider))
            names.push_back(joint.name);
    for (const Track& track : frame.setup->tracks)
        if (target == BindingTarget::track)
            names.push_back(track.name);
    return names;
}

/// A gain whose effect shows at once.
double fitting_gain(const Frame& frame, const Binding& binding) {
    constexpr double standard_gravity = 9.81;
    const auto index = drives_a_body(binding.target) ? frame.bodies->find(binding.subject) : std::nullopt;
    const double weight = index ? standard_gravity * (*frame.bodies)[*index].mass.mass : 1;
    const double exact = binding.target == BindingTarget::force ? weight
                         : binding.target == BindingTarget::torque
                             ? weight * (index ? (*frame.bodies)[*index].shape->reach() : 1)
                         : binding.target == BindingTarget::tilt    ? 15
                         : binding.target == BindingTarget::gravity ? 5
                                                                    : 1;
    const double unit = std::pow(10, std::floor(std::log10(exact)) - 1);
    return std::round(exact / unit) * unit;
}

/// Points the binding at something that suits its target. Throws Error if the scene has no such thing.
void aim(const Sandbox& sandbox, Binding& binding) {
    const std::vector<std::string> names = subjects_for(sandbox, binding.target);
    if (binding.target == BindingTarget::gravity)
        binding.subject.clear();
    else if (binding.target == BindingTarget::script)
        binding.subject = "on_control";
    else if (names.empty())
        throw Error(fmt::format("This scene has nothing that a {} binding can drive. Forces and torques need a dynamic "
                                "body, positions and tilts a kinematic one, and motors a hinge or a slider.",
                                word_for(binding.target)));
    else if (std::count(names.begin(), names.end(), binding.subject) == 0)
        binding.subject = names.front();
    binding.gain = fitting_gain(sandbox.frame(), binding);
}

std::string effect_of(const Binding& binding) {
    const std::string_view word =
        binding.target == BindingTarget::track ? word_for(binding.action) : word_for(binding.target);
    return binding.subject.empty() ? std::string(word) : fmt::format("{}: {}", binding.subject, word);
}

const char* unit_of(BindingTarget target) {
    constexpr std::array units{"N", "N m", "m/s", "rad/s", "m", "°", "m/s²", "", "", ""};
    return units.at(static_cast<std::size_t>(target));
}

bool draw_effect(const Sandbox& sandbox, Binding& binding) {
    const BindingTarget target = binding.target;
    bool changed = false;
    if (target == BindingTarget::script)
        changed |= ui::text_field("Function", binding.subject);
    else if (target != BindingTarget::gravity)
        changed |= name_field("Of", binding.subject, subjects_for(sandbox, target));
    if (target == BindingTarget::track) {
        changed |= enum_field("Action", binding.action);
        changed |= ui::text_field("Range", binding.range);
    }
    if (target <= BindingTarget::gravity)
        changed |= ui::vector_field("Axis", binding.axis);
    if (target <= BindingTarget::spin)
        changed |= ui::switch_field("Axis turns with the body", binding.local);
    changed |= ui::number_field("Gain", binding.gain, {unit_of(target), 0.01 * std::max(1.0, std::abs(binding.gain))});
    if (target == BindingTarget::position || target == BindingTarget::tilt)
        changed |= ui::number_field("Top speed", binding.rate, {target == BindingTarget::tilt ? "°/s" : "m/s", 0.1, 0});
    changed |= ui::slider_field("Dead zone", binding.dead_zone, 0, 0.9);
    changed |= ui::slider_field("Curve", binding.curve, 0.25, 4);
    ui::tooltip("Above 1 gives finer control near the centre.");
    return changed;
}

/// Keeps the number only where it tells two devices apart.
std::string control_to_bind(const std::string& control) {
    const std::string general = for_any_device(control);
    return control.find("1.") == general.find('.') ? general : control;
}

} // namespace

bool ControlsPanel::draw_control(const char* label, std::string& control, const Wait& wait) {
    const bool waiting = wait_ && wait_->row == wait.row && wait_->opposite == wait.opposite;
    const bool clearable = wait.opposite && !control.empty();
    const std::string caption = fmt::format("{}##{}",
                                            waiting           ? waiting_caption
                                            : control.empty() ? "None"
                                                              : control,
                                            label);
    ui::field_label(label);
    if (ui::button(caption.c_str(), ui::icon::none, waiting ? ui::Look::primary : ui::Look::plain,
                   ui::room().x - (clearable ? 30 : 0)))
        wait_ = waiting ? std::nullopt : std::optional(wait);
    ui::tooltip(wait.opposite ? "A second control that counts the other way. Click, then press it."
                              : "Click, then press the key, button or stick that you want.");
    if (!clearable)
        return false;
    ImGui::SameLine(0, 4);
    if (!ui::icon_button("No opposite", ui::icon::close, {}, false, ui::row_height))
        return false;
    control.clear();
    return true;
}

bool ControlsPanel::draw_binding(const Sandbox& sandbox, std::size_t row, Binding& binding, const DeviceInput& input) {
    draw_control("Control", binding.control, {ControlListener(input), row, false});
    bool changed = draw_control("Opposite", binding.opposite, {ControlListener(input), row, true});
    if (enum_field("Drives", binding.target)) {
        aim(sandbox, binding);
        changed = true;
    }
    changed |= draw_effect(sandbox, binding);
    ui::field_label("Response");
    const ui::Area area("Response", {ui::room().x, ui::row_height});
    draw_meter(area.list, {area.rect.min + Vec2{0, 9}, area.rect.max - Vec2{0, 9}}, response(binding, input));
    return changed;
}

void ControlsPanel::draw_bindings(Sandbox& sandbox, const DeviceInput& input) {
    std::vector<Binding> bindings = sandbox.frame().setup->bindings;
    std::optional<std::size_t> removed;
    bool changed = false;
    for (std::size_t row = 0; row < bindings.size(); ++row) {
        Binding& binding = bindings[row];
        const RowScope scope(row);
        const bool open = open_row_ == row;
        if (ui::list_row(binding.control, open, open ? ui::icon::chevron_down : ui::icon::chevron_right,
                         response(binding, input) != 0 ? ui::colour::good : ui::colour::muted,
                         ui::elided(effect_of(binding), 130)))
            open_row_ = open ? std::nullopt : std::optional(row);
        if (!open)
            continue;
        changed |= draw_binding(sandbox, row, binding, input);
        if (ui::button("Remove binding", ui::icon::trash, ui::Look::quiet, -1))
            removed = row;
    }
    if (removed) {
        bindings.erase(bindings.begin() + static_cast<std::ptrdiff_t>(*removed));
        open_row_.reset();
        wait_.reset();
    }
    const bool adding = wait_ && wait_->row >= bindings.size();
    if (ui::button(adding ? waiting_caption : "Add binding", ui::icon::plus,
                   adding ? ui::Look::primary : ui::Look::plain, -1))
        wait_ = adding ? std::nullopt : std::optional(Wait{ControlListener(input), bindings.size()});
    ui::tooltip("Makes a key, button or stick drive the selected body.");
    if (changed || removed)
        sandbox.apply(SetBindings{std::move(bindings)});
}

void ControlsPanel::draw(Sandbox& sandbox, const Devices& devices) {
    const DeviceInput input = devices.read();
    draw_devices(devices, input);
    ui::heading("This scene's bindings");
    draw_bindings(sandbox, input);
    if (ui::section("Standard gamepad controls", false))
        for (const Mode::Control& control : standard_gamepad_controls())
            ui::value_row(control.input.c_str(), control.effect);
}

void ControlsPanel::bind(Sandbox& sandbox, const Wait& wait, const std::string& control) {
    std::vector<Binding> bindings = sandbox.frame().setup->bindings;
    if (wait.row >= bindings.size()) {
        const auto active = sandbox.active_body();
        const Motion motion = active ? (*sandbox.frame().bodies)[*active].description.motion : Motion::fixed;
        Binding fresh{.target = motion == Motion::dynamic     ? BindingTarget::force
                                : motion == Motion::kinematic ? BindingTarget::velocity
                                                              : BindingTarget::gravity};
        aim(sandbox, fresh);
        bindings.push_back(fresh);
    }
    open_row_ = std::min(wait.row, bindings.size() - 1);
    Binding& binding = bindings[*open_row_];
    (wait.opposite ? binding.opposite : binding.control) = control_to_bind(control);
    sandbox.apply(SetBindings{std::move(bindings)});
}

bool ControlsPanel::listen(Sandbox& sandbox, const DeviceInput& input) {
    if (std::exchange(scene_, sandbox.scene_count()) != sandbox.scene_count())
        open_row_.reset();
    if (!heard_.empty() && std::abs(input.value(heard_)) < 0.5)
        heard_.clear();
    if (sandbox.side_panel != name)
        wait_.reset();
    if (!wait_)
        return heard_.starts_with("pad"); // Or the stick that was just bound would swing the camera.
    const auto heard = wait_->listener.hear(input);
    if (!heard)
        return true;
    const Wait wait = *std::exchange(wait_, std::nullopt);
    heard_ = *heard;
    if (heard_ != "key.escape")
        bind(sandbox, wait, heard_);
    return true;
}

} // namespace carom::inline sandbox
