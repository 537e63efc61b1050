#include "app/graphics/video_file.h"

#include "scenes/io/paths.h"

#include <carom/error.h>
#include <fmt/core.h>

#include <array>
#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

namespace carom::inline app {

VideoFile::VideoFile(const std::string& path, int width, int height, int frames_per_second) : output_(path) {
    // MP4 is not written in order, so it is made in memory. A socket, unlike a pipe, can fail without a signal.
    std::array<int, 2> ends{-1, -1};
    encoded_ = memfd_create("video", MFD_CLOEXEC);
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
    input_ = ends[0];
    std::vector<std::string> arguments{"ffmpeg",   "-y",
                                       "-f",       "rawvideo",
                                       "-pix_fmt", "rgba",
                                       "-s",       fmt::format("{}x{}", width, height),
                                       "-r",       std::to_string(frames_per_second),
                                       "-i",       "-"};
    if (lowercase_extension(path) == ".gif")
        arguments.insert(arguments.end(), {"-vf", "split[a][b];[a]palettegen[p];[b][p]paletteuse", "-f", "gif"});
    else
        arguments.insert(arguments.end(), {"-pix_fmt", "yuv420p", "-movflags", "+faststart", "-f", "mp4"});
    arguments.emplace_back("/dev/stdout");
    std::vector<char*> words;
    for (std::string& argument : arguments)
        words.push_back(argument.data());
    words.push_back(nullptr);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, encoded_, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    const bool started =
        encoded_ >= 0 && input_ >= 0 && posix_spawnp(&encoder_, words[0], &files, nullptr, words.data(), environ) == 0;
    posix_spawn_file_actions_destroy(&files);
    close(ends[1]);
    if (!started) {
        close(input_);
        close(encoded_);
        throw Error{"a video needs the program ffmpeg, which could not be started: install the package of that name"};
    }
}

VideoFile::~VideoFile() {
    if (encoder_ != 0) {
        kill(encoder_, SIGKILL);
        finish();
    }
    close(encoded_);
}

bool VideoFile::finish() {
    close(std::exchange(input_, -1));
    int status = -1;
    waitpid(std::exchange(encoder_, 0), &status, 0);
    return status == 0;
}

void VideoFile::add(const Picture& frame) {
    std::string_view bytes{reinterpret_cast<const char*>(frame.pixels.data()), sizeof(Rgba) * frame.pixels.size()};
    while (!bytes.empty()) {
        const ssize_t sent = send(input_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            throw Error{"ffmpeg stopped before the video was complete"};
        bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(sent, 0)));
    }
}

void VideoFile::commit() {
    if (!finish())
        throw Error{"ffmpeg could not encode the video"};
    std::array<char, 1U << 16U> block{};
    off_t done = 0;
    for (ssize_t count = 0; (count = pread(encoded_, block.data(), block.size(), done)) > 0; done += count)
        output_.write({block.data(), static_cast<std::size_t>(count)});
    output_.commit();
}

} // namespace carom::inline app
