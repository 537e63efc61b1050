#pragma once

#include "tests/support/bodies.h"

namespace carom::test {

/// The same bodies in Bullet, with its default solver, no damping and no sleep, for comparison.
/// Bullet multiplies the two bodies' coefficients, so a scene should give all its bodies the same ones.
class BulletWorld {
public:
    BulletWorld(std::span<const BodyDef> bodies, const WorldSettings& settings, bool continuous = false);
    ~BulletWorld();

    /// A ball joint or a hinge.
    void add(const Pin& pin);
    void run(double seconds);
    std::vector<BodyState> states() const;

    /// The deepest point that Bullet's narrow phase finds between two bodies, if they touch.
    static std::optional<Contact> deepest_contact(const BodyDef& a, const BodyDef& b);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace carom::test
