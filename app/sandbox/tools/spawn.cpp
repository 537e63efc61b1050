#include "app/graphics/scene_drawing.h"
#include "app/sandbox/core/editing.h"
#include "app/sandbox/core/placing.h"
#include "app/sandbox/tools/tools.h"
#include "app/ui/dialog.h"
#include "app/ui/fields.h"
#include "app/ui/plot.h"
#include "app/ui/widgets.h"
#include "collision/solid/solid.h"
#include "scenes/document/generators.h"
#include "scenes/io/paths.h"
#include "scenes/io/text.h"
#include "scenes/parts/part_files.h"

#include <algorithm>

namespace carom::inline sandbox {
namespace {

constexpr std::size_t most_previewed = 3000;
constexpr int largest_side = 30, largest_burst = 5000;

enum Arrangement { one, grid, stack, burst };

/// The tools that add bodies: a preview follows the pointer, a click sets it down and a drag launches it.
class Spawner {
public:
    void use(Sandbox& sandbox, const SceneBody& prototype);
    void draw(DrawList& list) const;
    void options(bool dynamic);
    void leave() {
        preview_.clear();
        placing_ = false;
    }

private:
    std::vector<SceneBody> arranged(const SceneBody& body) const;
    std::vector<SceneBody> make_bodies(const Sandbox& sandbox, const SceneBody& prototype) const;
    void aim(Sandbox& sandbox);
    void turn(const Sandbox& sandbox);

    int scene_ = -1;
    SolidSourcePtr solid_; ///< Of the last prototype.
    double size_ = 0.2;    ///< m, across.
    double lift_ = 0;      ///< m, above the surface.
    int arrangement_ = one;
    int material_ = 0; ///< Counted from 1 among the named ones.
    int side_ = 4, burst_count_ = 60;
    double burst_speed_ = 4;

