#include "app/sandbox/formula/palette.h"

#include "app/sandbox/core/sandbox.h"
#include "app/ui/paint.h"
#include "collision/formula/formula.h"
#include "collision/solid/solid.h"

namespace carom::inline sandbox {
namespace {

constexpr PaletteSolid solids[] = {
    {"ring", ui::icon::ring,
     "param major = 0.4 in [0.2, 0.7]\n"
     "param minor = 0.1 in [0.03, 0.3]\n"
     "torus(major, minor)"},
    {"cylinder",
     {"E12 6 7 3 M5 6 L5 18 L8 20.4 L12 21 L16 20.4 L19 18 L19 6"},
     "param radius = 0.35 in [0.05, 1]\n"
     "param height = 1 in [0.05, 2]\n"
     "cylinder(radius, height)"},
    {"tube",
     {"E12 6 7 3 E12 6 4 1.3 M5 6 L5 18 L8 20.4 L12 21 L16 20.4 L19 18 L19 6"},
     "param radius = 0.4 in [0.2, 1]\n"
     "param wall = 0.08 in [0.04, 0.2]\n"
     "param height = 1 in [0.05, 2]\n"
     "difference(\n"
     "  cylinder(radius, height),\n"
     "  cylinder(radius - wall, 3))"},
    {"capsule",
     {"A12 8 5 180 360 A12 16 5 0 180 Z"},
     "param radius = 0.22 in [0.05, 0.5]\n"
     "param height = 0.56 in [0, 1]\n"
     "capsule(radius, height)"},
    {"cone",
     {"M12 3 L4 18 L8 20.4 L12 21 L16 20.4 L20 18 Z"},
     "param radius = 0.45 in [0.2, 1]\n"
     "param height = 1 in [0.2, 2]\n"
     "cone(radius, height)"},
    {"ellipsoid",
     {"E12 12 9.5 6"},
     "param a = 0.5 in [0.1, 1]\n"
     "param b = 0.25 in [0.1, 1]\n"
     "param c = 0.35 in [0.1, 1]\n"
     "ellipsoid(a, b, c)"},
    {"pillow",
     {"A9 9 5 180 270 A15 9 5 270 360 A15 15 5 0 90 A9 15 5 90 180 Z"},
     "param n = 4 in [1.5, 12]\n"
     "param b = 0.3 in [0.1, 1]\n"
     "superellipsoid(0.5, b, 0.5, n)"},
    {"bowl",
     {"A12 9 9.5 0 180 E12 9 9.5 3"},
     "param wall = 0.06 in [0.03, 0.2]\n"
     "param rim = 0 in [-0.3, 0.4]\n"
     "intersection(\n"
     "  shell(sphere(0.47), wall),\n"
     "  y - rim, -y - 0.48)"},
    {"twist",
     {"M6 3 L18 3 L15 8 L9 16 L6 21 L18 21 L15 16 L9 8 Z"},
     "param rate = 90 in [-270, 270]\n"
     "param width = 0.5 in [0.1, 1]\n"
     "twist(box(width, 1, 0.3), rate)"},
    {"peanut",
     {"A7.5 12 5.5 35 325 A16.5 12 5.5 215 505"},
     "param apart = 0.25 in [0, 0.6]\n"
     "param width = 0.15 in [0, 0.5]\n"
     "ball = sphere(0.25)\n"
     "blend(move(ball, -apart, 0, 0),\n"
     "  move(ball, apart, 0, 0), width)"},
    {"apple",
     {"A12 13 8 305 595 L12 8 Z M12 8 L13.5 3"},
     "param reach = 0.4 in [0.1, 0.6]\n"
     "param depth = 0.15 in [-0.3, 0.3]\n"
     "dent(sphere(0.5), 0, 0.5, 0,\n"
     "  reach, depth)"},
    {"gyroid",
     {"O12 12 9.5 A8 9 3 180 360 A14 9 3 180 0 A10 15 3 180 0 A16 15 3 180 330"},
     "param period = 0.7 in [0.4, 1.2]\n"
     "param wall = 0.08 in [0.04, 0.2]\n"
     "intersection(box(1, 1, 1),\n"
     "  gyroid(period, wall))"},
};

void offer(Sandbox& sandbox, const PaletteSolid& solid) {
    sandbox.shell.jobs.start("Making a solid", [&sandbox, &solid](Progress& progress) -> Jobs::Finish {
        SolidSource source{.formula = solid.formula, .bounds = {Vec3{-1}, Vec3{1}}};
        source.shape = Solid::from_tape(compile_formula(source.formula).tape, source.bounds, &progress);
        return [&sandbox, body = SceneBody{solid.name, function_shape(std::move(source))}] {
            sandbox.offer_to_spawn(body);
        };
    });
}

} // namespace

std::span<const PaletteSolid> palette_solids() {
    return solids;
}

void draw_palette(Sandbox& sandbox) {
    constexpr int columns = 4;
    constexpr double gap = 4;
    const Vec2 size{(ui::room().x - (columns - 1) * gap) / columns, 52};
    int count = 0;
    for (const PaletteSolid& solid : solids) {
        if (count++ % columns != 0)
            ImGui::SameLine(0, gap);
        const ui::Area tile((std::string("Add ") + solid.name).c_str(), size);
        const bool in_hand = sandbox.tool() == custom_spawn_tool && sandbox.spawn_body().name == solid.name;
        ui::fill(tile.list, tile.rect,
                 in_hand        ? ui::colour::accent
                 : tile.hovered ? ui::colour::hovered
                                : ui::colour::field);
        ui::draw_icon(tile.list, solid.icon, tile.rect.centre() - Vec2{0, 7}, 24, ui::colour::text);
        ui::draw_text(tile.list, tile.rect.centre() + Vec2{0, 15}, {0.5, 0.5}, solid.name, ui::colour::text,
                      ui::Font::small);
        if (tile.clicked)
            offer(sandbox, solid);
    }
}

} // namespace carom::inline sandbox
