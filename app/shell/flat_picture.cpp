#include "app/shell/flat_picture.h"

#include <glm/ext/vector_double4.hpp>
#include <glm/ext/vector_int2.hpp>

#include <array>

namespace carom::inline app {
namespace {

/// The opacity of the font's texture, which also holds the white that shapes are filled with.
class FontTexture {
public:
    FontTexture() { ImGui::GetIO().Fonts->GetTexDataAsRGBA32(&texels_, &size_.x, &size_.y); }

    double at(const Vec2& uv) const {
        const Vec2 place = uv * Vec2{size_} - 0.5, share = glm::fract(place);
        const auto texel = [&](int dx, int dy) {
            const glm::ivec2 cell = glm::clamp(glm::ivec2{glm::floor(place)} + glm::ivec2{dx, dy}, {0, 0}, size_ - 1);
            return texels_[4 * (static_cast<std::ptrdiff_t>(cell.y) * size_.x + cell.x) + 3] / 255.0;
        };
        return glm::mix(glm::mix(texel(0, 0), texel(1, 0), share.x), glm::mix(texel(0, 1), texel(1, 1), share.x),
                        share.y);
    }

private:
    unsigned char* texels_ = nullptr;
    glm::ivec2 size_{0};
};

struct FlatCorner {
    Vec2 place, uv;
    glm::dvec4 colour;
};

void paint_triangle(Picture& picture, const Rect& clip, const std::array<FlatCorner, 3>& corners,
                    const FontTexture& font) {
    const auto& [a, b, c] = corners;
    const auto twice_area = [](const Vec2& u, const Vec2& v) { return u.x * v.y - u.y * v.x; };
    const double whole = twice_area(b.place - a.place, c.place - a.place);
    const glm::ivec2 low = glm::clamp(glm::min(a.place, glm::min(b.place, c.place)), clip.min, clip.max),
                     high = glm::ceil(glm::clamp(glm::max(a.place, glm::max(b.place, c.place)), clip.min, clip.max));
    for (int y = low.y; y < high.y && whole != 0; ++y) {
        for (int x = low.x; x < high.x; ++x) {
            // Just off the centre, so that no pixel lies on an edge that two triangles share.
            const Vec2 p{x + 0.50013, y + 0.50031};
            const double u = twice_area(b.place - p, c.place - p) / whole,
                         v = twice_area(c.place - p, a.place - p) / whole;
            if (u < 0 || v < 0 || u + v > 1)
                continue;
            const glm::dvec4 ink = u * a.colour + v * b.colour + (1 - u - v) * c.colour;
            Rgba& pixel = picture.pixels[static_cast<std::size_t>(y) * picture.width + x];
            pixel = mix(pixel, rgb(Vec3{ink}), ink.a * font.at(u * a.uv + v * b.uv + (1 - u - v) * c.uv));
        }
    }
}

} // namespace

void paint_over(Picture& picture, const Rect& area, ImDrawList& list, const std::function<void()>& draw) {
    const auto first = static_cast<unsigned>(list.IdxBuffer.Size);
    list.PushClipRect(to_imgui(area.min), to_imgui(area.max));
    draw();
    list.PopClipRect();

    const FontTexture font;
    const Vec2 size{picture.width, picture.height};
    const auto in_picture = [&](const Vec2& point) { return (point - area.min) * size / area.size(); };
    for (const ImDrawCmd& command : list.CmdBuffer) {
        const Rect clip{glm::clamp(in_picture({command.ClipRect.x, command.ClipRect.y}), Vec2{0}, size),
                        glm::clamp(in_picture({command.ClipRect.z, command.ClipRect.w}), Vec2{0}, size)};
        const auto corner = [&](unsigned index) {
            const ImDrawVert& vertex =
                list.VtxBuffer[static_cast<int>(command.VtxOffset + list.IdxBuffer[static_cast<int>(index)])];
            const ImVec4 colour = ImGui::ColorConvertU32ToFloat4(vertex.col);
            return FlatCorner{
                in_picture(from_imgui(vertex.pos)), from_imgui(vertex.uv), {colour.x, colour.y, colour.z, colour.w}};
        };
        for (unsigned k = std::max(first, command.IdxOffset); k < command.IdxOffset + command.ElemCount; k += 3)
            paint_triangle(picture, clip, {corner(k), corner(k + 1), corner(k + 2)}, font);
    }
}

} // namespace carom::inline app
