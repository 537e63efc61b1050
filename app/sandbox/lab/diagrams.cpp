#include "app/sandbox/lab/lab.h"
#include "app/ui/fields.h"
#include "app/ui/paint.h"
#include "scenes/document/references.h"
#include "scenes/document/words.h"
#include "scenes/io/text.h"

#include <fmt/core.h>
#include <map>

namespace carom::inline sandbox {
namespace {

constexpr const char* axes_overlay = "Components along the axes";
constexpr const char* surface_overlay = "Components along a slope";
constexpr const char* points_overlay = "Forces where they act";
constexpr const char* acceleration_overlay = "Acceleration arrows";
constexpr const char* momentum_overlay = "Momentum arrows";
constexpr std::size_t most_diagrams = 6, most_arrows = 10, most_balances = 40;
constexpr double longest_arrow = 130, lane_width = 13; ///< Points.
/// A force smaller than this share of the greatest on its body is left out.
constexpr double least_share = 1e-6;

constexpr ImU32 kind_colours[] = {IM_COL32(200, 40, 50, 255), IM_COL32(30, 90, 210, 255), IM_COL32(200, 110, 0, 255),
                                  IM_COL32(20, 130, 60, 255), IM_COL32(120, 80, 40, 255), IM_COL32(0, 130, 170, 255),
                                  IM_COL32(200, 40, 50, 255), IM_COL32(170, 120, 0, 255), IM_COL32(130, 60, 200, 255),
                                  IM_COL32(200, 40, 150, 255)};
constexpr ImU32 net_colour = IM_COL32(25, 28, 35, 255), acceleration_colour = IM_COL32(120, 130, 0, 255),
                momentum_colour = IM_COL32(0, 140, 132, 255);

struct DiagramArrow {
    std::string name;
    Vec3 value{0};
    ImU32 colour = 0;
    const char* unit = "N";
    bool negative = false;     ///< It is a component that points against its axis.
    std::optional<Vec3> point; ///< Where it acts. Without one, it is drawn as if from the centre.
};

void add_force_label(const View& view, const Vec2& tip, const Vec2& away, std::string text, ImU32 colour) {
    view.labels().add({tip, away, 6, std::move(text), colour, IM_COL32(255, 255, 255, 225)});
}

/// What a full-length arrow stands for. It holds still while the values stay in a band, so that growth shows.
class ArrowScale {
public:
    void fit(double greatest) {
        if (greatest > 1.3 * full_ || greatest < 0.2 * full_)
            full_ = greatest;
    }
    double share(double value) const { return full_ > 0 ? value / full_ : 0; }

private:
    double full_ = 0;
};

std::string name_of(const ForceView& force, const Frame& frame) {
    const SceneJoint* joint = force.kind == ForceKind::joint ? find_named(frame.setup->joints, force.from) : nullptr;
    if (!joint)
        return force.kind == ForceKind::joint ? "hand" : std::string{word_for(force.kind)};
    return joint->kind == JointKind::rope || joint->kind == JointKind::pulley ? "tension"
                                                                              : std::string{word_for(joint->kind)};
}

/// One for each kind and source, the greatest first.
std::vector<DiagramArrow> force_arrows(const Frame& frame, std::size_t body, bool with_points) {
    std::map<std::pair<std::string, std::string>, DiagramArrow> sums;
    std::map<std::pair<std::string, std::string>, double> sizes;
    std::map<std::string, int> sources;
    for (const ForceView& force : frame.forces_on(body)) {
        const std::string name = name_of(force, frame);
        const auto [sum, is_new] = sums.try_emplace(
            {name, force.from}, DiagramArrow{name, Vec3{0}, kind_colours[static_cast<int>(force.kind)]});
        sum->second.value += force.force;
        if (const double size = length(force.force); with_points && size > 0)
            sum->second.point =
                mix(sum->second.point.value_or(force.point), force.point, size / (sizes[sum->first] += size));
        sources[name] += is_new ? 1 : 0;
    }
    std::vector<DiagramArrow> arrows;
    for (const auto& [key, sum] : sums) {
        arrows.push_back(sum);
        if (sources[key.first] > 1 && !key.second.empty())
            arrows.back().name += " (" + printable(key.second) + ")";
    }
    std::ranges::stable_sort(arrows, std::greater{}, [](const DiagramArrow& arrow) { return length(arrow.value); });
    return arrows;
}

struct Diagram {
    Placed body;
    Vec3 centre{0};
    Vec3 normal{0}; ///< Of what it lies on, or zero.
    std::vector<DiagramArrow> arrows;
};

class Diagrams {
public:
    void draw(Sandbox& sandbox);

private:
    void draw_diagram(const Sandbox& sandbox, const Diagram& diagram);

