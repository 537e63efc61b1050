// The inspector's part on shapes that are made of many things: a compound's pieces, and a hull's corners.

#include "app/sandbox/core/editing.h"
#include "app/sandbox/panels/panels.h"
#include "app/ui/widgets.h"
#include "scenes/document/checks.h"
#include "scenes/document/references.h"
#include "scenes/document/words.h"

#include <carom/error.h>

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline sandbox {
namespace {

/// The density that gives a body its mass.
double true_density(const SceneBody& body) {
    const VolumeProperties own = make_shape(body.shape, body.density)->volume_properties();
    return body.mass && own.volume > 0 ? *body.mass / (own.volume * own.density) : body.density;
}

Vec3 centre_of_mass(const SceneBody& body) {
    return body.state.pose().to_world(make_shape(body.shape, body.density)->volume_properties().centre);
}

/// Each piece as a body, where it is and as it moves.
std::vector<SceneBody> parted(const SceneBody& whole) {
    const Vec3 centre = centre_of_mass(whole);
    const double heavier = true_density(whole) / whole.density;
    std::vector<SceneBody> bodies;
    for (const ShapePiece& piece : *whole.shape.pieces) {
        SceneBody& body = bodies.emplace_back(whole);
        body.shape = piece.shape;
        body.shape.scale *= whole.shape.scale;
        body.state.position = whole.state.pose().to_world(whole.shape.scale * piece.pose.position);
        body.state.orientation = whole.state.orientation * piece.pose.orientation;
        body.density = heavier * piece.density.value_or(whole.density);
        body.mass.reset();
        body.colour = piece.colour.value_or(colour_of(whole));
        body.label = {};
        body.state.velocity += cross(whole.state.spin, centre_of_mass(body) - centre);
    }
    return bodies;
}

void split_up(Sandbox& sandbox, const SceneBody& whole) {
    if (is_attached(*sandbox.frame().setup, [&](const std::string& name) { return name == whole.name; }))
        throw Error{"Remove the body's joints, forces, pairs and tracks before you split it"};
    const std::uint64_t gesture = sandbox.new_gesture();
    AddBodies addition{parted(whole)};
    // Whatever would be refused is refused before anything is removed.
    for (const SceneBody& body : addition.bodies)
        check(body);
    sandbox.apply_in_gesture(RemoveBodies{{whole.name}}, gesture);
    sandbox.apply_in_gesture(std::move(addition), gesture,
                             [&sandbox](const std::vector<std::string>& names) { sandbox.selection.set(names); });
}

/// Returns whether it has changed.
bool edit_piece(ShapePiece& piece, const SceneBody& body, double step) {
    ShapeSpec& shape = piece.shape;
    const ui::NumberFormat length{"m", step / 2, 1e-6, 1e6};
    bool changed = has_radius(shape.form) && ui::number_field("Radius##piece", shape.radius, length);
    changed |= has_height(shape.form) && ui::number_field("Height##piece", shape.height, length);
    changed |= shape.form == ShapeForm::box && ui::vector_field("Size##piece", shape.size, length);
    changed |= shape.solid && ui::number_field("Scale##piece", shape.scale, {"×", shape.scale / 200, 1e-9, 1e9});
    changed |= ui::vector_field("Place", piece.pose.position, {"m", step});
    if (Vec3 degrees = to_degrees(piece.pose.orientation); ui::vector_field("Turn", degrees, {"°", 0.5})) {
        piece.pose.orientation = from_degrees(degrees);
        changed = true;
    }
    if (double density = piece.density.value_or(body.density);
        ui::number_field("Density##piece", density, {"kg/m³", 5, 1e-6, 1e18})) {
        piece.density = density;
        changed = true;
    }
    if (Vec3 colour = piece.colour.value_or(colour_of(body)); ui::colour_field("Colour##piece", colour)) {
        piece.colour = colour;
        changed = true;
    }
    return changed;
}

void draw_pieces(Sandbox& sandbox, const SceneBody& body, int& chosen) {
    const std::vector<ShapePiece>& pieces = *body.shape.pieces;
    std::vector<std::string> names;
    for (const ShapePiece& piece : pieces)
        names.push_back(fmt::format("{}: {}", names.size() + 1, word_for(piece.shape.form)));
    chosen = std::min(chosen, static_cast<int>(pieces.size()) - 1);
    ui::choice_field("Piece", chosen, names);
    if (ShapePiece piece = pieces[chosen]; edit_piece(piece, body, sandbox.view.camera.distance / 1000)) {
        std::vector<ShapePiece> changed = pieces;
        changed[chosen] = piece;
        edit_selection(sandbox, [&](SceneBody& own) { own.shape.pieces = compound_shape(changed).pieces; });
    }
    if (ui::button("Split into its pieces", ui::icon::layers, ui::Look::plain, -1))
        split_up(sandbox, body);
}

void draw_corners(Sandbox& sandbox, const ShapeSpec& shape, int& chosen) {
    std::vector<Vec3> corners = shape.solid->mesh.vertices;
    int number = std::min(chosen + 1, static_cast<int>(corners.size()));
    ui::integer_field("Corner", number, 1, static_cast<int>(corners.size()));
    chosen = number - 1;
    const Pose pose = sandbox.frame().states[*sandbox.active_body()].pose();
    if (const auto place = sandbox.view.project(pose.to_world(shape.scale * corners[chosen]));
        place && sandbox.view.rect().contains(*place))
        ImGui::GetForegroundDrawList()->AddCircle(to_imgui(*place), 6, ui::colour::accent, 0, 2.5F);
    if (Vec3 place = shape.scale * corners[chosen];
        ui::vector_field("Place##corner", place, {"m", sandbox.view.camera.distance / 1000})) {
        corners[chosen] = place / shape.scale;
        edit_selection(sandbox, [solid = hull_shape(corners).solid](SceneBody& own) { own.shape.solid = solid; });
    }
}

} // namespace

void add_pieces_section(Sandbox& sandbox) {
    sandbox.features.inspector_sections.emplace_back([chosen = 0](Sandbox& own) mutable {
        const std::vector<std::size_t> selected = own.selected();
        if (selected.size() == 1 && (*own.frame().bodies)[selected[0]].description.shape.pieces &&
            ui::section("Pieces"))
            draw_pieces(own, own.frame().body(selected[0]), chosen);
        else if (selected.size() == 1 && (*own.frame().bodies)[selected[0]].description.shape.form == ShapeForm::hull &&
                 ui::section("Corners", false))
            draw_corners(own, (*own.frame().bodies)[selected[0]].description.shape, chosen);
    });
}

} // namespace carom::inline sandbox
