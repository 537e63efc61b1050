#pragma once

#include "app/shell/shell.h"

#include <memory>

namespace carom::inline sandbox {

/// The dialog of presets. Each thumbnail is made when it is first seen, by running its scene in the background.
class Gallery {
public:
    explicit Gallery(Shell& shell);
    ~Gallery();

    void open(bool lessons = false);
    bool is_open() const { return open_; }
    void draw();

private:
    struct Entry;

    bool draw_card(Entry& entry, double width);
    void make_thumbnail(Entry& entry);

    Shell& shell_;
    std::vector<Entry> entries_;
    bool open_ = false;
    int page_ = 0; ///< The scenes, or the lessons.
};

} // namespace carom::inline sandbox
