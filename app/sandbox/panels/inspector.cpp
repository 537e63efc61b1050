#include "app/sandbox/core/editing.h"
#include "app/sandbox/core/scene_formulas.h"
#include "app/sandbox/panels/panels.h"
#include "app/ui/fields.h"
#include "app/ui/paint.h"
#include "app/ui/widgets.h"
#include "scenes/document/words.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline sandbox {
namespace {

constexpr double least_length = 1e-6, greatest_length = 1e6; ///< m.
constexpr std::size_t most_compared = 500;

class Inspector {
public:
    Inspector(Sandbox& sandbox, std::size_t index)
        : sandbox_(sandbox), index_(index), live_((*sandbox.frame().bodies)[index]), body_(sandbox.frame().body(index)),
          length_step_(sandbox.view.camera.distance / 1000),
          shows_start_(sandbox.frame().tick > 0 && live_.in_document && body_.motion != Motion::fixed) {
        const std::vector<std::size_t> selected = sandbox.selected();
        for (std::size_t k = 0; k + 1 < selected.size(); k += selected.size() / most_compared + 1)
            others_.push_back(sandbox.frame().body(selected[k]));
    }

    void identity();
    void shape();
    void state() const;
    void material();
    void appearance();
    void behaviour();
    void drag_and_charge();
    void readings() const;

private:
    /// When a field has `changed` a member of this body's copy, copies that member to every selected body.
    template <class Member>
    void spread(bool changed, const Member& member) {
        if (changed)
            edit_selection(sandbox_, [&](SceneBody& body) { member(body) = member(body_); });
    }
    void spread(bool changed, auto SceneBody::*member) {
        spread(
            changed, [member](SceneBody & body) -> auto& { return body.*member; });
    }
    void spread(bool changed, auto SceneBody::*part, auto member) {
        spread(
            changed, [=](SceneBody & body) -> auto& { return body.*part.*member; });
    }
    /// Tells the next field its key, and where the selected bodies differ in what `read` gives of them.
    template <class Read>
    void describe(const char* key, const Read& read) const {
        const Vec3 own{read(body_)};
        glm::bvec3 mixed{false};
        for (const SceneBody& other : others_)
            mixed = mixed || greaterThan(abs(Vec3{read(other)} - own), 1e-9 * abs(own) + 1e-12);
        ui::describe_next({key, mixed});
    }

    void state_field(const char* name, std::optional<Vec3> StateChange::*member, Vec3 (*read)(const BodyState&),
                     const ui::NumberFormat& format) const;

    void choose_material();

