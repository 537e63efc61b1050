#include "render/draw/coarse_mesh.h"

#include "collision/mesh/builders.h"

#include <doctest/doctest.h>

#include <algorithm>

using namespace carom;

namespace {

Vec3 corner(const ShadedMesh& mesh, std::size_t index) {
    return mesh.vertices[mesh.indices[index]].position;
}

/// A disc of radius one and thickness 0.2, with a rounded rim and many rings of triangles on its flat faces.
ShadedMesh finely_cut_disc() {
    build::Outline profile;
    for (int k = 0; k < 40; ++k)
        profile.emplace_back(0.9 * k / 40, -0.1);
    for (int k = 0; k <= 16; ++k)
        profile.emplace_back(0.9 + 0.1 * std::sin(pi * k / 16), -0.1 * std::cos(pi * k / 16));
    for (int k = 39; k >= 0; --k)
        profile.emplace_back(0.9 * k / 40, 0.1);
    return shade_mesh(build::revolve(profile, 200), Vec3{0});
}

} // namespace

TEST_CASE("a simplified ball keeps near its surface, with its own normals and far fewer triangles") {
    const ShadedMesh fine = shade_mesh(build::sphere(1, 200), Vec3{0});
    for (const float error : {0.002F, 0.01F, 0.03F}) {
        CAPTURE(error);
        const ShadedMesh coarse = simplified(fine, error);
        // Equilateral triangles that sag by the error would number about 5 / error.
        CHECK(static_cast<float>(coarse.indices.size()) / 3 < 10 / error);
        double sag = 0, area = 0, alignment = 1;
        for (std::size_t i = 0; i < coarse.indices.size(); i += 3) {
            const Vec3 a = corner(coarse, i), b = corner(coarse, i + 1), c = corner(coarse, i + 2);
            sag = std::max(sag, 1 - length((a + b + c) / 3.0));
            area += 0.5 * dot(cross(b - a, c - a), normalize(a + b + c));
        }
        for (const auto& [position, normal] : coarse.vertices)
            alignment = std::min<double>(alignment, dot(position, normal));
        CHECK(sag < 3 * error);
        CHECK(area == doctest::Approx(4 * pi).epsilon(3 * error));
        CHECK(alignment > 0.99);
    }
}

TEST_CASE("flat faces are lit as flat after their rounded rim is simplified") {
    const ShadedMesh coarse = simplified(finely_cut_disc(), 0.01F);
    CHECK(coarse.indices.size() / 3 < 600);
    double flat_area = 0;
    for (std::size_t i = 0; i < coarse.indices.size(); i += 3) {
        const Vec3 a = corner(coarse, i), b = corner(coarse, i + 1), c = corner(coarse, i + 2);
        if (length(Vec3{1, 1, 0} * (a + b + c) / 3.0) > 0.75)
            continue;
        flat_area += 0.5 * length(cross(b - a, c - a));
        for (std::size_t k = 0; k < 3; ++k)
            CHECK(coarse.vertices[coarse.indices[i + k]].normal.z * std::copysign(1, a.z) > 0.98);
    }
    CHECK(flat_area > 2);
}

TEST_CASE("a thinned mesh keeps vertices all over its flat faces, and knows where each came from") {
    const ShadedMesh fine = finely_cut_disc(), coarse = thinned(fine, 0.02F);
    CHECK(coarse.indices.size() < fine.indices.size() / 5);
    CHECK(typical_side(coarse) < 0.2);
    for (std::size_t k = 0; k < coarse.vertices.size(); k += 20) {
        const auto original = std::ranges::find(fine.sources, coarse.sources[k]) - fine.sources.begin();
        CHECK(fine.vertices.at(original).position == coarse.vertices[k].position);
    }
}

TEST_CASE("a mesh that is a mere point or line can be simplified") {
    for (const double length : {0.0, 1.0}) {
        TriangleMesh mesh = build::sphere(1, 40);
        for (Vec3& vertex : mesh.vertices)
            vertex *= Vec3{length, 0, 0};
        for (const auto& [position, normal] : simplified(shade_mesh(mesh, Vec3{0}), 0.01F).vertices)
            CHECK(is_finite(Vec3{position + normal}));
    }
}
