#include "app/sandbox/control/control.h"
#include "app/sandbox/control/devices/claims.h"
#include "app/sandbox/control/devices/controls_panel.h"
#include "app/sandbox/control/devices/standard_gamepad.h"

#include <SDL_events.h>

namespace carom::inline sandbox {
namespace {

/// Carries the devices' readings to the scene, the standard gamepad controls and the panel.
class DeviceFeature {
public:
    void handle(Sandbox& sandbox, const SDL_Event& event) {
        const bool typing = ImGui::GetIO().WantTextInput || sandbox.shell.files.is_open();
        devices_.handle(event, typing || sandbox.shell.messages.asking());
        if (event.type == SDL_JOYDEVICEADDED || event.type == SDL_JOYDEVICEREMOVED)
            announce_newcomer(sandbox);
        if (event.type == SDL_KEYDOWN && is_showing() && (event.key.keysym.mod & KMOD_CTRL) == 0 &&
            takes_key(sandbox, key_control(event.key.keysym.scancode)))
            sandbox.shell.keys.take_back_last();
    }

    void each_frame(Sandbox& sandbox) {
        const Frame& frame = sandbox.frame();
        const bool ticked = std::exchange(tick_, frame.tick) != frame.tick;
        std::vector<std::string> presses = devices_.take_presses();
        if (!is_showing()) { // What was pressed in another mode was not meant for the scene.
            presses.clear();
            devices_.forget_taps();
        }
        shown_in_frame_ = ImGui::GetFrameCount();
        // A tap stays down until a tick has seen it, however slowly the scene runs.
        if (presses.empty() && (ticked || !sandbox.running()))
            devices_.forget_taps();
        const DeviceInput input = devices_.read();
        listening_ = panel_.listen(sandbox, input);
        sandbox.devices = listening_ || input.value("pad.back") != 0 ? DeviceInput{} : input;
        if (ticked && sandbox.running() && frame.rumble > 0)
            devices_.rumble(frame.rumble);
        if (!listening_)
            use_standard_gamepad(sandbox, input, presses);
    }

    void draw_panel(Sandbox& sandbox) { panel_.draw(sandbox, devices_); }

private:
    bool is_showing() const { return ImGui::GetFrameCount() - shown_in_frame_ <= 1; }

    void announce_newcomer(Sandbox& sandbox) {
        const std::vector<Devices::Connected> now = devices_.connected();
        if (std::exchange(device_count_, now.size()) < now.size())
            sandbox.shell.messages.info(now.back().product + " is connected as " + now.back().name + ".");
    }

    /// While the scene runs, the keys that it uses are not shortcuts.
    bool takes_key(const Sandbox& sandbox, const std::string& control) const {
        return listening_ || (sandbox.running() && !control.empty() && is_claimed(*sandbox.frame().setup, control));
    }

    Devices devices_;
    ControlsPanel panel_;
    std::size_t device_count_ = 0;
    std::int64_t tick_ = 0;
    int shown_in_frame_ = 0;
    bool listening_ = false;
};

} // namespace

void add_devices(Sandbox& sandbox) {
    const auto feature = std::make_shared<DeviceFeature>();
    Features& features = sandbox.features;
    features.events.emplace_back([feature](Sandbox& s, const SDL_Event& event) { feature->handle(s, event); });
    features.each_frame.emplace_back([feature](Sandbox& s) { feature->each_frame(s); });
    features.panels.push_back({ControlsPanel::name, ui::icon::gamepad, PanelFeature::Place::side,
                               [feature](Sandbox& s) { feature->draw_panel(s); }});
    for (Mode::Control& control : standard_gamepad_controls())
        features.controls.push_back(std::move(control));
}

} // namespace carom::inline sandbox
