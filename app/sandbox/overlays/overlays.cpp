#include "app/sandbox/overlays/overlays.h"

#include "app/graphics/scene_drawing.h"
#include "app/sandbox/core/placing.h"
#include "app/ui/fields.h"
#include "app/ui/theme.h"

#include <algorithm>
#include <map>

namespace carom::inline sandbox {
namespace {

/// In a larger crowd, marks are drawn for an even share of the bodies, and for the selected one.
constexpr std::size_t most_marked = 1500;
/// In a scene of no more bodies, no arrow is hidden by one.
constexpr std::size_t most_seen_through = 20;
constexpr double impact_glow = 0.35; ///< s, for which an impact stays marked.
constexpr const char* velocities_overlay = "Velocities while running";
constexpr const char* valid_area_overlay = "Edges of the valid area";
constexpr const char* shadows_overlay = "Shadows";

template <class Draw>
void for_marked_bodies(const Sandbox& sandbox, const Draw& draw) {
    const std::size_t count = sandbox.frame().states.size(), stride = count / most_marked + 1;
    for (std::size_t i = 0; i < count; i += stride)
        draw(i);
    if (const auto active = sandbox.active_body(); active && *active % stride != 0)
        draw(*active);
}

void draw_velocities(Sandbox& sandbox, DrawList& list) {
    const Frame& frame = sandbox.frame();
    const double time = arrow_time(sandbox);
    const auto active = sandbox.active_body();
    const bool few = frame.states.size() <= most_seen_through;
    for_marked_bodies(sandbox, [&](std::size_t i) {
        const Vec3 centre = centre_of_mass(frame, i), arrow = time * frame.states[i].velocity;
        if (length(arrow) > 3 * sandbox.view.camera.pixel_size(centre))
            list.arrows.push_back(
                {centre, centre + arrow, {rgb(0x008c84), i == active ? 2.5F : 1.8F, i == active || few}});
    });
}

void draw_trail(const Sandbox& sandbox, std::size_t index, double duration, DrawList& list) {
    const Frame& frame = sandbox.frame();
    const LiveBody& body = (*frame.bodies)[index];
    const auto [first, last] = sandbox.trace().between(frame.time - duration, frame.time);
    Vec3 head = centre_of_mass(frame, index);
    for (std::size_t i = last; i-- > first;) {
        const Sample& sample = sandbox.trace().samples()[i];
        const Sample::Body* past = sample.find(body.id);
        if (past == nullptr)
            return;
        if (distance(head, past->centre) < 3 * sandbox.view.camera.pixel_size(head))
            continue;
        const double freshness = 1 - (frame.time - sample.time) / duration;
        list.lines.push_back({head, past->centre, {rgb(0.8 * body.colour, 0.2 + 0.8 * freshness), 2}});
        head = past->centre;
    }
}

OverlayFeature trails() {
    const auto duration = std::make_shared<double>(3);
    const auto draw = [duration](Sandbox& sandbox, DrawList& list) {
        const auto& samples = sandbox.trace().samples();
        if (samples.empty())
            return;
        for (const Sample::Body& body : samples.back().bodies)
            if (const auto index = sandbox.frame().bodies->find(body.id))
                draw_trail(sandbox, *index, *duration, list);
    };
    return {.name = "Trails",
            .explanation = "Where bodies have been. In a scene of more than 100, only the selected ones leave a trail.",
            .draw = draw,
            .options = [duration](Sandbox&) {
                ui::number_field("Trail length", *duration, {"s", 0.05, 0.1, 120});
            }};
}

/// Arrows are scaled to the largest of their kind, which is 50 points long.
void draw_contacts(Sandbox& sandbox, DrawList& list) {
    const Frame& frame = sandbox.frame();
    const auto mark = [&](const Vec3& point, const Vec3& normal, double share, Rgba colour) {
        const Vec3 upwards = dot(normal, frame.gravity) > 0 ? -normal : normal;
        list.points.push_back({point, {colour, 6, true}});
        if (share > 0.1)
            list.arrows.push_back(
                {point, point + 50 * share * sandbox.view.camera.pixel_size(point) * upwards, {colour, 2, true}});
    };
    double strongest = 0;
    for (const RestingContact& contact : frame.contacts)
        strongest = std::max(strongest, contact.force);
    for (std::size_t i = 0; i < frame.contacts.size(); i += frame.contacts.size() / most_marked + 1)
        mark(frame.contacts[i].point, frame.contacts[i].normal, frame.contacts[i].force / strongest, rgb(0x2040d0));

    const auto [first, last] = sandbox.trace().between(frame.time - impact_glow, frame.time);
    double hardest = 0;
    for (std::size_t i = first; i < last; ++i)
        for (const Impact& impact : sandbox.trace().samples()[i].impacts)
            hardest = std::max(hardest, impact.impulse);
    for (std::size_t i = last; i-- > first && list.points.size() < 2 * most_marked;) {
        const Sample& sample = sandbox.trace().samples()[i];
        const Rgba colour = rgb(0xe01830, 1 - 0.8 * (frame.time - sample.time) / impact_glow);
        for (const Impact& impact : sample.impacts)
            mark(impact.point, impact.normal, impact.impulse / hardest, colour);
    }
}

/// Figures for the selected body's latest impact and for the whole normal force of each body that holds it.
void label_contacts(Sandbox& sandbox) {
    const Frame& frame = sandbox.frame();
    const auto active = sandbox.active_body();
    if (!active)
        return;
    const BodyId id = (*frame.bodies)[*active].id;
    struct Support {
        Vec3 force{0}, moment{0};
        double weight = 0;
    };
    std::map<BodyId, Support> supports;
    for (const RestingContact& contact : frame.contacts) {
        if ((contact.a != id && contact.b != id) || contact.force <= 0)
            continue;
        Support& support = supports[contact.a == id ? contact.b : contact.a];
        support.force += contact.force * contact.normal;
        support.moment += contact.force * contact.point;
        support.weight += contact.force;
    }
    int room = 6;
    for (const auto& [other, support] : supports)
        if (room-- > 0)
            sandbox.view.label(support.moment / support.weight, ui::quantity(length(support.force), "N"));
    const auto [first, last] = sandbox.trace().between(frame.time - impact_glow, frame.time);
    for (std::size_t i = last; i-- > first;)
        for (const Impact& impact : sandbox.trace().samples()[i].impacts)
            if (impact.a == id || impact.b == id)
                return sandbox.view.label(impact.point, ui::quantity(impact.impulse, "N s", 3), ui::colour::bad);
}

void draw_bounds(Sandbox& sandbox, DrawList& list) {
    const Frame& frame = sandbox.frame();
    for_marked_bodies(sandbox, [&](std::size_t i) {
        if (const Aabb box = bounds_of(frame, {&i, 1}); !box.empty())
            list.add_wire_box(box, {}, {rgb(frame.asleep[i] ? 0x606878 : 0x109838), 1.2F});
    });
}

std::vector<Outline> outlines_of(const Sandbox& sandbox) {
    std::vector<Outline> outlines(sandbox.frame().states.size(), Outline::none);
    const bool pointing = sandbox.hovered() && !sandbox.view.pointer().dragged && !sandbox.present_tool().draw;
    if (const auto hovered = pointing ? sandbox.frame().bodies->find(sandbox.hovered()->body) : std::nullopt)
        outlines[*hovered] = Outline::hovered;
    for (const std::size_t index : sandbox.selected())
        outlines[index] = Outline::selected;
    return outlines;
}

} // namespace

void add_overlays(Sandbox& sandbox) {
    const OverlayFeature measures[] = {
        {velocities_overlay, "The arrows always show while the scene is paused", false, draw_velocities},
        trails(),
        {contacts_overlay,
         "Blue: resting contacts and their forces. Red: impacts and their impulses. Select a body for figures.", false,
         draw_contacts, label_contacts},
        {"Bounding volumes", "Each body's box: green while it is awake, grey while it sleeps", false, draw_bounds}};
    auto& all = sandbox.features.overlays;
    all.insert(all.begin(), std::begin(measures), std::end(measures));
    all.push_back({exact_overlay, "Casts rays at each formula itself, in place of drawing the mesh made from it"});
    all.push_back({valid_area_overlay, "They always show while the World panel is open"});
    all.push_back({grid_overlay, "The lines on the ground", true});
    all.push_back({shadows_overlay, "Without a graphics card, drawing is quicker with these off", true});
}

DrawList sandbox_picture(Sandbox& sandbox) {
    const std::vector<Outline> outlines = outlines_of(sandbox);
    DrawList list = draw_list_of(sandbox.frame(), sandbox.view.camera,
                                 {.outlines = outlines,
                                  .exact_formulas = sandbox.overlay_on(exact_overlay),
                                  .valid_area = sandbox.overlay_on(valid_area_overlay) || sandbox.side_panel == "World",
                                  .grid = sandbox.overlay_on(grid_overlay)});
    list.shadows = list.shadows && sandbox.overlay_on(shadows_overlay);
    // Among the arrows of a free-body diagram, that of a velocity would pass for a force.
    if (!sandbox.running() && !sandbox.overlay_on(velocities_overlay) &&
        sandbox.frame().setup->presentation.handout.diagrams.empty() &&
        !(sandbox.hands_off() && sandbox.overlay_on(diagrams_overlay)))
        draw_velocities(sandbox, list);
    if (const DrawHook& draw = sandbox.present_tool().draw)
        sandbox.shell.guarded([&] { draw(sandbox, list); });
    for (const OverlayFeature& overlay : sandbox.features.overlays)
        if (overlay.draw && sandbox.overlay_on(overlay.name))
            sandbox.shell.guarded([&] { overlay.draw(sandbox, list); });
    return list;
}

void draw_flat_overlays(Sandbox& sandbox, const Hook& more) {
    sandbox.view.labels().begin(sandbox.view.canvas(), sandbox.view.rect(), true);
    if (const auto& grab = sandbox.frame().grab) {
        sandbox.view.line(grab->point, grab->target, guide_colour, 2);
        sandbox.view.dot(grab->point, guide_colour, 4);
    }
    for (const Hook& hook : sandbox.features.annotations)
        sandbox.shell.guarded([&] { hook(sandbox); });
    for (const OverlayFeature& overlay : sandbox.features.overlays)
        if (overlay.draw_flat && sandbox.overlay_on(overlay.name))
            sandbox.shell.guarded([&] { overlay.draw_flat(sandbox); });
    if (more)
        more(sandbox);
    sandbox.view.labels().finish();
}

} // namespace carom::inline sandbox
