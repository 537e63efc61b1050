// Times the three interference methods on the assemblies named as arguments, or on the presets and a generated
// assembly of 1,000 parts.
//
//     assembly [--tolerance T] [FOLDER | FILE | PRESET | generated]...

#include "app/graphics/gl_context.h"
#include "collision/disassembly/analyse.h"
#include "collision/interference/tolerance.h"
#include "collision/mesh/builders.h"
#include "render/interference/gl_interference_camera.h"
#include "scenes/assembly/assembly_document.h"
#include "scenes/assembly/presets.h"
#include "scenes/io/text.h"

#include <carom/error.h>
#include <fmt/core.h>
#include <sys/resource.h>

using namespace carom;

namespace {

/// A hundred stacks, each a shaft and nine wheels. Bores rub on shafts whose facets do not match theirs, hubs rest on
/// each other, and the rims of neighbouring stacks interleave.
std::vector<Part> generated_assembly() {
    using namespace build;
    const Outline wheel{{5, 0},  {8, 0},  {8, 1},  {11, 2}, {14, 2}, {15, 1}, {19, 1},
                        {20, 2}, {20, 4}, {19, 5}, {14, 4}, {9, 5},  {8, 12}, {5, 12}};
    const Outline shaft{{0, -4}, {7, -4}, {7, 0}, {5, 0}, {5, 40}, {5, 80}, {5, 114}, {4, 115}, {0, 115}};
    std::vector<Part> parts;
    for (int row = 0; row < 10; ++row) {
        for (int column = 0; column < 10; ++column) {
            const Vec3 foot{34 * column, 34 * row, 6 * ((row + column) % 2)};
            parts.push_back({"shaft", moved(revolve(shaft, 360), foot)});
            for (int level = 0; level < 9; ++level)
                parts.push_back({"wheel", moved(revolve(wheel, 175 + level), foot + Vec3{0, 0, 12 * level})});
        }
    }
    return parts;
}

std::size_t count_triangles(std::span<const Part> parts) {
    std::size_t count = 0;
    for (const Part& part : parts)
        count += part.mesh.triangles.size();
    return count;
}

std::size_t differing_entries(const AssemblyAnalysis& a, const AssemblyAnalysis& b) {
    std::size_t count = 0;
    for (std::size_t way = 0; way < 6; ++way)
        for (std::size_t k = 0; k < a.matrices[way].entries.size(); ++k)
            count += a.matrices[way].entries[k] != b.matrices[way].entries[k] ? 1 : 0;
    return count;
}

void compare_methods(const std::string& source, std::optional<double> tolerance, InterferenceCamera& camera) {
    Progress progress;
    const AssemblyDocument document = open_assembly({&source, 1}, tolerance, progress);
    const double used = tolerance ? *tolerance : default_tolerance(document.parts, surface_errors(document.parts));
    const auto run = [&](InterferenceMethod method) {
        return analyse_assembly(document.parts, {.method = method, .tolerance = used, .find_directions = false},
                                &camera, progress);
    };
    const AssemblyAnalysis paper = run(InterferenceMethod::paper), refined = run(InterferenceMethod::refined),
                           geometric = run(InterferenceMethod::geometric);
    fmt::print("{}: {}, {}, tolerance {}\n", document.title, counted(document.parts.size(), "part"),
               counted(count_triangles(document.parts), "triangle"), used);
    fmt::print("  paper     {:8.3f} s  {} entries differ from geometric\n", paper.seconds,
               differing_entries(paper, geometric));
    fmt::print("  refined   {:8.3f} s  {} differ; {:.1f} times as fast as paper; {} settled by images\n",
               refined.seconds, differing_entries(refined, geometric), paper.seconds / refined.seconds,
               refined.settled_by_images);
    fmt::print("  geometric {:8.3f} s\n", geometric.seconds);
}

void time_generated(InterferenceCamera& camera) {
    const std::vector<Part> parts = generated_assembly();
    Progress progress;
    const AssemblyAnalysis analysis = analyse_assembly(parts, {}, &camera, progress);
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    fmt::print("Generated: {}, {}, tolerance {}\n", counted(parts.size(), "part"),
               counted(count_triangles(parts), "triangle"), analysis.tolerance);
    fmt::print(
        "  refined   {:8.3f} s  {:.3f} s with overlaps and order; {} steps, {} stuck groups; peak memory {} MB\n",
        analysis.seconds, analysis.total_seconds, analysis.sequence.size(), analysis.stuck.size(),
        usage.ru_maxrss / 1024);
}

} // namespace

int main(int count, char** arguments) try {
    std::optional<double> tolerance;
    std::vector<std::string> sources;
    for (int k = 1; k < count; ++k) {
        if (std::string_view{arguments[k]} != "--tolerance")
            sources.emplace_back(arguments[k]);
        else if (++k == count || !(tolerance = parse_number(arguments[k])))
            throw Error{"--tolerance needs a number"};
    }
    if (sources.empty()) {
        for (const AssemblyPreset& preset : assembly_presets())
            sources.emplace_back(preset.name);
        sources.emplace_back("generated");
    }
    const OffscreenContext context;
    const std::unique_ptr<InterferenceCamera> camera = make_gl_interference_camera();
    for (const std::string& source : sources) {
        if (source == "generated")
            time_generated(*camera);
        else
            compare_methods(source, tolerance, *camera);
    }
    return 0;
} catch (const Error& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
}
