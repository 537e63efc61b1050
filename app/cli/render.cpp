#include "app/cli/subcommands.h"
#include "app/graphics/gl_context.h"
#include "app/graphics/scene_drawing.h"
#include "render/renderer.h"
#include "scenes/format/recording_file.h"
#include "scenes/format/scene_file.h"
#include "scenes/io/output_file.h"
#include "scenes/simulation/simulation.h"

#include <carom/error.h>

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include <unistd.h>

namespace carom {
namespace {

constexpr double max_frames = 100'000;

struct Settings {
    std::string scene, path;
    double time = 0;
    std::optional<double> until;
    double frame_rate = 30;
    std::string size = "1280x720";
    std::string view, eye, target, follow;
    std::optional<double> field_of_view;
    double zoom = 1;
    bool orthographic = false, exact = false, fast = false, no_grid = false;
    std::vector<std::string> overrides;
};

const std::vector<std::string> view_names{"front", "back", "right", "left", "top", "bottom", "corner"};

/// Reads `Count` finite numbers with one of `separators` between each two.
template <class Number, std::size_t Count>
std::optional<std::array<Number, Count>> parse_numbers(std::string_view text, std::string_view separators) {
    std::array<Number, Count> numbers{};
    const char *at = text.data(), *end = at + text.size();
    for (std::size_t i = 0; i < Count; ++i) {
        if (i > 0 && (at == end || separators.find(*at++) == std::string_view::npos))
            return std::nullopt;
        while (at != end && *at == ' ')
            ++at;
        const auto [next, failure] = std::from_chars(at, end, numbers[i]);
        if (failure != std::errc{} || !std::isfinite(numbers[i]))
            return std::nullopt;
        at = next;
    }
    return at == end ? std::optional(numbers) : std::nullopt;
}

std::array<int, 2> parse_size(const std::string& text) {
    const auto size = parse_numbers<int, 2>(text, "xX,");
    const auto possible = [](int side) { return side >= 1 && side <= Renderer::max_picture_side; };
    if (!size || !std::all_of(size->begin(), size->end(), possible))
        throw Error(fmt::format("--size must be like 1280x720, with each side from 1 to {}, not \"{}\"",
                                Renderer::max_picture_side, text));
    return *size;
}

Vec3 parse_point(std::string_view option, const std::string& text) {
    const auto point = parse_numbers<double, 3>(text, ", ");
    if (!point)
        throw Error(fmt::format("{} must be a point like 4,3,6, not \"{}\"", option, text));
    return {(*point)[0], (*point)[1], (*point)[2]};
}

void check(const Settings& settings) {
    const auto require = [](bool holds, const std::string& complaint) {
        if (!holds)
            throw Error(complaint);
    };
    require(settings.time >= 0, "--time must not be negative");
    require(settings.frame_rate > 0, "--fps must be positive");
    require(settings.zoom > 0, "--zoom must be positive");
    require(std::abs(settings.field_of_view.value_or(40) - 85) <= 84, "--fov must be from 1 to 169 degrees");
    require(settings.view.empty() || settings.eye.empty(), "--view and --eye cannot be used together");
    require(settings.path != "-" || isatty(STDOUT_FILENO) == 0, "a PNG file cannot be written to a terminal");
    if (settings.until) {
        require(*settings.until >= settings.time, "--until must not be before --time");
        require((*settings.until - settings.time) * settings.frame_rate < max_frames,
                fmt::format("--until and --fps ask for more than {} frames", max_frames));
    }
}

Camera camera_for(const Settings& settings, const Frame& frame, const Pixel& viewport) {
    Camera camera = opening_camera(frame, viewport);
    camera.orthographic = settings.orthographic;
    if (settings.field_of_view)
        camera.field_of_view = *settings.field_of_view * pi / 180;
    if (!settings.view.empty()) {
        camera.look_from(ViewSide(std::find(view_names.begin(), view_names.end(), settings.view) - view_names.begin()));
        camera.frame(body_bounds(frame));
    }
    if (!settings.target.empty())
        camera.target = parse_point("--target", settings.target);
    if (!settings.eye.empty())
        camera.look_at(parse_point("--eye", settings.eye), camera.target);
    camera.zoom(1 / settings.zoom);
    return camera;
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

ExitStatus render(const Settings& settings, Console& console) {
    check(settings);
    const auto [width, height] = parse_size(settings.size);
    const double end = settings.until.value_or(settings.time);
    const int count = 1 + static_cast<int>((end - settings.time) * settings.frame_rate + 1e-6);
    const auto path_of = [&](int index) { return settings.until ? numbered(settings.path, index) : settings.path; };
    // Larger pictures get thicker lines, and so look the same.
    const Pixel viewport = Pixel{width, height} * std::min(1.0, 720.0 / height);

    Simulation simulation(load_recording(settings.scene, {.overrides = settings.overrides}), {.history_budget = 0});
    const auto& given = simulation.setup().presentation.camera;
    const bool own_view = given && settings.target.empty() && settings.eye.empty();
    const std::string follow = settings.follow.empty() && own_view ? given->follow : settings.follow;
    const auto start = simulation.frame();
    Camera camera = camera_for(settings, *start, viewport);
    const OffscreenContext context;
    Renderer renderer;

    console.progress().begin("Rendering");
    for (int index = 0; index < count; ++index) {
        OutputFile file(path_of(index));
        const auto frame = frame_at(simulation, settings.time + index / settings.frame_rate, end, console.progress());
        if (const auto followed = frame->bodies->find(follow))
            camera.target = frame->states[*followed].position;
        else if (index == 0 && !settings.follow.empty())
            throw Error(fmt::format("--follow: {} has no body named \"{}\" at that time", settings.scene, follow));
        else if (index == 0 && (!given || !settings.view.empty()))
            camera = camera_for(settings, *frame, viewport);
        DrawList list = draw_list_of(*frame, camera, {.exact_formulas = settings.exact, .valid_area = false});
        list.grid = !settings.no_grid;
        const DrawQuality quality = settings.fast ? DrawQuality::fast : DrawQuality::fine;
        file.write(encode_png(renderer.picture(list, camera, width, height, quality)));
        console.progress().report(end > 0 ? frame->time / end : 1);
        file.commit();
    }
    return ExitStatus::done;
}

} // namespace

Subcommand render_subcommand() {
    auto s = std::make_shared<Settings>();
    return {
        .name = "render",
        .summary = "Draw a scene as a PNG picture, or a sequence of them, with no display",
        .example = "carom render pyramid --time 2 -o pyramid.png\n"
                   "carom render scene.toml --until 5 --fps 60 --size 1920x1080 --view front -o frames/shot.png",
        .options = {{"SCENE", &s->scene, "A scene file, a recording or a preset's name", "", {}, true},
                    {"-o,--output", &s->path, "The PNG file, or - for standard output", "FILE", {}, true},
                    {"--time", &s->time, "The instant to draw (default 0)", "SECONDS"},
                    {"--until", &s->until, "Draw frames up to this time, as FILE with a number in its name", "SECONDS"},
                    {"--fps", &s->frame_rate, "Frames for each second of a sequence (default 30)", "N"},
                    {"--size", &s->size, "The picture's size in pixels (default 1280x720)", "WIDTHxHEIGHT"},
                    {"--view", &s->view, "Frame all the bodies from this side", "SIDE", view_names},
                    {"--eye", &s->eye, "Where the camera stands", "X,Y,Z"},
                    {"--target", &s->target, "The point that it looks at", "X,Y,Z"},
                    {"--follow", &s->follow, "Keep this body in the middle", "BODY"},
                    {"--zoom", &s->zoom, "Go this many times nearer", "FACTOR"},
                    {"--fov", &s->field_of_view, "The vertical field of view", "DEGREES"},
                    {"--orthographic", &s->orthographic, "No perspective"},
                    {"--exact", &s->exact, "Ray-cast formulas rather than draw their meshes"},
                    {"--fast", &s->fast, "Plainer edges and shadows, for long sequences"},
                    {"--no-grid", &s->no_grid, "Leave the grid off the ground"},
                    {"--set", &s->overrides, "Replace a value of the scene, as in body.ball.radius=0.2", "KEY=VALUE"}},
        .run = [s](Console& console) { return render(*s, console); }};
}

} // namespace carom
