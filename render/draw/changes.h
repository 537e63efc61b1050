#pragma once

#include "render/draw/shot.h"

namespace carom::inline render {

/// What a picture was made from. While the camera stands still, the next one need be drawn only where it differs.
/// This compares bodies in space, with their shadows; the window's ScreenPainter compares the panels' flat triangles.
/// Each pays for itself in software at 1280 x 720: a frame of newtons_cradle takes 10 ms of processor time with both,
/// and 16 ms if one is left out. For dominoes it is 19 ms with both, 28 without this and 21 without that.
class LastShot {
public:
    /// Nothing for a shot with so many items that comparing them would not pay.
    static std::optional<LastShot> of(const Shot& shot);

    /// The pixels that may differ in `shot`, by what has moved, come or gone, and by the shadows of that.
    PixelRect changes(const Shot& shot, MeshCache& meshes) const;

private:
    /// What bears on the whole picture.
    struct Setting {
        Camera camera;
        PixelRect whole;
        double mesh_error, shadow_texel;
        std::array<std::size_t, 3> counts; ///< Of the opaque balls, crowd and boxes, whose looks depend on them.

        static Setting of(const Shot& shot);
        bool operator==(const Setting&) const = default;
    };

    explicit LastShot(const Shot& shot) : setting_(Setting::of(shot)), list_(shot.list), walls_(shot.walls) {}

    Setting setting_;
    DrawList list_, walls_;
};

} // namespace carom::inline render
