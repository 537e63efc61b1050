#pragma once

#include "app/shell/mode.h"
#include "app/ui/icons.h"

namespace carom::inline render {
struct DrawList;
}

namespace carom::inline sandbox {

class Sandbox;

/// A hook may throw Error, whose message is then shown. State that hooks share lives in what they capture.
using Hook = std::function<void(Sandbox&)>;
/// Adds to the 3D picture. It is not called while the picture stays as it is, so flat drawing belongs in a Hook.
using DrawHook = std::function<void(Sandbox&, DrawList&)>;

/// A tab of the side panel, which is 300 points wide, or of the drawer under the view, which is wide and low.
struct PanelFeature {
    enum class Place { side, bottom };

    std::string name;
    ui::Icon icon;
    Place place = Place::side;
    Hook draw;                ///< Fills the current ImGui window, which scrolls.
    bool for_a_class = false; ///< Its tab stays while the scene is locked or presented.
};

/// A button of the tool strip. While it is on, the tool has the first say on the pointer.
struct ToolFeature {
    std::string name;
    ui::Icon icon;
    std::string shortcut;
    /// Every frame: reads Sandbox::view's pointer, captures the presses it wants, draws flat, and sets the shell's
    /// hints for the buttons that it uses.
    Hook use;
    DrawHook draw; ///< Optional, like those below.
    Hook options;  ///< Rows of fields for a card in the view's corner.
    Hook leave;    ///< Another tool has been chosen.
    bool in_strip = true;
    bool starts_group = false; ///< It has a rule above it in the strip.
};

/// A switch in the View panel, remembered between runs. Its hooks, which are optional, run while it is on.
struct OverlayFeature {
    std::string name;
    std::string explanation; ///< The switch's tooltip.
    bool on_at_first = false;
    DrawHook draw;
    Hook draw_flat;
    Hook options; ///< Rows of fields under the switch.
};

/// Everything that plugs into the sandbox.
struct Features {
    std::vector<PanelFeature> panels;
    std::vector<ToolFeature> tools;
    std::vector<OverlayFeature> overlays;
    /// Flat drawing over the view that has no switch.
    std::vector<Hook> annotations;
    /// Run first in every frame. One that asks Shell::keys for a key takes it from the shortcuts.
    std::vector<Hook> each_frame;
    std::vector<std::function<void(Sandbox&, const SDL_Event&)>> events;
    /// Drawn in the inspector, under the shape, while a body is selected.
    std::vector<Hook> inspector_sections;
    /// Entries of the File menu.
    std::vector<Hook> file_menu;
    /// Rows of the help overlay.
    std::vector<Mode::Control> controls;
};

} // namespace carom::inline sandbox
