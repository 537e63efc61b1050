#include "app/sandbox/control/control.h"

namespace carom::inline sandbox {

void add_control(Sandbox& sandbox) {
    add_devices(sandbox);
    add_joint_tool(sandbox);
    add_joint_inspector(sandbox);
    add_track_panel(sandbox);
    add_script_panel(sandbox);
    add_collision_risk(sandbox);
    add_replay(sandbox);
}

} // namespace carom::inline sandbox
