#pragma once

#include <cstdint>

namespace carom::inline parts {

// Exact STEP geometry is meshed by a program of its own, carom-step. Open CASCADE's many libraries then cost nothing
// at start-up, its work can be cancelled at any moment, and a file that crashes it does not take the user's scene too.
// It takes one STEP file for each body on standard input, each ended by a zero byte, and answers on standard output
// with a series of messages, each a StepMessage followed by `size` bytes. The two programs are built together, so the
// structures pass as they are.

enum class StepMessageKind : std::uint64_t {
    vertices,  ///< Starts a piece of the body.
    triangles, ///< Of the last piece.
    warning,   ///< Text that follows the body's name.
    failure,   ///< Text; the last message.
    done       ///< Empty; ends the body.
};

struct StepMessage {
    StepMessageKind kind;
    std::uint64_t size;
};

} // namespace carom::inline parts
