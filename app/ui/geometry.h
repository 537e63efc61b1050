#pragma once

#include <glm/common.hpp>
#include <glm/ext/vector_double2.hpp>
#include <glm/geometric.hpp>
#include <imgui.h>

#include <utility>

namespace carom::inline app {

/// A place or a size in the window, in points from its top left corner. Points are what ImGui works in; one is a
/// pixel on an ordinary display and more on a dense one, so no layout code needs to know the display's scale.
using Vec2 = glm::dvec2;

struct Rect {
    Vec2 min{0};
    Vec2 max{0};

    Vec2 size() const { return max - min; }
    Vec2 centre() const { return 0.5 * (min + max); }
    bool contains(const Vec2& p) const { return p.x >= min.x && p.x < max.x && p.y >= min.y && p.y < max.y; }
    bool operator==(const Rect&) const = default;

    /// Each cuts a strip off one side and returns it.
    Rect take_left(double width) { return {{std::exchange(min.x, min.x + width), min.y}, {min.x, max.y}}; }
    Rect take_top(double height) { return {{min.x, std::exchange(min.y, min.y + height)}, {max.x, min.y}}; }
    Rect take_right(double width) { return {{max.x - width, min.y}, {std::exchange(max.x, max.x - width), max.y}}; }
    Rect take_bottom(double height) { return {{min.x, max.y - height}, {max.x, std::exchange(max.y, max.y - height)}}; }
};

inline ImVec2 to_imgui(const Vec2& v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y)};
}

inline Vec2 from_imgui(const ImVec2& v) {
    return {v.x, v.y};
}

} // namespace carom::inline app
