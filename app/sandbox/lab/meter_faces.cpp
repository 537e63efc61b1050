#include "app/sandbox/lab/meter_faces.h"

#include "app/graphics/joint_drawing.h"
#include "app/ui/fields.h"
#include "app/ui/marks.h"
#include "app/ui/paint.h"
#include "scenes/document/readings.h"
#include "scenes/document/words.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

#include <map>

namespace carom::inline sandbox {
namespace {

constexpr ImU32 meter_colour = IM_COL32(150, 40, 200, 255), gate_colour = IM_COL32(220, 40, 60, 255);
constexpr double arc_radius = 38, barrel_length = 76, barrel_radius = 10; ///< Points.
constexpr Vec2 stopwatch_half{58, 15};

double angle_at_second(std::span<const Vec3> places) {
    const Vec3 u = places[0] - places[1], v = places[2] - places[1];
    return std::atan2(length(cross(u, v)), dot(u, v));
}

void draw_angle(const View& view, std::span<const Vec3> places, const std::string& prefix) {
    const Vec3 corner = places[1], u = places[0] - corner, axis = cross(u, places[2] - corner);
    const double angle = angle_at_second(places), radius = arc_radius * view.camera.pixel_size(corner);
    std::vector<Vec3> arc;
    for (int k = 0; k <= 24 && length(axis) > 0; ++k)
        arc.push_back(corner + radius * (from_rotation_vector(k * angle / 24 * normalize(axis)) * normalize(u)));
    view.path(arc, meter_colour, 2);
    view.label(corner, prefix + ui::quantity(angle * 180 / pi, "°"));
}

void draw_graduations(const View& view, const Vec3& from, const Vec3& to) {
    const double span = distance(from, to), pixel = view.camera.pixel_size(from);
    const Vec3 across = cross(to - from, view.camera.forward());
    if (length(across) == 0 || !(pixel > 0))
        return;
    const double step = std::pow(10, std::ceil(std::log10(6 * pixel)));
    for (int k = 0; k * step <= span && k < 1000; ++k) {
        const Vec3 place = mix(from, to, k * step / span);
        view.line(place, place + (k % 10 == 0 ? 11 : k % 5 == 0 ? 8 : 5) * pixel * normalize(across), meter_colour, 1);
    }
}

/// With the time and the speed that its measures have taken.
std::string gate_caption(const Meter& gate, const Frame& frame) {
    std::string caption = printable(gate.label);
    const std::vector<SceneMeasure>& measures = frame.setup->measures;
    for (std::size_t k = 0; k < measures.size(); ++k)
        if ((measures[k].name == gate.label + "_time" || measures[k].name == gate.label + "_speed") &&
            !std::isnan(frame.measures[k].value))
            caption += "  " + ui::quantity(frame.measures[k].value, printable(measures[k].unit));
    return caption;
}

/// A barrel on the joint's second end, whose scale goes to the next power of ten.
void draw_balance(Sandbox& sandbox, std::size_t joint, const std::string& prefix) {
    const View& view = sandbox.view;
    const JointView& ends = sandbox.frame().joints[joint];
    const auto top = view.project(ends.anchor_b), hook = view.project(ends.anchor_a);
    sandbox.want_forces();
    if (!top || !hook || *top == *hook || !sandbox.frame().forces)
        return;
    const double force = length(ends.load.force), full = std::pow(10, std::ceil(std::log10(std::max(force, 1e-6))));
    const double coil = sandbox.frame().setup->joints[joint].kind == JointKind::spring ? coil_share * ends.length : 0;
    const double radius = std::max(barrel_radius, coil / view.camera.pixel_size(ends.anchor_b) + 2);
    const Vec2 way = normalize(*hook - *top), side = radius * Vec2{-way.y, way.x};
    const Vec2 start = *top + 3.0 * way, end = start + std::min(barrel_length, 0.6 * distance(*top, *hook)) * way;
    ImDrawList& list = view.canvas();
    const auto barrel = [&](const Vec2& to, ImU32 colour) {
        list.AddQuadFilled(to_imgui(start + side), to_imgui(start - side), to_imgui(to - side), to_imgui(to + side),
                           colour);
    };
    barrel(end, IM_COL32_WHITE);
    barrel(mix(start, end, force / full), ui::with_alpha(meter_colour, 0.4));
    list.AddQuad(to_imgui(start + side), to_imgui(start - side), to_imgui(end - side), to_imgui(end + side),
                 meter_colour, 1.5F);
    for (int k = 1; k < 10; ++k) {
        const Vec2 place = mix(start, end, k / 10.0);
        list.AddLine(to_imgui(place + side), to_imgui(place + (k == 5 ? -1 : 0.2) * side), meter_colour);
    }
    view.labels().keep_off_line(start + side / 2.0, end + side / 2.0);
    view.labels().keep_off_line(start - side / 2.0, end - side / 2.0);
    view.labels().add({mix(start, end, 0.5), std::abs(way.y) > 0.5 ? Vec2{1, 0} : Vec2{0, -1}, radius + 5,
                       prefix + ui::quantity(force, "N", 4, 1e-6), IM_COL32_WHITE,
                       ui::with_alpha(ui::colour::bar, 0.85)});
}

/// It runs on the scene's clock, from the start until it is clicked.
struct Stopwatch {
    double started = 0, stopped = infinity;
    Rect face;

