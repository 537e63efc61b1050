#include "app/window/window.h"

#include "app/assembly/assembly_mode.h"
#include "app/cli/subcommand.h"
#include "app/cli/terminal.h"
#include "app/sandbox/sandbox_mode.h"
#include "app/window/bars.h"
#include "app/window/run_window.h"
#include "render/gl/screen.h"
#include "scenes/assembly/assembly_document.h"
#include "scenes/fit/fit_document.h"
#include "scenes/format/presets.h"
#include "scenes/format/recording_file.h"
#include "scenes/io/paths.h"
#include "scenes/parts/part_files.h"

#include <carom/error.h>

#include <SDL.h>

#include <algorithm>

namespace carom::inline app {
namespace {

constexpr double top_bar_height = 38, status_line_height = 26;
constexpr int settling_frames = 3;
constexpr double longest_frame_time = 0.1; ///< s.

double seconds_now() {
    return static_cast<double>(SDL_GetPerformanceCounter()) / static_cast<double>(SDL_GetPerformanceFrequency());
}

bool belongs_to_sandbox(const std::vector<std::string>& inputs) {
    const std::string& first = inputs.front();
    return inputs.size() == 1 && !is_folder(first) && !is_part_file(first) && !is_assembly_scene(first) &&
           !is_fit_scene(first);
}

} // namespace

Window::Window(const WindowOptions& options) : Window(options, load_preferences(options.configuration_folder)) {}

Window::Window(const WindowOptions& options, const Preferences& preferences)
    : display_({preferences.window_width, preferences.window_height}, preferences.interface_scale, options.offscreen),
      imgui_(display_), remembered_(preferences) {
    shell_.preferences = preferences;
    shell_.configuration_folder = options.configuration_folder;
    shell_.files.folder = preferences.folder;
    shell_.open = [this](const std::vector<std::string>& inputs) { shell_.guarded([&] { open(inputs); }); };
    shell_.send_to_sandbox = [this](const Scene& scene, const std::function<void()>& opened) {
        show(*sandbox_);
        sandbox_->receive(scene, opened);
    };
    sandbox_ = std::make_unique<SandboxMode>(shell_);
    assembly_ = make_assembly_mode(shell_);
    mode_ = sandbox_.get();
    shell_.files.inputs = [this] {
        std::vector<std::string> files = sandbox_->document().inputs();
        std::ranges::copy(assembly_->document().inputs(), std::back_inserter(files));
        return files;
    };
}

Window::~Window() {
    shell_.jobs.stop();
}

std::array<Mode*, 2> Window::modes() const {
    return {sandbox_.get(), assembly_.get()};
}

Sandbox& Window::sandbox() {
    return sandbox_->sandbox();
}

void Window::start(const std::vector<std::string>& inputs) {
    frame(0, false); // So that the views know their size.
    shell_.guarded([&] {
        if (inputs.empty() || !belongs_to_sandbox(inputs))
            sandbox_->document().open({std::string(default_preset)});
    });
    shell_.open(inputs);
    for (Mode* mode : modes())
        shell_.guarded([&] { mode->document().offer_recovery([this, mode] { show(*mode); }); });
}

void Window::open(const std::vector<std::string>& inputs) {
    if (inputs.empty())
        return;
    Mode& mode = belongs_to_sandbox(inputs) ? *sandbox_ : *assembly_;
    show(mode);
    mode.document().open(inputs);
}

void Window::show(Mode& mode) {
    if (mode_ == &mode)
        return;
    mode_->shown(false);
    mode_ = &mode;
    mode_->shown(true);
    frames_stirred_ = frames_owed_ = settling_frames;
}

void Window::quit() {
    sandbox_->document().after_saving([this] { assembly_->document().after_saving([this] { closed_ = true; }); });
}

bool Window::busy() const {
    return !shell_.jobs.idle() || sandbox_->busy() || assembly_->busy();
}

void Window::read_events() {
    SDL_PumpEvents();
    SDL_Event event;
    while (SDL_PeepEvents(&event, 1, SDL_PEEKEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT) == 1) {
        frames_owed_ = settling_frames;
        if (!imgui_.can_take(event))
            break;
        SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT);
        imgui_.take(event);
        shell_.guarded([&] { handle(event); });
    }
}

