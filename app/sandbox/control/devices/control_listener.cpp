#include "app/sandbox/control/devices/control_listener.h"

namespace carom::inline sandbox {

std::optional<std::string> ControlListener::hear(const DeviceInput& input) {
    constexpr double clear_move = 0.55;
    for (const auto& [control, value] : input.readings())
        if (const double move = value - resting_.value(control); std::abs(move) > clear_move && move * value > 0)
            return control;
    // What was held at first and has been let go may be pressed afresh.
    for (const auto& [control, value] : std::vector(resting_.readings()))
        if (input.value(control) == 0)
            resting_.set(control, 0);
    return std::nullopt;
}

} // namespace carom::inline sandbox
