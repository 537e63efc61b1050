#include "app/graphics/scene_drawing.h"

#include "app/graphics/container_walls.h"
#include "app/graphics/flat_drawing.h"
#include "app/graphics/joint_drawing.h"
#include "collision/shapes/compound.h"

#include <algorithm>

namespace carom::inline app {
namespace {

constexpr double near_wall_opacity = 0.16, sensor_opacity = 0.18;
/// The usual width of a letter, as a share of the height of a line.
constexpr double letter_width = 0.52;
/// A static body wider than this many times all that moves is scenery, such as a floor, and is not framed.
constexpr double scenery_ratio = 6;
constexpr std::size_t most_with_spokes = 300; ///< Bodies in the scene.

/// Turns text that is read from +z onto a face.
Quat facing(Face face) {
    const Vec3 turns[] = {{0, 0.5, 0}, {0, -0.5, 0}, {-0.5, 0, 0}, {0.5, 0, 0}, {0, 0, 0}, {0, 1, 0}};
    return from_rotation_vector(pi * turns[static_cast<int>(face)]);
}

double height_that_fits(const std::string& text, const Vec3& room) {
    int lines = 1, letters = 0, longest = 1;
    for (const char byte : text) {
        lines += byte == '\n';
        letters = byte == '\n' ? 0 : letters + ((byte & 0xc0) != 0x80);
        longest = std::max(longest, letters);
    }
    return 0.85 * std::min(room.y / lines, room.x / (letter_width * longest));
}

/// Spokes on both faces of a wheel, which would otherwise look the same however it turned.
void add_spokes(DrawList& list, const LiveBody& body, const Pose& pose) {
    const Vec3 half = body.shape->bounds({}).max;
    const Rgba ink = rgb(0.55 * body.colour);
    for (const double face : {-1.0, 1.0}) {
        const Vec3 hub{0, face * (half.y + 0.004 * half.x), 0};
        for (int k = 0; k < 3; ++k) {
            const Vec3 spoke = 0.96 * half.x * Vec3{std::cos(2 * pi * k / 3), 0, std::sin(2 * pi * k / 3)};
            list.lines.push_back({pose.to_world(hub), pose.to_world(hub + spoke), {ink, k == 0 ? 2.5F : 1.2F}});
        }
    }
}

void add_label(DrawList& list, const LiveBody& body, const Pose& pose, const Camera& camera) {
    const Label& label = body.description.label;
    Quat turn = facing(label.face);
    // Text that lies level has no up of its own, and is turned to be read.
    if (const Quat placed = pose.orientation * turn; std::abs(dot(placed * Vec3{0, 0, 1}, camera.world_up)) > 0.9 &&
                                                     dot(placed * Vec3{1, 0, 0}, camera.right()) < -0.1)
        turn = turn * from_rotation_vector({0, 0, pi});
    Aabb box = body.shape->bounds({});
    if (body.shape->kind() == ShapeKind::plane)
        box = {turn * Vec3{-2, -2, 0}, turn * Vec3{2, 2, 0}};
    const Vec3 room = abs(conjugate(turn) * box.size());
    const bool pale_body = dot(body.colour, Vec3{0.25, 0.65, 0.1}) > 0.55;
    list.texts.push_back(
        {label.text,
         {pose.to_world(box.centre() + turn * Vec3{0, 0, room.z / 2}), pose.orientation * turn},
         label.height > 0 ? label.height * body.description.shape.scale : height_that_fits(label.text, room),
         label.colour ? rgb(*label.colour) : rgb(pale_body ? 0x1d2430 : 0xffffff)});
}

/// The edges between two sides that both face the eye are left out, since they would cross the scene.
void add_valid_area(DrawList& list, const Aabb& area, const Vec3& eye) {
    DrawList box;
    box.add_wire_box(area, {}, {rgb(0xc9822b, 0.35), 1});
    const Vec3 nearest = clamp(eye, area.min, area.max);
    for (const DrawLine& edge : box.lines) {
        int facing_sides = 0;
        for (int axis = 0; axis < 3; ++axis)
            facing_sides +=
                eye[axis] != nearest[axis] && edge.from[axis] == nearest[axis] && edge.to[axis] == nearest[axis];
        if (facing_sides < 2)
            list.lines.push_back(edge);
    }
}

/// Where the bodies started: walls that followed them would never be still.
Aabb starting_bounds(const Roster& bodies) {
    Aabb bounds;
    for (std::size_t i = 0; i < bodies.size(); ++i)
        if (bodies[i].shape->kind() != ShapeKind::plane)
            bounds.include(bodies[i].shape->bounds(bodies[i].description.state.pose()));
    return bounds;
}

template <class Filter>
Aabb bounds_where(const Frame& frame, const Filter& wanted) {
    Aabb bounds;
    for (std::size_t i = 0; i < frame.states.size(); ++i)
        if (const LiveBody& body = (*frame.bodies)[i]; body.shape->kind() != ShapeKind::plane && wanted(body))
            bounds.include(body.shape->bounds(frame.states[i].pose()));
    return bounds;
}

/// The bodies without vast scenery, with the joints' ends, the meters and the floor below them.
Aabb action_bounds(const Frame& frame) {
    Aabb action = bounds_where(frame, [](const LiveBody& body) { return body.description.motion != Motion::fixed; });
    const double limit = action.empty() ? infinity : scenery_ratio * length(action.size());
    action.include(bounds_where(frame, [&](const LiveBody& body) { return body.shape->reach() < limit; }));
    for (std::size_t i = 0; i < frame.joints.size(); ++i) {
        const SceneJoint& joint = frame.setup->joints[i];
        if (joint.kind != JointKind::gear)
            action.include(frame.joints[i].anchor_b);
        if (joint.kind == JointKind::pulley)
            action.include(Aabb{glm::min(joint.over[0], joint.over[1]), glm::max(joint.over[0], joint.over[1])});
    }
    for (const Meter& meter : frame.setup->presentation.meters)
        for (const MeterPin& pin : meter.pins)
            if (pin.body.empty())
                action.include(pin.point);
    if (length(action.size()) == 0 || action.empty())
        return {{-1.5, 0, -1.5}, {1.5, 1, 1.5}};
    const Vec3 middle = action.centre();
    for (std::size_t i = 0; i < frame.states.size(); ++i)
        if (const auto* plane = dynamic_cast<const Plane*>((*frame.bodies)[i].shape.get())) {
            const Vec3 normal = frame.states[i].orientation * plane->normal();
            const double height = dot(middle - frame.states[i].position, normal);
            if (std::abs(height) < 4 * limit)
                action.include(middle - height * normal);
        }
    return action;
}

/// A compound's pieces may have colours of their own.
void add_body_shape(DrawList& list, const LiveBody& body, const Pose& pose, double opacity, Outline outline,
                    bool exact_formula) {
    if (body.shape->kind() != ShapeKind::compound)
        return add_shape(list, body.shape, pose, rgb(body.colour, opacity), outline, exact_formula);
    const std::vector<Compound::Piece>& pieces = static_cast<const Compound&>(*body.shape).pieces();
    for (std::size_t k = 0; k < pieces.size(); ++k)
        add_shape(list, pieces[k].shape, placed_piece(pieces[k], pose).pose,
                  rgb((*body.description.shape.pieces)[k].colour.value_or(body.colour), opacity), outline,
                  exact_formula);
}

} // namespace

DrawList draw_list_of(const Frame& frame, const Camera& camera, const SceneStyle& style) {
    DrawList list;
    const std::vector<bool> in_the_way = near_container_walls(frame, camera);
    for (std::size_t i = 0; i < frame.states.size(); ++i) {
        const LiveBody& body = (*frame.bodies)[i];
        const SceneBody& description = body.description;
        const Outline outline = i < style.outlines.size() ? style.outlines[i] : Outline::none;
        const double usual = description.sensor ? sensor_opacity : in_the_way[i] ? near_wall_opacity : 1;
        const double opacity = description.opacity < 1 ? description.opacity : usual;
        if (opacity > 0 || outline != Outline::none) {
            add_body_shape(list, body, frame.states[i].pose(), opacity, outline, style.exact_formulas);
            if (body.shape->kind() == ShapeKind::plane && !description.colour && description.material_name.empty())
                list.planes.back().colour.reset();
            if (body.shape->kind() == ShapeKind::sphere && description.motion == Motion::fixed)
                list.spheres.back().patterned = false;
            if (description.shape.form == ShapeForm::cylinder && description.motion != Motion::fixed &&
                frame.states.size() <= most_with_spokes)
                add_spokes(list, body, frame.states[i].pose());
        }
        if (!description.label.text.empty())
            add_label(list, body, frame.states[i].pose(), camera);
    }
    list.grid = style.grid;
    draw_planes_in_section(list, frame, camera, style.grid);
    add_fluids(list, frame, camera);
    if (!list.planes.empty())
        list.stage = starting_bounds(*frame.bodies);
    if (style.joints)
        add_joints(list, frame, camera);
    if (style.valid_area && frame.setup->world.bounds)
        add_valid_area(list, *frame.setup->world.bounds, camera.eye());
    return list;
}

Aabb body_bounds(const Frame& frame) {
    return bounds_where(frame, [](const LiveBody&) { return true; });
}

Camera opening_camera(const Frame& frame, const Pixel& viewport) {
    const auto side = side_of(frame.setup->world.physics.flat);
    Camera camera{.orthographic = side.has_value(), .viewport = viewport};
    if (const auto& given = frame.setup->presentation.camera) {
        camera.field_of_view = given->field_of_view * pi / 180;
        const auto followed = frame.bodies->find(given->follow);
        const Vec3 shift = followed ? frame.states[*followed].position - given->target : Vec3{0};
        camera.look_at(given->position + shift, given->target + shift);
        if (side)
            camera.look_from(*side);
        return camera;
    }
    camera.look_from(side.value_or(ViewSide::corner));
    const Aabb action = action_bounds(frame);
    camera.frame(action.grown(0.05 * length(action.size())));
    return camera;
}

} // namespace carom::inline app
