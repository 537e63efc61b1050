#pragma once

#include "app/ui/geometry.h"

#include <string_view>

namespace carom::ui {

/// A modal window in the middle of the screen, open in every frame in which one is made.
class Dialog {
public:
    /// A height of zero fits the content. The size shrinks to fit a small window.
    Dialog(const char* name, std::string_view title, const Vec2& size);
    Dialog(const Dialog&) = delete;
    Dialog& operator=(const Dialog&) = delete;
    ~Dialog();

    /// Whether the user has pressed Escape or the close button.
    bool dismissed() const { return dismissed_; }

private:
    bool dismissed_ = false;
};

/// For dialogs, where shortcuts are off.
bool enter_pressed();
bool escape_pressed();

} // namespace carom::ui
