#include "app/assembly/assembly_mode.h"

#include "app/assembly/assembly_files.h"
#include "scenes/assembly/presets.h"
#include "scenes/fit/fit_document.h"
#include "scenes/parts/part_files.h"

#include <SDL_events.h>

namespace carom::inline assembly {
namespace {

class AssemblyMode final : public Mode {
public:
    explicit AssemblyMode(Shell& shell) : shell_(shell), files_(shell) {}

    Document& document() override { return files_; }

    void frame(Rect area) override {
        if (!std::exchange(visited_, true) && !bench() && !files_.opening())
            files_.open({assembly_presets()[0].name});
        if (!chosen_shell_.empty())
            ask_for_components();
        if (!bench())
            return welcome(area);
        bench()->frame(area);
        if (shell_.keys.pressed("Ctrl+S"))
            files_.save();
        if (shell_.keys.pressed("Ctrl+Shift+S"))
            files_.save_as();
        if (shell_.keys.pressed("Ctrl+E"))
            export_report();
    }

    std::vector<Control> controls() const override { return bench() ? bench()->controls() : std::vector<Control>{}; }

    void file_menu() override {
        if (ui::menu_item("New fit check…"))
            choose_fit_files();
        ImGui::Separator();
        if (ui::menu_item("Save", "Ctrl+S", bench() != nullptr))
            files_.save();
        if (ui::menu_item("Save as…", "Ctrl+Shift+S", bench() != nullptr))
            files_.save_as();
        if (ui::menu_item("Export report…", "Ctrl+E", bench() && !bench()->report_extensions().empty()))
            export_report();
    }

    void menus() override {
        if (bench())
            bench()->menus();
        if (!ui::begin_menu("Presets"))
            return;
        for_each_preset([](const char* title) { return ui::menu_item(title); });
        ImGui::EndMenu();
    }

    // SDL asks to quit only when its last window closes, and the jobs' context has a hidden one.
    void event(const SDL_Event& event) override {
        if (files_.has_worker_context() && event.type == SDL_WINDOWEVENT &&
            event.window.event == SDL_WINDOWEVENT_CLOSE && !SDL_HasEvent(SDL_QUIT)) {
            SDL_Event quit{.type = SDL_QUIT};
            SDL_PushEvent(&quit);
        }
    }

private:
    Bench* bench() const { return files_.bench(); }

    void export_report() {
        const std::vector<std::string> extensions = bench()->report_extensions();
        if (extensions.empty())
            return;
        std::string heading = "Export a report as";
        for (const std::string& extension : extensions)
            heading += (&extension == &extensions.back()    ? " or "
                        : &extension == &extensions.front() ? " "
                                                            : ", ") +
                       extension;
        shell_.files.open({heading, FileRequest::Kind::save, extensions, title() + extensions[0],
                           [this](const std::vector<std::string>& paths) { bench()->export_report(paths[0]); }});
    }

    void choose_fit_files() {
        const auto keep = [this](const std::vector<std::string>& paths) { chosen_shell_ = paths[0]; };
        shell_.files.open({"Fit check: choose the shell", FileRequest::Kind::open, part_file_extensions(), "", keep});
    }

    /// The browser cannot be opened again from its own callback, so the second question waits for a frame.
    void ask_for_components() {
        const auto start = [this, shell = std::exchange(chosen_shell_, {})](std::vector<std::string> paths) {
            paths.push_back(shell);
            files_.open_fit(paths);
        };
        shell_.files.open(
            {"Fit check: choose the components", FileRequest::Kind::open_many, part_file_extensions(), "", start});
    }

    void for_each_preset(const std::function<bool(const char* title)>& offer) {
        const auto row = [&](const char* name, const char* title, const char* description) {
            if (offer(title))
                files_.open({name});
            ui::tooltip(description);
        };
        for (const AssemblyPreset& preset : assembly_presets())
            row(preset.name, preset.title, preset.description);
        row(ear_canal_preset, "Ear canal", "A fit check: move the receiver until it is inside the canal.");
    }

    void welcome(const Rect& area) {
        const ui::Card card("assembly welcome", area.centre(), Vec2{0.5}, {24, 18});
        if (files_.opening())
            return ui::label("Opening…", ui::colour::muted);
        ui::label("Open an assembly", ui::colour::text, ui::Font::title);
        ui::label("Drop part files or a folder here, or try a preset.", ui::colour::muted);
        if (ui::button("Open parts…", ui::icon::folder, ui::Look::primary, 320))
            shell_.files.open({"Open parts", FileRequest::Kind::open_many, part_file_extensions(), "", shell_.open});
        if (ui::button("New fit check…", ui::icon::target, ui::Look::plain, 320))
            choose_fit_files();
        for_each_preset([](const char* title) { return ui::button(title, ui::icon::none, ui::Look::quiet, 320); });
    }

    Shell& shell_;
    AssemblyFiles files_;
    std::string chosen_shell_; ///< Between the two questions of a new fit check.
    bool visited_ = false;
};

} // namespace

std::unique_ptr<Mode> make_assembly_mode(Shell& shell) {
    return std::make_unique<AssemblyMode>(shell);
}

} // namespace carom::inline assembly
