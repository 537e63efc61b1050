#include "collision/solid/contact/flat_ground.h"

#include "collision/solid/bake.h"
#include "collision/solid/contact/placed_model.h"
#include "collision/solid/solid.h"

namespace carom {

using namespace solids;

namespace {

/// The features of a model within a ball.
class Patch {
public:
    Patch(const Model& model, const Vec3& centre, double radius) : model_(model), centre_(centre), radius_(radius) {}

    /// Whether those under a node are all faces in the plane of `face`, which is the first that is found.
    bool is_flat(const SphereNode& node) {
        const double rounding = 1e-5 * (model_.reach + radius_);
        for (unsigned k = 0; k < node.count; ++k) {
            const Bound bound = node.child(k);
            const Vec3 beyond = abs((centre_ - model_.tree.origin - Vec3{bound.centre}) * Mat3{bound.axes});
            if (length(glm::max(beyond - Vec3{bound.half}, 0.0)) < radius_ + rounding &&
                !(bound.id.kind == FeatureId::node ? is_flat(model_.tree.nodes[bound.id.index]) : admits(bound.id)))
                return false;
        }
        return true;
    }

    const Face* face = nullptr;

private:
    bool is_within(const Vec3& point) const { return length_squared(point - centre_) < radius_ * radius_; }

    bool admits(FeatureId id) {
        const Features& features = model_.features;
        if (id.kind == FeatureId::tip)
            return !is_within(features.tips[id.index].position);
        if (id.kind == FeatureId::crease) {
            const Vec3 &from = features.creases[id.index].controls[0], &to = features.creases[id.index].controls[3];
            return !is_within(glm::mix(from, to, closest_on_segment(from, to, centre_)));
        }
        const Face& other = features.faces[id.index];
        if (!is_within(closest_on_triangle(other.corners, centre_).point))
            return true;
        face = face ? face : &other;
        return std::abs(dot(other.corners[0] - face->corners[0], face->normal)) < 1e-9 * model_.reach &&
               length(cross(other.normal, face->normal)) < 1e-9;
    }

    const Model& model_;
    Vec3 centre_;
    double radius_;
};

} // namespace

std::optional<FlatGround> flat_ground(const Placed& body, const Placed& mesh, double margin) {
    if (mesh.shape.kind() != ShapeKind::solid || !(body.shape.reach() < mesh.shape.reach()))
        return std::nullopt;
    const auto& solid = static_cast<const Solid&>(mesh.shape);
    const Bake& bake = *solid.bake();
    if (bake.tolerance > 0)
        return std::nullopt;
    const Frame frame = Frame::of(mesh.pose, solid.scale());
    const Vec3 centre = frame.own_point(body.pose.to_world(body.shape.volume_properties().centre));
    Patch patch(bake, centre, (body.shape.reach() + std::max(margin, 0.0)) / frame.scale);
    if (!patch.is_flat(bake.tree.nodes.front()) || !patch.face)
        return std::nullopt;
    const Vec3& point = patch.face->corners[0];
    const double height = dot(centre - point, patch.face->normal);
    const Vec3 normal = !solid.closed() && height < 0 ? -patch.face->normal : patch.face->normal;
    return FlatGround{frame.point(centre - height * patch.face->normal), frame.direction(normal)};
}

} // namespace carom
