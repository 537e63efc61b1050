#include "app/assembly/fit/fit_drawing.h"

#include "app/assembly/core/bench.h"
#include "app/shell/view.h"
#include "app/ui/fields.h"
#include "app/ui/paint.h"

#include <algorithm>

namespace carom::inline assembly {
namespace {

constexpr Rgba shell_colour = rgb(0xd9a58f), rim_colour = rgb(0x8a5a48), box_colour = rgb(0x1d2733);
constexpr Rgba shallow_colour = rgb(0xff4a3d), deep_colour = rgb(0xa80016);
constexpr Rgba escaped_colour = rgb(0xffd21f), clash_colour = rgb(0xa03ce0);
constexpr std::size_t most_arrows = 48, most_points = 20'000;

std::shared_ptr<const std::vector<Rgba>> stain_of(const ObbModel& model, const WallFit& fit) {
    if (fit.inside())
        return nullptr;
    std::vector stain(model.samples().vertices.size(), with_opacity(shallow_colour, 0));
    const double deepest = std::max(max_depth(fit.vertices), max_depth(fit.faces));
    for (const auto* list : {&fit.vertices, &fit.faces, &fit.escaped})
        for (const Penetration& p : *list)
            if (p.sample != Penetration::between_samples)
                stain[p.sample] =
                    list == &fit.escaped ? escaped_colour : mix(shallow_colour, deep_colour, p.depth / deepest);
    return std::make_shared<const std::vector<Rgba>>(std::move(stain));
}

/// Lets the red show faintly through whatever is in front of it.
void add_hidden_stain(DrawList& list, const DrawMesh& look) {
    const std::vector<Rgba>& stain = *look.vertex_colours;
    for (const auto& [a, b, c] : look.mesh->triangles)
        if (stain[a].a > 0 && stain[b].a > 0 && stain[c].a > 0 && list.triangles.size() < most_points) {
            const auto place = [&](std::uint32_t vertex) { return look.pose.to_world(look.mesh->vertices[vertex]); };
            list.triangles.push_back({{place(a), place(b), place(c)}, with_opacity(stain[a], 0.3), true});
        }
}

/// A choice of the vectors that stand well apart, deepest first.
void add_vectors(DrawList& list, const WallFit& fit, double spacing) {
    std::vector<const Penetration*> all;
    for (const auto* kind : {&fit.vertices, &fit.faces})
        for (const Penetration& p : *kind)
            all.push_back(&p);
    std::ranges::sort(all, std::greater{}, &Penetration::depth);
    std::vector<Vec3> tails;
    for (const Penetration* p : all)
        if (tails.size() < most_arrows &&
            std::ranges::none_of(tails, [&](const Vec3& tail) { return distance(tail, p->point) < spacing; })) {
            tails.push_back(p->point);
            list.arrows.push_back({p->point, p->point + p->vector(), {rgb(0x2a0a0e), 1.2F, true}});
        }
}

void add_boxes(DrawList& list, const ObbModel& model, const Pose& pose, int level) {
    for (const ObbTree::Node& node : model.tree().nodes())
        if (node.level == level || (node.is_leaf() && node.level < level))
            list.add_wire_box({-node.box.half_size, node.box.half_size},
                              {pose.to_world(node.box.centre), pose.orientation * quat_cast(node.box.axes)},
                              {box_colour, 1.2F});
}

/// The least and greatest radius of the balls that are switched on.
std::pair<double, double> radius_range(const FitState& state) {
    const MedialBalls& balls = state.loaded->models->shell.balls();
    double least = infinity, greatest = 0;
    for (const auto& [kind, shown] :
         {std::pair{&balls.inner, state.display.inner_balls}, {&balls.outer, state.display.outer_balls}})
        if (shown && !kind->empty()) {
            least = std::min(least, (*kind)[kind->size() * 49 / 50].radius);
            greatest = std::max(greatest, kind->front().radius);
        }
    return {least, greatest};
}

/// Outer balls can be far larger than the shell and would swallow the camera, so those show as the disc that lies on
/// it.
void add_balls(DrawList& list, const FitState& state, std::span<const MedialBall> balls) {
    const auto [least, greatest] = radius_range(state);
    const FitShell& shell = state.loaded->models->shell;
    const std::size_t count = std::min(balls.size(), static_cast<std::size_t>(state.display.ball_count));
    for (std::size_t k = 0; k < count; ++k) {
        const MedialBall& ball = balls[k * balls.size() / count];
        const Rgba colour = scale_colour(std::log(ball.radius / least) / std::log(1.0001 * greatest / least));
        if (ball.tangent_points.empty() || ball.radius < 0.25 * shell.size()) {
            list.spheres.push_back({.pose = {ball.centre},
                                    .radius = ball.radius,
                                    .colour = with_opacity(colour, 0.3),
                                    .patterned = false});
            continue;
        }
        const Vec3 touch = ball.tangent_points[0], outwards = normalize(ball.centre - touch);
        list.add_circle(touch, outwards, 0.02 * shell.size(), {colour, 2.5F});
        list.lines.push_back({touch, touch + 0.06 * shell.size() * outwards, {colour, 2.5F}});
    }
}

void add_shell(DrawList& list, const FitState& state) {
    const auto& models = state.loaded->models;
    const SignedSurface& surface = models->shell.surface();
    if (state.display.shell_opacity > 0)
        list.meshes.push_back(
            {.mesh = {models, &surface.mesh()}, .colour = with_opacity(shell_colour, state.display.shell_opacity)});
    for (const auto& [from, to] : models->shell.rims())
        list.lines.push_back({surface.mesh().vertices[from], surface.mesh().vertices[to], {rim_colour, 1.5F}});
    if (state.display.inner_balls)
        add_balls(list, state, models->shell.balls().inner);
    if (state.display.outer_balls)
        add_balls(list, state, models->shell.balls().outer);
}

/// A cloud has no faces to colour.
void add_cloud(DrawList& list, const ObbModel& model, const DrawMesh& look) {
    const std::vector<Vec3>& points = model.samples().vertices;
    for (std::size_t k = 0; k < points.size(); k += 1 + points.size() / most_points) {
        const bool stained = look.vertex_colours && (*look.vertex_colours)[k].a > 0;
        list.points.push_back({look.pose.to_world(points[k]), {stained ? (*look.vertex_colours)[k] : look.colour, 3}});
    }
}

void draw_radius_key(const FitState& state, const View& view) {
    const auto [least, greatest] = radius_range(state);
    if (greatest == 0)
        return;
    constexpr int steps = 32;
    const ui::Card card("ball radii", {view.rect().min.x + 10, view.rect().max.y - 10}, {0, 1}, {10, 4});
    const std::string& unit = state.loaded->document.unit;
    ui::label("Radius  " + ui::quantity(least, {}, 2), ui::colour::muted, ui::Font::small);
    ImGui::SameLine();
    const ui::Area bar("Radius colours", {4 * steps, ui::row_height});
    for (int step = 0; step < steps; ++step)
        ui::fill(bar.list, {bar.rect.min + Vec2{4 * step, 8}, bar.rect.min + Vec2{4 * step + 4, 18}},
                 imgui_colour(scale_colour(step / (steps - 1.0))), 0);
    ImGui::SameLine();
    ui::label(ui::quantity(greatest, unit, 3), ui::colour::muted, ui::Font::small);
}

} // namespace

Rgba component_colour(const Part& component, std::size_t index) {
    constexpr std::array cool{rgb(0x3f8fdd), rgb(0x35b39b), rgb(0x58bfe0), rgb(0x8dbf4f), rgb(0x4f68c4), rgb(0x7d8ea1)};
    // Red, yellow and purple are for faults.
    const Vec3 own = component.colour.value_or(Vec3{1, 0, 0});
    return own.r < std::min(own.g, own.b) + 0.2 ? rgb(own) : cool.at(index % cool.size());
}

DrawList FitDrawing::draw_list(const FitState& state) {
    const FitResult& result = state.result();
    if (std::exchange(revision_, state.revision()) != state.revision()) {
        stains_.clear();
        for (std::size_t k = 0; k < result.components.size(); ++k)
            stains_.push_back(stain_of(state.model(k), result.components[k]));
    }
    DrawList list{.grid = false, .shadows = false, .studio = true};
    add_shell(list, state);
    for (std::size_t k = 0; k < result.components.size(); ++k) {
        const ObbModel& model = state.model(k);
        const DrawMesh look{.mesh = {state.loaded, &model.samples()},
                            .pose = state.choices.components[k].pose,
                            .colour = component_colour(state.loaded->document.components[k], k),
                            .outline = state.selected == k  ? Outline::selected
                                       : state.hovered == k ? Outline::hovered
                                                            : Outline::none,
                            .vertex_colours = stains_[k]};
        if (model.surface().mesh().triangles.empty())
            add_cloud(list, model, look);
        else
            list.meshes.push_back(look);
        if (look.vertex_colours)
            add_hidden_stain(list, look);
        if (state.display.vectors)
            add_vectors(list, result.components[k], 0.25 * model.reach());
        if (state.display.boxes)
            add_boxes(list, model, look.pose, static_cast<int>(state.display.box_level));
        for (const Penetration& p : result.components[k].faces)
            if (p.sample == Penetration::between_samples)
                list.points.push_back({p.point, {shallow_colour, 7, true}});
    }
    for (const Clash& clash : result.clashes)
        for (std::size_t k = 0; k < clash.contacts.size(); k += 1 + clash.contacts.size() / 400)
            list.points.push_back({clash.contacts[k].point, {clash_colour, 4, true}});
    return list;
}

void annotate(const FitState& state, const View& view) {
    const std::string& unit = state.loaded->document.unit;
    for (std::size_t k = 0; k < state.result().components.size() && state.display.vectors; ++k) {
        const WallFit& fit = state.result().components[k];
        const Penetration* deepest =
            deepest_of(max_depth(fit.faces) > 1.01 * max_depth(fit.vertices) ? fit.faces : fit.vertices);
        if (deepest) {
            view.arrow(deepest->point, deepest->point + state.pushes()[k], IM_COL32(10, 140, 70, 255), 3);
            view.label(deepest->point, ui::quantity(deepest->depth, unit, 3) + " out", ui::colour::bad);
        } else if (const Penetration* farthest = deepest_of(fit.escaped)) {
            view.label(farthest->point, ui::quantity(farthest->depth, unit, 3) + " past the opening",
                       ui::colour::warning);
        }
    }
    draw_radius_key(state, view);
}

} // namespace carom::inline assembly
