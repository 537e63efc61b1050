#pragma once

#include "app/ui/geometry.h"

#include <string>
#include <vector>

namespace carom::inline app {

/// Puts the labels of a view where they cover neither each other nor what they are told to keep off.
class Labels {
public:
    struct Label {
        Vec2 point{0};    ///< What it speaks of.
        Vec2 away{0, -1}; ///< The side of that on which it would best lie; of unit length.
        double gap = 5;
        std::string text;
        ImU32 ink = 0, plate = 0;
    };

    /// Starts afresh. With `waiting`, none is placed before finish(), and so all lie over what is drawn meanwhile.
    void begin(ImDrawList& list, const Rect& area, bool waiting = false);
    void add(Label label);
    void keep_off(const Rect& rect) { taken_.push_back(rect); }
    void keep_off_line(const Vec2& from, const Vec2& to);
    void finish();

private:
    Rect place_for(const Label& label) const;

    ImDrawList* list_ = nullptr;
    Rect area_;
    bool waiting_ = false;
    std::vector<Label> queue_;
    std::vector<Rect> taken_;
};

} // namespace carom::inline app