    bool placing_ = false;
    Vec2 last_placed_at_{-1};
    Spot spot_;
    std::vector<SceneBody> placed_; ///< As they stood when the button went down.
    std::vector<SceneBody> preview_;
};

std::vector<SceneBody> Spawner::arranged(const SceneBody& body) const {
    if (body.motion == Motion::fixed || arrangement_ == one)
        return {body};
    const Vec3 extent = bounds_of({&body, 1}).size();
    if (arrangement_ == grid)
        return generate(body, {Pattern::grid, {side_, side_, side_}, 1.25 * extent});
    // A wall of balls one deep would not stand.
    if (arrangement_ == stack)
        return generate(body, {Pattern::stack, {side_, side_, body.shape.form == ShapeForm::box ? 1 : side_}});
    const double radius = 0.33 * std::max({extent.x, extent.y, extent.z}) * std::sqrt(burst_count_);
    return generate(
        body, {.pattern = Pattern::burst, .counts = {burst_count_, 1, 1}, .speed = burst_speed_, .radius = radius});
}

std::vector<SceneBody> Spawner::make_bodies(const Sandbox& sandbox, const SceneBody& prototype) const {
    SceneBody body = resized(prototype, Vec3{size_});
    if (size_ == 1 / prototype.shape.scale)
        body.shape.scale = 1;
    if (material_ > 0) {
        set_material(body, named_materials()[material_ - 1]);
        body.colour.reset();
    }
    if (body.motion == Motion::fixed) {
        const Vec3 right = rightward_axis(sandbox.view.camera);
        body.state.orientation = from_rotation_vector({0, std::atan2(-right.z, right.x), 0}) * body.state.orientation;
    }
    // On a slope it lies flat.
    if (body.motion != Motion::fixed && arrangement_ == one && body.shape.form != ShapeForm::sphere && spot_.normal &&
        spot_.normal->y > 0.2)
        body.state.orientation = axes_standing_on(*spot_.normal) * body.state.orientation;
    std::vector<SceneBody> bodies = arranged(body);
    if (body.shape.form == ShapeForm::plane) {
        // A wall faces the middle of the view, so that the scene is not left inside it.
        BodyState& wall = bodies.front().state;
        wall.position = spot_.point;
        if (dot(wall.orientation * body.shape.normal, sandbox.view.camera.target - spot_.point) < 0)
            wall.orientation = from_rotation_vector({0, pi, 0}) * wall.orientation;
        return bodies;
    }
    Spot spot = spot_;
    if (body.motion == Motion::fixed && sandbox.view.fixed_side && spot.normal)
        spot.normal = sandbox.view.camera.up();
    const Vec3 offset = offset_to_rest(bodies, spot) + Vec3{0, lift_, 0};
    for (SceneBody& each : bodies)
        each.state.position += offset;
    return bodies;
}

void Spawner::use(Sandbox& sandbox, const SceneBody& prototype) {
    View& view = sandbox.view;
    const Pointer& pointer = view.pointer();
    if (std::exchange(scene_, sandbox.scene_count()) != sandbox.scene_count())
        size_ = ui::round_number(view.camera.distance / 20);
    // A part whose file states a unit comes in at its true size.
    if (const SolidSourcePtr& solid = prototype.shape.solid;
        solid && std::exchange(solid_, solid) != solid && solid->true_size)
        size_ = 1 / prototype.shape.scale;
    const bool fixed = prototype.motion == Motion::fixed;
    sandbox.shell.hints = {
        {"Click", "place"}, {"Left", fixed ? "place and turn" : "launch"}, {"Escape", "stop adding"}};
    if (pointer.motion != Vec2{0} && (pointer.over || !preview_.empty()))
        sandbox.redraw();

    if (!placing_ || ui::escape_pressed()) {
        leave();
        if (!pointer.over || (pointer.held != Button::none && pointer.pressed != Button::left))
            return;
        spot_ = spot_under_pointer(sandbox, size_ / 2);
        placed_ = make_bodies(sandbox, prototype);
        placing_ = pointer.pressed == Button::left;
    }
    preview_ = placed_;
    if (!placing_) {
        // Straight after placing, a preview on top of the new body would only hide it.
        if (pointer.position == last_placed_at_)
            preview_.clear();
        return;
    }
    view.capture();
    if (pointer.dragged && fixed)
        turn(sandbox);
    else if (pointer.dragged)
        aim(sandbox);
    if (pointer.held == Button::none) {
        sandbox.add_bodies({std::move(preview_)});
        last_placed_at_ = pointer.position;
        leave();
    }
}

void Spawner::aim(Sandbox& sandbox) {
    const View& view = sandbox.view;
    const Aabb box = bounds_of(placed_);
    const Vec3 start = box.centre(), tip = aimed_point(view, start);
    const Vec3 velocity = (tip - start) / arrow_time(sandbox);
    for (SceneBody& body : preview_)
        body.state.velocity += velocity;
    draw_predicted_path(sandbox, start, velocity, box.size().y / 2);
    view.arrow(start, tip, velocity_colour, 2.5);
    view.label(tip, ui::quantity(length(velocity), "m/s", 3));
}

/// Points a fixed body's own x axis the way of the drag, in steps of 15 degrees. In a flat view it tilts, by 5.
void Spawner::turn(const Sandbox& sandbox) {
    if (const View& view = sandbox.view; view.fixed_side) {
        const Vec3 drag = view.pointer_in_view_plane(spot_.point) - spot_.point;
        const double angle = std::atan2(dot(drag, view.camera.up()), dot(drag, view.camera.right())) * 180 / pi;
        preview_.front().state.orientation =
            from_degrees(-5 * std::round(angle / 5) * round(view.camera.forward()) + 0.0);
        return view.label(spot_.point + drag, ui::quantity(5 * std::round(angle / 5), "°"));
    }
    const Ray ray = sandbox.view.ray();
    const double distance = (spot_.point.y - ray.origin.y) / ray.direction.y;
    if (!(distance > 0 && distance < infinity))
        return;
    const Vec3 wanted = ray.at(distance) - spot_.point;
    Quat& orientation = preview_.front().state.orientation;
    const Vec3 present = orientation * Vec3{1, 0, 0};
    const double angle = std::atan2(-wanted.z, wanted.x) - std::atan2(-present.z, present.x), step = pi / 12;
    orientation = from_rotation_vector({0, step * std::round(angle / step), 0}) * orientation;
}

void Spawner::draw(DrawList& list) const {
    if (preview_.empty())
        return;
    const ShapePtr shape = make_shape(preview_.front().shape);
    for (std::size_t i = 0; i < std::min(preview_.size(), most_previewed); ++i)
        add_shape(list, shape, preview_[i].state.pose(), rgb(0x3a7cf0, 0.6));
}

void Spawner::options(bool dynamic) {
    if (dynamic)
        ui::segmented("arrangement", arrangement_, {"One", "Grid", "Stack", "Burst"});
    if (dynamic && arrangement_ == burst) {
        ui::integer_field("Count", burst_count_, 2, largest_burst);
        ui::number_field("Speed##burst", burst_speed_, {"m/s", 0.05, 0, 1000});
    } else if (dynamic && arrangement_ != one) {
        ui::integer_field("Per side", side_, 2, largest_side);
    }
    ui::number_field("Size##spawn", size_, {"m", 0.005, 1e-3, 1e3});
    ui::number_field("Lift", lift_, {"m", 0.02, 0, 1e4});
    ui::tooltip("How far above the surface under the pointer it starts");
    std::vector<std::string> materials{"plain"};
    for (const NamedMaterial& material : named_materials())
        materials.emplace_back(material.name);
    ui::choice_field("Material##spawn", material_, materials);
}

SceneBody ramp() {
    return {.name = "ramp",
            .shape = box_shape({6, 0.2, 2.4}),
            .state = {.orientation = from_degrees({0, 0, -20})},
            .motion = Motion::fixed,
            .colour = Vec3{204, 160, 108} / 255.0};
}

/// Each is about a metre across.
std::vector<SceneBody> other_shapes() {
    const auto turned = [](ShapeForm form, double radius, double height) {
        return ShapeSpec{.form = form, .radius = radius, .height = height};
    };
    const std::vector<Vec3> rock{{0.3, -0.3, 0.25},  {-0.35, -0.3, 0.2},  {0.05, -0.3, -0.35}, {0.5, 0, 0.05},
                                 {0.1, -0.05, 0.45}, {-0.35, 0.05, 0.35}, {-0.5, 0, -0.1},     {-0.15, 0.05, -0.45},
                                 {0.35, 0, -0.35},   {0.25, 0.3, 0.15},   {-0.2, 0.35, 0.05},  {0.05, 0.3, -0.2}};
    const ShapeSpec dumbbell =
        compound_shape({{sphere_shape(0.2), {{-0.4, 0, 0}}},
                        {sphere_shape(0.2), {{0.4, 0, 0}}},
                        {turned(ShapeForm::cylinder, 0.06, 0.44), {Vec3{0}, from_degrees({0, 0, 90})}}});
    return {{"cylinder", turned(ShapeForm::cylinder, 0.5, 1)},
            {"wheel", turned(ShapeForm::cylinder, 0.5, 0.4), {.orientation = from_degrees({90, 0, 0})}},
            {"cone", turned(ShapeForm::cone, 0.5, 1)},
            {"capsule", turned(ShapeForm::capsule, 0.25, 0.5), {.orientation = from_degrees({0, 0, 90})}},
            {"rock", hull_shape(rock)},
            {"dumbbell", dumbbell}};
}

/// With no prototype, the tool places the one that the sandbox has been offered.
ToolFeature spawn_tool(const std::shared_ptr<Spawner>& spawner, std::string name, ui::Icon icon, std::string shortcut,
                       const std::optional<SceneBody>& prototype) {
    ToolFeature tool{std::move(name), icon, std::move(shortcut)};
    tool.use = [=](Sandbox& sandbox) { spawner->use(sandbox, prototype.value_or(sandbox.spawn_body())); };
    tool.draw = [=](Sandbox&, DrawList& list) { spawner->draw(list); };
    tool.options = [=](Sandbox& sandbox) {
        spawner->options(prototype.value_or(sandbox.spawn_body()).motion != Motion::fixed);
    };
    tool.leave = [=](Sandbox&) { spawner->leave(); };
    tool.in_strip = prototype.has_value();
    return tool;
}

ToolFeature other_shapes_tool(const std::shared_ptr<Spawner>& spawner) {
    const std::vector<SceneBody> shapes = other_shapes();
    const auto chosen = std::make_shared<int>(0);
    ToolFeature tool = spawn_tool(spawner, "Add another shape", ui::icon::cylinder, "Y", shapes.front());
    tool.use = [=](Sandbox& sandbox) { spawner->use(sandbox, shapes[*chosen]); };
    tool.options = [=](Sandbox&) {
        std::vector<std::string> names;
        for (const SceneBody& shape : shapes)
            names.push_back(shape.name);
        ui::choice_field("Shape##spawn", *chosen, names);
        spawner->options(true);
    };
    return tool;
}

} // namespace

void offer_part_file(Sandbox& sandbox) {
    const auto read = [&sandbox](const std::vector<std::string>& paths) {
        sandbox.shell.jobs.start("Reading the part", [&sandbox, path = paths[0]](Progress&) {
            SceneBody body{printable(file_stem(path)), mesh_file_shape(path)};
            const ShapePtr shape = make_shape(body.shape);
            const Vec3 extent = shape->bounds({}).size();
            body.shape.scale = 1 / std::max({extent.x, extent.y, extent.z});
            const ShapePtr whole = with_holes_filled(shape);
            const std::string warning = static_cast<const Solid&>(*whole).warning();
            body.motion = whole->volume_properties().volume > 0 ? Motion::dynamic : Motion::fixed;
            return [&sandbox, body, warning] {
                if (!warning.empty())
                    sandbox.shell.messages.warning(body.name + ": " + warning);
                sandbox.offer_to_spawn(body);
            };
        });
    };
    sandbox.shell.files.open({"Add a part file as a body", FileRequest::Kind::open, part_file_extensions(), "", read});
}

void add_spawn_tools(Sandbox& sandbox) {
    const auto spawner = std::make_shared<Spawner>();
    auto& tools = sandbox.features.tools;
    tools.push_back(spawn_tool(spawner, "Add a ball", ui::icon::ball, "B", SceneBody{"ball", sphere_shape(0.5)}));
    tools.back().starts_group = true;
    tools.push_back(spawn_tool(spawner, "Add a box", ui::icon::box, "C", SceneBody{"box", box_shape(Vec3{1})}));
    tools.push_back(other_shapes_tool(spawner));
    tools.push_back(spawn_tool(spawner, "Add a ramp", ui::icon::ramp, "V", ramp()));
    tools.push_back(spawn_tool(spawner, "Add an endless wall", ui::icon::wall, "N",
                               SceneBody{.name = "wall", .shape = plane_shape({1, 0, 0}), .motion = Motion::fixed}));
    tools.push_back(spawn_tool(spawner, custom_spawn_tool, ui::icon::ring, "", std::nullopt));
}

} // namespace carom::inline sandbox
