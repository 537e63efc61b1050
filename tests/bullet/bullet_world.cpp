#include "tests/bullet/bullet_world.h"

#include "collision/shapes/convex.h"
#include "collision/solid/solid.h"

#include <btBulletDynamicsCommon.h>

#include <utility>

namespace carom::test {
namespace {

btVector3 to_bullet(const Vec3& v) {
    return {static_cast<btScalar>(v.x), static_cast<btScalar>(v.y), static_cast<btScalar>(v.z)};
}

Vec3 from_bullet(const btVector3& v) {
    return {v.x(), v.y(), v.z()};
}

/// Bullet gets its own shape for a hull, and for a capsule or cylinder about the y axis.
std::unique_ptr<btCollisionShape> to_bullet(const convex::Convex& form) {
    const double radius = form.frustum.radii[0], half = form.frustum.half_height;
    if (form.polytope) {
        auto hull = std::make_unique<btConvexHullShape>();
        for (const Vec3& vertex : form.mesh().vertices)
            hull->addPoint(to_bullet(vertex));
        // Its margin lies outside the vertices, and is 4 cm unless it is set.
        hull->setMargin(static_cast<btScalar>(0.01 * form.half_thickness()));
        return hull;
    }
    if (form.rounding > 0)
        return std::make_unique<btCapsuleShape>(static_cast<btScalar>(form.rounding), static_cast<btScalar>(2 * half));
    return std::make_unique<btCylinderShape>(to_bullet(Vec3{radius, half, radius}));
}

std::unique_ptr<btCollisionShape> to_bullet(const Shape& shape) {
    if (shape.kind() == ShapeKind::solid)
        return to_bullet(*static_cast<const Solid&>(shape).convex());
    if (shape.kind() == ShapeKind::sphere)
        return std::make_unique<btSphereShape>(static_cast<btScalar>(shape.reach()));
    if (shape.kind() == ShapeKind::box)
        return std::make_unique<btBoxShape>(to_bullet(static_cast<const Box&>(shape).half_size()));
    return std::make_unique<btStaticPlaneShape>(to_bullet(static_cast<const Plane&>(shape).normal()), 0);
}

} // namespace

struct BulletWorld::Parts {
    std::vector<std::unique_ptr<btCollisionShape>> shapes;
    std::vector<std::unique_ptr<btRigidBody>> bodies;
    btRigidBody fixed{0, nullptr, nullptr}; ///< The world, for joints.
    std::vector<std::unique_ptr<btTypedConstraint>> pins;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broad_phase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world{&dispatcher, &broad_phase, &solver, &configuration};
    double step = 0;
};

BulletWorld::BulletWorld(std::span<const BodyDef> bodies, const WorldSettings& settings, bool continuous)
    : parts_(std::make_unique<Parts>()) {
    parts_->step = settings.step;
    parts_->world.setGravity(to_bullet(settings.gravity));
    for (const BodyDef& definition : bodies) {
        btCollisionShape& shape = *parts_->shapes.emplace_back(to_bullet(*definition.shape));
        const double weight =
            definition.mass.value_or(definition.density * definition.shape->volume_properties().volume);
        const auto mass = static_cast<btScalar>(definition.motion == Motion::dynamic ? weight : 0);
        btVector3 inertia{0, 0, 0};
        if (mass > 0)
            shape.calculateLocalInertia(mass, inertia);

        btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, &shape, inertia);
        const glm::quat q{definition.state.orientation};
        info.m_startWorldTransform = btTransform({q.x, q.y, q.z, q.w}, to_bullet(definition.state.position));
        info.m_friction = static_cast<btScalar>(std::sqrt(definition.material.friction));
        info.m_restitution = static_cast<btScalar>(std::sqrt(definition.material.restitution));
        btRigidBody& body = *parts_->bodies.emplace_back(std::make_unique<btRigidBody>(info));
        body.setLinearVelocity(to_bullet(definition.state.velocity));
        body.setAngularVelocity(to_bullet(definition.state.spin));
        if (mass > 0)
            body.setActivationState(DISABLE_DEACTIVATION);
        if (continuous && mass > 0) {
            const auto size = static_cast<btScalar>(definition.shape->half_thickness());
            body.setCcdMotionThreshold(size);
            body.setCcdSweptSphereRadius(0.9F * size);
        }
        parts_->world.addRigidBody(&body);
    }
}

