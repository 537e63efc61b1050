#include "app/assembly/fit/fit_bench.h"

#include "app/assembly/fit/fit_drawing.h"
#include "app/assembly/fit/fit_panel.h"
#include "app/shell/handles.h"
#include "collision/fit/placement.h"
#include "scenes/fit/fit_report.h"
#include "scenes/io/output_file.h"
#include "scenes/io/paths.h"
#include "scenes/io/text.h"
#include "scenes/parts/part_files.h"

#include <fmt/core.h>

namespace carom::inline assembly {
namespace {

constexpr const char* placement_job = "Placing the components";
constexpr double panel_width = 340;

class FitBench final : public Bench {
public:
    FitBench(Shell& shell, std::shared_ptr<const LoadedFit> loaded)
        : shell_(shell), state_(std::move(loaded)), history_(state_.choices), view_(shell) {
        view_.camera.field_of_view = 0.45;
        set_up(usual_up_axis(state_.loaded->document.sources.back()));
        handles_.snapping.length = std::pow(10, std::floor(std::log10(state_.loaded->models->shell.size() / 100)));
        for (const std::string& warning : state_.loaded->document.warnings)
            shell_.messages.warning(warning);
    }
    ~FitBench() override { shell_.jobs.cancel(placement_job); }

    void frame(Rect area) override {
        const auto hovered_before = std::exchange(state_.hovered, std::nullopt);
        if (fit_panel(area.take_right(panel_width), state_) || shell_.keys.pressed("Shift+P"))
            place();
        view_.begin(area);
        if (!std::exchange(framed_, true))
            view_.frame(state_.bounds(), false);
        draw_tools(area);
        use_pointer();
        if (state_.selected && shell_.keys.pressed("P"))
            state_.push_in(*state_.selected);
        if (shell_.keys.pressed("Escape"))
            state_.selected.reset();
        const auto& chosen = state_.selected;
        view_.navigate(chosen ? state_.model(*chosen).bounds(state_.choices.components[*chosen].pose) : Aabb{},
                       state_.bounds());

        keep_history(shell_, history_, state_.choices);
        if (state_.refresh() || view_.stale() || shell_.stirred || state_.hovered != hovered_before)
            view_.show(drawing_.draw_list(state_));
        annotate(state_, view_);
        const MedialBalls& balls = state_.loaded->models->shell.balls();
        shell_.status = fmt::format("{} inner and {} outer balls  ·  checked in {:.1f} ms", balls.inner.size(),
                                    balls.outer.size(), 1000 * state_.seconds());
    }

    void menus() override {
        if (ui::begin_menu("Edit"))
            edit_menu();
        if (!ui::begin_menu("View"))
            return;
        if (const bool z_up = view_.camera.world_up.z > 0.5; ui::menu_item("Z is up", {}, true, z_up))
            set_up(z_up ? Vec3{0, 1, 0} : Vec3{0, 0, 1});
        ImGui::EndMenu();
    }

    void edit_menu() {
        history_menu_items(history_, state_.choices);
        ImGui::Separator();
        if (ui::menu_item("Put every component back"))
            state_.choices.components = state_.loaded->document.choices.components;
        ImGui::EndMenu();
    }

    void set_up(const Vec3& up) {
        view_.camera.world_up = up;
        view_.camera.look_at(Vec3{0.25, 0, 0} + 0.45 * up + cross(Vec3{1, 0, 0}, up), Vec3{0});
        framed_ = false;
    }

    std::vector<Mode::Control> controls() const override {
        return {{"Components", "Click", "Select"},    {"Components", "Left drag", "Move in the view plane"},
                {"Components", "G", "Move handles"},  {"Components", "R", "Rotate handles"},
                {"Components", "P", "Push back in"},  {"Components", "Shift+P", "Place automatically"},
                {"File", "Ctrl+Z", "Undo"},           {"File", "Ctrl+S", "Save the poses"},
                {"File", "Ctrl+E", "Export a report"}};
    }

    std::string title() const override { return state_.loaded->document.title; }
    bool modified() const override { return history_.modified(); }
    std::vector<std::string> report_extensions() const override { return {".txt", ".json", ".csv"}; }
    std::uint64_t revision() const override { return history_.revision(); }
    std::string scene_text(const std::string& path) const override { return fit_scene_text(document(), path); }
    void mark_saved() override { history_.mark_saved(state_.choices); }
    const Camera& camera() const override { return view_.camera; }

