// Drops a ball through 2 m, and prints its first impact.
#include <carom/error.h>
#include <carom/world.h>

#include <cstdio>

int main() {
    using namespace carom;
    World world;
    world.add_body({.shape = std::make_shared<Plane>(Vec3{0, 1, 0}), .motion = Motion::fixed});
    const BodyId ball = world.add_body(
        {.shape = std::make_shared<Sphere>(0.1), .state = {.position = {0, 2.1, 0}}, .material = {.restitution = 0.8}});

    while (world.impacts().empty() && world.time() < 1)
        world.step();
    for (const Impact& impact : world.impacts())
        std::printf("impact at %.6f s and %.6f m/s\n", impact.time, impact.speed);

    world.remove_body(ball);
    try {
        world.state(ball);
    } catch (const Error& error) {
        std::printf("refused: %s\n", error.what());
    }
}
