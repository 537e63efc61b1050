#include "scenes/document/references.h"
#include "scenes/format/scene_file.h"
#include "scenes/format/table_writers.h"
#include "scenes/io/input_file.h"
#include "scenes/io/output_file.h"

#include <unordered_map>

namespace carom::inline scenes {
namespace {

std::string bodies_text(const Scene& scene, const WriteContext& context) {
    const std::unordered_set<std::string_view> driven = driven_bodies(scene);
    std::string text;
    for (const SceneBody& body : scene.bodies)
        text += body_fields(body, context, driven.contains(body.name)).section("[[body]]");
    return text;
}

std::string joints_text(const Scene& scene) {
    std::unordered_map<std::string_view, const SceneBody*> bodies;
    if (!scene.joints.empty())
        for (const SceneBody& body : scene.bodies)
            bodies[body.name] = &body;
    std::string text;
    for (const SceneJoint& joint : scene.joints)
        text += joint_fields(joint, bodies[joint.a], joint.b.empty() ? nullptr : bodies[joint.b]).section("[[joint]]");
    return text;
}

} // namespace

std::string scene_text(const Scene& scene, const std::string& path) {
    return scene.wording && scene.wording->has_formulas ? decode_text(revised(scene.wording->file, scene, path).bytes)
                                                        : plain_scene_text(scene, path);
}

std::string plain_scene_text(const Scene& scene, const std::string& path) {
    const WriteContext context{folder_for(path)};
    std::string text = TomlFields{}.add("version", format_version).section();
    text += presentation_fields(scene.presentation).section();
    text += world_fields(scene.world).section("[world]");
    if (scene.presentation.camera)
        text += camera_fields(*scene.presentation.camera).section("[camera]");
    text += handout_fields(scene.presentation.handout).section("[handout]");
    for (const SceneParameter& parameter : scene.parameters)
        text += parameter_fields(parameter).section("[[parameter]]");
    text += bodies_text(scene, context);
    for (const ScenePair& pair : scene.pairs)
        text += pair_fields(pair).section("[[pair]]");
    text += joints_text(scene);
    for (const Fluid& fluid : scene.world.physics.fluids)
        text += fluid_fields(fluid).section("[[fluid]]");
    for (const SceneForce& force : scene.forces)
        text += force_fields(force).section("[[force]]");
    for (const Track& track : scene.tracks)
        text += track_fields(track).section("[[track]]");
    for (const Binding& binding : scene.bindings)
        text += binding_fields(binding).section("[[binding]]");
    for (const RiskWatch& watch : scene.watches)
        text += watch_fields(watch).section("[[watch]]");
    for (const SceneMeasure& measure : scene.measures)
        text += measure_fields(measure).section("[[measure]]");
    for (const ScenePlot& plot : scene.presentation.plots)
        text += plot_fields(plot).section("[[plot]]");
    for (const Meter& meter : scene.presentation.meters)
        text += meter_fields(meter).section("[[meter]]");
    return text + script_fields(scene.script, context).section("[script]");
}

void save_scene(const Scene& scene, const std::string& path) {
    write_file(path, scene_text(scene, path));
}

} // namespace carom::inline scenes
