#include "collision/base/random.h"
#include "collision/shapes/box_box.h"

#include <carom/shape_table.h>

#include <doctest/doctest.h>

#include <algorithm>

using namespace carom;

namespace {

Vec3 closest_on(const Box& box, const Pose& pose, const Vec3& point) {
    return pose.to_world(clamp(pose.to_local(point), -box.half_size(), box.half_size()));
}

} // namespace

TEST_CASE("the distance between two boxes is attained on both, and no plane parts them further") {
    const ShapeTable table = ShapeTable::standard();
    Random random;
    int apart = 0;
    for (int trial = 0; trial < 500; ++trial) {
        const Box a(Vec3{1} + random.in_cube(0.9)), b(Vec3{1} + random.in_cube(0.9));
        const Pose at_a{Vec3{0}, random.orientation()};
        const Pose at_b{random.in_cube(2.5), trial % 5 == 0 ? at_a.orientation : random.orientation()};
        const Contact nearest = *table.nearest({a, at_a}, {b, at_b});
        const auto width = [&](const Box& box, const Pose& pose) {
            return dot(abs(conjugate(pose.orientation) * nearest.normal), box.half_size());
        };
        CHECK(std::abs(dot(at_b.position, nearest.normal) - width(a, at_a) - width(b, at_b) - nearest.separation) <
              1e-7);
        if (nearest.separation > 0) {
            const Vec3 half_gap = nearest.normal * (nearest.separation / 2), p = nearest.point - half_gap,
                       q = nearest.point + half_gap;
            CHECK(length(closest_on(a, at_a, p) - p) + length(closest_on(b, at_b, q) - q) < 1e-4);
            ++apart;
        }
    }
    CHECK(apart > 200);
}

TEST_CASE("a face gives its corners, an edge two points and crossed edges one, whichever shape comes first") {
    const ShapeTable table = ShapeTable::standard();
    const Box cube(Vec3{1});
    const Plane plane({0, 1, 0});
    const double diagonal = std::sqrt(0.5);
    const Quat about_x = from_rotation_vector({pi / 4, 0, 0}), about_z = from_rotation_vector({0, 0, pi / 4});
    const auto count = [&](const Placed& lower, const Placed& upper) {
        std::vector<Contact> up, down;
        table.contacts(lower, upper, 1e-6, up);
        table.contacts(upper, lower, 1e-6, down);
        CHECK(up.size() == down.size());
        for (std::size_t k = 0; k < std::min(up.size(), down.size()); ++k) {
            CHECK(length(up[k].normal - Vec3{0, 1, 0}) + length(down[k].normal + Vec3{0, 1, 0}) < 1e-12);
            CHECK(std::abs(up[k].separation) < 1e-12);
        }
        return up.size();
    };
    CHECK(count({cube, {}}, {cube, {{0, 1, 0}}}) == 4);
    CHECK(count({cube, {}}, {cube, {{0.1, 1, 0}, from_rotation_vector({0, 0.7, 0})}}) == 8);
    CHECK(count({cube, {}}, {cube, {{0, 1, 0}, from_rotation_vector({0, 1e-6, 0})}}) == 4);
    CHECK(count({cube, {}}, {cube, {{0.2, 0.5 + diagonal, 0}, about_x}}) == 2);
    CHECK(count({cube, {Vec3{0}, about_z}}, {cube, {{0, 2 * diagonal, 0}, about_x}}) == 1);
    CHECK(count({plane, {}}, {cube, {{0, 0.5, 0}}}) == 4);
    CHECK(count({plane, {}}, {cube, {{0, diagonal, 0}, about_z}}) == 2);
    CHECK(count({cube, {}}, {cube, {{0, 1.01, 0}}}) == 0);
}

