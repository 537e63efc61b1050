#pragma once

#include "app/cli/subcommand.h"
#include "app/graphics/viewpoint.h"
#include "render/view/draw_list.h"
#include "scenes/fit/fit_document.h"
#include "scenes/parts/part_files.h"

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

// These throw Error. `follow` names a part, or is empty.

PartsPicture picture_of_parts(LoadedParts loaded, const std::vector<int>& left_out, const std::string& follow);
PartsPicture picture_of_fit(FitDocument fit, const std::string& follow);
PartsPicture load_parts_picture(const std::vector<std::string>& inputs, const std::string& follow, Console& console);

Camera parts_camera(const PartsPicture& picture, const Viewpoint& viewpoint, const Pixel& viewport);

} // namespace carom::inline cli
