#include "app/sandbox/core/scene_formulas.h"
#include "app/sandbox/panels/panels.h"
#include "app/ui/paint.h"
#include "app/ui/widgets.h"
#include "scenes/document/parameters.h"
#include "scenes/document/references.h"
#include "scenes/document/words.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

namespace carom::inline sandbox {
namespace {

constexpr std::size_t most_partners = 4, most_forces_listed = 12;
constexpr std::string_view launch_middle = ") * cos(radians(";

/// The speed and the angle in a formula that draw_launch_fields has written.
std::array<std::string, 2> launch_formulas(const std::string& along_x) {
    const std::size_t middle = along_x.rfind(launch_middle), angle = middle + launch_middle.size();
    if (middle == std::string::npos || !along_x.starts_with('(') || !along_x.ends_with("))"))
        return {};
    return {along_x.substr(1, middle - 1), along_x.substr(angle, along_x.size() - angle - 2)};
}

/// Those that it touches or is about to, and any other selected one.
std::vector<std::size_t> partners_of(const Sandbox& sandbox, std::size_t index) {
    static const ShapeTable shapes = ShapeTable::standard();
    const Frame& frame = sandbox.frame();
    const LiveBody& body = (*frame.bodies)[index];
    std::vector<std::size_t> partners = sandbox.selected();
    std::erase(partners, index);
    if (partners.size() > 1)
        return {};
    if (!partners.empty() || body.shape->kind() == ShapeKind::plane)
        return partners;
    const Placed own{*body.shape, frame.states[index].pose()};
    const double margin = 0.05 * body.shape->reach();
    const Aabb near = body.shape->bounds(own.pose).grown(margin);
    for (std::size_t other = 0; other < frame.states.size() && partners.size() < most_partners; ++other) {
        const LiveBody& candidate = (*frame.bodies)[other];
        const Placed placed{*candidate.shape, frame.states[other].pose()};
        const bool can_meet =
            other != index && !candidate.description.sensor &&
            (candidate.description.motion == Motion::dynamic || body.description.motion == Motion::dynamic);
        if (can_meet && near.overlaps(candidate.shape->bounds(placed.pose)) && shapes.nearest(own, placed, margin))
            partners.push_back(other);
    }
    return partners;
}

/// As the engine combines them.
Material coefficients_of(const SceneSetup& setup, const SceneBody& a, const SceneBody& b) {
    const auto holding = [](const Material& own) { return std::max(own.friction, own.static_friction); };
    Material pair{std::max(a.material.restitution, b.material.restitution),
                  std::sqrt(a.material.friction * b.material.friction), 0,
                  std::sqrt(holding(a.material) * holding(b.material))};
    for (const MaterialOverride& given :
         {setup.world.physics.material, pair_like(setup.pairs, {a.name, b.name}).material}) {
        pair.restitution = given.restitution.value_or(pair.restitution);
        pair.friction = given.friction.value_or(pair.friction);
        pair.static_friction = given.static_friction.value_or(given.friction.value_or(pair.static_friction));
    }
    pair.static_friction = holding(pair);
    return pair;
}

void contact_fields(Sandbox& sandbox, const SceneBody& a, const SceneBody& b) {
    const SceneSetup& setup = *sandbox.frame().setup;
    const ScenePair was = pair_like(setup.pairs, {a.name, b.name});
    ScenePair pair = was;
    Material used = coefficients_of(setup, a, b);
    const SceneFormulas formulas(sandbox, "pair", pair_name(was));
    const auto field = [&](const char* label, const char* key, double& value, double max,
                           std::optional<double>& given) {
        ui::describe_next({key});
        if (ui::slider_field(fmt::format("{}##with {}", label, b.name).c_str(), value, 0, max))
            given = value;
    };
    ui::label("With " + printable(b.name), ui::colour::muted);
    field("Restitution", "restitution", used.restitution, 1, pair.material.restitution);
    field("Friction", "friction", used.friction, 2, pair.material.friction);
    field("Static friction", "static_friction", used.static_friction, 2, pair.material.static_friction);
    if (was.material != MaterialOverride{} &&
        ui::button(fmt::format("Use the bodies' own##with {}", b.name).c_str(), ui::icon::reset, ui::Look::quiet, -1))
        pair.material = {};
    if (pair != was)
        sandbox.apply(SetPair{pair, was});
}

void formula_rows(const char* name, const char* unit, const std::string& owner, VectorFormula& formulas) {
    for (std::size_t k = 0; k < formulas.size(); ++k) {
        std::string& text = formulas[k];
        if (!ui::text_field(fmt::format("{} {}, {}##{}", name, "xyz"[k], unit, owner).c_str(), text))
            continue;
        std::string with_point{trim(text)};
        std::ranges::replace(with_point, ',', '.');
        if (const auto number = with_point.empty() ? 0.0 : parse_number(with_point))
            text = format_number(*number);
    }
}

void applied_force_fields(Sandbox& sandbox, const SceneForce& was, const LiveBody& body) {
    SceneForce force = was;
    const auto own = [&](const char* label) { return fmt::format("{}##{}", label, was.name); };
    ui::heading(printable(was.name));
    formula_rows("Force", "N", was.name, force.force);
    formula_rows("Torque", "N m", was.name, force.torque);
    ui::switch_field(own("Turns with the body").c_str(), force.local);
    if (bool off_centre = force.point.has_value(); ui::switch_field(own("Off the centre").c_str(), off_centre))
        force.point = off_centre ? std::optional(body.mass.centre) : std::nullopt;
    if (force.point)
        ui::vector_field(own("Point").c_str(), *force.point, {"m", body.shape->reach() / 100});
    if (force != was)
        sandbox.apply(SetForce{force, was});
    if (ui::button(own("Remove force").c_str(), ui::icon::trash, ui::Look::quiet, -1))
        sandbox.apply(RemoveForce{was.name});
}

void list_forces(Sandbox& sandbox, std::size_t index) {
    sandbox.want_forces();
    const std::span<const ForceView> forces = sandbox.frame().forces_on(index);
    Vec3 net{0};
    for (const ForceView& force : forces) {
        net += force.force;
        if (&force < forces.data() + std::min(forces.size(), most_forces_listed))
            ui::value_row(
                fmt::format("{}{}{}", word_for(force.kind), force.from.empty() ? "" : ", ", printable(force.from))
                    .c_str(),
                ui::quantity(length(force.force), "N", 4, 1e-6));
    }
    ui::value_row("Net force", ui::quantity(length(net), "N", 4, 1e-6));
}

} // namespace

void draw_launch_fields(Sandbox& sandbox, const SceneBody& body) {
    const Vec3& velocity = body.state.velocity;
    // In the upright plane through the velocity, which is the xy plane if that holds it.
    const Vec3 ahead = velocity.z == 0 ? Vec3{1, 0, 0} : normalize(Vec3{velocity.x, 0, velocity.z});
    std::array values{length(velocity), std::atan2(velocity.y, dot(velocity, ahead)) * 180 / pi};
    SceneFormulas link(sandbox, "body", body.name);
    const std::array<std::string, 2> formulas = launch_formulas(link.written("velocity", 0, velocity.x));
    const bool tied = !formulas[0].empty();
    for (std::size_t k = 0; tied && k < values.size(); ++k)
        values[k] = value_of(formulas[k], link.parameters);
    const auto tie = [&](std::size_t which, const std::string& text) {
        std::array texts = tied ? formulas : std::array{format_number(values[0]), format_number(values[1])};
        texts[which] = text;
        const std::uint64_t gesture = sandbox.new_gesture();
        for (const int axis : {0, 1, 2})
            sandbox.apply_in_gesture(SetFormula{"body", body.name, "velocity", axis,
                                                axis == 2 ? "0"
                                                          : fmt::format("({}) * {}(radians({}))", texts[0],
                                                                        axis == 0 ? "cos" : "sin", texts[1])},
                                     gesture);
    };
    link.written = [&](const std::string& key, auto, double) { return formulas[key == "angle" ? 1 : 0]; };
    link.set = [&](const std::string& key, auto, const std::string& text) { tie(key == "angle" ? 1 : 0, text); };

    ui::describe_next({"speed"});
    bool changed = ui::number_field("as a speed", values[0], {"m/s", 0.02, 0});
    ui::describe_next({"angle"});
    if (ui::number_field("at an angle", values[1], {"°", 0.5})) {
        changed = true;
        values[0] = values[0] == 0 ? 1 : values[0];
    }
    ui::tooltip("Above the level");
    const double angle = values[1] * pi / 180;
    if (changed)
        sandbox.apply(SetStates{
            {{.name = body.name, .velocity = values[0] * (std::cos(angle) * ahead + Vec3{0, std::sin(angle), 0})}}});
}

void note_pair_friction(const Sandbox& sandbox) {
    const Roster& bodies = *sandbox.frame().bodies;
    const std::size_t index = *sandbox.active_body();
    const SceneBody& own = bodies[index].description;
    for (const std::size_t other : partners_of(sandbox, index)) {
        const SceneBody& partner = bodies[other].description;
        if (const double used = coefficients_of(*sandbox.frame().setup, own, partner).friction;
            std::abs(used - own.material.friction) > 1e-9)
            ui::text(fmt::format("With {} it is {}. Set that under Contacts.", printable(partner.name),
                                 ui::quantity(used, {}, 3)),
                     ui::colour::warning, ui::Font::small);
    }
}

void draw_contact_coefficients(Sandbox& sandbox) {
    const Roster& bodies = *sandbox.frame().bodies;
    const std::size_t index = *sandbox.active_body();
    const std::vector<std::size_t> partners = partners_of(sandbox, index);
    for (const std::size_t other : partners)
        contact_fields(sandbox, bodies[index].description, bodies[other].description);
    ui::note(partners.empty()
                 ? "Select two bodies, or one that touches another, to see the coefficients that they meet with."
                 : "These are what the two really meet with. A change holds for that pair alone.");
}

void draw_body_forces(Sandbox& sandbox) {
    const std::size_t index = *sandbox.active_body();
    const LiveBody& body = (*sandbox.frame().bodies)[index];
    const std::string& name = body.description.name;
    const SceneSetup& setup = *sandbox.frame().setup;
    if (body.description.motion == Motion::dynamic)
        list_forces(sandbox, index);
    else
        ui::text("No force moves this body until it is dynamic.", ui::colour::warning, ui::Font::small);
    Presentation presentation = setup.presentation;
    std::vector<std::string>& diagrams = presentation.handout.diagrams;
    if (bool shown = std::ranges::count(diagrams, name) > 0; ui::switch_field("Free-body diagram", shown)) {
        shown ? diagrams.push_back(name) : void(std::erase(diagrams, name));
        sandbox.apply(SetPresentation{presentation});
    }
    ui::tooltip("Always shows its forces in the view. This is saved with the scene.");
    for (const SceneForce& force : setup.forces)
        if (force.body == name)
            applied_force_fields(sandbox, force, body);
    if (ui::button("Add a force", ui::icon::plus, ui::Look::plain, -1))
        sandbox.apply(SetForce{{.body = name}});
    ui::tooltip("Each part is a number, or a formula such as 2 * sin(6 * t) or -4 * ball.position.y");
}

} // namespace carom::inline sandbox
