#include "scenes/assembly/presets.h"

#include "collision/mesh/builders.h"
#include "scenes/assembly/worm_gearbox.h"

namespace carom::inline scenes {
namespace {

std::vector<Part> make_shaft_in_bearing() {
    using namespace build;
    constexpr int segments = 64;

    Outline arch = circle(24, segments);
    arch.resize(segments / 2 + 1);
    arch.insert(arch.end(), {{-24, -16}, {-30, -24}, {30, -24}, {24, -16}});
    const std::vector bolt_holes{circle(4.5, 32, {-41, 0}), circle(4.5, 32, {41, 0})};
    const TriangleMesh foot = extrude(rounded_rectangle({-54, -18}, {54, 18}, 10, 8), bolt_holes, -33, -24);
    const TriangleMesh block = joined({extrude(arch, {{circle(15, segments)}}, -15, 15),
                                       placed(foot, {.orientation = from_rotation_vector({-pi / 2, 0, 0})})});

    const Outline bush{{10, -15}, {15, -15}, {15, 15}, {19, 15}, {19, 18.5}, {18.5, 19}, {10, 19}};
    const Outline shaft{{0, -45}, {9, -45}, {10, -44}, {10, 19}, {14, 19},
                        {14, 26}, {10, 26}, {10, 59},  {9, 60},  {0, 60}};
    return {{"shaft", revolve(shaft, segments), Vec3{0.72, 0.74, 0.77}},
            {"bearing", revolve(bush, segments), Vec3{0.85, 0.62, 0.28}},
            {"pillow block", block, Vec3{0.27, 0.47, 0.62}}};
}

constexpr std::array presets{
    AssemblyPreset{"worm_gearbox", "Worm gearbox", "Sixteen parts that come apart completely, in the right order.",
                   make_worm_gearbox, 0},
    AssemblyPreset{"shaft_in_bearing", "Shaft in a bearing",
                   "The shaft collides sideways and against its collar, and rubs as it slides out.",
                   make_shaft_in_bearing, 2},
};

} // namespace

std::span<const AssemblyPreset> assembly_presets() {
    return presets;
}

const AssemblyPreset* find_assembly_preset(std::string_view name) {
    for (const AssemblyPreset& preset : presets)
        if (name == preset.name)
            return &preset;
    return nullptr;
}

} // namespace carom::inline scenes
