#include "app/cli/parts_picture.h"
#include "app/cli/scene_input.h"
#include "app/cli/subcommands.h"
#include "app/graphics/gl_context.h"
#include "app/graphics/scene_drawing.h"
#include "app/graphics/video_file.h"
#include "render/renderer.h"
#include "scenes/document/words.h"
#include "scenes/io/output_file.h"
#include "scenes/io/paths.h"
#include "scenes/io/text.h"
#include "scenes/simulation/simulation.h"

#include <carom/error.h>

#include <fmt/core.h>

#include <algorithm>

#include <unistd.h>

namespace carom::inline cli {
namespace {

constexpr double max_frames = 100'000;

struct RenderSettings {
    std::vector<std::string> inputs;
    std::string path;
    double time = 0;
    std::optional<double> until;
    double frame_rate = 30;
    std::string size = "1280x720";
    std::string view, eye, target, follow;
    std::optional<double> field_of_view;
    double zoom = 1;
    bool orthographic = false, exact = false, fast = false, no_grid = false;
    SceneInputOptions input;
};

std::array<int, 2> parse_size(const std::string& text) {
    const std::vector<std::string_view> sides = split_at(text, "xX,");
    std::array<int, 2> size{};
    for (std::size_t i = 0; i < size.size(); ++i) {
        const std::int64_t side = sides.size() == size.size() ? parse_integer(sides[i]).value_or(0) : 0;
        if (side < 1 || side > Renderer::max_picture_side)
            throw Error(fmt::format("--size must be like 1280x720, with each side from 1 to {}, not {}",
                                    Renderer::max_picture_side, cited(text)));
        size[i] = static_cast<int>(side);
    }
    return size;
}

bool is_video(const std::string& path) {
    return lowercase_extension(path) == ".mp4" || lowercase_extension(path) == ".gif";
}

Viewpoint viewpoint_of(const RenderSettings& settings) {
    Viewpoint viewpoint{
        .field_of_view = settings.field_of_view, .zoom = settings.zoom, .orthographic = settings.orthographic};
    if (!settings.view.empty())
        viewpoint.side = static_cast<ViewSide>(choose_word(view_names, settings.view));
    if (!settings.eye.empty())
        viewpoint.eye = parse_vector("--eye", settings.eye);
    if (!settings.target.empty())
        viewpoint.target = parse_vector("--target", settings.target);
    return viewpoint;
}

void check(const RenderSettings& settings) {
    const auto require = [](bool holds, const std::string& complaint) {
        if (!holds)
            throw Error(complaint);
    };
    require(settings.time >= 0, "--time must not be negative");
    require(settings.frame_rate > 0, "--fps must be positive");
    check_viewpoint(viewpoint_of(settings));
    require(settings.path != "-" || isatty(STDOUT_FILENO) == 0, "a PNG file cannot be written to a terminal");
    if (is_video(settings.path)) {
        const std::array<int, 2> size = parse_size(settings.size);
        require(settings.until.has_value(), "a video needs --until; for a single picture, end the name with .png");
        require(settings.frame_rate == std::floor(settings.frame_rate) && settings.frame_rate <= 1000,
                "a video needs a whole --fps of at most 1000");
        require(size[0] % 2 == 0 && size[1] % 2 == 0, "a video needs a --size with even sides");
    }
    if (settings.until) {
        require(*settings.until >= settings.time, "--until must not be before --time");
        require((*settings.until - settings.time) * settings.frame_rate < max_frames,
                fmt::format("--until and --fps ask for more than {} frames", max_frames));
    }
}

/// "shot.png" gives "shot0000.png", "shot0001.png"...
std::string numbered(const std::string& path, int index) {
    const std::size_t dot = path.find_last_of("./");
    const std::size_t stem = dot != std::string::npos && path[dot] == '.' ? dot : path.size();
    return path == "-" ? path : fmt::format("{}{:04}{}", path.substr(0, stem), index, path.substr(stem));
}

/// Runs on to `time`, which need not be a whole number of steps.
std::shared_ptr<const Frame> frame_at(Simulation& simulation, double time, double end, Progress& progress) {
    constexpr double rounding = 1e-6;
    const auto steps_left = [&] { return (time - simulation.time()) / simulation.setup().world.physics.step; };
    while (steps_left() > 1 - rounding) {
        simulation.tick();
        progress.report(simulation.time() / end);
    }
    return steps_left() > rounding ? simulation.peek(time - simulation.time()) : simulation.frame();
}

/// Draws pictures into files.
class Photographer {
public:
    explicit Photographer(const RenderSettings& settings)
        : fast_{settings.fast}, frame_rate_{settings.frame_rate}, size_{parse_size(settings.size)} {}

    Pixel viewport() const { return picture_viewport(size_[0], size_[1]); }

    void take(const DrawList& list, const Camera& camera, const std::string& path, Progress& progress) {
        if (const std::string folder = parent_folder(path); !folder.empty())
            make_folders(folder);
        if (is_video(path)) {
            if (!video_)
                video_.emplace(path, size_[0], size_[1], static_cast<int>(frame_rate_));
            return video_->add(picture_of(list, camera));
        }
        OutputFile file(path);
        file.write(encode_png(picture_of(list, camera)));
        progress.report(progress.fraction());
        file.commit();
    }

