#include "app/assembly/parts/assembly_bench.h"

#include "app/assembly/parts/analysis_tabs.h"
#include "app/assembly/parts/assembly_drawing.h"
#include "app/assembly/parts/cell_inspector.h"
#include "app/assembly/parts/machine_tool.h"
#include "app/assembly/parts/matrix_panel.h"
#include "app/assembly/parts/parts_panel.h"
#include "app/assembly/parts/sandbox_bodies.h"
#include "app/assembly/parts/side_jobs.h"
#include "app/assembly/parts/slide_tool.h"
#include "app/assembly/parts/view_bar.h"
#include "app/ui/paint.h"
#include "scenes/io/output_file.h"
#include "scenes/io/paths.h"
#include "scenes/io/text.h"

#include <carom/error.h>
#include <fmt/core.h>

#include <algorithm>

namespace carom::inline assembly {
namespace {

constexpr const char* analysis_job = "Analysing the assembly";
constexpr const char* search_job = "Freeing the stuck parts";
constexpr double parts_width = 220, least_panel_width = 340, least_view_width = 300, panel_padding = 12;
constexpr double widest_small_matrix = 440, steps_per_second = 1.1;

enum Tab { matrix_tab, order, findings, running, choices };

class AssemblyBench final : public Bench {
public:
    AssemblyBench(Shell& shell, std::shared_ptr<const LoadedAssembly> loaded, WorkerGl& gl,
                  std::function<void(const std::vector<std::string>&)> open_fit)
        : shell_(shell), gl_(gl), open_fit_(std::move(open_fit)), state_(std::move(loaded)), history_(state_.options),
          view_(shell), inspector_(shell, gl), slider_(shell), measure_(shell), machine_(shell),
          side_jobs_(shell, state_), panel_width_(MatrixPanel::natural_width(state_.part_count()) + 2 * panel_padding) {
        view_.camera.field_of_view = 0.45;
        set_up(view_up());
        if (const std::vector<std::string>& warnings = state_.loaded->document.warnings; !warnings.empty())
            shell_.messages.info(warnings.size() == 1 ? warnings[0]
                                                      : counted(warnings.size(), "warning") + ": see Findings.");
    }
    ~AssemblyBench() override {
        shell_.jobs.cancel(analysis_job);
        shell_.jobs.cancel(search_job);
    }

    void frame(Rect area) override {
        const int hovered_before = std::exchange(state_.hovered, -1);
        const std::optional<int> extract_before = state_.options.extract;
        if (state_.up != view_up())
            set_up(view_up());
        // However many parts there are, the picture has the larger share until the user says otherwise.
        if (!std::exchange(sized_, true))
            panel_width_ = std::min(panel_width_, std::max(0.33 * area.size().x, widest_small_matrix));
        const double list_width = state_.part_count() > 30 && area.size().x > 1200 ? 1.2 * parts_width : parts_width;
        if (shows_parts_ && area.size().x > list_width + least_panel_width + least_view_width)
            parts_.draw(area.take_left(list_width), state_);
        const double width = std::max(std::min(panel_width_, area.size().x - least_view_width), least_panel_width);
        if (!draw_panel(area.take_right(width)) && state_.cell) {
            const ui::Panel strip("cell", area.take_bottom(CellInspector::height + 20), {12, 6}, ui::colour::panel,
                                  ImGuiWindowFlags_NoScrollbar);
            inspector_.draw(state_);
        }
        view_.begin(area);
        if (!std::exchange(framed_, true))
            view_.frame(framing_box(state_, view_.camera), false);
        const bool drop = view_bar(view_, state_, slider_.line, measure_);
        if (view_.pointer().held == Button::none)
            use_keys();
        const bool animated = advance_order(), slid = move_parts();
        if (state_.options.extract && state_.options.extract != extract_before)
            tab_ = order;
        if (std::exchange(state_.wants_framing, false) || animated)
            view_.frame(framing_box(state_, view_.camera));
        view_.navigate(state_.bounds_of(state_.selection), state_.shown_bounds());

        keep_history(shell_, history_, state_.options);
        if (requested_ != state_.options && !ImGui::IsAnyMouseDown())
            analyse();
        inspector_.follow(state_);
        side_jobs_.update();
        if (view_.stale() || shell_.stirred || animated || slid || state_.hovered != hovered_before)
            view_.show(draw_list_of(state_, view_, inspector_.detail(), slider_.blocker()));
        annotate(state_, view_);
        machine_.annotate(view_, state_);
        if (measure_.is_on())
            measure_.update(view_, state_);
        shell_.status = status();
        shell_.message_anchor.y -= state_.section.on ? 76 : 46; // Above the view's own bar.
        if (drop)
            drop_into_sandbox(shell_, state_);
    }