    std::map<std::string_view, ArrowScale> scales_; ///< By unit.
};

Diagram diagram_of(const Sandbox& sandbox, std::size_t body) {
    const Frame& frame = sandbox.frame();
    Diagram diagram{{*(*frame.bodies)[body].shape, frame.states[body].pose()},
                    centre_of_mass(frame, body),
                    Vec3{0},
                    force_arrows(frame, body, sandbox.overlay_on(points_overlay))};
    std::vector<DiagramArrow>& arrows = diagram.arrows;
    Vec3 net{0};
    for (const DiagramArrow& arrow : arrows) {
        net += arrow.value;
        if (arrow.name.starts_with("normal") && diagram.normal == Vec3{0} && arrow.value != Vec3{0})
            diagram.normal = normalize(arrow.value);
    }
    const double least = arrows.empty() ? 0 : least_share * length(arrows[0].value);
    std::erase_if(arrows, [&](const DiagramArrow& arrow) { return length(arrow.value) <= least; });
    arrows.resize(std::min(arrows.size(), most_arrows));
    net = length(net) <= 10 * least ? Vec3{0} : net;
    const double mass = (*frame.bodies)[body].mass.mass;
    if (arrows.size() > 1)
        arrows.push_back({"net", net, net_colour});
    if (!sandbox.overlay_on(diagrams_overlay) &&
        std::ranges::count(frame.setup->presentation.handout.diagrams, (*frame.bodies)[body].description.name) == 0)
        arrows.clear();
    if (sandbox.overlay_on(acceleration_overlay))
        arrows.push_back({"acceleration", net / mass, acceleration_colour, "m/s²"});
    if (sandbox.overlay_on(momentum_overlay))
        arrows.push_back({"momentum", mass * frame.states[body].velocity, momentum_colour, "kg m/s"});
    return diagram;
}

/// None if it lies along one of the directions already.
std::vector<DiagramArrow> parts_of(const Sandbox& sandbox, const DiagramArrow& arrow, const Vec3& normal) {
    std::vector<DiagramArrow> parts;
    const auto add = [&](std::string_view name, const Vec3& value, bool negative = false) {
        if (length(value) > 1e-4 * length(arrow.value))
            parts.push_back(
                {fmt::format("{} {}", arrow.name, name), value, arrow.colour, arrow.unit, negative, arrow.point});
    };
    if (sandbox.overlay_on(surface_overlay) && normal != Vec3{0}) {
        add("across", dot(arrow.value, normal) * normal);
        add("along", arrow.value - dot(arrow.value, normal) * normal);
    } else if (sandbox.overlay_on(axes_overlay)) {
        add("x", {arrow.value.x, 0, 0}, arrow.value.x < 0);
        add("y", {0, arrow.value.y, 0}, arrow.value.y < 0);
        add("z", {0, 0, arrow.value.z}, arrow.value.z < 0);
    }
    return parts.size() > 1 ? parts : std::vector<DiagramArrow>{};
}

/// Points from the body's centre to its outline, going that way on the screen.
double outline_distance(const View& view, const Diagram& diagram, const Vec2& way) {
    static const ShapeTable shapes = ShapeTable::standard();
    const Vec3 outwards = way.x * view.camera.right() - way.y * view.camera.up();
    const double far = 3 * diagram.body.shape.reach();
    const auto hit = shapes.cast_ray(diagram.body, {diagram.centre + far * outwards, -outwards});
    return hit ? std::max(far - hit->distance, 0.0) / view.camera.pixel_size(diagram.centre) : 0;
}

/// An arrow with no point of its own begins at the body's outline, on a thin line from the centre, so that the shortest
/// stands clear of it.
void Diagrams::draw_diagram(const Sandbox& sandbox, const Diagram& diagram) {
    const View& view = sandbox.view;
    const auto centre = view.project(diagram.centre);
    if (!centre)
        return;
    const double metres = view.camera.pixel_size(diagram.centre);
    const double full_length = std::min(longest_arrow, 0.22 * view.rect().size().y);
    const auto in_world = [&](const Vec2& offset) {
        return diagram.centre + metres * (offset.x * view.camera.right() - offset.y * view.camera.up());
    };
    const auto reach_of = [&](const DiagramArrow& arrow) {
        const double scale = full_length * scales_[arrow.unit].share(1);
        return scale * Vec2{dot(arrow.value, view.camera.right()), -dot(arrow.value, view.camera.up())};
    };
    std::vector<std::array<Vec2, 2>> drawn; // The origin and the way of each.
    const auto draw_arrow = [&](const DiagramArrow& arrow, double width) {
        const Vec2 reach = reach_of(arrow), way = length(reach) > 1e-3 ? normalize(reach) : normalize(Vec2{1, -1});
        // Arrows that point the same way lie side by side, by turns to the left and the right.
        const Vec2 origin = view.project(arrow.point.value_or(diagram.centre)).value_or(*centre) - *centre;
        const auto lane = std::ranges::count_if(drawn, [&](const std::array<Vec2, 2>& other) {
            return dot(other[1], way) > 0.985 && std::abs(dot(other[0] - origin, Vec2{-way.y, way.x})) < lane_width / 2;
        });
        drawn.push_back({origin, way});
        const Vec2 aside = std::ceil(0.5 * static_cast<double>(lane)) * (lane % 2 == 0 ? -lane_width : lane_width) *
                           Vec2{-way.y, way.x};
        const Vec2 root = origin + aside;
        const Vec2 tail =
            arrow.point ? root : root + std::min(outline_distance(view, diagram, way), 0.8 * full_length) * way;
        if (length(reach) > 1e-3) {
            view.line(in_world(root), in_world(tail), ui::with_alpha(arrow.colour, 0.55), 1);
            view.line(in_world(tail), in_world(tail + 0.85 * reach), IM_COL32(255, 255, 255, 170), width + 2);
            view.arrow(in_world(tail), in_world(tail + reach), arrow.colour, width);
        }
        if (arrow.point)
            view.dot(*arrow.point, arrow.colour, 3);
        view.labels().keep_off_line(*centre + root, *centre + tail + reach);
        add_force_label(view, *centre + tail + reach, lane > 0 ? normalize(normalize(aside) + 0.4 * way) : way,
                        arrow.name + (arrow.negative ? " -" : " ") + ui::quantity(length(arrow.value), arrow.unit),
                        arrow.colour);
    };
    for (const DiagramArrow& arrow : diagram.arrows)
        draw_arrow(arrow, 3);
    for (const DiagramArrow& arrow : diagram.arrows)
        for (const DiagramArrow& part : parts_of(sandbox, arrow, diagram.normal))
            draw_arrow(part, 1.4);
    const Vec2 half = glm::min(Vec2{outline_distance(view, diagram, {1, 0}), outline_distance(view, diagram, {0, 1})},
                               Vec2{full_length / 2});
    view.labels().keep_off({*centre - 0.8 * half, *centre + 0.8 * half});
    view.dot(diagram.centre, net_colour, 3.5);
}

void Diagrams::draw(Sandbox& sandbox) {
    const Frame& frame = sandbox.frame();
    const bool of_selection = sandbox.overlay_on(diagrams_overlay) || sandbox.overlay_on(acceleration_overlay) ||
                              sandbox.overlay_on(momentum_overlay);
    std::vector<std::size_t> bodies = of_selection ? sandbox.selected() : std::vector<std::size_t>{};
    for (const std::string& name : frame.setup->presentation.handout.diagrams)
        if (const auto index = frame.bodies->find(name); index && std::ranges::count(bodies, *index) == 0)
            bodies.push_back(*index);
    std::erase_if(bodies,
                  [&](std::size_t index) { return (*frame.bodies)[index].description.motion != Motion::dynamic; });
    if (bodies.empty())
        return scales_.clear();
    sandbox.want_forces();
    if (!frame.forces)
        return;

    std::vector<Diagram> diagrams;
    std::map<std::string_view, double> greatest;
    for (const std::size_t body : std::span{bodies}.last(std::min(bodies.size(), most_diagrams)))
        for (const DiagramArrow& arrow : diagrams.emplace_back(diagram_of(sandbox, body)).arrows)
            greatest[arrow.unit] = std::max(greatest[arrow.unit], length(arrow.value));
    if (frame.tick == 0)
        scales_.clear();
    for (const auto& [unit, value] : greatest)
        scales_[unit].fit(value);
    for (const Diagram& diagram : diagrams)
        draw_diagram(sandbox, diagram);
}

void draw_joint_forces(Sandbox& sandbox) {
    const Frame& frame = sandbox.frame();
    for (std::size_t k = 0; k < std::min(frame.joints.size(), most_balances); ++k) {
        const SceneJoint& joint = frame.setup->joints[k];
        const JointView& ends = frame.joints[k];
        const auto place = sandbox.view.project(
            mix(ends.anchor_a, joint.kind == JointKind::pulley ? joint.over[0] : ends.anchor_b, 0.5));
        if (!has_length(joint.kind) || ends.broken || !place)
            continue;
        sandbox.want_forces();
        if (frame.forces)
            add_force_label(sandbox.view, *place + Vec2{6, 0}, {1, 0},
                            ui::quantity(length(ends.load.force), "N", 4, 1e-6),
                            kind_colours[static_cast<int>(ForceKind::joint)]);
    }
}

} // namespace

void add_diagrams(Sandbox& sandbox) {
    const auto diagrams = std::make_shared<Diagrams>();
    sandbox.features.annotations.emplace_back([diagrams](Sandbox& s) { diagrams->draw(s); });
    auto& overlays = sandbox.features.overlays;
    overlays.push_back({diagrams_overlay, "The forces on the selected bodies, to one scale"});
    overlays.push_back({points_overlay, "Draws each force of a diagram from its own point, to show its moment"});
    overlays.push_back({axes_overlay, "Splits the arrows of each diagram into x, y and z"});
    overlays.push_back({surface_overlay, "Splits them along and across the surface that the body lies on"});
    overlays.push_back({acceleration_overlay, "Of the selected bodies, and of those with a diagram"});
    overlays.push_back({momentum_overlay, "Of the selected bodies, and of those with a diagram"});
    overlays.push_back({.name = "Forces in ropes and springs",
                        .explanation = "The force in each rod, rope and spring",
                        .draw_flat = draw_joint_forces});
}

} // namespace carom::inline sandbox
