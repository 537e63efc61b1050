#pragma once

#include "scenes/parts/formats/part_model.h"

namespace carom {

// STEP is read by a program of its own, carom-step. Open CASCADE's sixty libraries then cost nothing at start-up, its
// work can be cancelled at any moment, and a file that crashes it does not take the user's scene with it.
// It takes the file's text on standard input, and answers on standard output with a series of messages, each a
// StepMessage followed by `size` bytes. The two programs are built together, so the structures pass as they are.

enum class StepMessageKind : std::uint64_t {
    progress,  ///< A double from 0 to 1.
    vertices,  ///< Starts a shape.
    triangles, ///< Of the last shape.
    instance,  ///< A StepInstance, then its name.
    warning,   ///< Text.
    failure,   ///< Text; the last message.
    success    ///< Empty; the last message.
};

struct StepMessage {
    StepMessageKind kind;
    std::uint64_t size;
};

struct StepInstance {
    std::uint64_t shape = 0;
    AffineMap placement;
    Vec3 linear_colour{-1}; ///< Negative for none.
};

} // namespace carom
