#include "app/report/assembly_pictures.h"

#include "app/report/illustrator.h"
#include "app/report/part_colours.h"
#include "collision/interference/explosion.h"
#include "collision/interference/probe.h"
#include "collision/mesh/triangle_tree.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace carom::inline report {
namespace {

constexpr int overview_width = 880, step_width = 520;
constexpr std::size_t most_balloons = 40, most_arrows = 24;

/// An item's number, and the meshes of a scene that are of it.
using NumberedMeshes = std::pair<int, std::vector<std::size_t>>;

/// Finds places on the solid meshes of a scene that the camera can see.
class Sightings {
public:
    Sightings(const DrawList& scene, const Camera& camera, std::map<const TriangleMesh*, TriangleTree>& trees)
        : scene_(scene), camera_(camera), trees_(trees) {}

    /// Of a sample of each mesh's triangles, the visible one that is most amid the others.
    std::optional<Pixel> of(std::span<const std::size_t> meshes) {
        constexpr std::size_t samples = 60, most_tried = 8;
        for (const std::size_t index : meshes.first(std::min(meshes.size(), most_tried))) {
            const DrawMesh& item = scene_.meshes[index];
            std::vector<Pixel> seen;
            for (std::size_t k = 0; k < item.mesh->triangles.size(); k += item.mesh->triangles.size() / samples + 1) {
                const Triangle t = item.mesh->corners(k);
                if (const Vec3 point = item.pose.to_world((t[0] + t[1] + t[2]) / 3.0); is_visible(point))
                    seen.push_back(camera_.project(point).value_or(Pixel{0}));
            }
            if (seen.empty())
                continue;
            const Pixel mean = std::accumulate(seen.begin(), seen.end(), Pixel{0}) / static_cast<double>(seen.size());
            return std::ranges::min(seen, {}, [&](const Pixel& pixel) { return distance(pixel, mean); }) /
                   camera_.viewport;
        }
        return std::nullopt;
    }

private:
    bool is_visible(const Vec3& point) {
        const Vec3 eye = camera_.eye(), direction = normalize(point - eye);
        return std::ranges::none_of(scene_.meshes, [&](const DrawMesh& item) {
            return item.colour.a == 255 &&
                   trees_.try_emplace(item.mesh.get(), *item.mesh)
                       .first->second.cast_ray({item.pose.to_local(eye), conjugate(item.pose.orientation) * direction},
                                               (1 - 1e-6) * distance(eye, point));
        });
    }

    const DrawList& scene_;
    const Camera& camera_;
    std::map<const TriangleMesh*, TriangleTree>& trees_;
};

/// Two lines that cross are longer together than if their balloons changed places.
void uncross(std::vector<Balloon>& balloons) {
    const auto gain = [](const Balloon& a, const Balloon& b) {
        return distance(a.place, a.anchor) + distance(b.place, b.anchor) - distance(b.place, a.anchor) -
               distance(a.place, b.anchor);
    };
    for (bool changed = true; std::exchange(changed, false);)
        for (Balloon& one : balloons)
            for (Balloon& other : balloons)
                if (gain(one, other) > 1e-9) {
                    std::swap(one.place, other.place);
                    changed = true;
                }
}

/// They stand in a column down the nearer side of the picture. An item that cannot be seen has none.
std::vector<Balloon> balloons_for(std::span<const NumberedMeshes> items, Sightings sightings) {
    std::array<std::vector<Balloon>, 2> sides;
    for (const auto& [number, meshes] : items.first(std::min(items.size(), most_balloons))) {
        if (const std::optional<Pixel> anchor = sightings.of(meshes)) {
            const bool right =
                sides[1].size() < most_balloons / 2 && (anchor->x > 0.5 || sides[0].size() >= most_balloons / 2);
            sides.at(right ? 1 : 0).push_back({number, {right ? 0.96 : 0.04, anchor->y}, *anchor});
        }
    }
    std::vector<Balloon> all;
    for (std::vector<Balloon>& side : sides) {
        std::ranges::sort(side, {}, [](const Balloon& balloon) { return balloon.anchor.y; });
        const double pitch = std::min(0.09, 0.9 / static_cast<double>(side.size() + 1));
        double least = 0.05;
        for (std::size_t k = 0; k < side.size(); ++k) {
            const double most = 0.95 - pitch * static_cast<double>(side.size() - 1 - k);
            side[k].place.y = std::min(std::max(side[k].place.y - 0.04, least), most);
            least = side[k].place.y + pitch;
            all.push_back(side[k]);
        }
    }
    uncross(all);
    return all;
}

class PictureSet {
public:
    explicit PictureSet(const Instructions& instructions)
        : instructions_(instructions), report_(instructions.report()), illustrator_(instructions),
          colours_(part_colours(report_.loaded.parts)), probe_(report_.loaded.parts, report_.analysis) {}

