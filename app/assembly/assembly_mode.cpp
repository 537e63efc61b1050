#include "app/assembly/assembly_mode.h"

#include "app/assembly/fit/fit_bench.h"
#include "app/assembly/parts/assembly_bench.h"
#include "scenes/assembly/presets.h"
#include "scenes/io/paths.h"
#include "scenes/io/text.h"

#include <SDL_events.h>

namespace carom {
namespace {

constexpr const char* opening_job = "Opening";

std::vector<std::string> part_extensions() {
    return {".stl", ".obj", ".3mf", ".gltf", ".glb", ".step", ".stp", ".ply", ".xyz"};
}

/// Files that end with an open scan are components and their shell, as they are for `carom fit`.
bool ends_with_scan(const std::vector<std::string>& paths) {
    const std::string extension = lowercase_extension(paths.back());
    return paths.size() > 1 && (extension == ".ply" || extension == ".xyz") && !is_closed(load_mesh(paths.back()));
}

class AssemblyMode final : public Mode {
public:
    explicit AssemblyMode(Shell& shell) : shell_(shell) {}

    void open(const std::vector<std::string>& paths) override { open(paths, false); }

    void frame(Rect area) override {
        if (!std::exchange(visited_, true))
            open({assembly_presets()[0].name});
        if (!chosen_shell_.empty())
            ask_for_components();
        if (!bench_)
            return welcome(area);
        bench_->frame(area);
        if (shell_.keys.pressed("Ctrl+S"))
            save([] {});
        if (shell_.keys.pressed("Ctrl+Shift+S"))
            save_as([] {});
        if (shell_.keys.pressed("Ctrl+E"))
            export_report();
    }

    std::string title() const override { return bench_ ? bench_->title() : "Assembly"; }
    bool modified() const override { return bench_ && bench_->modified(); }
    std::vector<Control> controls() const override { return bench_ ? bench_->controls() : std::vector<Control>{}; }

    void file_menu() override {
        if (ui::menu_item("New fit check…"))
            choose_fit_files();
        ImGui::Separator();
        if (ui::menu_item("Save", "Ctrl+S", bench_ != nullptr))
            save([] {});
        if (ui::menu_item("Save as…", "Ctrl+Shift+S", bench_ != nullptr))
            save_as([] {});
        if (ui::menu_item("Export report…", "Ctrl+E", bench_ && !bench_->report_extensions().empty()))
            export_report();
    }

    void menus() override {
        if (bench_)
            bench_->menus();
        if (!ui::begin_menu("Presets"))
            return;
        for_each_preset([](const char* title) { return ui::menu_item(title); });
        ImGui::EndMenu();
    }

    // SDL asks to quit only when its last window closes, and the jobs' context has a hidden one.
    void event(const SDL_Event& event) override {
        if (gl_ && event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_CLOSE &&
            !SDL_HasEvent(SDL_QUIT)) {
            SDL_Event quit{.type = SDL_QUIT};
            SDL_PushEvent(&quit);
        }
    }

    void save(const std::function<void()>& then) override {
        if (scene_path_.empty())
            return save_as(then);
        write(scene_path_);
        then();
    }

private:
    void open(const std::vector<std::string>& paths, bool as_fit) {
        visited_ = true;
        shell_.after_saving(*this, [this, paths, as_fit] {
            shell_.jobs.start(opening_job, [this, paths, as_fit](Progress& progress) -> Jobs::Finish {
                if (as_fit || (paths.size() == 1 && is_fit_scene(paths[0])) || ends_with_scan(paths))
                    return [this, paths, loaded = load_fit(paths, progress)] {
                        show(make_fit_bench(shell_, loaded), paths);
                    };
                return [this, paths, loaded = load_assembly(paths, progress)] { show_assembly(loaded, paths); };
            });
        });
    }

    void show_assembly(const std::shared_ptr<const LoadedAssembly>& loaded, const std::vector<std::string>& paths) {
        if (!gl_)
            gl_ = std::make_unique<WorkerGl>();
        const auto open_fit = [this](const std::vector<std::string>& files) { open(files, true); };
        show(make_assembly_bench(shell_, loaded, *gl_, open_fit), paths);
    }

