#include "app/graphics/scene_drawing.h"
#include "app/sandbox/core/scene_formulas.h"
#include "app/sandbox/panels/panels.h"
#include "app/ui/fields.h"
#include "app/ui/paint.h"
#include "app/ui/widgets.h"
#include "scenes/document/words.h"
#include "scenes/io/text.h"

#include <algorithm>

namespace carom::inline sandbox {
namespace {

constexpr std::size_t most_pairs_listed = 50;

void gravity_fields(Vec3& gravity) {
    constexpr double pulls[] = {9.81, 1.62, 3.71, 0};
    ui::describe_next({"gravity"});
    ui::vector_field("Gravity", gravity, {"m/s²", 0.05});
    const auto* known = std::find_if(pulls, std::end(pulls), [&](double g) { return gravity == Vec3{0, -g, 0}; });
    if (int chosen = static_cast<int>(known - pulls);
        ui::segmented("planet", chosen, {"Earth", "Moon", "Mars", "None"}))
        gravity = {0, 0 - pulls[chosen], 0};
}

void plane_field(Flat& flat) {
    constexpr Flat planes[] = {Flat::no, Flat::xy, Flat::xz, Flat::yz};
    ui::field_label("Flat in");
    if (int chosen = static_cast<int>(std::ranges::find(planes, flat) - planes);
        ui::segmented("plane", chosen, {"no", "xy", "xz", "yz"}))
        flat = planes[chosen];
    ui::tooltip("Bodies move along this plane only, and turn about its normal");
}

void field_fields(WorldSettings& physics) {
    const double constant = physics.gravitational_constant;
    ui::describe_next({"gravitational_constant"});
    ui::number_field("Attraction, G", physics.gravitational_constant,
                     {"N m²/kg²", constant > 0 ? constant / 100 : 1e-12, 0});
    ui::tooltip("Bodies attract each other. Nature's constant is 6.674e-11.");
    ui::describe_next({"electric_field"});
    ui::vector_field("Electric", physics.electric_field, {"V/m", 1});
    ui::describe_next({"magnetic_field"});
    ui::vector_field("Magnetic", physics.magnetic_field, {"T", 0.01});
}

/// False if it is to go.
bool fluid_fields(Sandbox& sandbox, Fluid& fluid, std::size_t number) {
    const std::string own = std::to_string(number);
    const SceneFormulas formulas(sandbox, "fluid", own);
    ui::describe_next({"density"});
    ui::number_field(("Density##fluid " + own).c_str(), fluid.density, {"kg/m³", fluid.density / 200 + 1e-3, 0});
    if (bool surface = fluid.level != infinity; ui::switch_field(("Has a surface##" + own).c_str(), surface))
        fluid.level = surface ? std::round(sandbox.view.camera.target.y) : infinity;
    if (fluid.level != infinity) {
        ui::describe_next({"level"});
        ui::number_field(("Level##" + own).c_str(), fluid.level, {"m", sandbox.view.camera.distance / 1000});
    }
    ui::describe_next({"velocity"});
    ui::vector_field(("Flow##" + own).c_str(), fluid.velocity, {"m/s", 0.02});
    return !ui::button(("Remove fluid##" + own).c_str(), ui::icon::trash, ui::Look::quiet, -1);
}

void fluid_table(Sandbox& sandbox, std::vector<Fluid>& fluids) {
    std::vector<Fluid> kept;
    for (std::size_t k = 0; k < fluids.size(); ++k)
        if (fluid_fields(sandbox, fluids[k], k + 1))
            kept.push_back(fluids[k]);
    fluids = kept;
    const double half = (ui::room().x - 6) / 2;
    const auto taken = [&](double level) { return std::ranges::count(fluids, level, &Fluid::level) > 0; };
    ImGui::BeginDisabled(taken(infinity));
    if (ui::button("Add air", ui::icon::plus, ui::Look::plain, half))
        fluids.push_back({1.2});
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (ui::button("Add water", ui::icon::plus, ui::Look::plain, half)) {
        double level = 1;
        while (taken(level))
            ++level;
        fluids.push_back({1000, level});
    }
}

void valid_area_fields(const Sandbox& sandbox, SceneWorld& world) {
    if (bool bounded = world.bounds.has_value(); ui::switch_field("Keep to an area", bounded)) {
        Aabb area = body_bounds(sandbox.frame());
        area.include(sandbox.view.camera.target);
        area = area.grown(sandbox.view.camera.distance / 2);
        world.bounds = bounded ? std::optional(Aabb{glm::floor(area.min), glm::ceil(area.max)}) : std::nullopt;
    }
    if (!world.bounds)
        return;
    ui::vector_field("From", world.bounds->min, {"m", 0.05});
    ui::vector_field("To", world.bounds->max, {"m", 0.05});
    const Words rules = words_for(world.exit);
    if (int rule = static_cast<int>(world.exit); ui::choice_field("On leaving", rule, {rules.begin(), rules.end()}))
        world.exit = static_cast<ExitRule>(rule);
}

/// A coefficient that is either left to the bodies or set here.
void override_field(const std::string& name, std::optional<double>& value, double at_first, double max) {
    if (bool on = value.has_value(); ui::switch_field(name.c_str(), on))
        value = on ? std::optional(at_first) : std::nullopt;
    if (value)
        ui::slider_field(("##" + name + " value").c_str(), *value, 0, max);
}

void override_fields(MaterialOverride& material, const std::string& owner) {
    override_field("Restitution##" + owner, material.restitution, 1, 1);
    override_field("Friction##" + owner, material.friction, 0, 2);
    override_field("Static friction##" + owner, material.static_friction, material.friction.value_or(0.5), 2);
    override_field("Rolling friction##" + owner, material.rolling_friction, 0, 0.1);
}

void pair_fields(Sandbox& sandbox, const ScenePair& pair, std::size_t number) {
    ScenePair changed = pair;
    const double right = ImGui::GetCursorPosX() + ui::room().x;
    ui::label(ui::elided(printable(pair.a + "  ↔  " + pair.b), ui::room().x - 32));
    ImGui::SameLine(static_cast<float>(right - ui::row_height));
    const std::string owner = "pair " + std::to_string(number);
    const bool removed =
        ui::icon_button(("Remove the pair##" + owner).c_str(), ui::icon::trash, {}, false, ui::row_height);
    ImGui::Indent(12);
    override_fields(changed.material, owner);
    ImGui::Unindent(12);
    if (removed)
        changed.material = {};
    if (changed != pair)
        sandbox.apply(SetPair{changed, pair});
}

void pair_table(Sandbox& sandbox) {
    const std::vector<ScenePair>& pairs = sandbox.frame().setup->pairs;
    const std::vector<std::size_t> selected = sandbox.selected();
    // Of a long table, the rows of the selected bodies are shown.
    std::size_t listed = 0;
    for (std::size_t i = 0; i < pairs.size() && listed < most_pairs_listed; ++i) {
        const bool concerned = sandbox.selection.contains(pairs[i].a) || sandbox.selection.contains(pairs[i].b);
        if (pairs.size() <= most_pairs_listed || selected.empty() || concerned)
            pair_fields(sandbox, pairs[i], ++listed);
    }
    if (listed < pairs.size())
        ui::note(counted(pairs.size() - listed, "more pair") + ". Select a body to see its own.");
    if (selected.size() != 2)
        return ui::note("Select two bodies, with Shift, to give them coefficients of their own.");
    const SceneBody &a = (*sandbox.frame().bodies)[selected[0]].description,
                    &b = (*sandbox.frame().bodies)[selected[1]].description;
    const bool exists = std::any_of(pairs.begin(), pairs.end(), [&](const ScenePair& pair) {
        return std::minmax(pair.a, pair.b) == std::minmax(a.name, b.name);
    });
    if (!exists && ui::button("Add the selected pair", ui::icon::plus, ui::Look::plain, -1))
        sandbox.apply(
            SetPair{{a.name, b.name, {.restitution = std::max(a.material.restitution, b.material.restitution)}}});
}

void presentation_fields(Sandbox& sandbox) {
    Presentation presentation = sandbox.frame().setup->presentation;
    bool changed = ui::text_field("Title", presentation.title);
    changed |= ui::text_field("Description", presentation.description);
    if (changed)
        sandbox.apply(SetPresentation{presentation});
}

void draw_world(Sandbox& sandbox) {
    const SceneWorld& before = sandbox.frame().setup->world;
    SceneWorld world = before;
    const SceneFormulas formulas(sandbox, "world");
    gravity_fields(world.physics.gravity);
    plane_field(world.physics.flat);
    ui::number_field("Step", world.physics.step, {"s", 1e-4, 1e-5, 1});
    ui::tooltip("Simulated time for each tick. A fraction such as 1/240 will do.");
    ui::number_field("Time scale", world.time_scale, time_scale_format);
    ui::tooltip("Playback speed. It never changes the result.");
    ui::switch_field("Let resting bodies sleep", world.physics.sleep);
    if (ui::section("Fluids"))
        fluid_table(sandbox, world.physics.fluids);
    if (ui::section("Fields", false))
        field_fields(world.physics);
    if (ui::section("Valid area"))
        valid_area_fields(sandbox, world);
    if (ui::section("One value for every body"))
        override_fields(world.physics.material, "world");
    if (world != before)
        sandbox.apply(SetWorld{world, before});
    if (ui::section("Pairs"))
        pair_table(sandbox);
    if (ui::section("About this scene"))
        presentation_fields(sandbox);
}

} // namespace

void add_world_panel(Sandbox& sandbox) {
    sandbox.features.panels.push_back({"World", ui::icon::globe, PanelFeature::Place::side, draw_world});
}

} // namespace carom::inline sandbox