    Illustration overview(bool exploded) {
        const Explosion explosion{report_.loaded.parts,
                                  exploded ? std::span{report_.analysis.sequence} : std::span<const DisassemblyStep>{}};
        const std::vector<Pose> poses = explosion.exploded(1);
        DrawList scene;
        std::vector<NumberedMeshes> items;
        for (const Item& item : report_.analysis.items) {
            items.push_back({instructions_.item_number(item.parts[0]), {}});
            for (const int part : item.parts) {
                items.back().second.push_back(scene.meshes.size());
                scene.meshes.push_back(illustrator_.look(part, colours_[part], poses[part]));
            }
        }
        items.resize(exploded ? items.size() : 0);
        return take(scene, overview_width, illustrator_.usual_eye(), items);
    }

    /// The parts are shown clear of the rest, with arrows to their places.
    Illustration stage(std::size_t index) {
        const Stage& shown = instructions_.stages()[index];
        const Clip& clip = illustrator_.storyboard().clips[index];
        DrawList scene = illustrator_.stage_scene(index, clip.duration);
        std::map<int, std::vector<std::size_t>> numbered;
        for (std::size_t k = 0; k < shown.parts.size(); ++k)
            numbered[instructions_.item_number(shown.parts[k])].push_back(scene.meshes.size() - shown.parts.size() + k);
        std::vector<NumberedMeshes> items(numbered.begin(), numbered.end());
        items.resize(std::min<std::size_t>(items.size(), 8));
        for (const DisassemblyStep& step : instructions_.steps(shown)) {
            const PartTrack& track = *std::ranges::find(clip.tracks, step.move[0], &PartTrack::part);
            if (scene.arrows.size() < most_arrows)
                scene.arrows.push_back({track.keys.back().centre,
                                        track.keys[0].centre,
                                        {rgb(0x1d2733), shown.count > 4 ? 1.2F : 2.5F, true}});
        }
        for (const PartTrack& track : clip.tracks)
            scene.meshes.push_back(illustrator_.look(track.part, with_opacity(Illustrator::accent, 0.25),
                                                     illustrator_.storyboard().pose_at(track, 0)));
        return take(scene, step_width, illustrator_.eye_for(index), items);
    }

    /// See-through, since what is stuck is usually inside.
    Illustration stuck(const StuckGroup& group) {
        DrawList scene;
        for (const int part : group.parts)
            scene.meshes.push_back(
                illustrator_.look(part, with_opacity(palette_colour(static_cast<std::size_t>(part)), 0.55)));
        return take(scene, step_width, illustrator_.usual_eye());
    }

    Illustration overlap(const Overlap& pair) {
        DrawList scene;
        scene.meshes = {illustrator_.look(pair.first, with_opacity(Illustrator::accent, 0.2)),
                        illustrator_.look(pair.second, with_opacity(rgb(0x3f8fdd), 0.2))};
        if (TriangleMesh region = probe_.overlap_region(pair); !region.triangles.empty())
            scene.meshes.push_back(
                {.mesh = std::make_shared<TriangleMesh>(std::move(region)), .colour = rgb(0xd01030)});
        scene.points.push_back({pair.point, {rgb(0x1d2733), 6, true}});
        return take(scene, step_width, illustrator_.usual_eye());
    }

private:
    Illustration take(const DrawList& scene, int width, const Vec3& eye, std::span<const NumberedMeshes> items = {}) {
        const Camera camera = illustrator_.camera_for(scene, eye, width, width * 3 / 4);
        return {encode_png(illustrator_.draw(scene, camera)), balloons_for(items, {scene, camera, trees_})};
    }

    const Instructions& instructions_;
    const AssemblyReport& report_;
    Illustrator illustrator_;
    std::vector<Rgba> colours_;
    AssemblyProbe probe_;
    std::map<const TriangleMesh*, TriangleTree> trees_;
};

} // namespace

AssemblyPictures draw_assembly_pictures(const Instructions& instructions, Progress& progress) {
    progress.begin("Drawing the report");
    const AssemblyReport& report = instructions.report();
    PictureSet set{instructions};
    AssemblyPictures pictures{set.overview(false)};
    const std::size_t stages = instructions.stages().size(), count = std::min(stages, AssemblyPictures::max_stages);
    if (stages > 0)
        pictures.exploded = set.overview(true);
    for (std::size_t k = 0; k < count; ++k) {
        progress.report(static_cast<double>(k) / static_cast<double>(count));
        pictures.stages.push_back(set.stage(stages - 1 - k));
    }
    for (const StuckGroup& group : report.analysis.stuck)
        if (pictures.stuck_groups.size() < AssemblyPictures::max_findings)
            pictures.stuck_groups.push_back(set.stuck(group));
    std::size_t drawn = 0;
    for (const Overlap& overlap : report.listed_overlaps(report.listing))
        pictures.overlaps.push_back(
            !overlap.excused() && drawn++ < AssemblyPictures::max_findings ? set.overlap(overlap) : Illustration{});
    return pictures;
}

} // namespace carom::inline report
