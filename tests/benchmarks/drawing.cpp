// How long the renderer takes over a picture of 1280 x 720, at the quality that the window would choose.
// Usage: drawing [FOLDER], which also saves each picture there.

#include "app/graphics/gl_context.h"
#include "collision/base/random.h"
#include "collision/formula/formula.h"
#include "render/gl/render_target.h"
#include "render/renderer.h"
#include "scenes/io/output_file.h"

#include <epoxy/gl.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <ctime>

namespace carom {
namespace {

constexpr int width = 1280, height = 720;

struct Load {
    std::string name;
    DrawList list;
    Aabb framed;
};

/// Bodies on a jittered lattice, each in a cell of unit side, over the ground. One in `box_every` is a box.
Load heap(std::string name, int side, int layers, int box_every) {
    Load load{std::move(name), {.planes = {{}}}, {{0, 0, 0}, {side, layers, side}}};
    Random random;
    for (int i = 0; i < side * side * layers; ++i) {
        const int x = i % side, z = i / side % side, y = i / (side * side);
        const Vec3 centre = Vec3{x, y, z} + 0.5 + random.in_cube(0.04);
        const Rgba colour = palette_colour(random.below(5));
        if (box_every != 0 && random.below(box_every) == 0)
            load.list.boxes.push_back({{centre}, Vec3{0.44}, colour});
        else
            load.list.spheres.push_back({{centre, random.orientation()}, 0.48, colour});
    }
    return load;
}

Load walled(Load load) {
    for (const Vec3& normal : {Vec3{1, 0, 0}, Vec3{0, 0, 1}}) {
        load.list.planes.push_back({load.framed.min, normal});
        load.list.planes.push_back({load.framed.max, -normal});
    }
    return load;
}

Load close_up(Load load) {
    load.framed = load.framed.grown(-0.27 * load.framed.size().y);
    return load;
}

Load rings(int count) {
    constexpr std::uint32_t around = 96, across = 48;
    auto mesh = std::make_shared<TriangleMesh>();
    const auto index = [](std::uint32_t i, std::uint32_t j) { return i % around * across + j % across; };
    for (std::uint32_t i = 0; i < around; ++i)
        for (std::uint32_t j = 0; j < across; ++j) {
            const double u = 2 * pi * i / around, v = 2 * pi * j / across, radius = 0.36 + 0.13 * std::cos(v);
            mesh->vertices.emplace_back(radius * std::cos(u), 0.13 * std::sin(v), radius * std::sin(u));
            mesh->triangles.push_back({index(i, j), index(i, j + 1), index(i + 1, j)});
            mesh->triangles.push_back({index(i + 1, j), index(i, j + 1), index(i + 1, j + 1)});
        }
    Load load = heap(fmt::format("{} rings", count), 10, count / 100, 0);
    for (const DrawSphere& ball : std::exchange(load.list.spheres, {}))
        load.list.meshes.push_back({mesh, ball.pose, ball.colour});
    return load;
}

Load ray_cast_ring() {
    Load load = rings(100);
    const Formula ring = compile_formula("(sqrt(x^2 + z^2) - 0.36)^2 + y^2 - 0.13^2");
    load.name = "1 ray-cast ring";
    load.list.meshes.resize(1);
    load.list.meshes[0].formula = {std::make_shared<Tape>(ring.tape), {Vec3{-0.5}, Vec3{0.5}}};
    load.framed = {Vec3{0}, Vec3{1}};
    return load;
}

void measure(Renderer& renderer, const Load& load, const char* folder) {
    using Clock = std::chrono::steady_clock;
    constexpr int warm_up = 2, frames = 15;
    Camera camera;
    camera.look_from(ViewSide::corner);
    camera.frame(load.framed);
    std::vector<double> wall, processor;
    for (int frame = -warm_up; frame < frames; ++frame) {
        const auto start = Clock::now();
        const std::clock_t processor_start = std::clock();
        camera.orbit({1, 0});
        renderer.draw(load.list, camera, {0, 0, width, height});
        glFinish();
        if (frame < 0)
            continue;
        wall.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
        processor.push_back(1e3 * static_cast<double>(std::clock() - processor_start) / CLOCKS_PER_SEC);
    }
    std::sort(wall.begin(), wall.end());
    std::sort(processor.begin(), processor.end());
    fmt::print("{:<28}{:>10.1f}{:>10.0f}{:>14.1f}\n", load.name, wall[frames / 2], 1e3 / wall[frames / 2],
               processor[frames / 2]);
    if (folder != nullptr)
        write_file(fmt::format("{}/{}.png", folder, load.name), encode_png(read_framebuffer(width, height)));
}

} // namespace
} // namespace carom

int main(int count, char** arguments) try {
    using namespace carom;
    const OffscreenContext context;
    Renderer renderer;
    RenderTarget target;
    target.resize(width, height, RenderTarget::Layout::window);
    fmt::print("Drawing {} x {} with {} (medians)\n", width, height,
               reinterpret_cast<const char*>(glGetString(GL_RENDERER)));
    fmt::print("{:<28}{:>10}{:>10}{:>14}\n", "scene", "ms", "frames/s", "processor ms");
    for (const Load& load :
         {heap("18 balls and boxes", 3, 2, 3), heap("500 balls", 10, 5, 0), heap("500 boxes", 10, 5, 1), rings(200),
          ray_cast_ring(), walled(heap("10,000 balls", 25, 16, 0)), close_up(heap("10,000 balls, close up", 25, 16, 0)),
          heap("10,000 balls and boxes", 25, 16, 2), heap("100,000 balls", 50, 40, 0)})
        measure(renderer, load, count > 1 ? arguments[1] : nullptr);
} catch (const std::exception& error) {
    fmt::print(stderr, "drawing: {}\n", error.what());
    return 2;
}
