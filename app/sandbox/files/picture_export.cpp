#include "app/sandbox/files/picture_export.h"

#include "app/sandbox/lab/lab.h"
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

Picture photograph(Sandbox& sandbox, const glm::ivec2& size, DrawQuality quality, std::size_t& card_corner) {
    const View& view = sandbox.view;
    Picture made = sandbox.shell.renderer.picture(sandbox_picture(sandbox), view.camera, size.x, size.y, quality);
    // A video keeps its shape though the view's may change, and the renderer then keeps the height.
    const Vec2 half = 0.5 * view.rect().size().y * Vec2{size} / static_cast<double>(size.y);
    paint_over(made, {view.rect().centre() - half, view.rect().centre() + half}, view.canvas(),
               [&] { draw_flat_overlays(sandbox, [&](Sandbox& s) { draw_readouts_on_view(s, card_corner); }); });
    return made;
}

glm::ivec2 PictureExport::picture_size() const {
    // Video encoders want even sides.
    return 2.0 * glm::ceil(0.5 * sandbox_.shell.scale * sandbox_.view.rect().size());
}

void PictureExport::save_picture() {
    sandbox_.set_running(false);
    sandbox_.shell.files.open(
        {"Save a picture", FileRequest::Kind::save, {".png"}, "picture.png", [this](const auto& paths) {
             write_file(paths[0], encode_png(photograph(sandbox_, picture_size(), DrawQuality::fine, card_corner_)));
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

void PictureExport::start_video() {
    sandbox_.set_running(false);
    sandbox_.shell.files.open(
        {"Save a video", FileRequest::Kind::save, {".mp4", ".gif"}, "video.mp4", [this](const auto& paths) {
             size_ = picture_size();
             video_ = std::make_unique<VideoFile>(paths[0], size_.x, size_.y, static_cast<int>(frames_a_second));
             stem_ = paths[0];
             written_ = 0;
             sandbox_.set_running(true);
         }});
}

void PictureExport::stop() {
    const std::string name = file_name(std::exchange(stem_, {}));
    const std::unique_ptr<VideoFile> video = std::move(video_);
    if (video)
        video->commit();
    sandbox_.shell.messages.info(fmt::format("Saved {} as {}{}, for {} a second", counted(written_, "frame"), name,
                                             video ? "" : "_*.png", frames_a_second));
}

void PictureExport::record() {
    const Rect& rect = sandbox_.view.rect();
    {
        const ui::Card card("recording", {rect.centre().x, rect.min.y + 10}, {0.5, 0}, {10, 6});
        ui::label("Saving frames: " + std::to_string(written_), ui::colour::bad);
        ImGui::SameLine(0, 12);
        if (ui::button("Stop##frames"))
            return sandbox_.shell.guarded([&] { stop(); });
    }
    if (!sandbox_.running() || !sandbox_.settled())
        return;
    while (path_exists(frame_path()))
        ++number_;
    try {
        if (video_)
            video_->add(photograph(sandbox_, size_, DrawQuality::automatic, card_corner_));
        else
            write_file(frame_path(),
                       encode_png(photograph(sandbox_, picture_size(), DrawQuality::automatic, card_corner_)));
    } catch (...) {
        stem_.clear();
        video_.reset();
        throw;
    }
    ++written_;
    sandbox_.advance(1 / frames_a_second);
}

} // namespace carom::inline sandbox
