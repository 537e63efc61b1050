#pragma once

#include "app/shell/mode.h"
#include "app/shell/shell.h"
#include "app/window/imgui_host.h"

namespace carom::inline sandbox {
class Sandbox;
class SandboxMode;
} // namespace carom::inline sandbox

namespace carom::inline app {

struct WindowOptions {
    std::string configuration_folder; ///< Empty keeps no preferences and no autosave.
    bool offscreen = false;           ///< Draws without a screen.
};

/// The program's window: the bars, the dialogs, and the two modes between them.
class Window {
public:
    /// Throws Error if there is no screen, or no OpenGL 3.3.
    explicit Window(const WindowOptions& options);
    ~Window();

    /// Opens what the command line names, and offers to recover what a crash has left.
    void start(const std::vector<std::string>& inputs);
    /// Draws frames as they are needed, until the user quits or `done` says so.
    void run(const std::function<bool()>& done);

    /// Takes in waiting events and makes one frame, `elapsed` seconds after the last. Without `draw` it paints nothing.
    void frame(double elapsed, bool draw = true);
    /// What the last frame painted.
    Picture picture() const;
    /// Whether the last frame asked for another to follow at once.
    bool animating() const { return animating_; }
    /// Whether work is under way on another thread.
    bool busy() const;
    bool closed() const { return closed_; }

    Shell& shell() { return shell_; }
    Sandbox& sandbox();
    Mode& mode() { return *mode_; }
    bool in_assembly_mode() const { return mode_ == assembly_.get(); }

private:
    Window(const WindowOptions& options, const Preferences& preferences);

    std::array<Mode*, 2> modes() const;
    void open(const std::vector<std::string>& inputs);
    void show(Mode& mode);
    void quit();
    void read_events();
    void handle(const SDL_Event& event);
    void lay_out(double elapsed);
    void remember();
    void rest(double idle_for);

    Display display_;
    ImGuiHost imgui_;
    Shell shell_;
    std::unique_ptr<SandboxMode> sandbox_;
    std::unique_ptr<Mode> assembly_;
    Mode* mode_ = nullptr;

    Preferences remembered_; ///< As they are on disk.
    std::vector<std::string> dropped_;
    bool dropping_ = false;
    std::string caption_;
    int frames_owed_ = 0; ///< ImGui takes a few frames to settle after input.
    int frames_stirred_ = 0;
    bool animating_ = false, help_ = false, closed_ = false, presenting_ = false;
};

} // namespace carom::inline app
