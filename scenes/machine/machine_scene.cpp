#include "scenes/machine/machine_scene.h"

#include "collision/kinematics/part_form.h"
#include "collision/mesh/builders.h"
#include "collision/solid/solid.h"

#include <carom/error.h>

#include <algorithm>
#include <map>
#include <set>

namespace carom::inline scenes {
namespace {

constexpr double drop_height = 0.5;                      ///< m, of loose parts.
constexpr double motor_turning = 3, motor_sliding = 0.1; ///< rad/s and m/s.
constexpr double guide_drag = 0.05, follower_force = 3;  ///< In weights of the link.

class SceneMaker {
public:
    SceneMaker(const AssemblyDocument& document, const Drop& drop) : document_(document), drop_(drop) {
        Aabb whole, upright;
        turn_ = from_rotation_vector({document.options.up.y == 0 ? -pi / 2 : 0, 0, 0});
        for (const Part& part : document.parts)
            whole.include(part.mesh.bounds());
        for (const int part : drop.parts)
            upright.include(
                transformed(transformed(document.parts[part].mesh.bounds(), drop.poses[part]), {Vec3{0}, turn_}));
        scale_ = dropped_size / length(whole.size());
        double lowest = upright.min.y;
        for (const kinematics::LinkJoint& joint :
             is_jointed() ? drop.mechanism->joints : std::vector<kinematics::LinkJoint>{})
            for (const int part : drop.mechanism->links[joint.link].parts)
                if (joint.kind == MateKind::hinge && joint.carrier == 0)
                    lowest = std::min(lowest, (turn_ * joint.axis.origin).y -
                                                  1.05 * (*drop.mechanism->forms)[part].radius_about(joint.axis) *
                                                      length(cross(turn_ * joint.axis.direction, Vec3{0, 1, 0})));
        shift_ = -scale_ * Vec3{upright.centre().x, lowest, upright.centre().z};
        shift_.y += is_jointed() ? 0.01 : drop_height;
        const Vec3 middle = scale_ * upright.centre() + shift_;
        result.scene.presentation.title = document.title;
        result.scene.presentation.camera = SceneCamera{.position = middle + Vec3{1.7, 1.3, 3}, .target = middle};
        result.scene.bodies.push_back(
            {.name = fresh_name("floor"), .shape = plane_shape({0, 1, 0}), .motion = Motion::fixed});
    }

    bool is_jointed() const { return drop_.mechanism && !drop_.mechanism->joints.empty(); }

    /// Returns its index, or -1 if none of the parts goes.
    int add_body(std::span<const int> parts, int namesake, Progress& progress) {
        std::vector<ShapePiece> pieces;
        const Vec3 origin = namesake < 0 ? Vec3{0} : document_.parts[namesake].mesh.bounds().centre();
        for (const int part : parts) {
            if (std::ranges::count(drop_.parts, part) == 0)
                continue;
            progress.report(static_cast<double>(done_++) / static_cast<double>(drop_.parts.size()));
            TriangleMesh mesh = build::moved(document_.parts[part].mesh, -origin);
            for (Vec3& vertex : mesh.vertices)
                vertex *= scale_;
            const ShapePiece piece{.shape = mesh_shape(std::move(mesh)), .colour = drop_.colours[part]};
            const ShapePtr shape = make_shape(piece.shape), whole = with_holes_filled(shape);
            result.filled += whole != shape ? 1 : 0;
            if (whole->volume_properties().volume > 0)
                pieces.push_back(piece);
            else
                ++result.open;
        }
        if (pieces.empty())
            return -1;
        SceneBody body{.name = fresh_name(document_.parts[namesake].name), .colour = pieces[0].colour};
        body.shape = pieces.size() == 1 ? pieces[0].shape : compound_shape(std::move(pieces));
        body.state.position = place(drop_.poses[namesake].to_world(origin));
        body.state.orientation = turn_ * drop_.poses[namesake].orientation;
        result.scene.bodies.push_back(std::move(body));
        return static_cast<int>(result.scene.bodies.size()) - 1;
    }