void Window::handle(const SDL_Event& event) {
    if (event.type != SDL_MOUSEMOTION || ImGui::IsAnyMouseDown())
        frames_stirred_ = settling_frames;
    if (event.type == SDL_KEYDOWN && imgui_.is_shortcut(event)) {
        shell_.keys.strike(key_of(event.key.keysym), event.key.keysym.mod, event.key.repeat != 0);
    } else if (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_F1 && event.key.repeat == 0) {
        help_ = false;
    } else if (event.type == SDL_QUIT) {
        quit();
    } else if (event.type == SDL_DROPBEGIN || event.type == SDL_DROPCOMPLETE) {
        dropping_ = event.type == SDL_DROPBEGIN;
    } else if (event.type == SDL_DROPFILE || event.type == SDL_DROPTEXT) {
        const std::unique_ptr<char, void (*)(void*)> text(event.drop.file, SDL_free);
        if (event.type == SDL_DROPFILE)
            dropped_.emplace_back(text.get());
        return;
    }
    sandbox_->event(event);
    assembly_->event(event);
}

void Window::frame(double elapsed, bool draw) {
    read_events();
    const double chosen_scale = shell_.preferences.interface_scale;
    const double usual_scale = chosen_scale > 0 ? chosen_scale : display_.natural_scale();
    const bool presenting = std::exchange(shell_.presenting, false);
    if (std::exchange(presenting_, presenting) != presenting)
        display_.fill_screen(presenting);
    // In quarter steps, to about 480 points of height.
    const double scale = std::max(usual_scale, presenting ? std::floor(4 * display_.pixels().y / 480) / 4 : 0);
    if (std::exchange(shell_.scale, scale) != scale || ImGui::GetFrameCount() == 0)
        display_.make_room(usual_scale);
    // Time spent at rest does not count, or whatever starts to move would begin with a jump.
    shell_.frame_time = std::min(elapsed, animating_ ? longest_frame_time : 1.0 / 60);
    shell_.drawing = draw;
    imgui_.begin_frame(shell_.scale, elapsed);
    lay_out(elapsed);
    shell_.keys.clear();
    animating_ = shell_.take_animating();
    frames_owed_ = std::max(frames_owed_ - 1, 0);
    frames_stirred_ = std::max(frames_stirred_ - 1, 0);

    imgui_.end_frame(draw);
    remember();
}

void Window::lay_out(double elapsed) {
    for (bool collected = true; collected;) {
        shell_.guarded([&] { collected = shell_.jobs.collect(); });
        if (collected)
            frames_stirred_ = frames_owed_ = settling_frames;
    }
    if (!dropping_)
        shell_.open(std::exchange(dropped_, {}));
    shell_.stirred = frames_stirred_ > 0;
    shell_.hints.clear();
    shell_.status.clear();

    Rect area{Vec2{0}, from_imgui(ImGui::GetIO().DisplaySize)};
    const Rect top = area.take_top(presenting_ ? 0 : top_bar_height),
               bottom = area.take_bottom(presenting_ ? 0 : status_line_height);
    shell_.message_anchor = {area.centre().x, area.max.y};
    for (Mode* mode : modes())
        shell_.guarded([&] { mode->keep_up(); });
    shell_.guarded([&] { mode_->frame(area); });
    const BarRequests requests = presenting_
                                     ? BarRequests{false, shell_.keys.pressed("F1"), shell_.keys.pressed("Ctrl+Q")}
                                     : top_bar(top, shell_, *mode_, in_assembly_mode());
    if (!presenting_)
        status_line(bottom, shell_);

    if (help_ || requests.help)
        help_ = help_overlay(*mode_);
    shell_.guarded([&] { shell_.files.draw(); });
    shell_.guarded([&] { shell_.messages.draw(shell_.message_anchor - Vec2{0, 12}, std::min(elapsed, 1.0)); });
    if (requests.switch_mode)
        show(in_assembly_mode() ? *sandbox_ : *assembly_);
    if (requests.quit)
        quit();
    if (const std::string caption = (mode_->modified() ? "*" : "") + mode_->title() + " - Carom"; caption != caption_)
        SDL_SetWindowTitle(display_.window(), (caption_ = caption).c_str());
}