    void menus() override {
        if (ui::begin_menu("Edit")) {
            history_menu_items(history_, state_.options);
            ImGui::Separator();
            if (const std::vector<std::string> files = fit_files();
                ui::menu_item("Check the fit inside the selected part", {}, !files.empty()))
                open_fit_(files);
            if (ui::menu_item("Compare with an earlier revision…")) {
                side_jobs_.choose_revision();
                tab_ = findings;
            }
            if (ui::menu_item("Stop comparing", {}, side_jobs_.has_revision()))
                side_jobs_.forget_revision();
            ImGui::EndMenu();
        }
        if (!ui::begin_menu("View"))
            return;
        shows_parts_ ^= ui::menu_item("Parts list", {}, true, shows_parts_);
        if (ui::menu_item("Section", "S", true, state_.section.on))
            toggle_section(state_, view_.camera);
        view_.camera.orthographic ^= ui::menu_item("Orthographic", "5", true, view_.camera.orthographic);
        if (const bool z_up = view_.camera.world_up.z > 0.5; ui::menu_item("Z is up", {}, true, z_up))
            state_.options.up = z_up ? Vec3{0, 1, 0} : Vec3{0, 0, 1};
        ImGui::EndMenu();
    }

    std::vector<Mode::Control> controls() const override {
        return {{"Parts", "Click", "Select; with Shift, add"},
                {"Parts", "Left drag", "Slide a part until it is blocked"},
                {"Parts", "H", "Hide the selection"},
                {"Parts", "I", "Isolate the selection"},
                {"Parts", "Shift+H", "Show all"},
                {"Parts", "R", "Put every part back"},
                {"Parts", "E", "Find how to get the selected part out"},
                {"Parts", "M", "Measure between points and parts"},
                {"Analysis", "Click a cell", "See why it is what it is"},
                {"Analysis", "Esc", "Back to the whole assembly"},
                {"Analysis", "Space", "Play or pause the order"},
                {"Analysis", "Left, Right", "One step of the order"},
                {"Analysis", "S", "Section plane"},
                {"Run", "Left drag", "Turn or slide a moving part"},
                {"Run", "Space", "Start or stop the motor"},
                {"Run", "Left stick, triggers", "Drive the input with a gamepad"},
                {"File", "Ctrl+Z", "Undo a choice"},
                {"File", "Ctrl+S", "Save the choices"},
                {"File", "Ctrl+E", "Export a report"}};
    }

    std::string title() const override { return state_.loaded->document.title; }
    bool modified() const override { return history_.modified(); }
    std::uint64_t revision() const override { return history_.revision(); }
    void mark_saved() override { history_.mark_saved(state_.options); }
    const Camera& camera() const override { return view_.camera; }

    void set_camera(const Camera& camera) override {
        view_.camera = camera;
        state_.up = camera.world_up;
        framed_ = true;
    }

    std::string scene_text(const std::string& path) const override {
        AssemblyDocument document = state_.loaded->outline();
        document.options = state_.options;
        return assembly_text(document, path);
    }

    std::vector<std::string> inputs() const override {
        std::vector<std::string> files;
        for (const PartSource& origin : state_.loaded->document.origins)
            files.push_back(origin.file);
        return files;
    }

    std::vector<std::string> report_extensions() const override {
        if (reports_run())
            return {".txt", ".json", ".csv"};
        return up_to_date() ? std::vector<std::string>{".html", ".json", ".csv", ".txt", ".glb", ".mp4"}
                            : std::vector<std::string>{};
    }

    void export_report(const std::string& path) override {
        if (reports_run()) {
            const std::string extension = lowercase_extension(path);
            write_file(path, (extension == ".json"  ? machine_json
                              : extension == ".csv" ? machine_csv
                                                    : machine_text)(*machine_.report()));
            return shell_.messages.info("Wrote " + printable(file_name(path)));
        }
        if (!up_to_date())
            throw Error("The analysis has not finished, so there is no report yet.");
        shell_.jobs.start("Writing " + printable(file_name(path)),
                          [&shell = shell_, &gl = gl_, analysed = state_.analysed, path, listing = state_.listing,
                           comparison = state_.comparison](Progress& progress) {
                              analysed->write_report(path, listing, comparison.get(), gl, progress);
                              return [&shell, path] { shell.messages.info("Wrote " + printable(file_name(path))); };
                          });
    }

private:
    bool up_to_date() const { return state_.analysed && state_.analysed->report.options == state_.options; }

