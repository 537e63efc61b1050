#include "app/cli/parts_picture.h"
#include "app/cli/scene_input.h"
#include "app/cli/subcommands.h"
#include "app/graphics/gl_context.h"
#include "app/graphics/scene_drawing.h"
#include "app/graphics/video_file.h"
#include "app/sandbox/files/offscreen_view.h"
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
    std::string path, plots, readings;
    std::vector<std::string> overlays, selected;
    double time = 0;
    std::optional<double> until;
    double frame_rate = 30;
    std::string size = "1280x720";
    std::string view, eye, target, follow;
    std::optional<double> field_of_view;
    double zoom = 1;
    bool orthographic = false, exact = false, fast = false, no_grid = false, plain = false;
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
    require(!(settings.path + settings.plots + settings.readings).empty(),
            "name a file to write, with -o, --plots or --readings");
    require((settings.plots + settings.readings).empty() || settings.until.value_or(settings.time) > 0,
            "--plots and --readings need --time or --until, to say how long the run is");
    require(!settings.plain || settings.overlays.empty(), "--plain and --overlay cannot be used together");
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
std::shared_ptr<const Frame> frame_at(Simulation& simulation, OffscreenView& view, double time, double end,
                                      Progress& progress) {
    constexpr double rounding = 1e-6;
    const auto steps_left = [&] { return (time - simulation.time()) / simulation.setup().world.physics.step; };
    while (steps_left() > 1 - rounding) {
        simulation.tick();
        view.note(simulation);
        progress.report(simulation.time() / end);
    }
    return steps_left() > rounding ? simulation.peek(time - simulation.time(), view.frame_options())
                                   : simulation.frame(view.frame_options());
}

Pixel viewport_of(const RenderSettings& settings) {
    const std::array<int, 2> size = parse_size(settings.size);
    return picture_viewport(size[0], size[1]);
}

DrawQuality quality_of(const RenderSettings& settings) {
    return settings.fast ? DrawQuality::fast : DrawQuality::fine;
}

void make_folder_for(const std::string& path) {
    if (const std::string folder = parent_folder(path); !folder.empty())
        make_folders(folder);
}

/// Puts pictures into files, or into a video.
class Album {
public:
    explicit Album(const RenderSettings& settings)
        : frame_rate_{static_cast<int>(std::min(settings.frame_rate, 1000.0))} {}

    void add(const Picture& picture, const std::string& path, Progress& progress) {
        make_folder_for(path);
        if (is_video(path)) {
            if (!video_)
                video_.emplace(path, picture.width, picture.height, frame_rate_);
            return video_->add(picture);
        }
        OutputFile file(path);
        file.write(encode_png(picture));
        progress.report(progress.fraction());
        file.commit();
    }

    void finish() {
        if (video_)
            video_->commit();
    }

private:
    int frame_rate_;
    std::optional<VideoFile> video_;
};

void render_parts(const RenderSettings& settings, Album& album, Console& console) {
    if (settings.until || settings.time > 0 || !settings.input.overrides.empty() || !settings.overlays.empty() ||
        !settings.selected.empty())
        throw Error("--time, --until, --set, --overlay and --select are for a scene to simulate: parts are drawn as "
                    "they stand");
    const PartsPicture picture = load_parts_picture(settings.inputs, settings.follow, console);
    const Camera camera = parts_camera(picture, viewpoint_of(settings), viewport_of(settings));
    const std::array<int, 2> size = parse_size(settings.size);
    const OffscreenContext context;
    album.add(Renderer{}.picture(picture.list, camera, size[0], size[1], quality_of(settings)), settings.path,
              console.progress());
}

void render_scene(const RenderSettings& settings, Album& album, Console& console) {
    const double end = settings.until.value_or(settings.time);
    const int count = 1 + static_cast<int>((end - settings.time) * settings.frame_rate + 1e-6);
    const auto path_of = [&](int index) {
        return settings.until && !is_video(settings.path) ? numbered(settings.path, index) : settings.path;
    };
    const auto camera_at = [&](const Frame& frame) {
        return camera_for(viewpoint_of(settings), opening_camera(frame, viewport_of(settings)), body_bounds(frame));
    };

    const std::string& scene = settings.inputs.front();
    Simulation simulation(read_scene_input(scene, settings.input, console),
                          {.history_budget = 0,
                           .on_warning = [&](const std::string& text) { console.warn(text); },
                           .accounts_up_to = most_bodies_accounted});
    const std::array<int, 2> size = parse_size(settings.size);
    const OffscreenContext context;
    OffscreenView view({{size[0], size[1]},
                        size[1] / viewport_of(settings).y,
                        settings.overlays,
                        settings.selected,
                        settings.exact,
                        !settings.no_grid,
                        !(settings.plots + settings.readings).empty(),
                        settings.plain,
                        "--overlay"},
                       simulation.frame());
    view.note(simulation);
    const auto& given = simulation.setup().presentation.camera;
    const bool own_view = given && settings.target.empty() && settings.eye.empty();
    const std::string follow = settings.follow.empty() && own_view ? given->follow : settings.follow;
    Camera camera = camera_at(*simulation.frame());

    console.progress().begin("Rendering");
    for (int index = 0; index < count && !settings.path.empty(); ++index) {
        const auto frame =
            frame_at(simulation, view, settings.time + index / settings.frame_rate, end, console.progress());
        if (const auto followed = frame->bodies->find(follow))
            camera.target = frame->states[*followed].position;
        else if (index == 0 && !settings.follow.empty())
            throw Error(fmt::format("--follow: {} has no body named \"{}\" at that time", scene, follow));
        else if (index == 0 && (!given || !settings.view.empty()))
            camera = camera_at(*frame);
        for (const std::string& name : settings.selected)
            if (index == 0 && !frame->bodies->find(name))
                throw Error(fmt::format("--select: {} has no body named {} at that time", scene, cited(name)));
        album.add(view.picture(frame, camera, quality_of(settings)), path_of(index), console.progress());
    }
    for (const std::string* path : {&settings.plots, &settings.readings}) {
        if (path->empty())
            continue;
        frame_at(simulation, view, end, end, console.progress());
        make_folder_for(*path);
        write_file(*path, path == &settings.plots ? view.plots(*path) : view.readings());
    }
}

ExitStatus render(const RenderSettings& settings, Console& console) {
    check(settings);
    Album album{settings};
    (names_parts(settings.inputs) ? render_parts : render_scene)(settings, album, console);
    album.finish();
    return ExitStatus::done;
}

} // namespace

Subcommand render_subcommand() {
    auto s = std::make_shared<RenderSettings>();
    return {.name = "render",
            .summary = "Draw a scene or parts as a picture, a video or plots, with no display",
            .example = "carom render pyramid --time 2 -o pyramid.png\n"
                       "carom render projectile --until 2 -o throw.mp4 --plots throw.svg --readings throw.csv\n"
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
                         false,
                         "png mp4 gif"},
                        {"--plots",
                         &s->plots,
                         "Also write the scene's plots, or else its energy, as SVG or PNG",
                         "FILE",
                         {},
                         false,
                         "svg png"},
                        {"--readings",
                         &s->readings,
                         "Also write every step of its plots, measures and meters as CSV",
                         "FILE",
                         {},
                         false,
                         "csv"},
                        {"--overlay", &s->overlays, "Turn on a switch of the View panel, such as Paths", "NAME"},
                        {"--select", &s->selected, "A body for the overlays that show the selected ones", "BODY"},
                        {"--plain", &s->plain, "Only the bodies, with no diagrams, meters or overlays"},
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