void Window::remember() {
    Preferences& preferences = shell_.preferences;
    preferences.folder = shell_.files.folder;
    if (closed_ && !presenting_ && (SDL_GetWindowFlags(display_.window()) & SDL_WINDOW_MAXIMIZED) == 0) {
        const Vec2 size = display_.pixels() / display_.natural_scale();
        preferences.window_width = static_cast<int>(size.x);
        preferences.window_height = static_cast<int>(size.y);
    }
    if (preferences == remembered_)
        return;
    remembered_ = preferences;
    shell_.guarded([&] { save_preferences(preferences, shell_.configuration_folder); });
}

Picture Window::picture() const {
    const glm::ivec2 size = display_.pixels();
    bind_screen();
    return read_framebuffer(size.x, size.y);
}

/// Waits until there is reason for a frame.
void Window::rest(double idle_for) {
    // A tooltip appears, and an autosave is written, a little after the last input.
    const bool due = !shell_.jobs.idle() || shell_.messages.expiring() || idle_for < 3;
    const auto touched = [](Mode* mode) { return mode->document().touched(); };
    do {
        if (SDL_WaitEventTimeout(nullptr, shell_.jobs.idle() ? 450 : 100) != 0)
            return;
    } while (!due && std::ranges::none_of(modes(), touched));
    // A tooltip, or a question about a file, needs a frame to find its size.
    frames_owed_ = !due ? settling_frames : ImGui::IsAnyItemHovered() ? 2 : 1;
}

void Window::run(const std::function<bool()>& done) {
    double last_frame = seconds_now(), last_activity = last_frame;
    frames_owed_ = settling_frames;
    for (bool finished = false; !closed_ && !finished; finished = done()) {
        const bool resting = !animating_ && frames_owed_ == 0;
        if (resting)
            rest(last_frame - last_activity);
        const double began = seconds_now();
        const bool minimised = (SDL_GetWindowFlags(display_.window()) & SDL_WINDOW_MINIMIZED) != 0;
        frame(began - std::exchange(last_frame, began), !minimised);
        if (animating_ || frames_owed_ == settling_frames - 1)
            last_activity = began;
        SDL_GL_SwapWindow(display_.window());
        // Where the swap does not wait for the screen, this does.
        if (const double spare = display_.refresh_interval() - (seconds_now() - began); spare > 0.002)
            SDL_Delay(static_cast<Uint32>(1000 * spare - 1));
    }
}

int run_window(const std::vector<std::string>& inputs) {
    std::optional<Window> window;
    try {
        window.emplace(WindowOptions{configuration_folder()});
    } catch (const Error&) {
        // A fault in the input is told first: it would still be there with a display.
        if (!inputs.empty() && belongs_to_sandbox(inputs))
            load_recording(inputs.front());
        else if (!inputs.empty() && is_part_file(inputs.front()))
            load_parts(inputs);
        throw;
    }
    window->start(inputs);
    window->run([&] { return window->shell().jobs.idle(); });
    int status = 0;
    for (const Messages::Message& message : window->shell().messages.shown()) {
        if (message.level == Messages::Level::error) {
            print_message(message.text);
            status = static_cast<int>(ExitStatus::bad_input);
        }
    }
    window->run([] { return false; });
    return status;
}

} // namespace carom::inline app
