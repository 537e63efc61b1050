#include "app/sandbox/panels/panels.h"
#include "app/ui/fields.h"
#include "app/ui/paint.h"
#include "app/ui/plot.h"
#include "app/ui/widgets.h"
#include "scenes/io/output_file.h"
#include "scenes/io/paths.h"
#include "scenes/io/text.h"

#include <algorithm>

namespace carom::inline sandbox {
namespace {

using Body = Sample::Body;

struct Quantity {
    const char* name;
    const char* unit;
    bool of_body;
    std::vector<std::pair<const char*, ImU32>> curves;
    Vec3 (*read)(const Totals&, const Body&);
};

Vec3 energies(double kinetic, double potential) {
    return {kinetic, potential, kinetic + potential};
}

std::vector<Quantity> quantities() {
    using namespace ui::colour;
    const decltype(Quantity::curves) energy{{"kinetic", selection}, {"potential", axes[2]}, {"total", text}};
    const decltype(Quantity::curves) vector{{"x", axes[0]}, {"y", axes[1]}, {"z", axes[2]}};
    return {
        {"Energy", "J", false, energy,
         [](const Totals& t, const Body&) { return energies(t.kinetic_energy, t.potential_energy); }},
        {"Momentum", "kg m/s", false, vector, [](const Totals& t, const Body&) { return t.momentum; }},
        {"Angular momentum", "kg m²/s", false, vector, [](const Totals& t, const Body&) { return t.angular_momentum; }},
        {"Body's energy", "J", true, energy,
         [](const Totals&, const Body& b) { return energies(b.kinetic_energy, b.potential_energy); }},
        {"Body's position", "m", true, vector, [](const Totals&, const Body& b) { return b.centre; }},
        {"Body's velocity", "m/s", true, vector, [](const Totals&, const Body& b) { return b.velocity; }},
        {"Body's speed", "m/s", true, {{"speed", selection}}, [](const Totals&, const Body& b) {
             return Vec3{length(b.velocity)};
         }}};
}

std::string csv_of(const ui::Plot& plot) {
    std::string text = "time (s)";
    for (const ui::Curve& curve : plot.curves)
        text += "," + curve.name + " (" + plot.unit + ")";
    for (std::size_t i = 0; i < plot.times.size(); ++i) {
        text += "\n" + format_number(plot.times[i]);
        for (const ui::Curve& curve : plot.curves)
            text += "," + format_number(curve.values[i]);
    }
    return text + "\n";
}

class PlotPanel {
public:
    void draw(Sandbox& sandbox);

private:
    ui::Plot plot_of(const Sandbox& sandbox, double from, double to) const;
    void controls(Sandbox& sandbox);
    void export_csv(Sandbox& sandbox) const;

    std::vector<Quantity> quantities_ = quantities();
    int quantity_ = 0;
    int span_ = 1;
    std::string body_; ///< The one selected last, which stays plotted when nothing is.
    double from_ = 0, to_ = 1;
};

ui::Plot PlotPanel::plot_of(const Sandbox& sandbox, double from, double to) const {
    const Quantity& quantity = quantities_[quantity_];
    ui::Plot plot{quantity.unit};
    for (const auto& [name, colour] : quantity.curves)
        plot.curves.push_back({name, colour});
    const auto index = sandbox.frame().bodies->find(body_);
    const BodyId id = index ? (*sandbox.frame().bodies)[*index].id : BodyId{};
    const auto [first, last] = sandbox.trace().between(from, to);
    for (std::size_t i = first; i < last; ++i) {
        const Sample& sample = sandbox.trace().samples()[i];
        const Body* body = sample.find(id);
        if (quantity.of_body && body == nullptr)
            continue;
        const Vec3 values = quantity.read(sample.totals, body != nullptr ? *body : Body{});
        plot.times.push_back(sample.time);
        for (std::size_t curve = 0; curve < plot.curves.size(); ++curve)
            plot.curves[curve].values.push_back(values[static_cast<int>(curve)]);
    }
    return plot;
}

void PlotPanel::export_csv(Sandbox& sandbox) const {
    const std::string name = lowercase(quantities_[quantity_].name);
    sandbox.shell.files.open({"Export the plot",
                              FileRequest::Kind::save,
                              {".csv"},
                              name.substr(name.rfind(' ') + 1) + ".csv",
                              [&sandbox, text = csv_of(plot_of(sandbox, -infinity, infinity))](const auto& paths) {
                                  write_file(paths[0], text);
                                  sandbox.shell.messages.info("Exported " + file_name(paths[0]));
                              }});
}

void PlotPanel::controls(Sandbox& sandbox) {
    std::vector<std::string> names;
    for (const Quantity& quantity : quantities_)
        names.emplace_back(quantity.name);
    ui::choice_box("Quantity", quantity_, names, ui::room().x);
    ui::segmented("span", span_, {"3 s", "10 s", "60 s", "All"});
    if (ui::button("Export CSV…", ui::icon::save, ui::Look::plain, -1))
        export_csv(sandbox);
    ImGui::Spacing();
    if (!quantities_[quantity_].of_body)
        ui::note("Summed over all dynamic bodies, from the origin.");
    else
        ui::note(sandbox.frame().bodies->find(body_) ? "Of " + cited(body_) + ". Select another to plot that."
                                                     : "Select a moving body to plot it.");
}

void PlotPanel::draw(Sandbox& sandbox) {
    const Frame& frame = sandbox.frame();
    if (const auto active = sandbox.active_body();
        active && (*frame.bodies)[*active].description.motion != Motion::fixed)
        body_ = (*frame.bodies)[*active].description.name;
    ImGui::BeginChild("controls", {176, 0});
    controls(sandbox);
    ImGui::EndChild();
    ImGui::SameLine();

    // The span moves only when the present leaves it, so that it holds still under a scrubbing pointer.
    const auto& samples = sandbox.trace().samples();
    const double begin = samples.empty() ? 0 : samples.front().time, end = samples.empty() ? 0 : samples.back().time;
    const double spans[] = {3, 10, 60, std::max(end - begin, 1.0)};
    from_ = std::clamp(from_, frame.time - spans[span_], frame.time);
    from_ = std::max(std::min(from_, std::max(end, frame.time) - spans[span_]), std::min(begin, frame.time));
    to_ = from_ + spans[span_];
    if (const auto time = ui::draw_plot(plot_of(sandbox, from_, to_), from_, to_, frame.time)) {
        const std::size_t sample = sandbox.trace().between(*time, infinity).first;
        if (sample < samples.size() && (samples[sample].tick != frame.tick || sandbox.running()))
            sandbox.seek(samples[sample].tick);
    }
}

} // namespace

void add_plot_panel(Sandbox& sandbox) {
    sandbox.features.panels.push_back({"Plots", ui::icon::plot, PanelFeature::Place::bottom,
                                       [panel = std::make_shared<PlotPanel>()](Sandbox& s) { panel->draw(s); }});
}

} // namespace carom::inline sandbox
