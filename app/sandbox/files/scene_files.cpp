#include "app/sandbox/files/scene_files.h"

#include "app/graphics/scene_drawing.h"
#include "scenes/document/checks.h"
#include "scenes/format/recording_file.h"
#include "scenes/io/input_file.h"
#include "scenes/io/paths.h"
#include "scenes/io/text.h"
#include "scenes/simulation/simulation.h"

namespace carom::inline sandbox {
namespace {

constexpr double least_height_for_plots = 440; ///< Points. In a lower window they wait until they are asked for.

/// To the nearest millimetre in a metre, so that the file stays easy to read.
Vec3 tidied(const Vec3& point, double scale) {
    const double parts = std::pow(10, std::max(3 - std::floor(std::log10(scale)), 0.0));
    return glm::round(point * parts) / parts;
}

std::uint64_t revision_of(const Sandbox& sandbox, std::uint64_t revision, const std::optional<std::string>& draft) {
    return sandbox.edited_revision(revision) + (draft ? std::hash<std::string>{}(*draft) : 0);
}

Scene as_shown(Scene scene, const std::optional<SceneCamera>& camera, const std::optional<std::string>& draft,
               const std::vector<std::string>& overlays) {
    scene.presentation.camera = camera;
    // In any other scene the overlays are the user's own affair.
    if (Presentation& shown = scene.presentation;
        shown.handout != Handout{} || !shown.plots.empty() || !shown.meters.empty() || !scene.measures.empty())
        shown.handout.overlays = overlays;
    if (draft)
        scene.script.source = *draft;
    // The body may have been deleted or renamed since the camera was saved.
    if (camera && std::ranges::count(scene.bodies, camera->follow, &SceneBody::name) == 0)
        scene.presentation.camera->follow.clear();
    return scene;
}

} // namespace

struct SceneFiles::Loaded {
    Loaded(OpenedScene opened, const std::string& name)
        : is_recording(opened.recording.ticks > 0 || !opened.recording.inputs.empty() ||
                       lowercase(name).ends_with(recording_extension)),
          file(is_recording ? SceneFile{} : std::move(opened.file)), script(opened.recording.scene.script),
          simulation(std::move(opened.recording),
                     {.keep_failed_script = true, .accounts_up_to = most_bodies_accounted}),
          fault(simulation.start_fault()) {}

