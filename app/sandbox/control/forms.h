#pragma once

// Small pieces that the control panels share.

#include "app/ui/fields.h"
#include "app/ui/paint.h"
#include "app/ui/widgets.h"
#include "scenes/document/words.h"

#include <optional>

namespace carom::inline sandbox {

/// A word of the scene format as a menu shows it: "head_on" is "Head on".
std::string caption_of(std::string_view word);
std::vector<std::string> captions_of(Words words);

template <class Enum>
bool enum_field(const char* name, Enum& value) {
    int chosen = static_cast<int>(value);
    const bool changed = ui::choice_field(name, chosen, captions_of(words_for(value)));
    value = static_cast<Enum>(chosen);
    return changed;
}

/// A choice of one of `names`. A value that is not among them is shown as it is.
bool name_field(const char* name, std::string& value, const std::vector<std::string>& names);

/// A column of a wide panel, which scrolls by itself. Fill it while the object lives. A width of zero takes the rest.
class Column {
public:
    Column(const char* name, double width);
    Column(const Column&) = delete;
    Column& operator=(const Column&) = delete;
    ~Column();

private:
    bool last_;
};

/// Tells the widgets of one row of a list from their namesakes in the others, while it lives.
class RowScope {
public:
    explicit RowScope(std::size_t row) { ImGui::PushID(static_cast<int>(row)); }
    RowScope(const RowScope&) = delete;
    RowScope& operator=(const RowScope&) = delete;
    ~RowScope() { ImGui::PopID(); }
};

} // namespace carom::inline sandbox
