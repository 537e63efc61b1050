#include "app/sandbox/lab/plotted.h"

#include "app/sandbox/lab/choices.h"
#include "app/ui/theme.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

namespace carom::inline sandbox {
namespace {

using Body = Sample::Body;

constexpr ImU32 curve_colours[] = {ui::colour::selection,        ui::colour::axes[2],
                                   ui::colour::axes[1],          ui::colour::axes[0],
                                   IM_COL32(190, 130, 245, 255), IM_COL32(60, 200, 205, 255),
                                   IM_COL32(235, 130, 190, 255), IM_COL32(200, 190, 90, 255)};

struct QuickCurve {
    const char *name, *formula; ///< The formula has {0} for its subject.
    ImU32 colour = 0;
};

struct QuickPlot {
    enum class Of { world, bodies, joints };

    const char *name, *unit;
    Of of;
    std::vector<QuickCurve> curves;
    Vec3 (*read)(const Totals&, const Body&) = nullptr;
};

Vec3 energies(double kinetic, double potential) {
    return {kinetic, potential, kinetic + potential};
}

const std::vector<QuickPlot>& quick_plots() {
    using namespace ui::colour;
    using enum QuickPlot::Of;
    const std::vector<QuickCurve> energy{{"kinetic", "{0}.kinetic_energy", selection},
                                         {"potential", "{0}.potential_energy", axes[2]},
                                         {"total", "{0}.kinetic_energy + {0}.potential_energy", text}};
    const auto parts = [](const char* x, const char* y, const char* z) {
        return std::vector<QuickCurve>{{"x", x, axes[0]}, {"y", y, axes[1]}, {"z", z, axes[2]}};
    };
    static const std::vector<QuickPlot> plots{
        {"Energy", "J", world, energy,
         [](const Totals& t, const Body&) { return energies(t.kinetic_energy, t.potential_energy); }},
        {"Momentum", "kg m/s", world, parts("{0}.momentum.x", "{0}.momentum.y", "{0}.momentum.z"),
         [](const Totals& t, const Body&) { return t.momentum; }},
        {"Angular momentum", "kg m²/s", world,
         parts("{0}.angular_momentum.x", "{0}.angular_momentum.y", "{0}.angular_momentum.z"),
         [](const Totals& t, const Body&) { return t.angular_momentum; }},
        {"Body's energy", "J", bodies, energy,
         [](const Totals&, const Body& b) { return energies(b.kinetic_energy, b.potential_energy); }},
        {"Body's position", "m", bodies, parts("{0}.centre.x", "{0}.centre.y", "{0}.centre.z"),
         [](const Totals&, const Body& b) { return b.centre; }},
        {"Body's velocity", "m/s", bodies, parts("{0}.velocity.x", "{0}.velocity.y", "{0}.velocity.z"),
         [](const Totals&, const Body& b) { return b.velocity; }},
        {"Body's speed",
         "m/s",
         bodies,
         {{"speed", "{0}.speed", selection}},
         [](const Totals&, const Body& b) { return Vec3{length(b.velocity)}; }},
        {"Body's acceleration", "m/s²", bodies,
         parts("{0}.acceleration.x", "{0}.acceleration.y", "{0}.acceleration.z")},
        {"Body's forces",
         "N",
         bodies,
         {{"net", "{0}.force", text},
          {"normal", "{0}.force.normal", axes[2]},
          {"friction", "{0}.force.friction", selection},
          {"drag", "{0}.force.drag", axes[1]}}},
        {"Its joints' forces", "N", joints, {{"force", "{0}.force", selection}}}};
    return plots;
}

std::vector<std::string> subjects_of(const QuickPlot& plot, const Frame& frame, std::span<const std::string> bodies) {
    if (plot.of != QuickPlot::Of::joints)
        return plot.of == QuickPlot::Of::world ? std::vector<std::string>{"world"}
                                               : std::vector(bodies.begin(), bodies.end());
    std::vector<std::string> joints;
    for (const SceneJoint& joint : frame.setup->joints)
        if (std::ranges::count(bodies, joint.a) + std::ranges::count(bodies, joint.b) > 0 &&
            joints.size() < std::size(curve_colours))
            joints.push_back(joint.name);
    return joints;
}

std::vector<Vec2> points_of(const Trace& trace, const CurveSource& x, const CurveSource& y, double from, double to) {
    std::vector<Vec2> points;
    const auto [first, last] = trace.between(from, to);
    for (std::size_t i = first; i < last; ++i)
        points.emplace_back(value_in(trace.samples()[i], x), value_in(trace.samples()[i], y));
    return points;
}

/// Whether a curve is a function of the plot's x, the time and the parameters alone, and so measures nothing.
bool is_theory(const std::string& formula, const ScenePlot& plot, const SceneSetup& setup) {
    const std::vector<ReadName> given = compile_reading(plot.x).names;
    return std::ranges::all_of(compile_reading(formula).names, [&](const ReadName& name) {
        return std::ranges::count(given, name) > 0 ||
               (name.quantity.empty() && !find_named(setup.measures, name.subject));
    });
}

} // namespace

std::string caption_of_formula(const std::string& formula) {
    std::string words = formula.substr(formula.starts_with("world.") ? 6 : 0);
    std::ranges::replace(words, '.', '_');
    return is_plain_name(words) ? spoken(words) : printable(formula);
}

double value_in(const Sample& sample, const CurveSource& curve) {
    return curve.read ? curve.read(sample) : curve.formula == "t" ? sample.time : sample.value_of(curve.formula);
}

std::vector<std::string> quick_plot_names() {
    std::vector<std::string> names;
    for (const QuickPlot& plot : quick_plots())
        names.emplace_back(plot.name);
    return names;
}

PlotSource quick_plot(std::size_t which, const Frame& frame, std::span<const std::string> bodies) {
    const QuickPlot& plot = quick_plots()[which];
    const std::vector<std::string> subjects = subjects_of(plot, frame, bodies);
    const bool alone = subjects.size() == 1 && plot.of != QuickPlot::Of::joints;
    PlotSource source;
    for (const std::string& subject : subjects) {
        const auto index = frame.bodies->find(subject);
        const BodyId id = index && plot.of == QuickPlot::Of::bodies ? (*frame.bodies)[*index].id : BodyId{};
        for (int k = 0; k < std::ssize(plot.curves); ++k) {
            const QuickCurve& curve = plot.curves[static_cast<std::size_t>(k)];
            source.curves.push_back(
                {alone ? curve.name : printable(subject) + " " + curve.name,
                 fmt::format(fmt::runtime(curve.formula), spelled_name(subject)), plot.unit,
                 alone ? curve.colour : curve_colours[source.curves.size() % std::size(curve_colours)]});
            if (plot.read)
                source.curves.back().read = [&plot, id, k](const Sample& sample) {
                    const Body* body = sample.find(id);
                    return body || plot.of == QuickPlot::Of::world ? plot.read(sample.totals, body ? *body : Body{})[k]
                                                                   : std::nan("");
                };
        }
    }
    return source;
}

PlotSource source_of(const ScenePlot& plot, const Frame& frame) {
    PlotSource source{plot.x};
    for (std::size_t k = 0; k < plot.y.size(); ++k) {
        const std::string& formula = plot.y[k];
        const SceneMeasure* measure = find_named(frame.setup->measures, formula);
        const std::string unit = unit_of(formula, scope_of(frame));
        source.curves.push_back({caption_of_formula(formula), formula, unit,
                                 curve_colours[k % std::size(curve_colours)],
                                 plot.y.size() > 1 && is_theory(formula, plot, *frame.setup)});
        if (measure && !measure->theory.empty())
            source.curves.push_back({plot.y.size() == 1 ? "theory" : spoken(formula) + " theory", measure->theory, unit,
                                     ui::colour::text, true});
    }
    return source;
}

void note_formulas(const PlotSource& source, std::vector<std::string>& formulas) {
    const auto note = [&](const std::string& formula) {
        if (formula != "t" && std::ranges::count(formulas, formula) == 0)
            formulas.push_back(formula);
    };
    note(source.x);
    for (const CurveSource& curve : source.curves)
        if (!curve.read)
            note(curve.formula);
}

std::vector<PlotSource> own_plots(const Frame& frame) {
    std::vector<PlotSource> all;
    for (const ScenePlot& plot : frame.setup->presentation.plots)
        all.push_back(source_of(plot, frame));
    return all;
}

ui::Plot plot_of(const PlotSource& source, const Sandbox& sandbox, double from, double to) {
    ui::Plot plot;
    if (source.x != "t")
        plot = {caption_of_formula(source.x), unit_of(source.x, scope_of(sandbox.frame()))};
    const auto [first, last] = sandbox.trace().between(from, to);
    for (std::size_t i = first; i < last; ++i)
        plot.times.push_back(sandbox.trace().samples()[i].time);
    const CurveSource x{.formula = source.x};
    for (const CurveSource& y : source.curves) {
        plot.curves.push_back({y.name, y.unit, y.colour, points_of(sandbox.trace(), x, y, from, to), y.dashed});
        for (const Trace& run : sandbox.earlier_traces())
            if (!y.dashed)
                plot.curves.back().earlier.push_back(points_of(run, x, y, from, to));
    }
    return plot;
}

} // namespace carom::inline sandbox
