#include "app/sandbox/lab/lab.h"
#include "app/ui/fields.h"
#include "app/ui/marks.h"
#include "app/ui/paint.h"
#include "app/ui/widgets.h"
#include "scenes/document/references.h"
#include "scenes/document/words.h"
#include "scenes/io/text.h"

#include <fmt/core.h>
#include <map>

namespace carom::inline sandbox {
namespace {

constexpr const char* diagrams_overlay = "Free-body diagrams";
constexpr std::size_t most_diagrams = 6, most_arrows = 10, most_balances = 40;
constexpr double longest_arrow = 130, lane_width = 9; ///< Points.
/// A force smaller than this share of the greatest on its body is left out.
constexpr double least_share = 1e-6;

constexpr ImU32 kind_colours[] = {IM_COL32(200, 40, 50, 255), IM_COL32(30, 90, 210, 255), IM_COL32(200, 110, 0, 255),
                                  IM_COL32(20, 130, 60, 255), IM_COL32(120, 80, 40, 255), IM_COL32(0, 130, 170, 255),
                                  IM_COL32(200, 40, 50, 255), IM_COL32(170, 120, 0, 255), IM_COL32(130, 60, 200, 255),
                                  IM_COL32(200, 40, 150, 255)};
constexpr ImU32 net_colour = IM_COL32(25, 28, 35, 255), acceleration_colour = IM_COL32(120, 130, 0, 255),
                momentum_colour = IM_COL32(0, 140, 132, 255);

enum Components { whole, along_axes, along_surface };

struct DiagramArrow {
    std::string name;
    Vec3 value{0};
    ImU32 colour = 0;
    const char* unit = "N";
};

/// Places labels where they cover no other.
class LabelPlacer {
public:
    explicit LabelPlacer(const View& view) : view_(view) {}

    /// As near beyond `tip` as there is room. `away` is of unit length.
    void add(const Vec2& tip, const Vec2& away, const std::string& text, ImU32 colour) {
        const Vec2 half = 0.5 * ui::text_size(text, ui::Font::small) + Vec2{5, 2};
        const Vec2 wanted = tip + away * (half + 5.0), low = view_.rect().min + half,
                   high = glm::max(low, view_.rect().max - half);
        Vec2 centre = wanted;
        for (int attempt = 0; attempt < 40; ++attempt) {
            const int rows = (attempt + 1) / 2 * (attempt % 2 == 0 ? -1 : 1);
            centre = glm::clamp(wanted + Vec2{0, std::copysign(2 * half.y + 1, away.y) * rows}, low, high);
            if (std::ranges::none_of(labels_, [&](const Placed& other) {
                    return all(lessThan(abs(other.rect.centre() - centre), half + 0.5 * other.rect.size()));
                }))
                break;
        }
        labels_.push_back({{centre - half, centre + half}, text, colour});
    }

    void draw() const {
        for (const auto& [rect, text, colour] : labels_) {
            ui::fill(view_.canvas(), rect, IM_COL32(255, 255, 255, 225), 4);
            ui::draw_text(view_.canvas(), rect.centre(), Vec2{0.5}, text, colour, ui::Font::small);
            ui::mark(text, rect);
        }
    }

private:
    struct Placed {
        Rect rect;
        std::string text;
        ImU32 colour;
    };