    void draw(const Sandbox& sandbox, const Vec3& place) {
        const View& view = sandbox.view;
        const Vec2 centre = view.project(place).value_or(Vec2{-1e4});
        const std::string time = fmt::format("{:.3f} s", std::clamp(sandbox.frame().time, started, stopped) - started);
        const ImU32 ink = stopped == infinity ? ui::colour::text : ui::colour::warning;
        face = {centre - stopwatch_half, centre + stopwatch_half};
        ui::fill(view.canvas(), face, ui::colour::panel, 8);
        ui::draw_icon(view.canvas(), ui::icon::clock, {face.min.x + 16, centre.y}, 18, ink);
        ui::draw_text(view.canvas(), {face.max.x - 9, centre.y}, {1, 0.5}, time, ink, ui::Font::code);
        ui::mark("Stopwatch " + time, face);
        view.labels().keep_off(face);
    }

    void follow(const Sandbox& sandbox) {
        const Pointer& pointer = sandbox.view.pointer();
        const double now = sandbox.frame().time;
        if (now == 0)
            *this = {.face = face};
        else if (pointer.pressed == Button::left && face.contains(pointer.position))
            *this =
                stopped == infinity ? Stopwatch{started, std::max(now, started), face} : Stopwatch{now, infinity, face};
    }
};

/// A ruler's or a protractor's reading in a sample. A body that samples do not follow has no place unless it is static.
std::function<double(const Sample&)> reader_of(Meter meter, const Frame& frame) {
    std::vector<std::optional<BodyId>> ids;
    for (MeterPin& pin : meter.pins) {
        const auto index = frame.bodies->find(pin.body);
        const bool moves = index && (*frame.bodies)[*index].description.motion != Motion::fixed;
        ids.push_back(moves ? std::optional((*frame.bodies)[*index].id) : std::nullopt);
        if (index && !moves)
            pin.point = frame.states[*index].pose().to_world(pin.point);
    }
    return [meter, ids](const Sample& sample) {
        std::vector<Vec3> places;
        for (std::size_t k = 0; k < ids.size(); ++k) {
            const Sample::Body* body = ids[k] ? sample.find(*ids[k]) : nullptr;
            if (ids[k] && !body)
                return std::nan("");
            places.push_back(body ? body->pose.to_world(meter.pins[k].point) : meter.pins[k].point);
        }
        return meter.kind == MeterKind::ruler ? distance(places[0], places[1]) : angle_at_second(places) * 180 / pi;
    };
}

} // namespace

std::vector<Vec3> places_of(const Meter& meter, const Frame& frame) {
    std::vector<Vec3> places;
    for (const MeterPin& pin : meter.pins)
        if (const auto index = frame.bodies->find(pin.body); index || pin.body.empty())
            places.push_back(index ? frame.states[*index].pose().to_world(pin.point) : pin.point);
    return places;
}

std::optional<std::size_t> joint_of(const Meter& balance, const Frame& frame) {
    const std::vector<Vec3> pins = places_of(balance, frame);
    for (std::size_t k = 0; k < frame.joints.size() && pins.size() == 2; ++k) {
        const JointView& ends = frame.joints[k];
        const double miss = std::min(distance(pins[0], ends.anchor_a) + distance(pins[1], ends.anchor_b),
                                     distance(pins[1], ends.anchor_a) + distance(pins[0], ends.anchor_b));
        if (has_length(frame.setup->joints[k].kind) && !ends.broken && miss < 0.02 * distance(pins[0], pins[1]))
            return k;
    }
    return std::nullopt;
}

void draw_meter(Sandbox& sandbox, const Meter& meter) {
    const View& view = sandbox.view;
    const std::vector<Vec3> places = places_of(meter, sandbox.frame());
    const std::string prefix = meter.label.empty() ? "" : printable(meter.label) + " ";
    if (const auto joint = meter.kind == MeterKind::balance ? joint_of(meter, sandbox.frame()) : std::nullopt)
        return draw_balance(sandbox, *joint, prefix);
    const ImU32 colour = meter.kind == MeterKind::gate ? gate_colour : meter_colour;
    view.path(places, colour, 1.6);
    for (const Vec3& place : places)
        view.dot(place, colour, 4);
    if (places.size() < pin_count(meter.kind))
        return;
    if (meter.kind == MeterKind::protractor) {
        draw_angle(view, places, prefix);
    } else if (meter.kind == MeterKind::ruler) {
        draw_graduations(view, places[0], places[1]);
        view.label(0.5 * (places[0] + places[1]), prefix + ui::quantity(distance(places[0], places[1]), "m"));
    } else if (meter.kind == MeterKind::gate && !meter.label.empty()) {
        view.label(places[0].y > places[1].y ? places[0] : places[1], gate_caption(meter, sandbox.frame()));
    }
}

void add_meter_faces(Sandbox& sandbox) {
    const auto watches = std::make_shared<std::map<std::size_t, Stopwatch>>();
    sandbox.features.each_frame.emplace_back([watches](Sandbox& s) {
        for (auto& [index, watch] : *watches)
            watch.follow(s);
    });
    sandbox.features.annotations.emplace_back([watches](Sandbox& s) {
        const std::vector<Meter>& meters = s.frame().setup->presentation.meters;
        for (std::size_t k = 0; k < meters.size(); ++k) {
            if (meters[k].kind != MeterKind::stopwatch)
                draw_meter(s, meters[k]);
            else
                for (const Vec3& place : places_of(meters[k], s.frame()))
                    (*watches)[k].draw(s, place);
        }
    });
}

std::vector<CurveSource> meter_curves(const Frame& frame) {
    std::vector<CurveSource> curves;
    std::size_t number = 0;
    for (const Meter& meter : frame.setup->presentation.meters) {
        ++number;
        const std::string name =
            meter.label.empty() ? fmt::format("{} {}", word_for(meter.kind), number) : printable(meter.label);
        if (meter.kind == MeterKind::ruler || meter.kind == MeterKind::protractor)
            curves.push_back(
                {.name = name, .unit = meter.kind == MeterKind::ruler ? "m" : "°", .read = reader_of(meter, frame)});
        else if (const auto joint = meter.kind == MeterKind::balance ? joint_of(meter, frame) : std::nullopt)
            curves.push_back({name, spelled_name(frame.setup->joints[*joint].name) + ".force", "N"});
    }
    return curves;
}

} // namespace carom::inline sandbox