    void add_machine(Progress& progress) {
        const kinematics::Mechanism& mechanism = *drop_.mechanism;
        std::vector<int> bodies;
        for (const kinematics::Link& link : mechanism.links) {
            if (bodies.emplace_back(add_body(link.parts, link.namesake, progress)) < 0)
                continue;
            SceneBody& body = result.scene.bodies.back();
            body.motion = bodies.size() == 1 ? Motion::fixed : Motion::dynamic;
            body.material.restitution = 0;
            set_friction(body, document_.options.friction);
            moving_mass_ += bodies.size() == 1 ? 0 : body.density * make_shape(body.shape)->volume_properties().volume;
        }
        std::map<int, std::string> made;
        for (int k = 0; k < std::ssize(mechanism.joints); ++k) {
            const kinematics::LinkJoint& joint = mechanism.joints[k];
            // A nut is held by its guide and its thread.
            const bool guided =
                joint.kind == MateKind::cylindrical &&
                std::ranges::any_of(mechanism.joints, [&](const kinematics::LinkJoint& other) {
                    return other.kind == MateKind::slider && (other.link == joint.link || other.link == joint.carrier);
                });
            if (bodies[joint.link] >= 0 && (bodies[joint.carrier] >= 0 || joint.carrier == 0) && !guided)
                made[k] = add_joint(k, bodies[joint.link], bodies[joint.carrier]);
        }
        for (const kinematics::Coupling& coupling : mechanism.couplings) {
            const auto &one = *coupling.rates.begin(), &other = *coupling.rates.rbegin();
            const auto unit = [&](int joint) { return mechanism.joints[joint].kind == MateKind::hinge ? 1 : scale_; };
            if (coupling.rates.size() == 2 && made.contains(one.first) && made.contains(other.first))
                result.scene.joints.push_back(
                    {.name = fresh_name(document_.parts[coupling.parts[0]].name),
                     .kind = JointKind::gear,
                     .joints = {made[one.first], made[other.first]},
                     .ratio = -one.second / other.second * unit(other.first) / unit(one.first)});
        }
    }

    DroppedScene result;

private:
    Vec3 place(const Vec3& point) const { return scale_ * (turn_ * point) + shift_; }

    std::string fresh_name(std::string name) {
        while (!names_.insert(name).second)
            name += "'";
        return name;
    }

    /// Returns its name.
    std::string add_joint(int index, int body, int carrier) {
        const kinematics::LinkJoint& joint = drop_.mechanism->joints[index];
        const bool driven = index == drop_.mechanism->input;
        const Pose& pose = drop_.poses[drop_.mechanism->links[joint.link].namesake];
        const Vec3 anchor = place(pose.to_world(joint.axis.origin));
        const std::vector<SceneBody>& bodies = result.scene.bodies;
        const bool turns = joint.kind == MateKind::hinge;
        SceneJoint made = joint_between(turns ? JointKind::hinge : JointKind::slider, bodies[body],
                                        carrier < 0 ? nullptr : &bodies[carrier], anchor, anchor,
                                        turn_ * (pose.orientation * joint.axis.direction));
        made.name = fresh_name(bodies[body].name + (turns ? " hinge" : " slider"));
        const ShapePtr shape = make_shape(bodies[body].shape);
        const double weight = 9.81 * bodies[body].density * shape->volume_properties().volume;
        // Without some drag, a wheel would coast from one flank of its play to the other.
        made.friction = driven ? 0 : weight * (turns ? 0.005 * dropped_size : guide_drag);
        made.motor_speed = !driven ? 0 : turns ? motor_turning : motor_sliding;
        made.max_force = driven ? 9.81 * moving_mass_ * (turns ? dropped_size / 2 : 2) : 0;
        for (const kinematics::Follower& follower : drop_.mechanism->followers)
            if (follower.joint == index) {
                // A long soft spring, whose force hardly changes over the stroke.
                made.axis_rest = follower.way * (turns ? 90 : dropped_size);
                made.axis_stiffness =
                    follower_force * weight *
                    (turns ? distance(anchor, bodies[body].state.position) + 0.05 * dropped_size : 1 / dropped_size);
            }
        result.scene.joints.push_back(made);
        return made.name;
    }

    const AssemblyDocument& document_;
    const Drop& drop_;
    Quat turn_{1, 0, 0, 0};
    Vec3 shift_{0};
    double scale_ = 1, moving_mass_ = 0;
    std::size_t done_ = 0;
    std::set<std::string> names_;
};

} // namespace

DroppedScene sandbox_scene(const AssemblyDocument& document, const Drop& drop, Progress& progress) {
    progress.begin("Making bodies of the parts");
    SceneMaker maker{document, drop};
    if (maker.is_jointed())
        maker.add_machine(progress);
    else
        for (const int& part : drop.parts)
            maker.add_body({&part, 1}, part, progress);
    if (maker.result.scene.bodies.size() == 1)
        throw Error{"None of the parts that are shown is a closed solid, so there is nothing to drop."};
    return std::move(maker.result);
}

} // namespace carom::inline scenes