    bool is_recording; ///< Save would drop its run, so it asks for another name.
    SceneFile file;
    SceneScript script;
    Simulation simulation;
    std::optional<std::string> fault;
    std::vector<std::string> warnings;
    std::function<void()> then; ///< Called once it is open.
};

SceneFiles::SceneFiles(Sandbox& sandbox)
    : Document(sandbox.shell, "scene"), sandbox_(sandbox), saved_revision_(sandbox.frame().history.revision) {
    sandbox.view.set_camera(opening_camera(sandbox.frame(), sandbox.view.camera.viewport));
}

std::string SceneFiles::title() const {
    const std::string& own = sandbox_.frame().setup->presentation.title;
    return !path().empty()            ? file_name(path())
           : !own.empty()             ? own
           : !sandbox_.source.empty() ? file_name(sandbox_.source)
                                      : "Untitled";
}

std::string SceneFiles::suggested_stem() const {
    return sandbox_.source.empty() ? "scene" : file_stem(sandbox_.source);
}

std::vector<std::string> SceneFiles::inputs() const {
    const Frame& frame = sandbox_.frame();
    std::set<std::string> files{sandbox_.source, frame.setup->script.file};
    for (std::size_t i = 0; i < frame.bodies->size(); ++i)
        for (const SolidSourcePtr& solid : solids_in((*frame.bodies)[i].description.shape))
            files.insert(solid->file);
    return {files.begin(), files.end()};
}

std::uint64_t SceneFiles::revision() const {
    return revision_of(sandbox_, sandbox_.frame().history.revision, sandbox_.script_draft);
}

void SceneFiles::settle(const std::function<void()>& then) {
    if (sandbox_.settled() && !sandbox_.commands_pending())
        then();
    else
        sandbox_.run([then](Simulation&) { return then; });
}

void SceneFiles::create(const Scene& scene, const std::function<void()>& then) {
    after_saving([this, scene, then] {
        shell().jobs.cancel(reading_job());
        const auto loaded = std::make_shared<Loaded>(OpenedScene{{scene}}, "");
        loaded->then = then;
        adopt(reading_of({""}), loaded);
    });
}

void SceneFiles::read(const Reading& reading) {
    shell().jobs.start(reading_job(), [this, reading, allowed = allowed_scripts_](Progress&) -> Jobs::Finish {
        std::vector<std::string> warnings;
        ReadOptions options;
        options.on_warning = [&](const std::string& warning) { warnings.push_back(warning); };
        // A spare copy's script was running, with the user's consent.
        options.allow_script = [&](const std::string& script) { return reading.copy || allowed.contains(script); };
        try {
            const auto loaded = std::make_shared<Loaded>(
                reading.copy ? open_scene_bytes(read_document(reading.file()), reading.place(), options)
                             : open_scene_file(reading.file(), options),
                reading.file());
            loaded->warnings = warnings;
            return [this, reading, loaded] { accept(reading, [=, this] { adopt(reading, loaded); }); };
        } catch (const ScriptNeedsConsent& refusal) {
            return [this, reading, script = refusal.script] { ask_for_consent(reading, script); };
        }
    });
}

void SceneFiles::ask_for_consent(const Reading& reading, const std::string& script) {
    const auto allow = [this, reading, script, scene = sandbox_.scene_count()] {
        allowed_scripts_.insert(script);
        // Work may have been recovered while this question waited its turn.
        if (scene == sandbox_.scene_count())
            read(reading);
        else
            open(reading.sources);
    };
    shell().messages.ask_carefully(
        "Let the scene read this file?",
        cited(file_name(reading.file())) + " takes its script from a file that is hidden or outside its folder:\n\n" +
            printable(script) + "\n\nA recording that you save will hold all of that file's text. " +
            "Allow it only if you know that the file is a script.",
        {{"Allow", allow}, {"Cancel", {}}});
}

void SceneFiles::adopt(const Reading& reading, const std::shared_ptr<Loaded>& loaded) {
    const bool reloading = reading.purpose == Reading::Purpose::reload;
    const bool run = reloading ? sandbox_.running() : !reading.copy && !reading.sources.front().empty();
    const auto selected = reloading ? sandbox_.selection.names() : std::vector<std::string>{};
    const auto take_up = [=, this, followed = sandbox_.followed] {
        const auto& camera = sandbox_.frame().setup->presentation.camera;
        sandbox_.followed = followed;
        if (!reloading || camera != saved_camera_) {
            sandbox_.view.set_camera(opening_camera(sandbox_.frame(), sandbox_.view.camera.viewport));
            saved_camera_ = camera;
            saved_view_ = sandbox_.view.camera;
            saved_followed_ = sandbox_.followed = camera.value_or(SceneCamera{}).follow;
        }
        sandbox_.source = reading.sources.front();
        sandbox_.selection.set(selected);
        if (!reloading)
            sandbox_.choose_tool(sandbox_.features.tools.front().name);
        const Presentation& presentation = sandbox_.frame().setup->presentation;
        sandbox_.set_running(run && !loaded->fault && (reloading || !presentation.handout.paused));
        if (!reloading && !presentation.plots.empty() && ImGui::GetIO().DisplaySize.y >= least_height_for_plots)
            sandbox_.show_panel("Plots");
        original_ = std::make_shared<SceneFile>(std::move(loaded->file));
        saved_revision_ = revision();

        shell().messages.dismiss_all();
        const bool writable = !loaded->is_recording && is_regular_file(reading.file());
        opened(reading, writable ? std::optional(WatchedFile::digest_of(original_->bytes)) : std::nullopt,
               {loaded->script.file, WatchedFile::digest_of(loaded->script.source)});
        for (const std::string& warning : loaded->warnings)
            shell().messages.warning(warning);
        if (loaded->then)
            loaded->then();
        if (loaded->fault)
            shell().messages.warning("The scene is paused, because its script failed: " + *loaded->fault);
    };
    sandbox_.replace_simulation({loaded, &loaded->simulation}, take_up);
}

void SceneFiles::linked_file_changed() {
    SceneScript script = sandbox_.frame().setup->script;
    const auto restart = [this, script]() mutable {
        script.source = read_text_file(script.file, max_script_bytes);
        sandbox_.apply(SetScript{script});
    };
    shell().messages.ask_carefully("The script has changed on disk",
                                   "Another program has changed " + cited(file_name(script.file)) +
                                       ". Starting the scene again with it keeps your unsaved changes.",
                                   {{"Start again", restart}, {"Not now", {}}});
}

SceneCamera SceneFiles::present_camera() const {
    const Camera& camera = sandbox_.view.camera;
    const bool same_lens = saved_camera_ && camera.field_of_view == saved_view_.field_of_view;
    return {tidied(camera.eye(), camera.distance), tidied(camera.target, camera.distance),
            same_lens ? saved_camera_->field_of_view : std::round(camera.field_of_view * 1800 / pi) / 10,
            sandbox_.followed};
}

/// The file's own, unless the user has changed the view. Following a body is no such change.
std::optional<SceneCamera> SceneFiles::camera_to_save() const {
    Camera camera = sandbox_.view.camera;
    camera.viewport = saved_view_.viewport;
    if (!sandbox_.followed.empty())
        camera.target = saved_view_.target;
    return camera == saved_view_ && sandbox_.followed == saved_followed_ ? saved_camera_ : present_camera();
}

void SceneFiles::compose(const std::string& path, const Composed& done) {
    sandbox_.run([this, path, done, original = original_, camera = camera_to_save(), view = sandbox_.view.camera,
                  followed = sandbox_.followed, draft = sandbox_.script_draft,
                  overlays = sandbox_.overlays_to_keep()](Simulation& simulation) {
        const auto file = std::make_shared<const SceneFile>(
            revised(*original, as_shown(simulation.scene(), camera, draft, overlays), path));
        const auto mark_saved = [=, this, revision = simulation.frame()->history.revision] {
            sandbox_.source = path;
            original_ = file;
            saved_revision_ = revision_of(sandbox_, revision, draft);
            saved_camera_ = camera;
            saved_view_ = view;
            saved_followed_ = followed;
        };
        return [done, file, mark_saved] { done(file->bytes, mark_saved); };
    });
}

void SceneFiles::ask_for_name(const char* title, const std::string& ending,
                              std::function<void(const std::string&)> chosen) {
    sandbox_.set_running(false);
    shell().files.open({title,
                        FileRequest::Kind::save,
                        {ending},
                        suggested_stem() + ending,
                        [chosen = std::move(chosen)](const auto& paths) { chosen(paths[0]); }});
}

void SceneFiles::save_instant() {
    ask_for_name("Save a scene that starts now", ".toml", [this](const std::string& path) {
        sandbox_.run([this, path, camera = present_camera(), draft = sandbox_.script_draft,
                      overlays = sandbox_.overlays_to_keep()](Simulation& simulation) {
            save_scene(as_shown(simulation.present_scene(), camera, draft, overlays), path);
            return [this, path] { shell().messages.info("Saved " + file_name(path)); };
        });
    });
}

void SceneFiles::save_run() {
    ask_for_name("Save a recording of this run", std::string(recording_extension), [this](const std::string& path) {
        sandbox_.run([this, path](Simulation& simulation) {
            save_recording(simulation.recording(), path);
            return [this, path] { shell().messages.info("Saved " + file_name(path)); };
        });
    });
}

} // namespace carom::inline sandbox
