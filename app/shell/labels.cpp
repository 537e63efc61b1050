#include "app/shell/labels.h"

#include "app/ui/marks.h"
#include "app/ui/paint.h"

#include <algorithm>

namespace carom::inline app {
namespace {

constexpr Vec2 label_padding{6, 2};
/// Other places are tried on a lattice of this pitch, so many steps each way.
constexpr Vec2 lattice_pitch{16, 10};
constexpr int lattice_steps = 9;
constexpr double longest_unled = 16; ///< A label that is farther from its point has a line to it.

/// The nearest first.
const std::vector<Vec2>& lattice() {
    static const std::vector<Vec2> offsets = [] {
        std::vector<Vec2> all;
        for (int y = -lattice_steps; y <= lattice_steps; ++y)
            for (int x = -lattice_steps; x <= lattice_steps; ++x)
                all.push_back(lattice_pitch * Vec2{x, y});
        std::ranges::stable_sort(all, {}, [](const Vec2& offset) { return length(offset); });
        return all;
    }();
    return offsets;
}

} // namespace

void Labels::begin(ImDrawList& list, const Rect& area, bool waiting) {
    list_ = &list;
    area_ = area;
    waiting_ = waiting;
    queue_.clear();
    taken_.clear();
}

void Labels::add(Label label) {
    // The label of something far out of sight is not drawn in to the edge.
    if (distance(label.point, glm::clamp(label.point, area_.min, area_.max)) < area_.size().y / 3)
        queue_.push_back(std::move(label));
    if (!waiting_)
        finish();
}

void Labels::keep_off_line(const Vec2& from, const Vec2& to) {
    constexpr double half_width = 4, most_pieces = 60;
    const auto pieces = static_cast<int>(std::min(most_pieces, distance(from, to) / (3 * half_width))) + 1;
    for (int k = 0; k <= pieces; ++k) {
        const Vec2 place = mix(from, to, 1.0 * k / pieces);
        keep_off({place - half_width, place + half_width});
    }
}

Rect Labels::place_for(const Label& label) const {
    const Vec2 half = 0.5 * ui::text_size(label.text, ui::Font::small) + label_padding;
    const Vec2 wanted = label.point + label.away * (half + label.gap);
    const Vec2 low = area_.min + half, high = glm::max(low, area_.max - half);
    const auto is_free = [&](const Vec2& offset) {
        const Vec2 centre = glm::clamp(wanted + offset, low, high);
        return std::ranges::none_of(taken_, [&](const Rect& other) {
            return all(lessThan(abs(other.centre() - centre), half + 0.5 * other.size() + 0.5));
        });
    };
    const auto found = std::ranges::find_if(lattice(), is_free);
    const Vec2 centre = glm::clamp(wanted + (found == lattice().end() ? Vec2{0} : *found), low, high);
    return {centre - half, centre + half};
}

void Labels::finish() {
    std::vector<Rect> places;
    for (const Label& label : queue_) {
        const Rect& rect = places.emplace_back(place_for(label));
        keep_off(rect);
        if (const Vec2 edge = glm::clamp(label.point, rect.min, rect.max); distance(edge, label.point) > longest_unled)
            list_->AddLine(to_imgui(label.point), to_imgui(edge), IM_COL32(90, 100, 116, 170));
    }
    for (std::size_t k = 0; k < queue_.size(); ++k) {
        ui::fill(*list_, places[k], queue_[k].plate, 4);
        ui::draw_text(*list_, places[k].centre(), Vec2{0.5}, queue_[k].text, queue_[k].ink, ui::Font::small);
        ui::mark(queue_[k].text, places[k]);
    }
    queue_.clear();
    waiting_ = false;
}

} // namespace carom::inline app
