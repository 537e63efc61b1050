#include "app/sandbox/lab/choices.h"
#include "app/sandbox/lab/lab.h"
#include "app/sandbox/lab/plotted.h"
#include "app/sandbox/lab/readings_export.h"
#include "app/ui/fields.h"
#include "app/ui/paint.h"
#include "app/ui/widgets.h"
#include "scenes/io/output_file.h"
#include "scenes/io/paths.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

namespace carom::inline sandbox {
namespace {

constexpr const char* plots_panel = "Plots";
constexpr double controls_width = 176, editor_width = 320;
constexpr double least_plot_width = 280; ///< With less for each plot, the controls go into a menu.
constexpr std::size_t most_bodies_plotted = 8;

void offer_file(Sandbox& sandbox, const std::string& name, std::vector<std::string> extensions,
                std::function<std::string(const std::string& path)> content) {
    sandbox.shell.files.open({"Export the plot", FileRequest::Kind::save, extensions, name + extensions[0],
                              [&sandbox, content = std::move(content)](const auto& paths) {
                                  write_file(paths[0], content(paths[0]));
                                  sandbox.shell.messages.info("Exported " + file_name(paths[0]));
                              }});
}

/// Returns false if the plot is to go.
bool edit_plot(const Sandbox& sandbox, ScenePlot& plot) {
    ui::heading("Curves");
    for (std::size_t k = 0; k < plot.y.size(); ++k)
        ui::text_field(fmt::format("##curve {}", k + 1).c_str(), plot.y[k]);
    std::erase(plot.y, "");
    if (const auto picked = pick_reading(sandbox, "Add a curve", "Add a curve…"))
        plot.y.push_back(*picked);
    if (std::string typed; ui::text_field("or type one", typed) && !typed.empty())
        plot.y.push_back(typed);
    ui::note("Such as 2 - 4.9 * t^2. Clear a curve's text to remove it.");
    ui::heading("Against");
    ui::text_field("##against", plot.x);
    if (const auto picked = pick_reading(sandbox, "Plot against", "Choose…"))
        plot.x = *picked;
    return !ui::button("Remove plot", ui::icon::trash, ui::Look::quiet, -1);
}

class PlotPanel {
public:
    /// Tells the sandbox what to sample, whether or not the panel is open.
    void keep_up(Sandbox& sandbox);
    void draw(Sandbox& sandbox);

private:
    bool shows_own(const Frame& frame) const { return !quick_ && !frame.setup->presentation.plots.empty(); }
    std::vector<PlotSource> sources(const Frame& frame) const;
    void controls(Sandbox& sandbox);
    void controls_menu(Sandbox& sandbox);
    void export_buttons(Sandbox& sandbox) const;
    void add_plot(Sandbox& sandbox);
    void edit_button(Sandbox& sandbox, std::size_t index, const Vec2& corner) const;
    void follow_time(const Sandbox& sandbox);
    ui::Plot shown_plot(const PlotSource& source, const Sandbox& sandbox, const ui::PlotView& view) const;

