#include "app/shell/screen_painter.h"

#include "render/gl/screen.h"

#include <backends/imgui_impl_opengl3.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>

namespace carom::inline app {
namespace {

void copy_inset(const ImDrawList*, const ImDrawCmd* command) {
    const auto& inset = *static_cast<const Inset*>(command->UserCallbackData);
    bind_screen();
    if (!inset.area().empty())
        inset.pixels.copy_to(0, inset.place.x, inset.place.y);
}

std::span<ImDrawList* const> lists_of(const ImDrawData& frame) {
#if IMGUI_VERSION_NUM >= 18980
    return {frame.CmdLists.begin(), frame.CmdLists.end()};
#else
    return {frame.CmdLists, static_cast<std::size_t>(frame.CmdListsCount)};
#endif
}

std::vector<const Inset*> insets_of(const ImDrawData& frame) {
    std::vector<const Inset*> insets;
    for (const ImDrawList* list : lists_of(frame))
        for (const ImDrawCmd& command : list->CmdBuffer)
            if (command.UserCallback == copy_inset)
                insets.push_back(static_cast<const Inset*>(command.UserCallbackData));
    return insets;
}

std::array<ImDrawVert, 3> corners_of(const ImDrawList& list, const ImDrawCmd& command, unsigned first) {
    const ImDrawIdx* indices = list.IdxBuffer.Data + command.IdxOffset + first;
    const ImDrawVert* vertices = list.VtxBuffer.Data + command.VtxOffset;
    return {vertices[indices[0]], vertices[indices[1]], vertices[indices[2]]};
}

/// Whether its texture is another than the font's.
bool shows_picture(const ImDrawCmd& command) {
#if IMGUI_VERSION_NUM >= 19200
    return command.TexRef._TexData == nullptr;
#else
    return command.GetTexID() != ImGui::GetIO().Fonts->TexID;
#endif
}

/// Goes between ImGui's points and OpenGL's pixels, with the rounding of ImGui's back end.
class PixelGrid {
public:
    explicit PixelGrid(const ImDrawData& frame)
        : scale_(frame.FramebufferScale.x), height_(std::floor(frame.DisplaySize.y * scale_)) {}

