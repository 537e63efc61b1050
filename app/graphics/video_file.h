#pragma once

#include "render/picture/picture.h"
#include "scenes/io/output_file.h"

namespace carom::inline app {

/// An MP4 file, or a GIF if its name ends so, that the `ffmpeg` program encodes. Like an OutputFile, it is there whole
/// after commit(), or not at all.
class VideoFile {
public:
    /// The sides are even numbers. Throws Error, as all of these do, also if there is no ffmpeg.
    VideoFile(const std::string& path, int width, int height, int frames_per_second);
    VideoFile(const VideoFile&) = delete;
    VideoFile& operator=(const VideoFile&) = delete;
    ~VideoFile();

    void add(const Picture& frame);
    void commit();

private:
    /// Ends the input, and says whether ffmpeg then ended well.
    bool finish();

    OutputFile output_;
    int encoded_ = -1, input_ = -1; ///< Descriptors.
    int encoder_ = 0;               ///< Its process.
};

} // namespace carom::inline app
