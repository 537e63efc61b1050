#include "app/sandbox/files/picture_export.h"

#include "app/sandbox/overlays/overlays.h"
#include "app/shell/flat_picture.h"
#include "app/ui/widgets.h"
#include "scenes/io/output_file.h"
#include "scenes/io/paths.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

namespace carom::inline sandbox {
namespace {

constexpr double frames_a_second = 30;

} // namespace

void PictureExport::write(const std::string& path, DrawQuality quality) {
    const View& view = sandbox_.view;
    // Video encoders want even sides.
    const glm::ivec2 size = 2.0 * glm::ceil(0.5 * sandbox_.shell.scale * view.rect().size());
    Picture picture = sandbox_.shell.renderer.picture(sandbox_picture(sandbox_), view.camera, size.x, size.y, quality);
    paint_over(picture, view.rect(), view.canvas(), [&] { draw_flat_overlays(sandbox_); });
    write_file(path, encode_png(picture));
}

void PictureExport::save_picture() {
    sandbox_.set_running(false);
    sandbox_.shell.files.open(
        {"Save a picture", FileRequest::Kind::save, {".png"}, "picture.png", [this](const auto& paths) {
             write(paths[0], DrawQuality::fine);
             sandbox_.shell.messages.info("Saved " + file_name(paths[0]));
         }});
}

std::string PictureExport::frame_path() const {
    return fmt::format("{}_{:05}.png", stem_, number_);
}

void PictureExport::start_sequence() {
    sandbox_.set_running(false);
    sandbox_.shell.files.open(
        {"Save numbered frames", FileRequest::Kind::save, {".png"}, "frame.png", [this](const auto& paths) {
             stem_ = resolve_path(parent_folder(paths[0]), file_stem(paths[0]));
             number_ = 0;
             written_ = 0;
             sandbox_.set_running(true);
         }});
}

void PictureExport::record() {
    const Rect& rect = sandbox_.view.rect();
    {
        const ui::Card card("recording", {rect.centre().x, rect.min.y + 10}, {0.5, 0}, {10, 6});
        ui::label("Saving frames: " + std::to_string(written_), ui::colour::bad);
        ImGui::SameLine(0, 12);
        if (ui::button("Stop##frames")) {
            sandbox_.shell.messages.info(fmt::format("Saved {} as {}_*.png, for {} a second",
                                                     counted(written_, "frame"), file_name(stem_), frames_a_second));
            return stem_.clear();
        }
    }
    if (!sandbox_.running() || !sandbox_.settled())
        return;
    while (path_exists(frame_path()))
        ++number_;
    try {
        write(frame_path(), DrawQuality::automatic);
    } catch (...) {
        stem_.clear();
        throw;
    }
    ++written_;
    sandbox_.advance(1 / frames_a_second);
}

} // namespace carom::inline sandbox
