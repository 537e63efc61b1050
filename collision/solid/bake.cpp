#include "collision/solid/bake.h"

#include "collision/mesh/topology.h"
#include "collision/solid/holes.h"
#include "collision/solid/meshing/simplifier.h"
#include "collision/solid/volume.h"

#include <carom/error.h>
#include <carom/progress.h>
#include <fmt/core.h>

#include <algorithm>

namespace carom {

using namespace solids;

namespace {

void check_bounds(const Aabb& clip) {
    const Vec3 size = clip.size();
    if (!is_finite(clip.min) || !is_finite(clip.max) || !(std::min({size.x, size.y, size.z}) > 0))
        throw Error("a formula's bounds must be finite, and their first corner below their second on every axis");
    if (length(clip.min) + length(clip.max) > 1e9 || length(size) < 1e-9)
        throw Error("a formula's bounds must be between 1e-9 m and 1e9 m across");
}

void check_mesh(const TriangleMesh& mesh) {
    if (!std::ranges::all_of(mesh.vertices, [](const Vec3& vertex) { return length(vertex) < 1e12; }))
        throw Error("a mesh's vertices must be finite, and within 1e12 of the origin");
    for (const auto& triangle : mesh.triangles)
        if (std::ranges::max(triangle) >= mesh.vertices.size())
            throw Error("a triangle refers to a vertex that the mesh does not have");
}

/// A model with very many faces is taken not to be, which only makes its contacts slower.
bool is_convex(const Model& model) {
    constexpr std::size_t most_faces = 3000;
    const double slack = model.tolerance + 1e-6 * model.reach;
    const std::vector<Face>& faces = model.features.faces;
    // The slivers that stand in for a sharp tip face any way, so a very little of the surface may be in doubt.
    double doubt_left = 200 * model.tolerance * model.tolerance;
    for (std::uint32_t k = 0; k < faces.size() && faces.size() <= most_faces && doubt_left >= 0; ++k) {
        const Sheet* sheet = model.features.sheet_of({FeatureId::face, k});
        const SurfacePoint at = sheet ? sheet->anchor : SurfacePoint{faces[k].corners[0], faces[k].normal};
        if (dot(model.outline.farthest(at.normal) - at.position, at.normal) > slack)
            doubt_left -= length(area_normal(faces[k].corners));
    }
    return faces.size() <= most_faces && doubt_left >= 0;
}

/// How far a ray goes before it has left all the shells that it starts in or passes into.
std::optional<double> way_out(const TriangleTree& tree, const Ray& ray) {
    std::vector<std::pair<double, int>> hits;
    int winding = 0;
    tree.for_each_hit(ray, [&](const TriangleTree::Hit& hit, int way) {
        hits.emplace_back(hit.distance, way);
        winding += way;
    });
    std::ranges::sort(hits);
    for (const auto& [distance, way] : hits)
        if ((winding -= way) <= 0)
            return distance;
    return std::nullopt;
}

} // namespace

Bake::Bake(const Tape& tape, const Aabb& clip, Progress& progress) {
    check_bounds(clip);
    progress.begin("Finding the surface");
    const Sampling sampling = sample_surface(implicit.emplace(tape, clip), progress);
    warning = sampling.warning;
    const Vec3& cell = sampling.cell;
    const double widest = std::max({cell.x, cell.y, cell.z});

    progress.begin("Meshing");
    Simplifier simplifier(restore_creases(*implicit, march(*implicit, sampling, progress), widest, progress), widest);
    const FittedMesh full = simplifier.mesh();
    volume = volume_properties_of(full.mesh, full.normals);
    if (volume.volume == 0)
        throw Error("the solid is too thin to resolve: it has no volume");

    // Walls are a cell thick at least, so a mesh within a part of a cell keeps their sides apart.
    progress.begin("Simplifying");
    const Vec3 size = full.mesh.bounds().size();
    const double longest = std::max({size.x, size.y, size.z});
    const Fidelity drawn{std::min(0.001 * longest, 0.1 * widest), 0.2};
    simplifier.simplify(drawn, progress);
    surface = SignedSurface(simplifier.mesh().mesh);
    tolerance = std::min(0.004 * longest, 0.3 * widest);
    simplifier.simplify({tolerance, 0.35}, progress);

    FittedMesh coarse = simplifier.mesh();
    FeatureHulls hulls;
    features = formula_features(*implicit, coarse, tolerance, hulls);
    outline = Outline(std::move(coarse.mesh.vertices));
    if (features.sheets.empty())
        tolerance = 0;
    measure(std::move(hulls), features.sheets.empty() ? 0 : 2 * drawn.distance);
    if (warning.empty() && !features.sheets.empty())
        form = turned_form(*implicit, full, volume);
    else if (warning.empty() && convex)
        form = faceted_form(*implicit, full.mesh, outline.points(), volume);
    beads = form && form->ring ? ring_beads(form->convex) : find_beads(*implicit, features, tolerance);
}

Bake::Bake(TriangleMesh mesh) {
    check_mesh(mesh);
    repair(mesh);
    if (is_closed(mesh))
        volume = volume_properties_of(mesh);
    FeatureHulls hulls;
    features = mesh_features(mesh, volume.volume > 0, hulls);
    if (features.faces.empty())
        throw Error("the mesh has no triangle with an area");
    std::vector<Vec3> corners;
    for (const Tip& tip : features.tips)
        corners.push_back(tip.position);
    outline = Outline(corners.empty() ? mesh.vertices : corners);
    surface = SignedSurface(std::move(mesh));
    measure(std::move(hulls), 0);
    if (convex)
        form = faceted_form(surface.mesh(), volume);
}

const std::shared_ptr<const Bake>& Bake::filled() const {
    std::call_once(filling_, [&] {
        TriangleMesh mesh = volume.volume > 0 ? TriangleMesh{} : surface.mesh();
        const std::size_t holes = fill_small_holes(mesh);
        if (holes == 0)
            return;
        const auto bake = std::make_shared<Bake>(std::move(mesh));
        bake->warning = holes == 1
                            ? "the mesh has a small hole, which is filled to give it a mass"
                            : fmt::format("the mesh has {} small holes, which are filled to give it a mass", holes);
        if (bake->volume.volume > 0)
            filled_ = bake;
    });
    return filled_;
}

void Bake::measure(FeatureHulls hulls, double pad) {
    tree = build_sphere_tree(std::move(hulls));
    bounds = surface.mesh().bounds().grown(pad);
    centre = volume.volume > 0 ? volume.centre : bounds.centre();
    for (const Vec3& vertex : surface.mesh().vertices)
        reach = std::max(reach, length(vertex - centre) + pad);
    half_thickness = 0.05 * reach; // An open sheet has none, so its tolerances go by its size.
    if (volume.volume > 0)
        measure_thickness();
    convex = volume.volume > 0 && is_convex(*this);
}

/// Sounds the solid from points spread evenly over its surface.
void Bake::measure_thickness() {
    constexpr double soundings = 96;
    const TriangleMesh& mesh = surface.mesh();
    double area = 0;
    for (std::size_t k = 0; k < mesh.triangles.size(); ++k)
        area += length(area_normal(mesh.corners(k)));
    std::vector<double> widths;
    double due = 0.5 * area / soundings, deepest = 0;
    for (std::uint32_t k = 0; k < mesh.triangles.size(); ++k) {
        const Triangle t = mesh.corners(k);
        const Vec3 inward = -surface.face_normal(k);
        const Ray ray{(t[0] + t[1] + t[2]) / 3.0 + 1e-7 * reach * inward, inward};
        for (due -= length(area_normal(t)); due < 0; due += area / soundings) {
            const std::optional<double> width = way_out(surface.tree(), ray);
            if (!width || (!implicit && contains(ray.at(-2e-7 * reach)))) // Another shell may bury the face.
                continue;
            widths.push_back(*width + 1e-7 * reach);
            const Vec3 middle = ray.at(0.5 * *width);
            // The middle of a ball is far from all its triangles, which makes the nearest slow to find.
            if (widths.size() % 8 != 1 || !contains(middle))
                continue;
            if (const double room = surface.tree().nearest(middle)->distance; room > deepest) {
                deepest = room;
                core = middle;
            }
        }
    }
    std::ranges::sort(widths);
    if (!widths.empty())
        half_thickness = 0.5 * widths[widths.size() / 5];
}

bool Bake::contains(const Vec3& point) const {
    if (implicit)
        return implicit->inside(point);
    if (volume.volume == 0 || !bounds.contains(point))
        return false;
    // Shells may overlap, so the first triangle that a ray meets does not tell.
    int winding = 0;
    surface.tree().for_each_hit({point, normalize(Vec3{0.5773, 0.6931, 0.4316})},
                                [&](const TriangleTree::Hit&, int way) { winding += way; });
    return winding > 0;
}

Model::Depth Bake::rough_depth(const Vec3& point) const {
    const SignedSurface::Foot foot = *surface.nearest(point);
    const double side = volume.volume == 0 && foot.distance < 0 ? -1 : 1;
    return {side * foot.distance, side * foot.gradient};
}

Model::Depth Bake::depth(const Vec3& point) const {
    const Depth rough = rough_depth(point);
    if (tolerance == 0)
        return rough;
    Depth result = rough;
    Vec3 near = point - rough.distance * rough.outward;
    for (int round = 0; round < 6; ++round) {
        const auto found = implicit->project(near, result.outward, 2 * tolerance);
        if (!found || dot(found->normal, rough.outward) < 0.95)
            break;
        result = {dot(point - found->position, found->normal), found->normal};
        // The foot moves farther than the point is aside, the nearer that is to a centre of curvature.
        const Vec3 aside = point - result.distance * result.outward - found->position;
        if (length(aside) < 1e-6 * reach)
            break;
        const double bend = dot(found->curvature * aside, aside) / length_squared(aside);
        near = found->position + aside / std::max(1 + result.distance * bend, 0.1);
    }
    return result;
}

std::optional<RayHit> Bake::cast_ray(const Ray& ray, double limit) const {
    if (implicit)
        return implicit->cast_ray(ray, limit);
    for (double passed = 0; passed <= limit;) {
        const auto hit = surface.tree().cast_ray({ray.at(passed), ray.direction}, limit - passed);
        if (!hit)
            break;
        const Vec3 normal = surface.face_normal(hit->triangle);
        const double facing = dot(normal, ray.direction);
        if (facing < 0 || (facing > 0 && volume.volume == 0))
            return RayHit{passed + hit->distance, facing < 0 ? normal : -normal};
        passed += hit->distance + 1e-9 * (reach + passed + length(ray.origin));
    }
    return std::nullopt;
}

} // namespace carom