    Sandbox& sandbox_;
    std::size_t index_;
    const LiveBody& live_;
    SceneBody body_;
    double length_step_;
    bool shows_start_;
    std::vector<SceneBody> others_; ///< Some of the selected ones.
};

void Inspector::identity() {
    if (const std::size_t count = sandbox_.selected().size(); count > 1) {
        ui::label(counted(count, "body", "bodies") + " selected", ui::colour::selection, ui::Font::strong);
    } else if (std::string name = body_.name; ui::text_field("Name", name)) {
        // The other fields go on under the old name, which is the only one that this frame knows.
        SceneBody renamed = body_;
        renamed.name = name;
        sandbox_.apply(EditBodies{{{live_.description.name, renamed, live_.description}}},
                       [&sandbox = sandbox_, from = live_.description.name, to = name](const auto&) {
                           if (sandbox.selection.contains(from))
                               sandbox.selection.set({to});
                           if (sandbox.followed == from)
                               sandbox.followed = to;
                       });
    }
    int motion = static_cast<int>(body_.motion);
    if (body_.shape.form != ShapeForm::plane && ui::segmented("motion", motion, {"Dynamic", "Static", "Kinematic"})) {
        edit_selection(sandbox_, [&](SceneBody& body) {
            if (body.shape.form != ShapeForm::plane)
                body.motion = static_cast<Motion>(motion);
        });
    }
    ui::tooltip("A dynamic body falls and is pushed. A static one never moves. A kinematic one moves as it is driven.");
}

void Inspector::shape() {
    ShapeSpec& shape = body_.shape;
    const ui::NumberFormat length{"m", length_step_ / 2, least_length, greatest_length};
    const auto size_field = [&](const char* name, double ShapeSpec::*member) {
        describe(lowercase(name).c_str(),
                 [&](const SceneBody& body) { return (body.shape.form == shape.form ? body.shape : shape).*member; });
        if (ui::number_field(name, shape.*member, length))
            edit_selection(sandbox_, [&](SceneBody& body) {
                body.shape.*member = (body.shape.form == shape.form ? shape : body.shape).*member;
            });
    };
    const auto vector_field = [&](const char* name, Vec3 ShapeSpec::*member, const ui::NumberFormat& format) {
        describe(lowercase(name).c_str(),
                 [&](const SceneBody& body) { return (body.shape.form == shape.form ? body.shape : shape).*member; });
        if (ui::vector_field(name, shape.*member, format))
            edit_selection(sandbox_, [&](SceneBody& body) {
                if (body.shape.form == shape.form)
                    body.shape.*member = glm::mix(body.shape.*member, shape.*member, ui::edited_axes());
            });
    };
    if (has_radius(shape.form))
        size_field("Radius", &ShapeSpec::radius);
    if (has_height(shape.form))
        size_field("Height", &ShapeSpec::height);
    if (shape.form == ShapeForm::box)
        vector_field("Size", &ShapeSpec::size, length);
    if (shape.form == ShapeForm::plane)
        vector_field("Normal", &ShapeSpec::normal, {});
    if (shape.solid || shape.pieces || live_.description.shape.scale != 1) {
        describe("scale", [](const SceneBody& body) { return body.shape.scale; });
        spread(ui::number_field("Scale##shape", shape.scale, {"×", shape.scale / 200, 1e-9, 1e9}), &SceneBody::shape,
               &ShapeSpec::scale);
    }
    if (shape.form == ShapeForm::mesh && !shape.solid->file.empty())
        ui::note(printable(shape.solid->file));
}

/// Only the coordinate that was changed is sent. The others stay as they are, now and at the start, in every body.
void Inspector::state_field(const char* name, std::optional<Vec3> StateChange::*member, Vec3 (*read)(const BodyState&),
                            const ui::NumberFormat& format) const {
    describe(lowercase(name).c_str(), [&](const SceneBody& body) { return read(body.state); });
    if (Vec3 typed = read(body_.state); ui::vector_field(name, typed, format)) {
        StateChange change{.axes = ui::edited_axes()};
        change.*member = typed;
        SetStates command;
        for (const std::size_t index : sandbox_.selected()) {
            change.name = (*sandbox_.frame().bodies)[index].description.name;
            command.changes.push_back(change);
        }
        sandbox_.apply(std::move(command));
    }
    if (shows_start_)
        ui::vector_note("at the start", read(live_.description.state));
}

void Inspector::state() const {
    state_field("Position", &StateChange::position, [](const BodyState& s) { return s.position; }, {"m", length_step_});
    state_field("Rotation", &StateChange::rotation, [](const BodyState& s) { return to_degrees(s.orientation); },
                {"°", 0.5});
    if (body_.motion != Motion::fixed) {
        state_field("Velocity", &StateChange::velocity, [](const BodyState& s) { return s.velocity; }, {"m/s", 0.02});
        if (others_.empty() && !shows_start_)
            draw_launch_fields(sandbox_, body_);
        state_field("Spin", &StateChange::spin, [](const BodyState& s) { return s.spin; }, {"rad/s", 0.05});
    }
    if (shows_start_)
        ui::note("A number that you change also becomes its value at the start. The others stay.");
    else if (!live_.in_document)
        ui::note("The script made this body, so changes to it are not saved.");
}

void Inspector::choose_material() {
    std::vector<std::string> names;
    int chosen = -1;
    for (const NamedMaterial& named : named_materials()) {
        if (named.name == body_.material_name &&
            Material{named.material.restitution, named.material.friction, named.material.rolling_friction,
                     body_.material.static_friction} == body_.material)
            chosen = static_cast<int>(names.size());
        names.emplace_back(named.name);
    }
    if (ui::choice_field("Made of", chosen, names, "its own")) {
        edit_selection(sandbox_, [&](SceneBody& body) {
            set_material(body, named_materials()[chosen]);
            body.mass.reset();
            body.colour.reset();
        });
    }
}

void Inspector::material() {
    choose_material();
    if (const VolumeProperties own = live_.shape->volume_properties(); own.volume > 0) {
        double mass = live_.mass.mass, density = body_.mass ? mass / (own.volume * own.density) : body_.density;
        describe("mass", [&](const SceneBody& body) {
            return (*sandbox_.frame().bodies)[*sandbox_.frame().bodies->find(body.name)].mass.mass;
        });
        if (ui::number_field("Mass", mass, {"kg", mass / 200, 1e-15, 1e18}))
            edit_selection(sandbox_, [&](SceneBody& body) { body.mass = mass; });
        describe("density", [](const SceneBody& body) { return body.density; });
        if (ui::number_field("Density", density, {"kg/m³", 5, 1e-6, 1e18})) {
            edit_selection(sandbox_, [&](SceneBody& body) {
                body.density = density;
                body.mass.reset();
            });
        }
    }
    Material& own = body_.material;
    describe("restitution", [](const SceneBody& body) { return body.material.restitution; });
    spread(ui::slider_field("Restitution", own.restitution, 0, 1), &SceneBody::material, &Material::restitution);
    ui::tooltip("The share of its speed that a body keeps in a bounce. Two bodies meet with the larger of theirs.");
    describe("friction", [](const SceneBody& body) { return body.material.friction; });
    if (double friction = own.friction; ui::slider_field("Friction", friction, 0, 2))
        edit_selection(sandbox_, [&](SceneBody& body) { set_friction(body, friction); });
    ui::tooltip("While it slides. Two bodies meet with the geometric mean of theirs; see Contacts.");
    note_pair_friction(sandbox_);
    const auto holding = [](const SceneBody& body) {
        return std::max(body.material.static_friction, body.material.friction);
    };
    describe("static_friction", holding);
    if (double friction = holding(body_); ui::slider_field("Static friction", friction, 0, 2))
        edit_selection(sandbox_, [&](SceneBody& body) { body.material.static_friction = friction; });
    ui::tooltip("Until it begins to slide. It is never less than the friction.");
    describe("rolling_friction", [](const SceneBody& body) { return body.material.rolling_friction; });
    spread(ui::slider_field("Rolling friction", own.rolling_friction, 0, 0.1), &SceneBody::material,
           &Material::rolling_friction);
    ui::tooltip("Resisting torque = this × normal force × radius");
}

void Inspector::drag_and_charge() {
    describe("linear_drag", [](const SceneBody& body) { return body.linear_drag; });
    spread(ui::number_field("Linear drag", body_.linear_drag, {"N s/m", live_.mass.mass / 200 + 1e-30, 0, 1e30}),
           &SceneBody::linear_drag);
    ui::tooltip("A force against the velocity, and in proportion to it");
    if (bool own = body_.drag_coefficient.has_value(); ui::switch_field("Own drag coefficient", own))
        edit_selection(sandbox_,
                       [&](SceneBody& body) { body.drag_coefficient = own ? std::optional(0.47) : std::nullopt; });
    ui::tooltip("In a fluid, drag = density × coefficient × frontal area × speed² / 2. Otherwise the shape decides.");
    if (body_.drag_coefficient) {
        describe("drag_coefficient", [](const SceneBody& body) { return body.drag_coefficient.value_or(-1); });
        spread(ui::slider_field("Coefficient", *body_.drag_coefficient, 0, 2), &SceneBody::drag_coefficient);
    }
    describe("charge", [](const SceneBody& body) { return 1e18 * body.charge; });
    spread(ui::number_field("Charge", body_.charge, {"C", body_.charge == 0 ? 1e-7 : std::abs(body_.charge) / 100}),
           &SceneBody::charge);
}

void Inspector::appearance() {
    if (Vec3 colour = live_.colour; ui::colour_field("Colour", colour))
        edit_selection(sandbox_, [&](SceneBody& body) { body.colour = colour; });
    describe("opacity", [](const SceneBody& body) { return body.opacity; });
    spread(ui::slider_field("Opacity", body_.opacity, 0, 1), &SceneBody::opacity);
    Label& label = body_.label;
    spread(ui::text_field("Label", label.text), &SceneBody::label, &Label::text);
    if (label.text.empty())
        return;
    const Words faces = words_for(label.face);
    if (int face = static_cast<int>(label.face); ui::choice_field("On the side", face, {faces.begin(), faces.end()}))
        edit_selection(sandbox_, [&](SceneBody& body) { body.label.face = static_cast<Face>(face); });
    spread(ui::number_field("Line height", label.height, {"m", length_step_ / 4, 0, greatest_length}),
           &SceneBody::label, &Label::height);
    ui::tooltip("Zero makes the text as large as fits");
    if (Vec3 ink = label.colour.value_or(Vec3{0}); ui::colour_field("Ink", ink))
        edit_selection(sandbox_, [&](SceneBody& body) { body.label.colour = ink; });
}

void Inspector::behaviour() {
    spread(ui::switch_field("Sensor", body_.sensor), &SceneBody::sensor);
    ui::tooltip("It collides with nothing, and tells the script what enters it");
    if (body_.motion == Motion::kinematic)
        spread(ui::switch_field("Stopped by static bodies", body_.stoppable), &SceneBody::stoppable);
    spread(ui::number_field("Rumble", body_.rumble, {"per m/s", 0.005, 0, 100}), &SceneBody::rumble);
    ui::tooltip("How hard its impacts shake a gamepad");
}

void Inspector::readings() const {
    const BodyState& state = sandbox_.frame().states[index_];
    const Vec3& inertia = live_.mass.inertia;
    ui::value_row("Speed", ui::quantity(length(state.velocity), "m/s"));
    ui::value_row("Kinetic energy", ui::quantity(kinetic_energy(live_.mass, state), "J"));
    ui::value_row("Momentum", ui::quantity(live_.mass.mass * length(state.velocity), "kg m/s"));
    ui::value_row("Volume", ui::quantity(live_.shape->volume_properties().volume, "m³"));
    ui::value_row("Inertia", fmt::format("{:.3g}, {:.3g}, {:.3g} kg m²", inertia.x, inertia.y, inertia.z));
    if (body_.motion == Motion::dynamic)
        ui::value_row("Asleep", sandbox_.frame().asleep[index_] ? "yes" : "no");
}

} // namespace

void draw_inspector(Sandbox& sandbox) {
    Inspector inspector(sandbox, *sandbox.active_body());
    const LiveBody& body = (*sandbox.frame().bodies)[*sandbox.active_body()];
    const SceneFormulas formulas(sandbox, sandbox.selected().size() == 1 && body.in_document ? "body" : "",
                                 body.description.name);
    inspector.identity();
    inspector.shape();
    inspector.state();
    for (const Hook& section : sandbox.features.inspector_sections)
        section(sandbox);
    if (ui::section("Material"))
        inspector.material();
    if (ui::section("Contacts"))
        draw_contact_coefficients(sandbox);
    if (body.description.shape.form != ShapeForm::plane && ui::section("Drag and charge", false))
        inspector.drag_and_charge();
    const bool pushed = std::ranges::count(sandbox.frame().setup->forces, body.description.name, &SceneForce::body) > 0;
    if ((body.description.motion == Motion::dynamic || pushed) && ui::section("Forces", false))
        draw_body_forces(sandbox);
    if (ui::section("Readings"))
        inspector.readings();
    if (ui::section("Appearance"))
        inspector.appearance();
    if (ui::section("Behaviour"))
        inspector.behaviour();
}

} // namespace carom::inline sandbox
