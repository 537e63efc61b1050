#pragma once

#include "app/ui/geometry.h"

#include <string_view>

namespace carom::ui {

/// A line drawing on a grid of 24 by 24, y down, as a list of strokes:
///     M x y   starts a line        L x y   continues it        Z   closes it        F   closes and fills it (convex)
///     A x y r from to   continues it with an arc (degrees, clockwise from +x)
///     O x y r   a circle           D x y r   a dot             E x y rx ry   an ellipse
struct Icon {
    std::string_view strokes;
};

void draw_icon(ImDrawList& list, Icon icon, const Vec2& centre, double size, ImU32 colour);

namespace icon {
inline constexpr Icon none{};
inline constexpr Icon pointer{"M6 3 L6 19 L10.5 15 L13.5 21 L16 19.8 L13 14 L19 13.5 Z"};
inline constexpr Icon move{"M12 3 L12 21 M3 12 L21 12 M9 6 L12 3 L15 6 M9 18 L12 21 L15 18 M6 9 L3 12 L6 15 "
                           "M18 9 L21 12 L18 15"};
inline constexpr Icon rotate{"A12 12 8 20 320 L20 9 M20 4 L20 9 L15 9"};
inline constexpr Icon scale{"M4 13 L11 13 L11 20 L4 20 Z M13 11 L20 4 M14 4 L20 4 L20 10"};
inline constexpr Icon ball{"O12 12 8.5 A12 12 5 190 260"};
inline constexpr Icon box{"M12 3 L20 7.5 L20 16.5 L12 21 L4 16.5 L4 7.5 Z M4 7.5 L12 12 L20 7.5 M12 12 L12 21"};
inline constexpr Icon cylinder{"E12 6.5 7 3 M5 6.5 L5 17.5 L7 19.6 L12 20.5 L17 19.6 L19 17.5 L19 6.5"};
inline constexpr Icon ramp{"M3 8 L21 19 L3 19 Z O15 9.5 3"};
inline constexpr Icon plane{"M7 8 L22 8 L17 17 L2 17 Z"};
inline constexpr Icon wall{"M6 7 L18 3 L18 17 L6 21 Z M6 14 L18 10 M12 5 L12 12"};
inline constexpr Icon ring{"E12 12 9.5 6.5 E12 11.5 4 2"};
inline constexpr Icon ruler{"M3 16 L16 3 L21 8 L8 21 Z M7.5 11.5 L10 14 M11.5 7.5 L14 10"};
inline constexpr Icon link{"O6 18 2.8 O18 6 2.8 M8 16 L16 8"};
inline constexpr Icon play{"M7 4.5 L19.5 12 L7 19.5 F"};
inline constexpr Icon pause{"M6 5 L10 5 L10 19 L6 19 F M14 5 L18 5 L18 19 L14 19 F"};
inline constexpr Icon step_forward{"M6 6 L15 12 L6 18 F M18 6 L18 18"};
inline constexpr Icon step_back{"M18 6 L18 18 L9 12 F M6 6 L6 18"};
inline constexpr Icon reset{"M4 9 A12 12 8 220 520 M4 4 L4 9 L9 9"};
inline constexpr Icon record{"D12 12 6"};
inline constexpr Icon undo{"M4 9 A14.5 14 5 270 450 L9 19 M8.5 4.5 L4 9 L8.5 13.5"};
inline constexpr Icon redo{"M15 19 A9.5 14 5 90 270 L20 9 M15.5 4.5 L20 9 L15.5 13.5"};
inline constexpr Icon list{"M9 6 L20 6 M9 12 L20 12 M9 18 L20 18 D4.5 6 1.4 D4.5 12 1.4 D4.5 18 1.4"};
inline constexpr Icon globe{"O12 12 9 E12 12 4 9 M3 12 L21 12"};
inline constexpr Icon eye{"E12 12 9.5 6 D12 12 2.8"};
inline constexpr Icon plot{"M4 4 L4 20 L21 20 M7.5 15 L11.5 9 L15 13 L20 6"};
inline constexpr Icon clock{"O12 12 9 M12 7 L12 12 L15.5 14"};
inline constexpr Icon grid{"M4 4 L10 4 L10 10 L4 10 Z M14 4 L20 4 L20 10 L14 10 Z M4 14 L10 14 L10 20 L4 20 Z "
                           "M14 14 L20 14 L20 20 L14 20 Z"};
inline constexpr Icon frame{"M4 9 L4 4 L9 4 M15 4 L20 4 L20 9 M20 15 L20 20 L15 20 M9 20 L4 20 L4 15 D12 12 2.5"};
inline constexpr Icon camera{"M3 7 L15 7 L15 17 L3 17 Z M15 11 L21 8 L21 16 L15 13"};
inline constexpr Icon magnet{"M19 4 A12 13 7 0 180 L5 4 L9.5 4 A12 13 2.5 180 0 L14.5 4 Z"};
inline constexpr Icon folder{"M3 5 L9.5 5 L11.5 8 L21 8 L21 19 L3 19 Z"};
inline constexpr Icon file{"M6 3 L14 3 L19 8 L19 21 L6 21 Z M14 3 L14 8 L19 8"};
inline constexpr Icon save{"M12 3 L12 15 M7.5 10.5 L12 15 L16.5 10.5 M4 15 L4 20 L20 20 L20 15"};
inline constexpr Icon up{"M12 20 L12 4 M6 10 L12 4 L18 10"};
inline constexpr Icon home{"M4 11 L12 4 L20 11 L20 20 L4 20 Z"};
inline constexpr Icon copy{"M9 9 L20 9 L20 20 L9 20 Z M5 15 L4 15 L4 4 L15 4 L15 5"};
inline constexpr Icon trash{"M4 7 L20 7 M9 7 L9 4 L15 4 L15 7 M6 7 L7 20 L17 20 L18 7"};
inline constexpr Icon plus{"M12 5 L12 19 M5 12 L19 12"};
inline constexpr Icon close{"M6 6 L18 18 M18 6 L6 18"};
inline constexpr Icon check{"M5 12.5 L10 17.5 L19 7"};
inline constexpr Icon chevron_down{"M6 9 L12 15 L18 9"};
inline constexpr Icon chevron_left{"M15 6 L9 12 L15 18"};
inline constexpr Icon chevron_right{"M9 6 L15 12 L9 18"};
inline constexpr Icon search{"O10.5 10.5 6.5 M15.5 15.5 L20.5 20.5"};
inline constexpr Icon help{"O12 12 9.5 A12 9.5 3 190 400 L12 13 L12 14 D12 17.2 1.1"};
inline constexpr Icon info{"O12 12 9.5 M12 11 L12 17 D12 7.5 1.1"};
inline constexpr Icon alert{"M12 3.5 L21.5 20 L2.5 20 Z M12 10 L12 14 D12 17 1"};
inline constexpr Icon function{"A16 7 3 310 180 A10 17 3 0 130 M9 11 L17 11"};
inline constexpr Icon console{"M5 7 L10 12 L5 17 M12 18 L20 18"};
inline constexpr Icon gamepad{"A16.5 12 5.5 270 450 A7.5 12 5.5 90 270 Z M5.5 12 L10.5 12 M8 9.5 L8 14.5 "
                              "D15 13.2 1.1 D17.8 10.8 1.1"};
inline constexpr Icon keyframe{"M12 7 L17 12 L12 17 L7 12 Z M2 12 L7 12 M17 12 L22 12"};
inline constexpr Icon target{"O12 12 7 M12 2 L12 8 M12 16 L12 22 M2 12 L8 12 M16 12 L22 12"};
inline constexpr Icon flask{"M9 3 L15 3 M10 3 L10 9 L4.5 20 L19.5 20 L14 9 L14 3 M7 15 L17 15"};
inline constexpr Icon force{"D6 12 4 M6 12 L22 12 M16 6.5 L22 12 L16 17.5"};
inline constexpr Icon outline{"M4 19 L7 6 L13 11 L20 5 L19 19 Z D7 6 1.8 D20 5 1.8 D4 19 1.8"};
inline constexpr Icon pencil{"M4 20 L5 15 L16 4 L20 8 L9 19 Z M13.5 6.5 L17.5 10.5"};
inline constexpr Icon burst{"O7 12 4 O17 12 4 M12 3 L12 6 M12 18 L12 21"};
inline constexpr Icon layers{"M12 4 L21 9 L12 14 L3 9 Z M3 14.5 L12 19.5 L21 14.5"};
} // namespace icon

} // namespace carom::ui
