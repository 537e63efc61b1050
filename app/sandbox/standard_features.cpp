#include "app/sandbox/standard_features.h"

#include "app/sandbox/control/control.h"
#include "app/sandbox/core/sandbox.h"
#include "app/sandbox/formula/formula_features.h"
#include "app/sandbox/lab/lab.h"
#include "app/sandbox/overlays/overlays.h"
#include "app/sandbox/panels/panels.h"
#include "app/sandbox/tools/tools.h"

namespace carom::inline sandbox {

// Tools, tabs and switches appear in the order in which they are added.
void add_features(Sandbox& sandbox) {
    add_handling_tools(sandbox);
    add_spawn_tools(sandbox);
    add_outline_tool(sandbox);
    add_ruler(sandbox);
    add_meters(sandbox);
    add_force_tool(sandbox);

    add_bodies_panel(sandbox);
    add_pieces_section(sandbox);
    add_solids_panel(sandbox);
    add_world_panel(sandbox);
    add_lab_panel(sandbox);
    add_view_panel(sandbox);
    add_plot_panel(sandbox);
    add_impacts_panel(sandbox);
    add_timing_panel(sandbox);

    add_diagrams(sandbox);
    add_run_overlays(sandbox);
    add_overlays(sandbox);
    add_flat_view(sandbox);
    add_sphere_tree_overlay(sandbox);
    add_stl_export(sandbox);
    add_control(sandbox);

    sandbox.choose_tool(sandbox.features.tools.front().name);
    sandbox.show_panel(sandbox.features.panels.front().name);
}

} // namespace carom::inline sandbox