    std::optional<int> quick_; ///< Absent: the scene's own plots, or else the first quick one.
    int span_ = 1, scene_ = 0;
    std::vector<std::string> bodies_; ///< Those selected last, which stay plotted when nothing is.
    std::vector<ui::PlotView> views_;
    double from_ = 0, to_ = 1;
};

std::vector<PlotSource> PlotPanel::sources(const Frame& frame) const {
    return shows_own(frame) ? own_plots(frame)
                            : std::vector{quick_plot(static_cast<std::size_t>(quick_.value_or(0)), frame, bodies_)};
}

void PlotPanel::keep_up(Sandbox& sandbox) {
    const Frame& frame = sandbox.frame();
    if (std::exchange(scene_, sandbox.scene_count()) != sandbox.scene_count()) {
        views_.clear();
        if (!frame.setup->presentation.plots.empty()) {
            quick_.reset();
            span_ = 3;
        }
    }
    std::vector<std::string> moving;
    const std::vector<std::string>& selected = sandbox.selection.names();
    for (const std::string& name : std::span{selected}.last(std::min(selected.size(), most_bodies_plotted)))
        if (const auto index = frame.bodies->find(name);
            index && (*frame.bodies)[*index].description.motion != Motion::fixed)
            moving.push_back(name);
    if (!moving.empty())
        bodies_ = moving;

    sandbox.plotted = formulas_to_sample(frame);
    if (quick_ && sandbox.bottom_panel == plots_panel)
        note_formulas(sources(frame).front(), sandbox.plotted);
}

void PlotPanel::export_buttons(Sandbox& sandbox) const {
    const Frame& frame = sandbox.frame();
    const std::string whole =
        shows_own(frame) ? "readings" : lowercase(quick_plot_names()[static_cast<std::size_t>(quick_.value_or(0))]);
    const std::string name = whole.substr(whole.rfind(' ') + 1);
    if (ui::button("Export CSV…", ui::icon::none, ui::Look::plain, 100))
        offer_file(sandbox, name, {".csv"},
                   [text = readings_as_csv(sandbox, sources(frame))](const std::string&) { return text; });
    ui::tooltip("Every step of these plots, and of the scene's measures and meters");
    ImGui::SameLine();
    if (ui::button("Image…", ui::icon::none, ui::Look::plain, -1)) {
        std::vector<ui::Plot> plots;
        for (const PlotSource& source : sources(frame))
            plots.push_back(shown_plot(source, sandbox, views_[plots.size()]));
        offer_file(sandbox, name, {".svg", ".png"},
                   [plots, views = views_, scale = sandbox.shell.scale](const std::string& path) {
                       return plots_as_image(path, plots, views, scale);
                   });
    }
    ui::tooltip("As SVG, or as PNG if the name ends so");
}

void PlotPanel::add_plot(Sandbox& sandbox) {
    Presentation presentation = sandbox.frame().setup->presentation;
    ScenePlot& added = presentation.plots.emplace_back();
    if (const PlotSource shown = sources(sandbox.frame()).front(); quick_)
        for (const CurveSource& curve : shown.curves)
            added.y.push_back(curve.formula);
    sandbox.apply(SetPresentation{presentation});
    quick_.reset();
}

void PlotPanel::controls(Sandbox& sandbox) {
    const Frame& frame = sandbox.frame();
    std::vector<std::string> names = quick_plot_names();
    const auto own = static_cast<int>(names.size());
    if (!frame.setup->presentation.plots.empty())
        names.emplace_back("This scene's plots");
    if (int chosen = shows_own(frame) ? own : quick_.value_or(0);
        ui::choice_box("Quantity", chosen, names, ui::room().x)) {
        quick_ = chosen == own ? std::nullopt : std::optional(chosen);
        views_.assign(views_.size(), {});
    }
    if (ui::segmented("span", span_, {"3 s", "10 s", "60 s", "All"}))
        views_.assign(views_.size(), {});
    export_buttons(sandbox);
    if (!sandbox.hands_off() &&
        ui::button(quick_ ? "Keep this plot" : "Add a plot", ui::icon::plus, ui::Look::plain, -1))
        add_plot(sandbox);
    if (!sandbox.earlier_traces().empty() && ui::button("Clear earlier runs", ui::icon::none, ui::Look::quiet, -1))
        sandbox.forget_earlier_traces();
    ui::note(sources(frame).front().curves.empty() && quick_ ? "Select moving bodies to plot them."
                                                             : "Wheel zooms. Right drag gives slope, area and period.");
}

void PlotPanel::controls_menu(Sandbox& sandbox) {
    if (ui::icon_button("Choose and export plots", ui::icon::plot, {}, false, 24))
        ImGui::OpenPopup("controls");
    ImGui::SetNextWindowSize(to_imgui({controls_width + 20, 0}));
    if (!ImGui::BeginPopup("controls"))
        return;
    controls(sandbox);
    if (sandbox.shell.files.is_open())
        ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

void PlotPanel::edit_button(Sandbox& sandbox, std::size_t index, const Vec2& corner) const {
    ImGui::SetCursorScreenPos(to_imgui(corner));
    if (ui::icon_button("Edit the plot", ui::icon::pencil, {}, false, 20))
        ImGui::OpenPopup("editor");
    ImGui::SetNextWindowPos(to_imgui(corner), ImGuiCond_Always, {0, 1});
    ImGui::SetNextWindowSizeConstraints({editor_width, 0}, to_imgui({editor_width, std::max(corner.y, 200.0)}));
    if (!ImGui::BeginPopup("editor"))
        return;
    const Presentation& before = sandbox.frame().setup->presentation;
    Presentation presentation = before;
    if (!edit_plot(sandbox, presentation.plots[index])) {
        presentation.plots.erase(presentation.plots.begin() + static_cast<std::ptrdiff_t>(index));
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
    if (presentation != before)
        sandbox.apply(SetPresentation{presentation});
}

/// The span moves only when the present leaves it, so that it holds still under a scrubbing pointer.
void PlotPanel::follow_time(const Sandbox& sandbox) {
    const double now = sandbox.frame().time;
    const auto& samples = sandbox.trace().samples();
    const double begin = samples.empty() ? 0 : samples.front().time, end = samples.empty() ? 0 : samples.back().time;
    double longest = std::max(end - begin, 1.0);
    for (const Trace& run : sandbox.earlier_traces())
        longest = std::max(longest, std::min(run.samples().back().time, 10.0));
    const double spans[] = {3, 10, 60, longest};
    from_ = std::clamp(from_, now - spans[span_], now);
    from_ = std::max(std::min(from_, std::max(end, now) - spans[span_]), std::min(begin, now));
    to_ = from_ + spans[span_];
}

ui::Plot PlotPanel::shown_plot(const PlotSource& source, const Sandbox& sandbox, const ui::PlotView& view) const {
    ui::Plot plot = plot_of(source, sandbox, view.zoom ? -infinity : from_, view.zoom ? infinity : to_);
    if (source.x == "t")
        plot.span = {from_, to_};
    return plot;
}

void PlotPanel::draw(Sandbox& sandbox) {
    const Frame& frame = sandbox.frame();
    views_.resize(std::max(views_.size(), frame.setup->presentation.plots.size() + 1));
    const auto count = static_cast<double>(shows_own(frame) ? frame.setup->presentation.plots.size() : 1);
    const bool folded = sandbox.presenting || ui::room().x - controls_width < count * least_plot_width;
    ImGui::BeginChild("controls", to_imgui({folded ? 24 : controls_width, 0}));
    folded ? controls_menu(sandbox) : controls(sandbox);
    ImGui::EndChild();
    follow_time(sandbox);

    const std::vector<PlotSource> all = sources(frame);
    ImGui::SameLine();
    const Vec2 start = from_imgui(ImGui::GetCursorScreenPos()), size = ui::room() / Vec2{all.size(), 1};
    for (std::size_t k = 0; k < all.size(); ++k) {
        const Vec2 corner = start + Vec2{static_cast<double>(k) * size.x, 0};
        ImGui::PushID(static_cast<int>(k));
        if (shows_own(frame) && !sandbox.hands_off())
            edit_button(sandbox, k, corner);
        ImGui::SetCursorScreenPos(to_imgui(corner));
        const auto time = ui::draw_plot(shown_plot(all[k], sandbox, views_[k]), views_[k], size, frame.time);
        ImGui::PopID();
        const auto& samples = sandbox.trace().samples();
        const std::size_t sample = sandbox.trace().between(time.value_or(infinity), infinity).first;
        if (sample < samples.size() && (samples[sample].tick != frame.tick || sandbox.running()))
            sandbox.seek(samples[sample].tick);
    }
}

} // namespace

void add_plot_panel(Sandbox& sandbox) {
    const auto panel = std::make_shared<PlotPanel>();
    sandbox.features.each_frame.emplace_back([panel](Sandbox& s) { panel->keep_up(s); });
    sandbox.features.panels.push_back(
        {plots_panel, ui::icon::plot, PanelFeature::Place::bottom, [panel](Sandbox& s) { panel->draw(s); }, true});
}

} // namespace carom::inline sandbox