BulletWorld::~BulletWorld() {
    // The world's own clean-up searches every pair for every body, which takes minutes for a large pile.
    btBroadphasePairArray& pairs = parts_->broad_phase.getOverlappingPairCache()->getOverlappingPairArray();
    while (pairs.size() > 0)
        parts_->broad_phase.getOverlappingPairCache()->removeOverlappingPair(
            pairs[pairs.size() - 1].m_pProxy0, pairs[pairs.size() - 1].m_pProxy1, &parts_->dispatcher);
}

void BulletWorld::add(const Pin& pin) {
    btRigidBody &a = *parts_->bodies[pin.a], &b = pin.b < 0 ? parts_->fixed : *parts_->bodies[pin.b];
    const auto point = [&](const btRigidBody& body) { return body.getWorldTransform().invXform(to_bullet(pin.at)); };
    const auto axis = [&](const btRigidBody& body) {
        return to_bullet(pin.axis) * body.getWorldTransform().getBasis();
    };
    if (pin.kind == JointKind::hinge)
        parts_->pins.push_back(std::make_unique<btHingeConstraint>(a, b, point(a), point(b), axis(a), axis(b)));
    else
        parts_->pins.push_back(std::make_unique<btPoint2PointConstraint>(a, b, point(a), point(b)));
    parts_->world.addConstraint(parts_->pins.back().get(), true);
}

void BulletWorld::run(double seconds) {
    for (long left = std::lround(seconds / parts_->step); left > 0; --left)
        parts_->world.stepSimulation(static_cast<btScalar>(parts_->step), 0);
}

std::vector<BodyState> BulletWorld::states() const {
    std::vector<BodyState> all;
    for (const auto& body : parts_->bodies) {
        const btQuaternion q = body->getOrientation();
        all.push_back({from_bullet(body->getCenterOfMassPosition()), Quat{q.w(), q.x(), q.y(), q.z()},
                       from_bullet(body->getLinearVelocity()), from_bullet(body->getAngularVelocity())});
    }
    return all;
}

std::optional<Contact> BulletWorld::deepest_contact(const BodyDef& a, const BodyDef& b) {
    const BulletWorld two(std::array{a, b}, {});
    Parts& parts = *two.parts_;
    // Bullet rounds a box's edges by its margin.
    for (const auto& shape : parts.shapes)
        if (shape->getShapeType() == BOX_SHAPE_PROXYTYPE)
            shape->setMargin(0);
    // Within this distance Bullet would let a shallow point replace a deeper one.
    const btScalar merging = std::exchange(gContactBreakingThreshold, 1e-5F);
    parts.world.performDiscreteCollisionDetection();
    gContactBreakingThreshold = merging;
    std::optional<Contact> deepest;
    for (int m = 0; m < parts.dispatcher.getNumManifolds(); ++m) {
        const btPersistentManifold& manifold = *parts.dispatcher.getManifoldByIndexInternal(m);
        const double sign = manifold.getBody0() == parts.bodies[0].get() ? -1 : 1;
        for (int k = 0; k < manifold.getNumContacts(); ++k)
            if (const btManifoldPoint& point = manifold.getContactPoint(k);
                point.getDistance() < (deepest ? deepest->separation : 0))
                deepest = {from_bullet((point.getPositionWorldOnA() + point.getPositionWorldOnB()) / 2),
                           from_bullet(point.m_normalWorldOnB) * sign, point.getDistance()};
    }
    return deepest;
}

} // namespace carom::test
