#include "app/report/illustrator.h"

#include "collision/mesh/triangle_tree.h"

#include <algorithm>
#include <map>

namespace carom::inline report {

Illustrator::Illustrator(const Instructions& instructions)
    : instructions_(instructions), storyboard_(instructions, Storyboard::Layout::in_place) {
    // The renderer keeps what it prepared for a mesh for as long as its pointer has an owner.
    const auto owner = std::make_shared<int>();
    for (const Part& part : instructions.report().loaded.parts)
        meshes_.emplace_back(owner, &part.mesh);
}

DrawList Illustrator::stage_scene(std::size_t stage, double time) const {
    constexpr std::size_t most_others = 80;
    const Stage& shown = instructions_.stages()[stage];
    std::map<int, Pose> poses;
    for (const Clip& earlier : std::span{storyboard_.clips}.first(stage))
        for (const auto& [part, pose] : earlier.shifted)
            poses[part] = pose;
    for (const PartTrack& track : storyboard_.clips[stage].tracks)
        poses[track.part] = storyboard_.pose_at(track, time);
    std::vector<int> others = instructions_.steps(shown).back().from;
    if (others.size() > most_others) {
        const Vec3 focus = storyboard_.boxes[shown.parts[0]].centre();
        std::ranges::nth_element(others, others.begin() + most_others, {},
                                 [&](int part) { return distance_squared(storyboard_.boxes[part], focus); });
        others.resize(most_others);
    }
    DrawList scene;
    for (const int part : others)
        scene.meshes.push_back(look(part, muted, poses[part]));
    for (const int part : shown.parts)
        scene.meshes.push_back(look(part, accent, poses[part]));
    return scene;
}

Vec3 Illustrator::usual_eye() const {
    const Vec3& up = instructions_.report().options.up;
    const Vec3 right = up.x == 0 ? Vec3{1, 0, 0} : Vec3{0, 1, 0};
    return 0.85 * right + 0.6 * up + cross(right, up);
}

Vec3 Illustrator::eye_for(std::size_t stage) const {
    const Vec3& direction = instructions_.steps(instructions_.stages()[stage])[0].direction;
    Vec3 eye = usual_eye();
    for (int axis = 0; axis < 3; ++axis)
        eye[axis] = std::abs(direction[axis]) > 0.5 ? std::copysign(eye[axis], direction[axis]) : eye[axis];
    // A movement straight at the eye cannot be seen.
    return dot(normalize(eye), direction) > 0.8 ? eye - 0.6 * dot(eye, direction) * direction : eye;
}

Camera Illustrator::camera_for(const DrawList& scene, const Vec3& eye, int width, int height) const {
    constexpr std::size_t most_samples = 2000;
    std::vector<Vec3> points;
    for (const DrawMesh& item : scene.meshes)
        for (std::size_t k = 0; k < item.mesh->vertices.size(); k += item.mesh->vertices.size() / most_samples + 1)
            points.push_back(item.pose.to_world(item.mesh->vertices[k]));
    Aabb bounds, seen;
    for (const Vec3& point : points)
        bounds.include(point);
    Camera camera{.field_of_view = 0.35, .world_up = instructions_.report().options.up, .viewport = {width, height}};
    camera.look_at(eye, Vec3{0});
    camera.frame(bounds);
    // Parts strung out along a few lines fill little of the box round them all.
    for (const Vec3& point : points)
        seen.include(Vec3{camera.project(point).value_or(Pixel{0}), 0});
    if (!seen.empty()) {
        camera.pan(0.5 * camera.viewport - Pixel{seen.centre()});
        const Pixel share = Pixel{seen.size()} / camera.viewport;
        camera.field_of_view *= std::max({share.x, share.y, 0.1}) / 0.84;
    }
    return camera;
}

Picture Illustrator::draw(DrawList scene, const Camera& camera, DrawQuality quality) {
    scene.grid = scene.shadows = false;
    scene.studio = true;
    return renderer_.picture(scene, camera, static_cast<int>(camera.viewport.x), static_cast<int>(camera.viewport.y),
                             quality);
}

} // namespace carom::inline report