    PixelRect scissor(const ImVec4& clip) const {
        const float left = clip.x * scale_, top = clip.y * scale_, right = clip.z * scale_, bottom = clip.w * scale_;
        return {static_cast<int>(left), static_cast<int>(height_ - bottom), static_cast<int>(right - left),
                static_cast<int>(bottom - top)};
    }
    /// The way back. Each number that will be rounded down is a quarter of a pixel too large.
    ImVec4 clip(const PixelRect& scissor) const {
        const glm::vec4 edges(scissor.x, scissor.top(), scissor.right(), scissor.y);
        const glm::vec4 points =
            glm::vec4(edges.x + 0.25F, height_ - edges.y - 0.5F, edges.z + 0.5F, height_ - edges.w - 0.25F) / scale_;
        return {points.x, points.y, points.z, points.w};
    }
    /// The pixels within `scissor` that a triangle may touch.
    PixelRect cover(const std::array<ImDrawVert, 3>& corners, const PixelRect& scissor) const {
        const auto& [a, b, c] = corners;
        const auto [left, right] = std::minmax({a.pos.x, b.pos.x, c.pos.x});
        const auto [top, bottom] = std::minmax({a.pos.y, b.pos.y, c.pos.y});
        const auto pixel = [](float at) { return static_cast<int>(std::min(1e6F, std::max(-8.0F, at))); };
        const int x = pixel(left * scale_), y = pixel(height_ - bottom * scale_);
        return PixelRect{x, y, pixel(right * scale_) - x, pixel(height_ - top * scale_) - y}.grown(2).within(scissor);
    }

private:
    float scale_, height_;
};

/// Cuts a command down to `area`, and to the run of its triangles that reach into that.
void narrow(ImDrawCmd& command, const ImDrawList& list, const PixelGrid& grid, const PixelRect& area) {
    const PixelRect scissor = grid.scissor(command.ClipRect).within(area);
    const auto misses = [&](unsigned first) { return grid.cover(corners_of(list, command, first), scissor).empty(); };
    if (scissor.empty())
        command.ElemCount = 0;
    while (command.ElemCount > 0 && misses(command.ElemCount - 3))
        command.ElemCount -= 3;
    for (; command.ElemCount > 0 && misses(0); command.ElemCount -= 3)
        command.IdxOffset += 3;
    command.ClipRect = command.ElemCount > 0 ? grid.clip(scissor) : ImVec4{};
}

/// Draws what lies in `area` into the bound framebuffer. Of the insets, only `shown` is drawn.
void draw_part(ImDrawData frame, const PixelRect& area, const Inset* shown) {
    const PixelGrid grid(frame);
    std::vector<ImVector<ImDrawCmd>> originals;
    for (ImDrawList* list : lists_of(frame)) {
        originals.push_back(list->CmdBuffer);
        for (ImDrawCmd& command : list->CmdBuffer) {
            if (command.UserCallback == copy_inset && command.UserCallbackData != shown)
                command.UserCallback = nullptr;
            narrow(command, *list, grid, area);
        }
    }
    ImGui_ImplOpenGL3_RenderDrawData(&frame);
    for (std::size_t k = 0; k < originals.size(); ++k)
        lists_of(frame)[k]->CmdBuffer.swap(originals[k]);
}

/// Adds a rectangle to some that do not overlap, and keeps them so.
void add_merging(std::vector<PixelRect>& rects, PixelRect added) {
    const auto overlaps = [&](const PixelRect& rect) { return !rect.within(added).empty(); };
    for (auto met = rects.begin(); (met = std::ranges::find_if(rects, overlaps)) != rects.end(); rects.erase(met))
        added.include(*met);
    if (!added.empty())
        rects.push_back(added);
}

} // namespace

void Inset::add_to(ImDrawList& list) {
    list.AddCallback(copy_inset, this);
    list.AddCallback(ImDrawCallback_ResetRenderState, nullptr);
}

bool ScreenPainter::Triangle::looks_like(const Triangle& other) const {
    const auto same = [](const ImDrawVert& a, const ImDrawVert& b) {
        return a.pos.x == b.pos.x && a.pos.y == b.pos.y && a.uv.x == b.uv.x && a.uv.y == b.uv.y && a.col == b.col;
    };
    return !pictured && !other.pictured && cover == other.cover && std::ranges::equal(corners, other.corners, same);
}

ScreenPainter::Layer ScreenPainter::outside_insets(const ImDrawData& frame, const ImDrawList& list) const {
    const PixelGrid grid(frame);
    Layer layer;
    layer.reserve(static_cast<std::size_t>(list.IdxBuffer.Size / 3));
    for (const ImDrawCmd& command : list.CmdBuffer) {
        const PixelRect scissor = grid.scissor(command.ClipRect).within(whole_);
        const bool pictured = shows_picture(command);
        for (unsigned first = 0; first < command.ElemCount; first += 3) {
            const auto corners = corners_of(list, command, first);
            const PixelRect cover = grid.cover(corners, scissor);
            const auto hides = [&](const PixelRect& inset) { return cover.within(inset) == cover; };
            if (!cover.empty() && std::ranges::none_of(insets_, hides))
                layer.push_back({corners, cover, pictured});
        }
    }
    return layer;
}

/// The rectangle round all but what the two start and end with.
PixelRect ScreenPainter::changes(const Layer& before, const Layer& now) {
    const auto alike = std::mem_fn(&Triangle::looks_like);
    const auto [old_first, new_first] = std::mismatch(before.begin(), before.end(), now.begin(), now.end(), alike);
    const auto [old_last, new_last] = std::mismatch(before.rbegin(), std::reverse_iterator(old_first), now.rbegin(),
                                                    std::reverse_iterator(new_first), alike);
    PixelRect changed;
    for (const auto& triangles : {std::span(old_first, old_last.base()), std::span(new_first, new_last.base())})
        for (const Triangle& triangle : triangles)
            changed.include(triangle.cover);
    return changed;
}

void ScreenPainter::paint(const ImDrawData& frame, int width, int height, Rgba background) {
    const std::vector<const Inset*> insets = insets_of(frame);
    std::vector<PixelRect> areas(insets.size());
    std::ranges::transform(insets, areas.begin(), &Inset::area);
    const PixelRect whole{0, 0, width, height};
    const bool afresh = whole != whole_ || areas != insets_;
    whole_ = whole;
    insets_ = std::move(areas);

    const auto lists = lists_of(frame);
    std::vector<PixelRect> changed;
    layers_.resize(std::max(layers_.size(), lists.size()));
    for (std::size_t k = 0; k < layers_.size(); ++k) {
        Layer layer = k < lists.size() ? outside_insets(frame, *lists[k]) : Layer{};
        add_merging(changed, afresh ? whole : changes(layers_[k], layer));
        layers_[k] = std::move(layer);
    }

    panels_.resize(width, height, RenderTarget::Layout::window);
    panels_.bind();
    for (const PixelRect& area : changed) {
        clear_area(area, background);
        draw_part(frame, area, nullptr);
    }
    panels_.copy_to(0);
    for (const Inset* inset : insets)
        draw_part(frame, inset->area(), inset);
}

} // namespace carom::inline app
