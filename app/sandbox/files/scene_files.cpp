#include "app/sandbox/files/scene_files.h"

#include "app/graphics/scene_drawing.h"
#include "app/sandbox/files/autosave.h"
#include "scenes/format/recording_file.h"
#include "scenes/format/scene_file.h"
#include "scenes/io/paths.h"
#include "scenes/io/text.h"
#include "scenes/simulation/simulation.h"

namespace carom {
namespace {

constexpr const char* opening_job = "Opening the scene";
/// The spare copy is written once the user has paused this long, or has gone on for the longer time without a pause.
constexpr double quiet_time = 1.5, longest_unspared = 20;

std::string autosave_folder(const Shell& shell) {
    return shell.configuration_folder + "/autosave";
}

/// To the nearest millimetre in a metre, so that the file stays easy to read.
Vec3 tidied(const Vec3& point, double scale) {
    const double parts = std::pow(10, std::max(3 - std::floor(std::log10(scale)), 0.0));
    return glm::round(point * parts) / parts;
}

} // namespace

SceneFiles::SceneFiles(Sandbox& sandbox) : sandbox_(sandbox), saved_revision_(sandbox.frame().history.revision) {
    sandbox.view.set_camera(opening_camera(sandbox.frame(), sandbox.view.camera.viewport));
}

std::string SceneFiles::title() const {
    const std::string& own = sandbox_.frame().setup->presentation.title;
    return !path_.empty()             ? file_name(path_)
           : !own.empty()             ? own
           : !sandbox_.source.empty() ? file_name(sandbox_.source)
                                      : "Untitled";
}

void SceneFiles::adopt(std::shared_ptr<Simulation> simulation, const std::string& source,
                       const std::function<void()>& then) {
    sandbox_.replace_simulation(std::move(simulation), [this, source, then] {
        const Frame& frame = sandbox_.frame();
        const bool writable = is_regular_file(source) && !lowercase(source).ends_with(recording_extension);
        sandbox_.source = source;
        path_ = writable ? absolute_path(source) : "";
        saved_revision_ = frame.history.revision;
        sandbox_.view.set_camera(opening_camera(frame, sandbox_.view.camera.viewport));
        sandbox_.followed = frame.setup->presentation.camera.value_or(SceneCamera{}).follow;
        if (is_regular_file(source))
            sandbox_.shell.preferences.add_recent(source);
        then();
    });
}

void SceneFiles::create() {
    sandbox_.shell.jobs.cancel(opening_job);
    sandbox_.shell.messages.dismiss_all();
    adopt(std::make_shared<Simulation>(blank_scene()), "", [] {});
}

void SceneFiles::open(const std::string& source) {
    sandbox_.shell.jobs.start(opening_job, [this, source](Progress&) {
        std::vector<std::string> warnings;
        Recording run = load_recording(source, {.on_warning = [&](const std::string& w) { warnings.push_back(w); }});
        return [this, source, warnings, simulation = std::make_shared<Simulation>(std::move(run))] {
            sandbox_.shell.messages.dismiss_all();
            for (const std::string& warning : warnings)
                sandbox_.shell.messages.warning(warning);
            adopt(simulation, source, [this] {
                sandbox_.choose_tool(sandbox_.features.tools.front().name);
                sandbox_.set_running(true);
            });
        };
    });
}

SceneCamera SceneFiles::present_camera() const {
    const Camera& camera = sandbox_.view.camera;
    const bool following = sandbox_.frame().bodies->find(sandbox_.followed).has_value();
    return {tidied(camera.eye(), camera.distance), tidied(camera.target, camera.distance),
            std::round(camera.field_of_view * 1800 / pi) / 10, following ? sandbox_.followed : ""};
}

void SceneFiles::write(const std::string& path, const std::function<void()>& then) {
    sandbox_.run([this, path, then, camera = present_camera()](Simulation& simulation) {
        Scene scene = simulation.scene();
        scene.presentation.camera = camera;
        save_scene(scene, path);
        return [this, path, then, revision = simulation.frame()->history.revision] {
            sandbox_.source = path_ = path;
            saved_revision_ = revision;
            sandbox_.shell.preferences.add_recent(path);
            sandbox_.shell.messages.info("Saved " + file_name(path));
            if (then)
                then();
        };
    });
}

void SceneFiles::ask_for_name(const char* title, const std::string& ending,
                              std::function<void(const std::string&)> chosen) {
    const std::string stem = sandbox_.source.empty() ? "scene" : file_stem(sandbox_.source);
    sandbox_.shell.files.open(
        {title, FileRequest::Kind::save, {ending}, stem + ending, [chosen = std::move(chosen)](const auto& paths) {
             chosen(paths[0]);
         }});
}

void SceneFiles::save(const std::function<void()>& then) {
    if (path_.empty())
        save_as(then);
    else
        write(path_, then);
}

void SceneFiles::save_as(const std::function<void()>& then) {
    ask_for_name("Save the scene", ".toml", [this, then](const std::string& path) { write(path, then); });
}

void SceneFiles::save_instant() {
    sandbox_.set_running(false);
    ask_for_name("Save a scene that starts now", ".toml", [this](const std::string& path) {
        sandbox_.run([this, path, camera = present_camera()](Simulation& simulation) {
            Scene scene = simulation.present_scene();
            scene.presentation.camera = camera;
            save_scene(scene, path);
            return [this, path] { sandbox_.shell.messages.info("Saved " + file_name(path)); };
        });
    });
}

void SceneFiles::save_run() {
    sandbox_.set_running(false);
    ask_for_name("Save a recording of this run", std::string(recording_extension), [this](const std::string& path) {
        sandbox_.run([this, path](Simulation& simulation) {
            save_recording(simulation.recording(), path);
            return [this, path] { sandbox_.shell.messages.info("Saved " + file_name(path)); };
        });
    });
}

void SceneFiles::autosave() {
    const std::uint64_t revision = sandbox_.frame().history.revision;
    const double now = ImGui::GetTime();
    if (std::exchange(seen_revision_, revision) != revision)
        changed_at_ = now;
    const auto wanted = modified() ? std::optional(revision) : std::nullopt;
    if (wanted == spare_revision_ || sandbox_.shell.configuration_folder.empty()) {
        spared_at_ = now;
        return;
    }
    if (wanted && now - changed_at_ < quiet_time && now - spared_at_ < longest_unspared)
        return;
    spare_revision_ = wanted;
    if (!spare_)
        spare_ = std::make_shared<AutosaveFile>(autosave_folder(sandbox_.shell));
    sandbox_.run([spare = spare_, wanted, source = path_.empty() ? sandbox_.source : path_,
                  camera = present_camera()](Simulation& simulation) {
        if (wanted) {
            Scene scene = simulation.scene();
            scene.presentation.camera = camera;
            spare->write(scene_text(scene, spare->path()), source);
        } else {
            spare->clear();
        }
        return Jobs::Finish{};
    });
}

void SceneFiles::offer_recovery() {
    Shell& shell = sandbox_.shell;
    auto found =
        shell.configuration_folder.empty() ? std::nullopt : AutosaveFile::find_abandoned(autosave_folder(shell));
    if (!found)
        return;
    // Until the user has decided, the copy must outlive this window too.
    const auto copy = std::make_shared<AutosaveFile>(std::move(*found));
    copy->keep(true);
    const std::string source = copy->source();
    shell.messages.ask(
        "Recover unsaved work?",
        "Carom stopped without saving the changes to " + (source.empty() ? "a new scene" : cited(file_name(source))) +
            ".",
        {{"Recover", [this, copy] { recover(copy); }}, {"Discard", [copy] { copy->keep(false); }}, {"Ask later", {}}});
}

void SceneFiles::recover(const std::shared_ptr<AutosaveFile>& copy) {
    sandbox_.shell.jobs.start(opening_job, [this, copy](Progress&) {
        return [this, copy, simulation = std::make_shared<Simulation>(load_scene(copy->path()))] {
            adopt(simulation, copy->source(), [this, copy] {
                saved_revision_.reset();
                spare_revision_ = sandbox_.frame().history.revision;
                spare_ = copy;
                copy->keep(false);
            });
        };
    });
}

} // namespace carom
