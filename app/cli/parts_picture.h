#pragma once

#include "app/cli/subcommand.h"
#include "render/view/draw_list.h"

namespace carom::inline cli {

/// Parts as they stand, ready to draw.
struct PartsPicture {
    DrawList list;
    Aabb bounds;
    Vec3 up{0, 1, 0};
    std::optional<Vec3> followed; ///< The middle of the part that was asked for.
};

/// Whether `inputs` are part files or folders, an assembly or a fit check, and not a scene to simulate.
bool names_parts(const std::vector<std::string>& inputs);

/// Throws Error.
PartsPicture load_parts_picture(const std::vector<std::string>& inputs, const std::string& follow, Console& console);

} // namespace carom::inline cli
