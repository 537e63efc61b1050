#pragma once

#include "app/assembly/core/history.h"
#include "app/shell/mode.h"
#include "app/shell/shell.h"
#include "app/ui/widgets.h"
#include "render/picture/colour.h"

namespace carom::inline assembly {

/// What assembly mode has open: an assembly, or a fit check.
class Bench {
public:
    virtual ~Bench() = default;

    virtual void frame(Rect area) = 0;
    virtual std::string title() const = 0;
    virtual void menus() = 0;
    virtual std::vector<Mode::Control> controls() const = 0;
    virtual const Camera& camera() const = 0;
    virtual void set_camera(const Camera& camera) = 0;

    virtual bool modified() const = 0;
    /// Changes with each edit.
    virtual std::uint64_t revision() const = 0;
    /// What the scene file would hold at `path`. Throws Error.
    virtual std::string scene_text(const std::string& path) const = 0;
    virtual void mark_saved() = 0;
    /// The files that its parts were read from.
    virtual std::vector<std::string> inputs() const = 0;
    /// Of the reports that it can write now, the usual one first.
    virtual std::vector<std::string> report_extensions() const = 0;
    /// Starts writing the report that suits the file's name.
    virtual void export_report(const std::string& path) = 0;
};

inline ImU32 imgui_colour(Rgba colour) {
    return IM_COL32(colour.r, colour.g, colour.b, colour.a);
}

/// Ends an undo step once the mouse is up, and acts on the keys for undo and redo.
template <class Value>
void keep_history(Shell& shell, History<Value>& history, Value& value) {
    if (ImGui::IsAnyMouseDown())
        return;
    history.commit(value);
    if (shell.keys.pressed("Ctrl+Z", true))
        history.undo(value);
    if (shell.keys.pressed("Ctrl+Shift+Z", true) || shell.keys.pressed("Ctrl+Y", true))
        history.redo(value);
}

template <class Value>
void history_menu_items(History<Value>& history, Value& value) {
    if (ui::menu_item("Undo", "Ctrl+Z", history.can_undo()))
        history.undo(value);
    if (ui::menu_item("Redo", "Ctrl+Shift+Z", history.can_redo()))
        history.redo(value);
}

} // namespace carom::inline assembly
