#pragma once

#include "scenes/control/device_input.h"
#include "scenes/simulation/command.h"

namespace carom {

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
};

} // namespace carom
