#include "app/report/assembly_pictures.h"

#include "collision/interference/choices.h"
#include "collision/interference/explosion.h"
#include "render/renderer.h"

#include <algorithm>
#include <utility>

namespace carom::inline report {
namespace {

constexpr Rgba accent = rgb(0xf07f2e), muted = rgb(0xb9c2cc);
constexpr int overview_width = 880, step_width = 520;

class Illustrator {
public:
    explicit Illustrator(std::span<const Part> parts) : parts_(parts) {
        // The renderer keeps what it prepared for a mesh for as long as its pointer has an owner.
        const auto owner = std::make_shared<int>();
        for (const Part& part : parts)
            meshes_.emplace_back(owner, &part.mesh);
    }

    std::string overview(std::span<const int> members, std::span<const Pose> poses = {}) {
        for (const int part : members)
            add(part, own_colour(part), poses.empty() ? Pose{} : poses[part]);
        return take(overview_width, usual_eye);
    }

    /// The moving parts are shown clear of the rest, with an arrow from where they stood.
    std::string step(const DisassemblyStep& step) {
        const Explosion explosion{parts_, {&step, 1}};
        const std::vector<Pose> poses = explosion.poses(1);
        const Vec3& travel = explosion.travel(0);
        Aabb start;
        for (const int part : step.from)
            add(part, muted, poses[part]);
        for (const int part : step.move) {
            add(part, accent, poses[part]);
            add(part, with_opacity(accent, 0.25));
            start.include(
                transformed(parts_[part].mesh.bounds(), {poses[part].position - travel, poses[part].orientation}));
        }
        const double past = 0.5 * dot(start.size(), abs(step.direction)) + 0.12 * length(bounds_.size());
        const Vec3 tip = start.centre() + travel + past * step.direction;
        list_.arrows.push_back({start.centre(), tip, {rgb(0x1d2733), 2.5F, true}});
        bounds_.include(tip);
        // The eye goes round to the side on which the parts come out.
        Vec3 eye = usual_eye;
        for (int axis = 0; axis < 3; ++axis)
            eye[axis] *= step.direction[axis] < -0.5 ? -1 : 1;
        return take(step_width, eye);
    }

    /// See-through, since what is stuck is usually inside.
    std::string stuck(const StuckGroup& group) {
        for (const int part : group.parts)
            add(part, with_opacity(palette_colour(static_cast<std::size_t>(part)), 0.55));
        return take(step_width, usual_eye);
    }

private:
    static constexpr Vec3 usual_eye{0.85, 0.6, 1};

    Rgba own_colour(int part) const {
        return parts_[part].colour ? rgb(*parts_[part].colour) : palette_colour(static_cast<std::size_t>(part));
    }

    void add(int part, Rgba colour, const Pose& pose = {}) {
        list_.meshes.push_back({.mesh = meshes_[part], .pose = pose, .colour = colour});
        bounds_.include(transformed(parts_[part].mesh.bounds(), pose));
    }

    /// Parts strung out along a few lines fill little of the box round them all.
    void close_in(Camera& camera) const {
        Aabb seen;
        const auto see = [&](const Vec3& point) { seen.include(Vec3{camera.project(point).value_or(Pixel{0}), 0}); };
        for (const DrawMesh& item : list_.meshes)
            for (const Vec3& vertex : item.mesh->vertices)
                see(item.pose.to_world(vertex));
        for (const DrawLine& arrow : list_.arrows)
            see(arrow.to);
        if (seen.empty())
            return;
        camera.pan(0.5 * camera.viewport - Pixel{seen.centre()});
        const Pixel share = Pixel{seen.size()} / camera.viewport;
        camera.field_of_view *= std::max({share.x, share.y, 0.1}) / 0.88;
    }

    std::string take(int width, const Vec3& eye) {
        const int height = width * 3 / 4;
        Camera camera{.field_of_view = 0.35, .viewport = {width, height}};
        camera.look_at(eye, Vec3{0});
        camera.frame(std::exchange(bounds_, {}));
        close_in(camera);
        list_.grid = list_.shadows = false;
        list_.studio = true;
        return encode_png(renderer_.picture(std::exchange(list_, {}), camera, width, height));
    }

    std::span<const Part> parts_;
    std::vector<std::shared_ptr<const TriangleMesh>> meshes_;
    Renderer renderer_;
    DrawList list_;
    Aabb bounds_;
};

} // namespace

AssemblyPictures draw_assembly_pictures(std::span<const Part> parts, const AssemblyOptions& options,
                                        const AssemblyAnalysis& analysis, Progress& progress) {
    progress.begin("Drawing the report");
    Illustrator illustrator{parts};
    const std::vector<int> members = parts_in(units_of(parts.size(), options));
    const std::span<const DisassemblyStep> sequence = analysis.sequence;

    AssemblyPictures pictures{illustrator.overview(members)};
    if (!sequence.empty())
        pictures.exploded = illustrator.overview(members, Explosion{parts, sequence}.exploded(1));
    const std::size_t count = std::min(sequence.size(), AssemblyPictures::max_steps);
    for (const DisassemblyStep& step : sequence.first(count)) {
        progress.report(static_cast<double>(pictures.steps.size()) / static_cast<double>(count));
        pictures.steps.push_back(illustrator.step(step));
    }
    for (const StuckGroup& group : analysis.stuck)
        if (pictures.stuck_groups.size() < AssemblyPictures::max_groups)
            pictures.stuck_groups.push_back(illustrator.stuck(group));
    return pictures;
}

} // namespace carom::inline report
