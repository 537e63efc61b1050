#pragma once

#include "scenes/document/command.h"
#include "scenes/document/device_input.h"

namespace carom::inline scenes {

/// Something that came from outside once `tick` ticks had run. Device readings hold until the next ones.
struct RecordedInput {
    std::int64_t tick = 0;
    std::variant<DeviceInput, Command> input;
};

/// All that is needed to repeat a run bit for bit.
struct Recording {
    Scene scene;
    std::vector<RecordedInput> inputs; ///< In order.
    std::int64_t ticks = 0;
    /// Of the bodies' states after each tick, so that a replay can tell if it differs. Later ticks may have none.
    std::vector<std::uint16_t> checksums;
};

} // namespace carom::inline scenes
