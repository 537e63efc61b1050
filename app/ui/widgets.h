#pragma once

// The themed widgets that panels are made of. Text is never read as a format. Each widget can be found by its label
// (see marks.h), and a label may end in "##anything" to tell twins apart. Plain ImGui calls mix freely with these.

#include "app/ui/icons.h"
#include "app/ui/theme.h"

#include <functional>
#include <string>
#include <vector>

namespace carom::ui {

/// A fixed region of the window. Draw its content while the object lives.
class Panel {
public:
    Panel(const char* name, const Rect& rect, const Vec2& padding = {12, 10}, ImU32 background = colour::panel,
          ImGuiWindowFlags flags = 0);
    Panel(const Panel&) = delete;
    Panel& operator=(const Panel&) = delete;
    ~Panel();
};

/// A rounded card that floats over the 3D view and fits its content. `pivot` is the share of it that lies before
/// `position`: {0, 0} puts its top left corner there. One `in_front` also covers panels and other cards.
class Card {
public:
    Card(const char* name, const Vec2& position, const Vec2& pivot = {0, 0}, const Vec2& padding = {6, 6},
         bool in_front = false);
    Card(const Card&) = delete;
    Card& operator=(const Card&) = delete;
    ~Card();
};

/// The rest of a panel as a region that scrolls by itself. Draw its content while the object lives.
class Scroller {
public:
    explicit Scroller(const char* name) { ImGui::BeginChild(name); }
    Scroller(const Scroller&) = delete;
    Scroller& operator=(const Scroller&) = delete;
    ~Scroller() { ImGui::EndChild(); }
};

/// Text that wraps at the panel's edge.
void text(std::string_view content, ImU32 tint = colour::text, Font face = Font::body);
/// Small, muted, wrapping text.
void note(std::string_view content);
/// One line of text, level with the widgets beside it.
void label(std::string_view content, ImU32 tint = colour::text, Font face = Font::body);
/// A section's title.
void heading(std::string_view title);
/// A title that folds its section away. Returns whether the section is open.
bool section(const char* title, bool open_at_first = true);
/// Explains the last widget when the pointer rests on it.
void tooltip(std::string_view content, std::string_view shortcut = {});

enum class Look { plain, primary, quiet };

/// `width` 0 fits the label, and -1 fills the line.
bool button(const char* name, Icon picture = icon::none, Look look = Look::plain, double width = 0);
/// A square button whose name and shortcut are its tooltip.
bool icon_button(const char* name, Icon picture, std::string_view shortcut = {}, bool on = false, double size = 28);
/// Buttons side by side of which one is on. `width` as for button.
bool segmented(const char* name, int& chosen, const std::vector<std::string>& options, double width = -1);
/// A row of a list. Returns whether it was clicked.
bool list_row(std::string_view name, bool selected, Icon picture = icon::none, ImU32 tint = colour::muted,
              std::string_view detail = {});
/// Calls `row` for those of `count` rows of equal height that are in view, each under an ImGui id of its own.
void for_visible_rows(int count, const std::function<void(int)>& row);
bool search_box(const char* name, std::string& query);
void progress_bar(double fraction, double width = -1);

/// Menus, for Mode::menus. The shortcut is only shown; Shell::pressed acts on it.
bool begin_menu(const char* name, bool enabled = true);
bool menu_item(const char* name, std::string_view shortcut = {}, bool enabled = true, bool checked = false);

/// `text` cut short with an ellipsis so that it is at most `width` wide in the current font.
std::string elided(std::string_view content, double width);

} // namespace carom::ui
