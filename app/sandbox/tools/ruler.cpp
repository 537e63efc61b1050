#include "app/sandbox/core/placing.h"
#include "app/sandbox/tools/tools.h"
#include "app/ui/fields.h"
#include "app/ui/widgets.h"

namespace carom::inline sandbox {
namespace {

constexpr ImU32 ruler_colour = IM_COL32(150, 40, 200, 255);

/// An end of the ruler. One that is on a body moves with it.
struct Pin {
    std::string body;
    Vec3 point{0}; ///< In the body's frame, or else the world.

    std::optional<Vec3> place(const Frame& frame) const {
        if (body.empty())
            return point;
        const auto index = frame.bodies->find(body);
        return index ? std::optional(frame.states[*index].pose().to_world(point)) : std::nullopt;
    }
};

class Ruler {
public:
    void use(Sandbox& sandbox);
    void draw(const Sandbox& sandbox) const;
    void options(const Sandbox& sandbox);

private:
    Pin pin_under_pointer(const Sandbox& sandbox) const;
    std::optional<std::pair<Vec3, Vec3>> ends(const Sandbox& sandbox) const;

    std::optional<std::pair<Pin, Pin>> pins_;
    bool to_centres_ = false;
    int scene_ = 0; ///< In which it was laid.
};

Pin Ruler::pin_under_pointer(const Sandbox& sandbox) const {
    const auto& hit = sandbox.hovered();
    const auto index = hit ? sandbox.frame().bodies->find(hit->body) : std::nullopt;
    if (!index)
        return {"", spot_under_pointer(sandbox).point};
    const bool centre = to_centres_ != sandbox.view.pointer().shift;
    return {hit->body, centre ? (*sandbox.frame().bodies)[*index].mass.centre
                              : sandbox.frame().states[*index].pose().to_local(hit->point)};
}

std::optional<std::pair<Vec3, Vec3>> Ruler::ends(const Sandbox& sandbox) const {
    if (!pins_ || scene_ != sandbox.scene_count())
        return std::nullopt;
    const auto from = pins_->first.place(sandbox.frame()), to = pins_->second.place(sandbox.frame());
    return from && to ? std::optional(std::pair{*from, *to}) : std::nullopt;
}

void Ruler::use(Sandbox& sandbox) {
    const Pointer& pointer = sandbox.view.pointer();
    sandbox.shell.hints = {
        {"Left", "measure"}, {"Shift", to_centres_ ? "from surfaces" : "from centres"}, {"Click", "clear"}};
    const Pin pin = pin_under_pointer(sandbox);
    if (pointer.pressed == Button::left) {
        pins_ = {pin, pin};
        scene_ = sandbox.scene_count();
        sandbox.view.capture();
    } else if (pins_ && pointer.held == Button::left) {
        pins_->second = pin;
    } else if (pointer.clicked()) {
        pins_.reset();
    }
    if (const auto place = pin.place(sandbox.frame()); place && pointer.over)
        sandbox.view.dot(*place, ruler_colour);
}

void Ruler::draw(const Sandbox& sandbox) const {
    const auto span = ends(sandbox);
    if (!span)
        return;
    const View& view = sandbox.view;
    const auto& [from, to] = *span;
    view.line(from, to, IM_COL32(255, 255, 255, 160), 4);
    view.line(from, to, ruler_colour, 2);
    view.dot(from, ruler_colour, 4.5);
    view.dot(to, ruler_colour, 4.5);
    view.label(0.5 * (from + to), ui::quantity(distance(from, to), "m"));
}

void Ruler::options(const Sandbox& sandbox) {
    ui::switch_field("From centres", to_centres_);
    const auto span = ends(sandbox);
    if (!span)
        return ui::note("Drag from one point to another. An end that is on a body moves with it.");
    const Vec3 gap = span->second - span->first;
    ui::value_row("Along x", ui::quantity(gap.x, "m"));
    ui::value_row("Along y", ui::quantity(gap.y, "m"));
    ui::value_row("Along z", ui::quantity(gap.z, "m"));
    ui::value_row("Slope", ui::quantity(std::atan2(gap.y, std::hypot(gap.x, gap.z)) * 180 / pi, {}, 3) + "°");
    if (ui::button("Clear##ruler", ui::icon::none, ui::Look::plain, -1))
        pins_.reset();
}

} // namespace

void add_ruler(Sandbox& sandbox) {
    const auto ruler = std::make_shared<Ruler>();
    sandbox.features.tools.push_back({.name = "Ruler",
                                      .icon = ui::icon::ruler,
                                      .shortcut = "M",
                                      .use = [=](Sandbox& s) { ruler->use(s); },
                                      .options = [=](Sandbox& s) { ruler->options(s); },
                                      .starts_group = true});
    sandbox.features.overlays.push_back({.name = "Ruler's reading",
                                         .explanation = "The last measurement, whichever tool is in hand",
                                         .on_at_first = true,
                                         .draw_flat = [=](Sandbox& s) { ruler->draw(s); }});
}

} // namespace carom::inline sandbox
