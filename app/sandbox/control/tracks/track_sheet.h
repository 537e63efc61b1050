#pragma once

#include "app/sandbox/control/tracks/track_editing.h"
#include "app/ui/geometry.h"

namespace carom::inline sandbox {

/// A track laid out along time: a ruler to scrub, keys to drag, and ranges whose ends can be dragged.
class TrackSheet {
public:
    enum class Change { none, cursor, track };

    /// Fills the rest of the panel. It changes `track` and `focus` as the user drags, and says which it changed.
    Change draw(Track& track, TrackFocus& focus);
    /// Whether the user is dragging in it.
    bool held() const { return held_; }

private:
    enum class Grip { cursor, key, range_start, range_end };

    double x_of(double time) const { return lanes_.min.x + lanes_.size().x * (time - start_) / (end_ - start_); }
    double time_at(double x) const;
    double tick_spacing() const;
    /// The middle of a lane: position, rotation, scale, then ranges.
    double y_of(int lane) const { return lanes_.min.y + (lane + 0.5) * lanes_.size().y / 4; }

    void fit(const Track& track, double cursor);
    void take_grip(const Track& track, TrackFocus& focus, const Vec2& pointer);
    Change drag(Track& track, TrackFocus& focus, double time);
    void paint_ruler(ImDrawList& list, const Rect& rect) const;
    void paint_keys(ImDrawList& list, const Track& track, const TrackFocus& focus) const;
    void paint_ranges(ImDrawList& list, const Track& track, const TrackFocus& focus) const;

    Rect lanes_;
    double start_ = 0, end_ = 5; ///< s, at the lanes' two ends.
    bool held_ = false;
    Grip grip_ = Grip::cursor;
    /// The track as the drag has left it. The simulation's copy lags behind.
    std::optional<Track> dragged_;
};

} // namespace carom::inline sandbox