    const View& view_;
    std::vector<Placed> labels_;
};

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
std::vector<DiagramArrow> force_arrows(const Frame& frame, std::size_t body) {
    std::map<std::pair<std::string, std::string>, DiagramArrow> sums;
    std::map<std::string, int> sources;
    for (const ForceView& force : frame.forces_on(body)) {
        const std::string name = name_of(force, frame);
        const auto [sum, is_new] = sums.try_emplace(
            {name, force.from}, DiagramArrow{name, Vec3{0}, kind_colours[static_cast<int>(force.kind)]});
        sum->second.value += force.force;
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

class Diagrams {
public:
    void draw(Sandbox& sandbox);
    void options();

private:
    struct Diagram {
        Vec3 centre{0};
        Vec3 normal{0}; ///< Of what it lies on, or zero.
        std::vector<DiagramArrow> arrows;
    };

    Diagram diagram_of(const Frame& frame, std::size_t body) const;
    std::vector<DiagramArrow> parts_of(const DiagramArrow& arrow, const Vec3& normal) const;
    void draw_diagram(const View& view, const Diagram& diagram, LabelPlacer& labels);

    int components_ = whole;
    bool acceleration_ = false, momentum_ = false;
    std::map<std::string_view, ArrowScale> scales_; ///< By unit.
};

Diagrams::Diagram Diagrams::diagram_of(const Frame& frame, std::size_t body) const {
    Diagram diagram{centre_of_mass(frame, body), Vec3{0}, force_arrows(frame, body)};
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
    if (acceleration_)
        arrows.push_back({"acceleration", net / mass, acceleration_colour, "m/s²"});
    if (momentum_)
        arrows.push_back({"momentum", mass * frame.states[body].velocity, momentum_colour, "kg m/s"});
    return diagram;
}

/// None if it lies along one of the directions already.
std::vector<DiagramArrow> Diagrams::parts_of(const DiagramArrow& arrow, const Vec3& normal) const {
    std::vector<DiagramArrow> parts;
    const auto add = [&](std::string_view name, const Vec3& value) {
        if (length(value) > 1e-4 * length(arrow.value))
            parts.push_back({fmt::format("{} {}", arrow.name, name), value, arrow.colour, arrow.unit});
    };
    if (components_ == along_surface && normal != Vec3{0}) {
        add("across", dot(arrow.value, normal) * normal);
        add("along", arrow.value - dot(arrow.value, normal) * normal);
    } else if (components_ != whole) {
        add("x", {arrow.value.x, 0, 0});
        add("y", {0, arrow.value.y, 0});
        add("z", {0, 0, arrow.value.z});
    }
    return parts.size() > 1 ? parts : std::vector<DiagramArrow>{};
}

void Diagrams::draw_diagram(const View& view, const Diagram& diagram, LabelPlacer& labels) {
    const auto centre = view.project(diagram.centre);
    if (!centre)
        return;
    const double metres = view.camera.pixel_size(diagram.centre);
    const double full_length = std::min(longest_arrow, 0.22 * view.rect().size().y);
    std::vector<Vec2> ways;
    const auto draw_arrow = [&](const DiagramArrow& arrow, double width) {
        const double size = length(arrow.value);
        const Vec3 shaft =
            size > 0 ? metres * full_length * scales_[arrow.unit].share(size) * arrow.value / size : Vec3{0};
        const Vec2 reach = view.project(diagram.centre + shaft).value_or(*centre) - *centre;
        const Vec2 way = length(reach) > 0.5 ? normalize(reach) : Vec2{0.7, 0.7};
        // Arrows that point the same way lie side by side.
        const auto lane = static_cast<double>(
            std::ranges::count_if(ways, [&](const Vec2& other) { return dot(other, way) > 0.995; }));
        ways.push_back(way);
        const Vec2 aside = lane * lane_width * Vec2{-way.y, way.x};
        const Vec3 start = diagram.centre + metres * (aside.x * view.camera.right() - aside.y * view.camera.up());
        view.line(start, start + 0.85 * shaft, IM_COL32(255, 255, 255, 170), width + 2);
        view.arrow(start, start + shaft, arrow.colour, width);
        labels.add(*centre + aside + way * std::max(length(reach), 14.0), lane > 0 ? normalize(aside) : way,
                   arrow.name + " " + ui::quantity(size, arrow.unit), arrow.colour);
    };
    for (const DiagramArrow& arrow : diagram.arrows)
        draw_arrow(arrow, 3);
    for (const DiagramArrow& arrow : diagram.arrows)
        for (const DiagramArrow& part : parts_of(arrow, diagram.normal))
            draw_arrow(part, 1.2);
    view.dot(diagram.centre, net_colour, 3.5);
}

void Diagrams::draw(Sandbox& sandbox) {
    const Frame& frame = sandbox.frame();
    std::vector<std::size_t> bodies =
        sandbox.overlay_on(diagrams_overlay) ? sandbox.selected() : std::vector<std::size_t>{};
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
        for (const DiagramArrow& arrow : diagrams.emplace_back(diagram_of(frame, body)).arrows)
            greatest[arrow.unit] = std::max(greatest[arrow.unit], length(arrow.value));
    if (frame.tick == 0)
        scales_.clear();
    for (const auto& [unit, value] : greatest)
        scales_[unit].fit(value);
    LabelPlacer labels(sandbox.view);
    for (const Diagram& diagram : diagrams)
        draw_diagram(sandbox.view, diagram, labels);
    labels.draw();
}

void Diagrams::options() {
    ui::choice_field("Components", components_, {"none", "along the axes", "along the surface"});
    ui::switch_field("Acceleration arrow", acceleration_);
    ui::switch_field("Momentum arrow", momentum_);
}

void draw_balances(Sandbox& sandbox) {
    const Frame& frame = sandbox.frame();
    LabelPlacer labels(sandbox.view);
    for (std::size_t k = 0; k < std::min(frame.joints.size(), most_balances); ++k) {
        const SceneJoint& joint = frame.setup->joints[k];
        const JointView& ends = frame.joints[k];
        const auto place = sandbox.view.project(
            mix(ends.anchor_a, joint.kind == JointKind::pulley ? joint.over[0] : ends.anchor_b, 0.5));
        if (!has_length(joint.kind) || ends.broken || !place)
            continue;
        sandbox.want_forces();
        if (frame.forces)
            labels.add(*place + Vec2{6, 0}, {1, 0}, ui::quantity(length(ends.load.force), "N", 4, 1e-6),
                       kind_colours[static_cast<int>(ForceKind::joint)]);
    }
    labels.draw();
}

} // namespace

void add_diagrams(Sandbox& sandbox) {
    const auto diagrams = std::make_shared<Diagrams>();
    sandbox.features.annotations.emplace_back([diagrams](Sandbox& s) { diagrams->draw(s); });
    sandbox.features.overlays.push_back({.name = diagrams_overlay,
                                         .explanation = "The forces on the selected bodies, to one scale",
                                         .options = [diagrams](Sandbox&) { diagrams->options(); }});
    sandbox.features.overlays.push_back({.name = "Spring balances",
                                         .explanation = "The force in each rod, rope and spring",
                                         .draw_flat = draw_balances});
}

} // namespace carom::inline sandbox
