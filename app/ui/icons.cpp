#include "app/ui/icons.h"

#include <carom/math.h>

#include <algorithm>
#include <charconv>

namespace carom::ui {
namespace {

/// Follows an icon's strokes on a draw list.
class Pen {
public:
    Pen(ImDrawList& list, std::string_view strokes, const Vec2& centre, double size, ImU32 colour)
        : list_(list), rest_(strokes), corner_(centre - size / 2), unit_(size / 24), colour_(colour) {}

    void draw() {
        while (!rest_.empty()) {
            const char command = rest_.front();
            rest_.remove_prefix(1);
            obey(command);
        }
        stroke(false);
    }

private:
    double number() {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
        double value = 0;
        rest_.remove_prefix(std::from_chars(rest_.data(), rest_.data() + rest_.size(), value).ptr - rest_.data());
        return value;
    }
    Vec2 point() { return Vec2{number(), number()}; }
    void line_to(const Vec2& p) { list_.PathLineToMergeDuplicate(to_imgui(corner_ + unit_ * p)); }
    void stroke(bool closed) {
        list_.PathStroke(colour_, closed ? ImDrawFlags_Closed : ImDrawFlags_None,
                         static_cast<float>(std::max(1.2, 1.7 * unit_)));
    }
    void arc(const Vec2& centre, const Vec2& radii, double from, double to) {
        const int steps = 1 + static_cast<int>(std::abs(to - from) / 15);
        for (int i = 0; i <= steps; ++i) {
            const double angle = (from + (to - from) * i / steps) * pi / 180;
            line_to(centre + radii * Vec2{std::cos(angle), std::sin(angle)});
        }
    }
    void round_shape(char command) {
        stroke(false);
        const Vec2 centre = point();
        arc(centre, command == 'E' ? point() : Vec2{number()}, 0, 345);
        obey(command == 'D' ? 'F' : 'Z');
    }
    void obey(char command) {
        if (command == 'M')
            stroke(false);
        if (command == 'M' || command == 'L') {
            line_to(point());
        } else if (command == 'A') {
            const Vec2 centre = point(), radii{number()}, angles = point();
            arc(centre, radii, angles.x, angles.y);
        } else if (command == 'Z') {
            stroke(true);
        } else if (command == 'F') {
            list_.PathFillConvex(colour_);
        } else if (command == 'O' || command == 'D' || command == 'E') {
            round_shape(command);
        }
    }

    ImDrawList& list_;
    std::string_view rest_;
    Vec2 corner_;
    double unit_;
    ImU32 colour_;
};

} // namespace

void draw_icon(ImDrawList& list, Icon icon, const Vec2& centre, double size, ImU32 colour) {
    Pen(list, icon.strokes, glm::round(centre), size, ImGui::GetColorU32(colour)).draw();
}

} // namespace carom::ui