    std::vector<std::string> inputs() const override {
        std::vector<std::string> files;
        for (const std::string& source : state_.loaded->document.sources)
            std::ranges::copy_if(is_folder(source) ? list_folder(source) : std::vector{source},
                                 std::back_inserter(files), is_part_file);
        return files;
    }

    void set_camera(const Camera& camera) override {
        view_.camera = camera;
        framed_ = true;
    }

    void export_report(const std::string& path) override {
        shell_.jobs.start("Writing " + printable(file_name(path)), [&shell = shell_, models = state_.loaded->models,
                                                                    now = document(), path](Progress&) {
            FitCheck check(models);
            const std::string extension = lowercase_extension(path);
            const auto write = extension == ".json" ? fit_json : extension == ".csv" ? fit_csv : fit_text;
            write_file(path, write(now, make_fit_report(check, now.choices)));
            return [&shell, path] { shell.messages.info("Wrote " + printable(file_name(path))); };
        });
    }

private:
    FitDocument document() const {
        FitDocument now = state_.loaded->document;
        now.choices = state_.choices;
        return now;
    }

    void place() {
        shell_.jobs.start(
            placement_job, [this, models = state_.loaded->models, start = state_.choices](Progress& progress) {
                FitCheck check(models);
                return [this, found = place_components(check, start.poses(), start.options, start.locks(), progress)] {
                    state_.choices.set_poses(found.poses);
                    if (!found.fits)
                        shell_.messages.info("No fit was found. These poses are the best of the search.");
                };
            });
    }

    void draw_tools(const Rect& area) {
        const ui::Card card("fit tools", area.min + 10.0, {0, 0}, {4, 4});
        if (ui::icon_button("Move", ui::icon::move, "G", handles_.kind == HandleKind::move, 32) ||
            shell_.keys.pressed("G"))
            handles_.kind = HandleKind::move;
        if (ui::icon_button("Rotate", ui::icon::rotate, "R", handles_.kind == HandleKind::rotate, 32) ||
            shell_.keys.pressed("R"))
            handles_.kind = HandleKind::rotate;
        handles_.snapping.on ^= ui::icon_button("Snap", ui::icon::magnet, {}, handles_.snapping.on, 32);
    }

    /// The component under the pointer, and where. The shell is never in the way.
    std::optional<std::pair<std::size_t, Vec3>> pick() const {
        std::optional<std::pair<std::size_t, Vec3>> found;
        double nearest = infinity;
        for (std::size_t k = 0; k < state_.choices.components.size(); ++k)
            if (const auto hit = state_.model(k).cast_ray(state_.choices.components[k].pose, view_.ray(), nearest)) {
                nearest = hit->distance;
                found = {k, view_.ray().at(nearest)};
            }
        return found;
    }

    void use_pointer() {
        const Pointer& pointer = view_.pointer();
        if (state_.selected) {
            Pose& pose = state_.choices.components[*state_.selected].pose;
            if (const auto drag = handles_.update(view_, {state_.centre(*state_.selected).position})) {
                start_ = drag->began ? pose : start_;
                pose = drag->applied_to(start_);
                return;
            }
            if (grip_ && pointer.dragged)
                pose.position = start_.position + view_.pointer_in_view_plane(*grip_) - *grip_;
        }
        if (pointer.held == Button::none)
            grip_.reset();
        if (!pointer.over || handles_.hot() || (pointer.held != Button::none && pointer.pressed != Button::left))
            return;
        const auto hit = pick();
        if (!hit) {
            if (pointer.clicked() && !view_.captured())
                state_.selected.reset();
            return;
        }
        state_.hovered = hit->first;
        shell_.hints.push_back({"Left", "move " + state_.name(hit->first)});
        if (pointer.pressed == Button::left) {
            state_.selected = hit->first;
            start_ = state_.choices.components[hit->first].pose;
            grip_ = hit->second;
            view_.capture();
        }
    }

    Shell& shell_;
    FitState state_;
    History<FitChoices> history_;
    View view_;
    Handles handles_;
    FitDrawing drawing_;
    Pose start_;               ///< Of the selected component, when the drag began.
    std::optional<Vec3> grip_; ///< Where the pointer took hold of the component itself.
    bool framed_ = false;
};

} // namespace

std::unique_ptr<Bench> make_fit_bench(Shell& shell, std::shared_ptr<const LoadedFit> loaded) {
    return std::make_unique<FitBench>(shell, std::move(loaded));
}

} // namespace carom::inline assembly
