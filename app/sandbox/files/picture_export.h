#pragma once

#include "app/graphics/video_file.h"
#include "app/sandbox/core/sandbox.h"

namespace carom::inline sandbox {

/// The view with its overlays and readings. Call it within an ImGui frame.
/// `card_corner` remembers where the readings lie, from one picture to the next.
Picture photograph(Sandbox& sandbox, const glm::ivec2& size, DrawQuality quality, std::size_t& card_corner);

/// Writes the view with its overlays: one picture, a video, or a numbered picture for each frame.
class PictureExport {
public:
    explicit PictureExport(Sandbox& sandbox) : sandbox_(sandbox) {}

    void save_picture();
    void start_sequence();
    void start_video();
    bool recording() const { return !stem_.empty(); }
    /// Takes the place of the sandbox's clock while recording(), so that no frame is skipped however slow they come.
    void record();

private:
    glm::ivec2 picture_size() const;
    void stop();
    std::string frame_path() const;

    Sandbox& sandbox_;
    std::string stem_; ///< The path of the sequence's files, before their number.
    int number_ = 0;   ///< Of the next file. Numbers that are taken are passed over.
    std::size_t written_ = 0;
    std::unique_ptr<VideoFile> video_; ///< While there is one, `stem_` is its whole path.
    glm::ivec2 size_{0};               ///< Of its frames.
    std::size_t card_corner_ = 0;
};

} // namespace carom::inline sandbox
