#include "scenes/assembly/machine_elements.h"

#include <algorithm>
#include <utility>

namespace carom::build {
namespace {

Point polar(double radius, double angle) {
    return {radius * std::cos(angle), radius * std::sin(angle)};
}

double involute(double angle) {
    return std::tan(angle) - angle;
}

/// One ring of a bearing, from its seat to the land beside its groove. The balls' centres are at `centre`.
TriangleMesh raceway(double seat, Point centre, double ball, double half_width, int segments) {
    const double outwards = seat > centre.x ? 1 : -1, chamfer = 0.1 * half_width, half_groove = 0.9;
    const double land = centre.x + outwards * ball * std::cos(half_groove);
    Outline profile{{land, centre.y + half_width},
                    {seat - outwards * chamfer, centre.y + half_width},
                    {seat, centre.y + half_width - chamfer},
                    {seat, centre.y - half_width + chamfer},
                    {seat - outwards * chamfer, centre.y - half_width},
                    {land, centre.y - half_width}};
    for (int k = -2; k <= 2; ++k)
        profile.push_back(centre + Point{outwards, 1} * polar(ball, half_groove * k / 2));
    return revolve(profile, segments);
}

} // namespace

Outline keyed_circle(double radius, int segments, double slot_width, double slot_end) {
    const double half = slot_width / 2, mouth = std::sqrt(radius * radius - half * half);
    Outline outline;
    bool slotted = false;
    for (const Point& point : circle(radius, segments)) {
        if (point.y < mouth)
            outline.push_back(point);
        else if (!std::exchange(slotted, true))
            outline.insert(outline.end(), {{half, mouth}, {half, slot_end}, {-half, slot_end}, {-half, mouth}});
    }
    return outline;
}

Outline gear_outline(int teeth, double module, double backlash) {
    constexpr double pressure_angle = 20 * pi / 180;
    const double pitch_radius = module * teeth / 2, base_radius = pitch_radius * std::cos(pressure_angle);
    const auto half_angle = [&](double radius) {
        return (pi * module / 2 - backlash) / (2 * pitch_radius) + involute(pressure_angle) -
               involute(std::acos(std::min(1.0, base_radius / radius)));
    };
    const std::array radii{pitch_radius - 1.25 * module, pitch_radius - 0.5 * module, pitch_radius + 0.25 * module,
                           pitch_radius + module};
    Outline outline;
    for (int tooth = 0; tooth < teeth; ++tooth) {
        const double middle = pi / 2 + 2 * pi * (tooth + 0.5) / teeth;
        for (const double radius : radii)
            outline.push_back(polar(radius, middle - half_angle(radius)));
        for (auto radius = radii.rbegin(); radius != radii.rend(); ++radius)
            outline.push_back(polar(*radius, middle + half_angle(*radius)));
    }
    return outline;
}

Outline bolt_circle(double radius, int count) {
    Outline centres;
    for (int k = 0; k < count; ++k)
        centres.push_back(polar(radius, 2 * pi * (k + 0.5) / count));
    return centres;
}

TriangleMesh ball_bearing(double bore_radius, double outer_radius, double bottom, double top, int segments) {
    const Point centre{(bore_radius + outer_radius) / 2, (bottom + top) / 2};
    const double ball = 0.3 * (outer_radius - bore_radius), half_width = (top - bottom) / 2;
    std::vector shells{raceway(bore_radius, centre, ball, half_width, segments),
                       raceway(outer_radius, centre, ball, half_width, segments)};
    for (const Point& place : bolt_circle(centre.x, static_cast<int>(2.5 * centre.x / ball)))
        shells.push_back(moved(sphere(ball, 16), {place, centre.y}));
    return joined(shells);
}

TriangleMesh hexagon_screw(double radius, double length, double seat) {
    const double washer = seat + 0.3 * radius;
    return joined({cylinder(radius, seat - length, seat, 24), cylinder(2 * radius, seat, washer, 24),
                   cylinder(1.8 * radius, washer, washer + 1.3 * radius, 6)});
}

TriangleMesh thread_ridge(const Thread& thread) {
    const int steps = thread.turns * thread.segments;
    const double height = thread.tip_radius - thread.root_radius;
    return loft(steps + 1, 4, [&](int step, int corner) {
        const double turn = static_cast<double>(step) / thread.segments;
        const double grown = std::clamp(3 * std::min(turn, thread.turns - turn), 0.02, 1.0);
        const bool at_tip = corner == 1 || corner == 2;
        // The root lies a little inside the core, so that the two leave no crack however they are faceted.
        const double radius = thread.root_radius + height * (at_tip ? grown : -0.05);
        const double width = thread.root_width + (at_tip ? grown * (thread.tip_width - thread.root_width) : 0);
        return Vec3{polar(radius, 2 * pi * turn), thread.pitch * turn + (corner < 2 ? -width : width) / 2};
    });
}

} // namespace carom::build