    void finish() {
        if (video_)
            video_->commit();
    }

private:
    Picture picture_of(const DrawList& list, const Camera& camera) {
        if (!renderer_) {
            context_.emplace();
            renderer_.emplace();
        }
        return renderer_->picture(list, camera, size_[0], size_[1], fast_ ? DrawQuality::fast : DrawQuality::fine);
    }

    bool fast_;
    double frame_rate_;
    std::array<int, 2> size_;
    std::optional<VideoFile> video_;
    std::optional<OffscreenContext> context_;
    std::optional<Renderer> renderer_;
};

void render_parts(const RenderSettings& settings, Photographer& photographer, Console& console) {
    if (settings.until || settings.time > 0 || !settings.input.overrides.empty())
        throw Error("--time, --until and --set are for a scene to simulate: parts are drawn as they stand");
    const PartsPicture picture = load_parts_picture(settings.inputs, settings.follow, console);
    photographer.take(picture.list, parts_camera(picture, viewpoint_of(settings), photographer.viewport()),
                      settings.path, console.progress());
}

void render_scene(const RenderSettings& settings, Photographer& photographer, Console& console) {
    const double end = settings.until.value_or(settings.time);
    const int count = 1 + static_cast<int>((end - settings.time) * settings.frame_rate + 1e-6);
    const auto path_of = [&](int index) {
        return settings.until && !is_video(settings.path) ? numbered(settings.path, index) : settings.path;
    };
    const auto camera_at = [&](const Frame& frame) {
        return camera_for(viewpoint_of(settings), opening_camera(frame, photographer.viewport()), body_bounds(frame));
    };

    const std::string& scene = settings.inputs.front();
    Simulation simulation(read_scene_input(scene, settings.input, console),
                          {.history_budget = 0, .on_warning = [&](const std::string& text) { console.warn(text); }});
    const auto& given = simulation.setup().presentation.camera;
    const bool own_view = given && settings.target.empty() && settings.eye.empty();
    const std::string follow = settings.follow.empty() && own_view ? given->follow : settings.follow;
    Camera camera = camera_at(*simulation.frame());

    console.progress().begin("Rendering");
    for (int index = 0; index < count; ++index) {
        const auto frame = frame_at(simulation, settings.time + index / settings.frame_rate, end, console.progress());
        if (const auto followed = frame->bodies->find(follow))
            camera.target = frame->states[*followed].position;
        else if (index == 0 && !settings.follow.empty())
            throw Error(fmt::format("--follow: {} has no body named \"{}\" at that time", scene, follow));
        else if (index == 0 && (!given || !settings.view.empty()))
            camera = camera_at(*frame);
        const DrawList list = draw_list_of(
            *frame, camera, {.exact_formulas = settings.exact, .valid_area = false, .grid = !settings.no_grid});
        photographer.take(list, camera, path_of(index), console.progress());
    }
}

ExitStatus render(const RenderSettings& settings, Console& console) {
    check(settings);
    Photographer photographer{settings};
    (names_parts(settings.inputs) ? render_parts : render_scene)(settings, photographer, console);
    photographer.finish();
    return ExitStatus::done;
}

} // namespace

Subcommand render_subcommand() {
    auto s = std::make_shared<RenderSettings>();
    return {.name = "render",
            .summary = "Draw a scene or parts as a PNG picture, or a sequence of them, with no display",
            .example = "carom render pyramid --time 2 -o pyramid.png\n"
                       "carom render gearbox.step --view top -o gearbox.png\n"
                       "carom render scene.toml --until 5 --fps 60 --size 1920x1080 --view front -o frames/shot.png",
            .options = {{"SCENE",
                         &s->inputs,
                         "A scene file, a recording, a preset's name, or part files or folders",
                         "",
                         {},
                         true},
                        {"-o,--output",
                         &s->path,
                         "The PNG, MP4 or GIF file, or - for standard output",
                         "FILE",
                         {},
                         true,
                         "png mp4 gif"},
                        {"--time", &s->time, "The instant to draw (default 0)", "SECONDS"},
                        {"--until", &s->until, "Draw frames up to this time, as a video or as numbered PNG files",
                         "SECONDS"},
                        {"--fps", &s->frame_rate, "Frames for each second of a sequence (default 30)", "N"},
                        {"--size", &s->size, "The picture's size in pixels (default 1280x720)", "WIDTHxHEIGHT"},
                        {"--view",
                         &s->view,
                         "Frame all the bodies from this side",
                         "SIDE",
                         {view_names.begin(), view_names.end()}},
                        {"--eye", &s->eye, "Where the camera stands", "X,Y,Z"},
                        {"--target", &s->target, "The point that it looks at", "X,Y,Z"},
                        {"--follow", &s->follow, "Keep this body in the middle", "BODY"},
                        {"--zoom", &s->zoom, "Go this many times nearer", "FACTOR"},
                        {"--fov", &s->field_of_view, "The vertical field of view", "DEGREES"},
                        {"--orthographic", &s->orthographic, "No perspective"},
                        {"--exact", &s->exact, "Ray-cast formulas rather than draw their meshes"},
                        {"--fast", &s->fast, "Plainer edges and shadows, for long sequences"},
                        {"--no-grid", &s->no_grid, "Leave the grid off the ground"},
                        set_option(s->input),
                        allow_script_option(s->input)},
            .run = [s](Console& console) { return render(*s, console); }};
}

} // namespace carom::inline cli
