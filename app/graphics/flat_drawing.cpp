#include "app/graphics/flat_drawing.h"

#include <algorithm>

namespace carom::inline app {
namespace {

constexpr double pixels_per_square = 110;

bool is_edge_on(const Camera& camera, const Vec3& normal) {
    return camera.orthographic && std::abs(dot(normal, camera.forward())) < 1e-4;
}

/// From the middle of the picture to beyond its corners.
double view_reach(const Camera& camera) {
    return 0.6 * length(camera.viewport) * camera.pixel_size(camera.target);
}

void add_quad(DrawList& list, const Vec3& corner, const Vec3& u, const Vec3& v, Rgba colour) {
    list.triangles.push_back({{corner, corner + u, corner + u + v}, colour});
    list.triangles.push_back({{corner, corner + u + v, corner + v}, colour});
}

/// Fills what lies behind a plane that is seen edge on, `depth` beyond the camera's target.
void add_section(DrawList& list, const Camera& camera, const DrawPlane& plane, double depth, Rgba fill,
                 const Stroke& edge) {
    const double reach = view_reach(camera), height = dot(camera.target - plane.point, plane.normal);
    const Vec3 along = reach * cross(plane.normal, camera.forward());
    const Vec3 middle = camera.target - height * plane.normal + depth * camera.forward();
    add_quad(list, middle - along, 2.0 * along, -std::max(reach - height, 0.0) * plane.normal, fill);
    list.lines.push_back({middle - along - 0.01 * camera.distance * camera.forward(),
                          middle + along - 0.01 * camera.distance * camera.forward(), edge});
}

void add_upright_grid(DrawList& list, const Camera& camera, double depth) {
    const double spacing = grid_square(camera), reach = view_reach(camera);
    const auto small_squares = std::llround(grid_spacing(camera) / spacing);
    const Vec3 middle = camera.target + depth * camera.forward();
    for (const auto& [across, along] : {std::pair{camera.right(), camera.up()}, {camera.up(), camera.right()}}) {
        const double centre = dot(camera.target, across);
        for (auto k = std::llround((centre - reach) / spacing); static_cast<double>(k) * spacing < centre + reach;
             ++k) {
            const Vec3 point = middle + (static_cast<double>(k) * spacing - centre) * across;
            const Rgba ink = rgb(k == 0 ? 0x8e9aab : k % small_squares == 0 ? 0xc9d1dc : 0xe6eaf0);
            const Vec3 lift = (k == 0 ? 0.02 : k % small_squares == 0 ? 0.01 : 0) * camera.distance * camera.forward();
            list.lines.push_back({point - lift - reach * along, point - lift + reach * along, {ink, 1}});
        }
    }
}

/// A uniform field as a textbook draws it: arrows for the part that lies in the page, and dots or crosses for the part
/// that comes out of it or goes in. The marks lie `offset` of the way between the grid's numbered lines.
void add_field(DrawList& list, const Camera& camera, const Vec3& field, double offset, Rgba ink) {
    if (field == Vec3{0})
        return;
    const double spacing = grid_spacing(camera), pixel = camera.pixel_size(camera.target);
    const Vec3 right = camera.right(), up = camera.up(), way = normalize(field);
    const double inwards = dot(way, camera.forward());
    const Vec3 arrow = 20 * pixel * (way - inwards * camera.forward());
    const Pixel centre{dot(camera.target, right), dot(camera.target, up)}, half = 0.5 * pixel * camera.viewport;
    const Pixel first = (glm::floor((centre - half) / spacing) + offset) * spacing - centre;
    const Stroke stroke{ink, 1.5F};
    for (int column = 0; first.x + column * spacing < half.x; ++column) {
        for (int row = 0; first.y + row * spacing < half.y; ++row) {
            const Vec3 place = camera.target + (first.x + column * spacing) * right + (first.y + row * spacing) * up +
                               camera.distance * camera.forward();
            if (length(arrow) > 2 * pixel)
                list.arrows.push_back({place - arrow, place + arrow, stroke});
            if (std::abs(inwards) < 0.1)
                continue;
            list.add_circle(place, camera.forward(), 7 * pixel, stroke);
            if (inwards < 0)
                list.points.push_back({place, {ink, 4}});
            else
                for (const Vec3& arm : {4.9 * pixel * (right + up), 4.9 * pixel * (right - up)})
                    list.lines.push_back({place - arm, place + arm, stroke});
        }
    }
}

} // namespace

std::optional<ViewSide> side_of(Flat flat) {
    if (flat == Flat::no)
        return std::nullopt;
    return flat == Flat::xy ? ViewSide::front : flat == Flat::xz ? ViewSide::top : ViewSide::right;
}

Vec3 normal_of(Flat flat) {
    return {flat == Flat::yz ? 1 : 0, flat == Flat::xz ? 1 : 0, flat == Flat::xy ? 1 : 0};
}

double grid_spacing(const Camera& camera) {
    const double wanted = pixels_per_square * camera.pixel_size(camera.target);
    const double decade = std::pow(10, std::floor(std::log10(wanted))), leading = wanted / decade;
    return decade * (leading < 1.5 ? 1 : leading < 3.2 ? 2 : leading < 7 ? 5 : 10);
}

double grid_square(const Camera& camera) {
    const double spacing = grid_spacing(camera);
    return spacing / (std::lround(spacing / std::pow(10, std::floor(std::log10(1.1 * spacing)))) == 2 ? 4 : 5);
}

void draw_planes_in_section(DrawList& list, const Frame& frame, const Camera& camera, bool grid) {
    const bool flat =
        camera.orthographic && std::abs(dot(normal_of(frame.setup->world.physics.flat), camera.forward())) > 0.9999;
    const auto in_section = [&](const DrawPlane& plane) { return is_edge_on(camera, plane.normal); };
    if (!flat && std::ranges::none_of(list.planes, in_section))
        return;
    const double reach = view_reach(camera), depth = 2 * camera.distance;
    add_quad(list, camera.target + 1.2 * depth * camera.forward() - reach * (camera.right() + camera.up()),
             2 * reach * camera.right(), 2 * reach * camera.up(), rgb(0xf7f9fb));
    if (grid)
        add_upright_grid(list, camera, 1.1 * depth);
    for (const DrawPlane& plane : list.planes)
        if (in_section(plane))
            add_section(list, camera, plane, depth, mix(plane.colour.value_or(rgb(0x9aa3ad)), rgb(0xffffff), 0.45),
                        {rgb(plane.outline == Outline::selected ? 0xffa630 : 0x4a5566), 2});
    if (flat) {
        add_field(list, camera, frame.setup->world.physics.electric_field, 0.25, rgb(0xe0c27a));
        add_field(list, camera, frame.setup->world.physics.magnetic_field, 0.5, rgb(0xc5a8e6));
    }
    list.planes.clear();
    list.grid = list.shadows = false;
}

void add_fluids(DrawList& list, const Frame& frame, const Camera& camera) {
    const Vec3 gravity = frame.setup->world.physics.gravity;
    const Vec3 up = gravity == Vec3{0} ? Vec3{0, 1, 0} : -normalize(gravity);
    for (const Fluid& fluid : frame.setup->world.physics.fluids) {
        if (fluid.level == infinity)
            continue;
        const Rgba tint = rgb(0x3d8fe0, 0.3);
        if (is_edge_on(camera, up)) {
            add_section(list, camera, {fluid.level * up, up}, -2 * camera.distance, tint, {rgb(0x2a6fc0), 1.5F});
        } else {
            const Vec3 u = 30 * camera.distance * perpendicular(up), v = cross(up, u);
            add_quad(list, camera.target + (fluid.level - dot(camera.target, up)) * up - u - v, 2.0 * u, 2.0 * v, tint);
        }
    }
}

} // namespace carom::inline app