    bool reports_run() const { return tab_ == running && machine_.report() != nullptr && machine_.report()->trial; }

    Vec3 view_up() const { return state_.options.up.y == 0 ? Vec3{0, 0, 1} : Vec3{0, 1, 0}; }

    void set_up(const Vec3& up) {
        view_.camera.world_up = state_.up = up;
        view_.camera.look_from(ViewSide::corner);
        framed_ = false;
    }

    void analyse() {
        requested_ = state_.options;
        if (up_to_date())
            return shell_.jobs.cancel(analysis_job);
        shell_.jobs.cancel(search_job);
        start_analysis(false);
    }

    /// The matrices and the straight pulls are shown first, and stay if the search for paths is cancelled.
    void start_analysis(bool with_paths) {
        shell_.jobs.start(
            with_paths ? search_job : analysis_job,
            [this, &gl = gl_, loaded = state_.loaded, options = state_.options, with_paths](Progress& progress) {
                return [this, with_paths,
                        fresh = std::make_shared<const AnalysedAssembly>(loaded, options, with_paths, gl, progress)] {
                    state_.take(fresh);
                    if (!with_paths && up_to_date() && fresh->awaits_paths())
                        start_analysis(true);
                };
            });
    }

    /// By running the machine, or by sliding them. Returns whether any moved.
    bool move_parts() {
        if (tab_ != running) {
            const bool put_back = machine_.put_away(state_);
            return (!measure_.is_on() && slider_.update(view_, state_)) || put_back;
        }
        if (state_.examined() || state_.steps_goal > 0 || state_.steps_done > 0 || state_.explosion > 0)
            state_.reassemble();
        return machine_.update(view_, state_, !measure_.is_on());
    }

    /// Returns whether anything moved.
    bool advance_order() {
        const double left = state_.steps_goal - state_.steps_done;
        if (left == 0)
            return false;
        // A long order plays faster, so that it never takes much over half a minute.
        const double pace =
            std::abs(left) > 1 ? std::max(steps_per_second, state_.part_count() / 30.0) : steps_per_second;
        const double step = left > 0 ? std::floor(state_.steps_done) : std::ceil(state_.steps_done) - 1;
        const double stride =
            pace * shell_.frame_time / state_.analysed->explosion.duration(static_cast<std::size_t>(step));
        state_.steps_done =
            std::abs(left) <= stride ? state_.steps_goal : state_.steps_done + std::copysign(stride, left);
        shell_.animate();
        return true;
    }

    void use_keys() {
        Keys& keys = shell_.keys;
        if (keys.pressed("Escape")) {
            state_.stop_examining();
            state_.selection.clear();
            if (measure_.is_on())
                measure_.toggle(state_);
        }
        if (keys.pressed("M"))
            measure_.toggle(state_);
        if (keys.pressed("E") && state_.selection.size() == 1)
            state_.toggle_extract(state_.selection[0]);
        if (keys.pressed("H"))
            state_.hide_selection();
        if (keys.pressed("I"))
            state_.isolate_selection();
        if (keys.pressed("Shift+H") || keys.pressed("Alt+H"))
            state_.show_all();

        if (keys.pressed("S"))
            toggle_section(state_, view_.camera);
        if (tab_ == running) {
            machine_.motor_on ^= keys.pressed("Space");
            if (keys.pressed("R"))
                machine_.reset();
            return;
        }
        if (keys.pressed("R"))
            state_.reassemble();
        if (keys.pressed("Space"))
            toggle_playing(state_);
        if (keys.pressed("Right", true))
            state_.go_to_step(std::floor(state_.steps_done) + 1);
        if (keys.pressed("Left", true))
            state_.go_to_step(std::ceil(state_.steps_done) - 1);
    }

    /// The other parts' files and then the selected part's, or nothing if those are not to be had.
    std::vector<std::string> fit_files() const {
        const std::vector<PartSource>& origins = state_.loaded->document.origins;
        if (state_.selection.size() != 1)
            return {};
        const std::string& shell_file = origins[state_.selection[0]].file;
        std::vector<std::string> files;
        for (int part = 0; part < state_.part_count(); ++part)
            if (const std::string& file = origins[part].file;
                file != shell_file && state_.is_shown(part) && std::ranges::count(files, file) == 0)
                files.push_back(file);
        if (!files.empty())
            files.push_back(shell_file);
        return files;
    }