TEST_CASE("the points between two faces reach as far every way as the faces overlap") {
    const ShapeTable table = ShapeTable::standard();
    const Vec3 half{0.18, 0.08, 0.12};
    std::vector<Vec3> corners;
    for (const double x : {-1, 1})
        for (const double y : {-1, 1})
            corners.insert(corners.end(), {half * Vec3{x, y, -1}, half * Vec3{x, y, 1}});
    const Box box(2.0 * half);
    const Hull hull(corners);
    Random random;
    for (int trial = 0; trial < 200; ++trial) {
        CAPTURE(trial);
        const Shape& brick = trial % 2 == 0 ? static_cast<const Shape&>(box) : hull;
        const Pose upper{random.in_cube(1) * Vec3{0.15, 0, 0.1} + Vec3{0, 2 * half.y, 0},
                         from_rotation_vector(random.in_cube(0.004) + Vec3{0, random.uniform(0, pi), 0})};
        std::vector<Contact> contacts;
        table.contacts({brick, {}}, {brick, upper}, 0.01, contacts);
        REQUIRE((contacts.size() >= 3 && contacts.size() <= 8));
        double shortfall = 0;
        for (int sample = 0; sample < 400; ++sample) {
            const Vec3 point = random.in_cube(1) * half * Vec3{1, 0, 1} + Vec3{0, half.y, 0},
                       seen = abs(upper.to_local(point));
            if (seen.x > half.x || seen.z > half.z)
                continue;
            // Square to each pair of points, so that every side of their outline is tried.
            for (const Contact& from : contacts)
                for (const Contact& to : contacts) {
                    const Vec3 way = normalize(cross(Vec3{0, 1, 0}, to.point - from.point) + Vec3{1e-12, 0, 0});
                    const auto along = [&](const Contact& contact) { return dot(contact.point, way); };
                    shortfall = std::max(shortfall, dot(point, way) - along(std::ranges::max(contacts, {}, along)));
                }
        }
        CHECK(shortfall < 0.11 * half.y);
    }
}

TEST_CASE("pairs of boxes that are tested together get the contacts that each gets alone") {
    Random random;
    std::size_t points = 0;
    BoxPairs pairs;
    for (int trial = 0; trial < 300; ++trial) {
        const Box a(Vec3{1} + random.in_cube(0.9)), b(Vec3{1} + random.in_cube(0.9));
        std::vector<std::array<Pose, 2>> poses;
        pairs.clear();
        while (pairs.count() <= trial % boxes::lanes) {
            const Quat turn = random.orientation();
            poses.push_back(
                {Pose{random.in_cube(1), turn}, {random.in_cube(1), trial % 3 == 0 ? turn : random.orientation()}});
            pairs.add({a, poses.back()[0]}, {b, poses.back()[1]});
        }
        for (int k = pairs.count(); k-- > 0;) {
            std::vector<Contact> together, alone;
            pairs.contacts(k, 0.1, together);
            box_box_contacts({a, poses[k][0]}, {b, poses[k][1]}, 0.1, alone);
            CHECK(std::ranges::equal(together, alone, [](const Contact& p, const Contact& q) {
                return p.point == q.point && p.normal == q.normal && p.separation == q.separation;
            }));
            points += alone.size();
        }
    }
    CHECK(points > 500);
}

TEST_CASE("a ray stops where a point would first touch the shape") {
    const ShapeTable table = ShapeTable::standard();
    const Sphere speck(1e-12), sphere(0.8);
    const Box box({1, 2, 0.5});
    const Plane plane({1, 2, 3});
    Random random;
    for (const Shape* shape : std::initializer_list<const Shape*>{&sphere, &box, &plane}) {
        int hits = 0;
        for (int trial = 0; trial < 100; ++trial) {
            const Placed target{*shape, {random.in_cube(0.3), random.orientation()}};
            const Vec3 origin = 4.0 * random.direction();
            const Ray ray{origin, normalize(random.in_cube(1) - origin)};
            if (const auto hit = table.cast_ray(target, ray)) {
                const Contact contact = *table.nearest(target, {speck, {ray.at(hit->distance - 1e-7)}});
                CHECK((contact.separation > 0 && contact.separation < 1e-7));
                CHECK(length(contact.normal - hit->normal) < 1e-6);
                ++hits;
            }
        }
        CHECK(hits > 20);
    }
}
