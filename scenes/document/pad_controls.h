#pragma once

#include <array>

namespace carom::inline scenes {

// The parts of a gamepad, as controls name them. They are in the order of SDL's enumerations.

inline constexpr std::array pad_axes{"left_x", "left_y", "right_x", "right_y", "left_trigger", "right_trigger"};
inline constexpr std::array pad_buttons{"a",
                                        "b",
                                        "x",
                                        "y",
                                        "back",
                                        "guide",
                                        "start",
                                        "left_stick",
                                        "right_stick",
                                        "left_shoulder",
                                        "right_shoulder",
                                        "up",
                                        "down",
                                        "left",
                                        "right"};

} // namespace carom::inline scenes
