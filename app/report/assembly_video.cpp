#include "app/graphics/video_file.h"
#include "app/report/assembly_animation.h"
#include "app/report/illustrator.h"
#include "render/picture/lettering.h"

#include <carom/error.h>
#include <fmt/core.h>

namespace carom::inline report {
namespace {

constexpr int video_width = 960, video_height = 540, video_rate = 24;
constexpr double pause_seconds = 0.6, longest_video = 180;

/// Writes it along the bottom, at a third of the size that it was set in.
void add_caption(Picture& frame, const TextBitmap& text) {
    constexpr int shrink = 3, margin = 16;
    const int rows = text.height / shrink, columns = std::min(text.width / shrink, frame.width - margin);
    for (int y = 0; y < rows; ++y) {
        for (int x = 0; x < columns; ++x) {
            double ink = 0;
            for (int k = 0; k < shrink * shrink; ++k)
                ink += text.coverage[static_cast<std::size_t>(shrink * y + k / shrink) * text.width +
                                     shrink * static_cast<std::size_t>(x) + k % shrink];
            Rgba& pixel =
                frame.pixels[static_cast<std::size_t>(frame.height - margin / 2 - rows + y) * frame.width + margin + x];
            pixel = mix(pixel, rgb(0x1d2733), ink / (255.0 * shrink * shrink));
        }
    }
}

} // namespace

void write_assembly_video(const std::string& path, const Instructions& instructions, Progress& progress) {
    const std::vector<Stage>& stages = instructions.stages();
    if (stages.empty())
        throw Error{"nothing comes apart, so there is nothing to film"};
    progress.begin("Filming the assembly");
    VideoFile video{path, video_width, video_height, video_rate};
    Illustrator illustrator{instructions};
    const Lettering lettering;
    double total = 0;
    for (const Clip& clip : illustrator.storyboard().clips)
        total += clip.duration + pause_seconds;
    const double tick = std::max(1.0, total / longest_video) / video_rate;
    std::optional<Camera> last;
    for (std::size_t number = 1; number <= stages.size(); ++number) {
        const std::size_t stage = stages.size() - number;
        const double duration = illustrator.storyboard().clips[stage].duration;
        const TextBitmap caption =
            lettering.set(fmt::format("{}.  {}", number, instructions.fitting_title(stages[stage])));
        DrawList whole_way = illustrator.stage_scene(stage, duration);
        std::ranges::copy(illustrator.stage_scene(stage, 0).meshes, std::back_inserter(whole_way.meshes));
        const Camera camera = illustrator.camera_for(whole_way, illustrator.eye_for(stage), video_width, video_height);
        const int frames = static_cast<int>(std::ceil((duration + pause_seconds) / tick));
        for (int frame = 1; frame <= frames; ++frame) {
            progress.report((static_cast<double>(number) - 1 + frame / static_cast<double>(frames)) /
                            static_cast<double>(stages.size()));
            const double time = frame * tick, glide = glm::smoothstep(0.0, pause_seconds, time);
            Picture picture =
                illustrator.draw(illustrator.stage_scene(stage, duration + pause_seconds - time),
                                 interpolate(last.value_or(camera), camera, glide), DrawQuality::automatic);
            add_caption(picture, caption);
            video.add(picture);
        }
        last = camera;
    }
    video.commit();
}

} // namespace carom::inline report
