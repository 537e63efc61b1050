#include "app/sandbox/files/offscreen_view.h"

#include "app/graphics/flat_drawing.h"
#include "app/graphics/scene_drawing.h"
#include "app/sandbox/files/picture_export.h"
#include "app/sandbox/lab/lab.h"
#include "app/sandbox/lab/readings_export.h"
#include "app/sandbox/overlays/overlays.h"
#include "app/ui/theme.h"
#include "scenes/io/text.h"

#include <carom/error.h>

#include <algorithm>
#include <limits>

namespace carom::inline sandbox {
namespace {

std::vector<PlotSource> plots_or_energy(const Frame& frame) {
    return frame.setup->presentation.plots.empty() ? std::vector{quick_plot(0, frame, {})} : own_plots(frame);
}

} // namespace

OffscreenView::Interface::Interface(const Settings& settings) {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.UserData = &state;
    io.IniFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    io.DisplaySize = to_imgui(Vec2{settings.size} / settings.scale);
    ui::apply_theme(settings.scale);
    io.Fonts->Build();
}

OffscreenView::Interface::~Interface() {
    ImGui::DestroyContext();
}

OffscreenView::OffscreenView(const Settings& settings, std::shared_ptr<const Frame> first)
    : settings_(settings), interface_(settings), sandbox_(shell_) {
    for (const auto add : {add_meters, add_diagrams, add_run_overlays, add_overlays, add_flat_view})
        add(sandbox_);
    sandbox_.choose_tool(sandbox_.features.tools.front().name);
    sandbox_.set_running(true); // A paused scene would show its velocities.
    sandbox_.stand_in(std::move(first));
    sandbox_.selection.set(settings.selected);
    shell_.scale = settings.scale;
    sandbox_.set_overlay(exact_overlay, settings.exact_formulas);
    sandbox_.set_overlay(grid_overlay, settings.grid);
    for (const std::string& name : settings.overlays)
        turn_on(name);
    has_overlays_ = !sandbox_.overlays_to_keep().empty();
    if (settings.readings) {
        sandbox_.own_trace().budget = std::numeric_limits<std::size_t>::max();
        formulas_ = std::make_shared<const std::vector<std::string>>(formulas_to_sample(sandbox_.frame()));
    }
}

void OffscreenView::turn_on(const std::string& overlay) {
    std::string names;
    for (const OverlayFeature& known : sandbox_.features.overlays) {
        if (lowercase(known.name) == lowercase(overlay))
            return sandbox_.set_overlay(known.name, true);
        names += known.on_at_first ? "" : "\n  " + known.name;
    }
    throw Error{settings_.overlays_option + ": there is no overlay named " + cited(overlay) + ". They are:" + names};
}

void OffscreenView::note(const Simulation& simulation) {
    if (!has_overlays_ && !formulas_)
        return;
    sandbox_.stand_in(simulation.frame());
    Sample sample = take_sample(simulation.world(), simulation.ticks(), simulation.time(),
                                bodies_to_sample(*sandbox_.frame().bodies, settings_.selected));
    sample.formulas = formulas_;
    if (formulas_)
        sample.values = simulation.read(*formulas_);
    sandbox_.own_trace().add(std::move(sample));
}

FrameOptions OffscreenView::frame_options() const {
    const Presentation& shown = sandbox_.frame().setup->presentation;
    return {sandbox_.overlay_on(contacts_overlay),
            has_overlays_ || !shown.handout.diagrams.empty() || !shown.meters.empty()};
}

void OffscreenView::within_frame(const std::function<void()>& work) {
    interface_.state.marks.clear();
    ImGui::NewFrame();
    work();
    ImGui::EndFrame();
    if (!shell_.messages.shown().empty())
        throw Error{shell_.messages.shown().front().text};
}

Picture OffscreenView::picture(std::shared_ptr<const Frame> frame, const Camera& camera, DrawQuality quality) {
    if (settings_.plain) {
        const SceneStyle style{.exact_formulas = settings_.exact_formulas, .valid_area = false, .grid = settings_.grid};
        return shell_.renderer.picture(draw_list_of(*frame, camera, style), camera, settings_.size.x, settings_.size.y,
                                       quality);
    }
    const Flat flat = frame->setup->world.physics.flat;
    sandbox_.stand_in(std::move(frame));
    View& view = sandbox_.view;
    Picture made;
    within_frame([&] {
        view.begin({Vec2{0}, Vec2{settings_.size} / settings_.scale});
        view.set_camera(camera);
        view.fixed_side =
            camera.orthographic && dot(normal_of(flat), camera.forward()) < -0.9999 ? side_of(flat) : std::nullopt;
        made = photograph(sandbox_, settings_.size, quality, card_corner_);
    });
    return made;
}

std::string OffscreenView::plots(const std::string& path) {
    std::vector<ui::Plot> plots;
    for (const PlotSource& source : plots_or_energy(sandbox_.frame())) {
        ui::Plot& plot = plots.emplace_back(plot_of(source, sandbox_, -infinity, infinity));
        if (source.x == "t" && plot.times.size() > 1)
            plot.span = {plot.times.front(), plot.times.back()};
    }
    std::string content;
    within_frame(
        [&] { content = plots_as_image(path, plots, std::vector<ui::PlotView>(plots.size()), settings_.scale); });
    return content;
}

std::string OffscreenView::readings() {
    return readings_as_csv(sandbox_, plots_or_energy(sandbox_.frame()));
}

} // namespace carom::inline sandbox
