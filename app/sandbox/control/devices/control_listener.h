#pragma once

#include "scenes/document/device_input.h"

#include <optional>

namespace carom::inline sandbox {

/// Finds the control that the user presses when asked to. It goes by change, since a throttle may rest at one end.
class ControlListener {
public:
    explicit ControlListener(DeviceInput resting) : resting_(std::move(resting)) {}

    /// The first control that has moved well away from where it rested.
    std::optional<std::string> hear(const DeviceInput& input);

private:
    DeviceInput resting_;
};

} // namespace carom::inline sandbox