    void show(std::unique_ptr<Bench> bench, const std::vector<std::string>& paths) {
        bench_ = std::move(bench);
        scene_path_ = paths.size() == 1 && lowercase_extension(paths[0]) == ".toml" ? paths[0] : "";
        if (paths.size() == 1 && path_exists(paths[0]))
            shell_.preferences.add_recent(paths[0]);
    }

    void write(const std::string& path) {
        bench_->save(path);
        scene_path_ = path;
        shell_.preferences.add_recent(path);
        shell_.messages.info("Saved " + printable(file_name(path)));
    }

    void save_as(const std::function<void()>& then) {
        shell_.files.open({"Save the scene",
                           FileRequest::Kind::save,
                           {".toml"},
                           title() + ".toml",
                           [this, then](const std::vector<std::string>& paths) {
                               write(paths[0]);
                               then();
                           }});
    }

    void export_report() {
        const std::vector<std::string> extensions = bench_->report_extensions();
        if (extensions.empty())
            return;
        std::string heading = "Export a report as";
        for (const std::string& extension : extensions)
            heading += (&extension == &extensions.back()    ? " or "
                        : &extension == &extensions.front() ? " "
                                                            : ", ") +
                       extension;
        shell_.files.open({heading, FileRequest::Kind::save, extensions, title() + extensions[0],
                           [this](const std::vector<std::string>& paths) { bench_->export_report(paths[0]); }});
    }

    void choose_fit_files() {
        const auto keep = [this](const std::vector<std::string>& paths) { chosen_shell_ = paths[0]; };
        shell_.files.open({"Fit check: choose the shell", FileRequest::Kind::open, part_extensions(), "", keep});
    }

    /// The browser cannot be opened again from its own callback, so the second question waits for a frame.
    void ask_for_components() {
        const auto start = [this, shell = std::exchange(chosen_shell_, {})](std::vector<std::string> paths) {
            paths.push_back(shell);
            open(paths, true);
        };
        shell_.files.open(
            {"Fit check: choose the components", FileRequest::Kind::open_many, part_extensions(), "", start});
    }

    void for_each_preset(const std::function<bool(const char* title)>& offer) {
        const auto row = [&](const char* name, const char* title, const char* description) {
            if (offer(title))
                open({name});
            ui::tooltip(description);
        };
        for (const AssemblyPreset& preset : assembly_presets())
            row(preset.name, preset.title, preset.description);
        row(ear_canal_preset, "Ear canal", "A fit check: move the receiver until it is inside the canal.");
    }

    void welcome(const Rect& area) {
        const ui::Card card("assembly welcome", area.centre(), Vec2{0.5}, {24, 18});
        if (shell_.jobs.running(opening_job))
            return ui::label("Opening…", ui::colour::muted);
        ui::label("Open an assembly", ui::colour::text, ui::Font::title);
        ui::label("Drop part files or a folder here, or try a preset.", ui::colour::muted);
        if (ui::button("Open parts…", ui::icon::folder, ui::Look::primary, 320))
            shell_.files.open({"Open parts", FileRequest::Kind::open_many, part_extensions(), "", shell_.open});
        if (ui::button("New fit check…", ui::icon::target, ui::Look::plain, 320))
            choose_fit_files();
        for_each_preset([](const char* title) { return ui::button(title, ui::icon::none, ui::Look::quiet, 320); });
    }

    Shell& shell_;
    std::unique_ptr<WorkerGl> gl_; ///< Made when it is first needed.
    std::unique_ptr<Bench> bench_;
    std::string scene_path_;   ///< Empty until the bench has a scene file.
    std::string chosen_shell_; ///< Between the two questions of a new fit check.
    bool visited_ = false;
};

} // namespace

std::unique_ptr<Mode> make_assembly_mode(Shell& shell) {
    return std::make_unique<AssemblyMode>(shell);
}

} // namespace carom
