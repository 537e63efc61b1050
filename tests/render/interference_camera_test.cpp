#include "render/interference/gl_interference_camera.h"

#include "app/graphics/gl_context.h"
#include "collision/interference/probe.h"
#include "tests/support/test_parts.h"

#include <doctest/doctest.h>

using namespace carom;
using namespace carom::build;

namespace {

struct Studio {
    OffscreenContext context;
    std::unique_ptr<InterferenceCamera> camera = make_gl_interference_camera(true);

    std::string paper_entries(std::vector<TriangleMesh> meshes) const {
        return entries(analysed(as_parts(std::move(meshes)), {.method = InterferenceMethod::paper}, camera.get()));
    }
};

double share_of(const StencilImage& image, int value) {
    return static_cast<double>(std::count(image.values.begin(), image.values.end(), value)) / (800 * 800);
}

} // namespace

TEST_CASE_FIXTURE(Studio, "refined agrees with geometric on random assemblies") {
    std::size_t settled_by_images = 0;
    for (std::uint64_t seed = 1; seed <= 6; ++seed) {
        INFO("seed ", seed);
        Random random{seed};
        const std::vector<Part> parts = random_parts(random, 12);
        AssemblyOptions options{
            .tolerance = random.uniform(0.1, 0.6), .directions = {random.direction()}, .find_directions = false};
        const AssemblyAnalysis refined = analysed(parts, options, camera.get());
        options.method = InterferenceMethod::geometric;
        const AssemblyAnalysis geometric = analysed(parts, options, camera.get());
        CHECK(refined.method == InterferenceMethod::refined);
        CHECK(geometric.settled_by_images == 0);
        for (std::size_t k = 0; k < 8; ++k)
            CHECK(refined.matrices.at(k).entries == geometric.matrices.at(k).entries);
        settled_by_images += refined.settled_by_images;
    }
    CHECK(settled_by_images > 100);
}

TEST_CASE_FIXTURE(Studio, "refined draws nothing for a few parts, where images cannot pay") {
    Random random{1};
    CHECK(analysed(random_parts(random, 6), {}, make_gl_interference_camera().get()).settled_by_images == 0);
}

TEST_CASE_FIXTURE(Studio, "refined is not misled by holes that are smaller than its pixels") {
    // Plates and pins enough for each to be worth drawing.
    std::vector<TriangleMesh> meshes;
    for (int k = 0; k < 8; ++k) {
        meshes.push_back(cylinder(0.5, 20 * k, 20 * k + 10, 12));
        meshes.push_back(extrude(rectangle({-400, -300}, {600, 700}), {{circle(0.5, 12)}}, 20 * k, 20 * k + 10));
    }
    const AssemblyAnalysis analysis = analysed(as_parts(meshes), {.tolerance = 0.05}, camera.get());
    CHECK(analysis.settled_by_images > 0);
    CHECK(entries(analysis, 0, 1) == "222211");
    CHECK(entries(analysis, 0, 15) == "000010");
}

TEST_CASE_FIXTURE(Studio, "the paper method gives the published results, faults included") {
    CHECK(paper_entries(shaft_in_sleeve(4.5)) == "222200");
    CHECK(paper_entries(shaft_in_sleeve(5.005)) == "222211");
    CHECK(paper_entries(shaft_in_sleeve(5.2)) == "222222");
    // Faces that touch exactly fall between the pixels.
    CHECK(paper_entries({box({-1, -1, 0}, {1, 1, 9}), extrude(circle(5, 8), {{rectangle({-1, -1}, {1, 1})}}, 0, 9)}) ==
          "222200");
}

TEST_CASE_FIXTURE(Studio,
                  "a cell's stencil is blue outside the moving part, green inside and red where it is blocked") {
    const CellStencils cell = cell_stencils(cylinder(5, 0, 9, 128), tube(4, 9, 20, 21, 128), {0, 0, 1}, *camera);
    CHECK(cell.entry == Interference::collision);
    CHECK(share_of(cell.before, 0) == doctest::Approx(1 - 0.25 * pi).epsilon(0.002));
    CHECK(share_of(cell.before, 1) == doctest::Approx(0.16 * pi).epsilon(0.002));
    CHECK(share_of(cell.after, 2) < share_of(cell.before, 2));
    CHECK(share_of(cell.after, 2) == doctest::Approx(0.09 * pi).epsilon(0.01));
    CHECK(cell_stencils(cylinder(5, 0, 9, 16), tube(4, 9, 20, 21, 16), {0, 0, -1}, *camera).before.values.empty());
}

TEST_CASE_FIXTURE(Studio, "one depth pass gives the near and the far side") {
    const TriangleMesh block = box({0, 0, 2}, {5, 10, 7});
    camera->set_meshes(std::array{&block});
    const DepthImage image = camera->depth_pass(0, {Mat3{1}, {Vec3{0}, Vec3{10}}, 2, 1});
    CHECK(image.nearest[0] == doctest::Approx(0.2));
    CHECK(image.farthest[0] == doctest::Approx(0.7));
    CHECK(image.nearest[1] > image.farthest[1]);
}
