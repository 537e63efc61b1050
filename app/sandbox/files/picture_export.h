#pragma once

#include "app/sandbox/core/sandbox.h"

namespace carom::inline sandbox {

/// Writes the 3D view to PNG files: one picture, or a numbered one for each frame of a film.
class PictureExport {
public:
    explicit PictureExport(Sandbox& sandbox) : sandbox_(sandbox) {}

    void save_picture();
    void start_sequence();
    bool recording() const { return !stem_.empty(); }
    /// Takes the place of the sandbox's clock while recording(), so that no frame is skipped however slow they come.
    void record();

private:
    void write(const std::string& path, DrawQuality quality);
    std::string frame_path() const;

    Sandbox& sandbox_;
    std::string stem_; ///< The path of the sequence's files, before their number.
    int number_ = 0;   ///< Of the next file. Numbers that are taken are passed over.
    std::size_t written_ = 0;
};

} // namespace carom::inline sandbox