    void draw_splitter(const Rect& rect) {
        const ui::Panel panel("splitter", rect, Vec2{0}, ui::colour::panel, ImGuiWindowFlags_NoScrollbar);
        const ui::Area grip("Panel edge", rect.size());
        if (grip.hovered || grip.active) {
            ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
            ui::fill(grip.list, {rect.min, {rect.min.x + 2, rect.max.y}}, ui::colour::accent, 0);
        }
        if (grip.active)
            panel_width_ = ImGui::GetIO().DisplaySize.x - ImGui::GetIO().MousePos.x + rect.size().x / 2;
    }

    /// Returns whether the examined cell found room in it.
    bool draw_panel(Rect rect) {
        constexpr double edge = 5;
        const Rect splitter = rect.take_left(edge);
        draw_splitter(splitter);
        const ui::Panel panel("analysis", rect, {panel_padding - edge / 2, 10}, ui::colour::panel,
                              ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
        const std::size_t count = finding_count(state_);
        ui::segmented(
            "tab", tab_,
            {"Matrix", "Order", count > 0 ? fmt::format("Findings ({})", count) : "Findings", "Run", "Choices"});
        const bool working = shell_.jobs.running(analysis_job) || requested_ != state_.options;
        if (!up_to_date() && !working &&
            ui::button(state_.analysed ? "Out of date: analyse again" : "Analyse", ui::icon::play, ui::Look::primary,
                       -1))
            analyse();
        if (shell_.jobs.running(search_job))
            ui::note("Searching for paths: stuck parts may yet come apart.");
        else if (up_to_date() && state_.analysed->awaits_paths() &&
                 ui::button("Search for paths", ui::icon::play, ui::Look::primary, -1))
            start_analysis(true);
        if (tab_ == choices)
            choices_tab(state_, new_direction_);
        else if (tab_ == running)
            run_tab(state_, machine_);
        else if (!state_.analysed)
            ui::label(working ? "Analysing…" : "", ui::colour::muted);
        else if (tab_ == order)
            order_tab(state_);
        else if (tab_ == findings)
            findings_tab(state_, overlaps_);
        else
            return draw_matrix();
        return false;
    }

    bool draw_matrix() {
        matrix_.draw(state_);
        if (ui::room().y < CellInspector::height)
            return false;
        ImGui::Separator();
        if (state_.cell) {
            inspector_.draw(state_);
            return true;
        }
        const AssemblyReport& report = state_.analysed->report;
        ui::text(report.verdict(), report.passes() ? ui::colour::good : ui::colour::warning);
        ui::note(fmt::format("Each row's part slides along {} past each column's. Click a cell to see where they meet.",
                             report.direction(state_.matrix)));
        return false;
    }

    std::string status() const {
        if (!state_.analysed)
            return counted(state_.hidden.size(), "part");
        const AssemblyReport& report = state_.analysed->report;
        return fmt::format("{}  ·  {}  ·  tolerance {}  ·  {:.2f} s", counted(state_.hidden.size(), "part"),
                           name_of(report.analysis.method), report.length(report.analysis.tolerance),
                           report.analysis.total_seconds);
    }

    Shell& shell_;
    WorkerGl& gl_;
    std::function<void(const std::vector<std::string>&)> open_fit_;
    AssemblyState state_;
    History<AssemblyOptions> history_;
    std::optional<AssemblyOptions> requested_; ///< Of the last analysis that was started.
    View view_;
    PartsPanel parts_;
    MatrixPanel matrix_;
    CellInspector inspector_;
    SlideTool slider_;
    MeasureTool measure_;
    MachineTool machine_;
    SideJobs side_jobs_;
    OverlapList overlaps_;
    int tab_ = matrix_tab;
    double panel_width_;
    Vec3 new_direction_{1, 1, 0};
    bool shows_parts_ = true, framed_ = false, sized_ = false;
};

} // namespace

std::unique_ptr<Bench> make_assembly_bench(Shell& shell, std::shared_ptr<const LoadedAssembly> loaded, WorkerGl& gl,
                                           std::function<void(const std::vector<std::string>&)> open_fit) {
    return std::make_unique<AssemblyBench>(shell, std::move(loaded), gl, std::move(open_fit));
}

} // namespace carom::inline assembly
