#include "app/sandbox/control/tracks/track_sheet.h"

#include "app/ui/marks.h"
#include "app/ui/paint.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline sandbox {
namespace {

constexpr double names_width = 62, ruler_height = 20, grip_reach = 7, key_radius = 5.5;
constexpr int range_lane = 3;
constexpr double least_span = 4; ///< s.

void paint_line(ImDrawList& list, const Vec2& from, const Vec2& to, ImU32 tint, float width = 1) {
    list.AddLine(to_imgui(from), to_imgui(to), tint, width);
}

void paint_diamond(ImDrawList& list, const Vec2& centre, ImU32 tint) {
    list.AddQuadFilled(to_imgui(centre - Vec2{0, key_radius}), to_imgui(centre + Vec2{key_radius, 0}),
                       to_imgui(centre + Vec2{0, key_radius}), to_imgui(centre - Vec2{key_radius, 0}), tint);
}

} // namespace

/// One, two or five times a power of ten, and wide enough for a number.
double TrackSheet::tick_spacing() const {
    const double least = 44 * (end_ - start_) / lanes_.size().x, power = std::pow(10, std::floor(std::log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

/// Rounded to a tenth of the ruler's power of ten, so that dragging gives times that one would type.
double TrackSheet::time_at(double x) const {
    const double per_second = 10 / std::pow(10, std::round(std::log10(tick_spacing())));
    const double time = start_ + (end_ - start_) * std::clamp((x - lanes_.min.x) / lanes_.size().x, 0.0, 1.0);
    return std::round(time * per_second) / per_second;
}

/// Leaves room after the last key, for the next.
void TrackSheet::fit(const Track& track, double cursor) {
    start_ = std::min(0.0, track.keys.front().time);
    end_ = start_ + std::max(least_span, 1.3 * (std::max(track.keys.back().time, cursor) - start_));
}

void TrackSheet::take_grip(const Track& track, TrackFocus& focus, const Vec2& pointer) {
    grip_ = Grip::cursor;
    if (pointer.y < lanes_.min.y)
        return;
    focus.key = focus.range = std::nullopt;
    double nearest = grip_reach;
    const auto is_nearer = [&](double time) {
        const double gap = std::abs(x_of(time) - pointer.x);
        return gap < nearest && (nearest = gap) >= 0;
    };
    if (pointer.y < 0.5 * (y_of(range_lane - 1) + y_of(range_lane))) {
        for (std::size_t i = 0; i < track.keys.size(); ++i)
            if (is_nearer(track.keys[i].time))
                focus.key = i;
        grip_ = focus.key ? Grip::key : Grip::cursor;
        return;
    }
    for (std::size_t i = 0; i < track.ranges.size(); ++i) {
        const TrackRange& range = track.ranges[i];
        if (grip_ == Grip::cursor && pointer.x > x_of(range.from) && pointer.x < x_of(range.to))
            focus.range = i;
        for (const Grip end : {Grip::range_start, Grip::range_end})
            if (is_nearer(end == Grip::range_start ? range.from : range.to)) {
                focus.range = i;
                grip_ = end;
            }
    }
}

TrackSheet::Change TrackSheet::drag(Track& track, TrackFocus& focus, double time) {
    if (grip_ == Grip::cursor)
        return std::exchange(focus.cursor, time) != time ? Change::cursor : Change::none;
    if (!ImGui::IsMouseDragging(0, 3))
        return Change::none;
    track = dragged_.value_or(track);
    if (grip_ == Grip::key && focus.key) {
        focus.key = move_key(track, *focus.key, time);
        focus.cursor = track.keys[*focus.key].time;
    } else if (focus.range) {
        TrackRange& range = track.ranges.at(*focus.range);
        if (grip_ == Grip::range_start ? time < range.to : time > range.from)
            (grip_ == Grip::range_start ? range.from : range.to) = time;
    }
    return std::exchange(dragged_, track) != track ? Change::track : Change::none;
}

TrackSheet::Change TrackSheet::draw(Track& track, TrackFocus& focus) {
    const ui::Area area("Track sheet", max(ui::room(), Vec2{2 * names_width, ruler_height + 56}));
    lanes_ = {area.rect.min + Vec2{names_width, ruler_height}, area.rect.max - Vec2{8, 0}};
    const Vec2 pointer = from_imgui(ImGui::GetMousePos());
    Change change = Change::none;
    if (ImGui::IsItemActivated()) {
        take_grip(track, focus, pointer);
        focus.cursor = focus.key && grip_ == Grip::key ? track.keys[*focus.key].time : focus.cursor;
        change = grip_ == Grip::key ? Change::cursor : Change::none;
    }
    held_ = area.active;
    if (!held_) { // The scale holds still under a drag.
        dragged_.reset();
        fit(track, focus.cursor);
    } else if (change == Change::none) {
        change = drag(track, focus, time_at(pointer.x));
    }

    paint_ruler(area.list, area.rect);
    paint_ranges(area.list, track, focus);
    const double x = x_of(focus.cursor);
    paint_line(area.list, {x, area.rect.min.y + 14}, {x, area.rect.max.y}, ui::colour::accent, 2);
    area.list.AddCircleFilled(to_imgui({x + 0.5, lanes_.min.y - 3}), 4, ui::colour::accent);
    paint_keys(area.list, track, focus);
    return change;
}

void TrackSheet::paint_ruler(ImDrawList& list, const Rect& rect) const {
    ui::fill(list, {lanes_.min - Vec2{8, 0}, rect.max}, ui::colour::bar);
    int lane = 0;
    for (const char* name : {"Position", "Rotation", "Scale", "Ranges"})
        ui::draw_text(list, {rect.min.x, y_of(lane++)}, {0, 0.5}, name, ui::colour::muted, ui::Font::small);
    const double spacing = tick_spacing();
    for (auto tick = std::lround(std::ceil(start_ / spacing)); static_cast<double>(tick) * spacing < end_; ++tick) {
        const double time = static_cast<double>(tick) * spacing, x = std::round(x_of(time));
        const std::string caption = fmt::format("{:g} s", time);
        paint_line(list, {x, lanes_.min.y}, {x, lanes_.max.y}, ui::colour::raised);
        ui::draw_text(list, {x, rect.min.y}, {0.5, 0}, caption, ui::colour::muted, ui::Font::small);
        ui::mark("Track at " + caption, {{x - 2, rect.min.y}, {x + 2, lanes_.min.y}});
    }
}

void TrackSheet::paint_keys(ImDrawList& list, const Track& track, const TrackFocus& focus) const {
    double last_x = -infinity;
    for (std::size_t i = 0; i < track.keys.size(); ++i) {
        const TrackKey& key = track.keys[i];
        const double x = x_of(key.time);
        if (x < last_x + 2 && focus.key != i) // A recorded track may have thousands.
            continue;
        last_x = x;
        int lane = 0;
        for (const bool given : {key.position.has_value(), key.rotation || key.orientation, key.scale.has_value()}) {
            if (given)
                paint_diamond(list, {x + 0.5, y_of(lane)}, focus.key == i ? ui::colour::selection : ui::colour::text);
            ++lane;
        }
        ui::mark(fmt::format("Key {}", i + 1), {Vec2{x, y_of(0)} - key_radius, Vec2{x, y_of(0)} + key_radius});
    }
}

void TrackSheet::paint_ranges(ImDrawList& list, const Track& track, const TrackFocus& focus) const {
    for (std::size_t i = 0; i < track.ranges.size(); ++i) {
        const TrackRange& range = track.ranges[i];
        const Rect bar{{x_of(range.from) + 1, y_of(range_lane) - 8}, {x_of(range.to), y_of(range_lane) + 8}};
        ui::fill(list, bar, ui::with_alpha(focus.range == i ? ui::colour::selection : ui::colour::good, 0.4), 4);
        list.PushClipRect(to_imgui(bar.min), to_imgui(bar.max), true);
        ui::draw_text(list, {bar.min.x + 6, bar.centre().y}, {0, 0.5}, range.name, ui::colour::text, ui::Font::small);
        list.PopClipRect();
        ui::mark(range.name, bar);
    }
}

} // namespace carom::inline sandbox
