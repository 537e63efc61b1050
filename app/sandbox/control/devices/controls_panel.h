#pragma once

#include "app/sandbox/control/devices/control_listener.h"
#include "app/sandbox/control/devices/devices.h"
#include "app/sandbox/core/sandbox.h"

namespace carom::inline sandbox {

/// Shows what the devices read, and edits the scene's bindings.
class ControlsPanel {
public:
    static constexpr const char* name = "Controls";

    void draw(Sandbox& sandbox, const Devices& devices);
    /// Call every frame. Returns whether the panel is waiting for a control, which then must do nothing else.
    bool listen(Sandbox& sandbox, const DeviceInput& input);

private:
    struct Wait {
        ControlListener listener;
        std::size_t row = 0; ///< One past the last for a new binding.
        bool opposite = false;
    };

    void draw_bindings(Sandbox& sandbox, const DeviceInput& input);
    bool draw_binding(const Sandbox& sandbox, std::size_t row, Binding& binding, const DeviceInput& input);
    bool draw_control(const char* label, std::string& control, const Wait& wait);
    void bind(Sandbox& sandbox, const Wait& wait, const std::string& control);

    std::optional<std::size_t> open_row_;
    std::optional<Wait> wait_;
    std::string heard_; ///< The control that ended the wait, until it is let go.
    int scene_ = 0;
};

} // namespace carom::inline sandbox
