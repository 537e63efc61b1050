#include "collision/base/random.h"
#include "collision/solid/bake.h"
#include "collision/solid/contact/collector.h"
#include "collision/solid/contact/tree_search.h"
#include "collision/solid/solid.h"

#include <doctest/doctest.h>

#include <algorithm>

using namespace carom;
using namespace carom::solids;

namespace {

std::vector<FeatureId> features_of(const Model& model) {
    std::vector<FeatureId> ids;
    for (const SphereNode& node : model.tree.nodes)
        for (const FeatureId id : std::span{node.ids}.first(node.count))
            if (id.kind != FeatureId::node)
                ids.push_back(id);
    return ids;
}

std::vector<ContactPoint> contacts_of_all_features(const PlacedModel& a, const PlacedModel& b, const Query& query) {
    ContactCollector collector(query, false);
    const std::vector<FeatureId> of_b = features_of(b.model);
    for (const FeatureId on_a : features_of(a.model))
        for (const FeatureId on_b : of_b)
            collector.add(a, on_a, b, on_b);
    return collector.found;
}

} // namespace

TEST_CASE("the trees of two solids lead to every dip in their separation that trying all their features finds") {
    std::vector<ShapePtr> shapes;
    for (const char* formula :
         {"(x / 0.35)^2 + (y / 0.15)^2 + (z / 0.25)^2 - 1", "difference(cylinder(0.25, 0.5), cylinder(0.19, 1))",
          "difference(box(0.5, 0.4, 0.3), move(box(0.5, 0.4, 0.5), 0.15, 0.15, 0))",
          "union(cone(0.25, 0.4), cylinder(0.06, 0.7))"})
        shapes.push_back(make_formula_solid(formula, {Vec3{-0.5}, Vec3{0.5}}));
    const auto model = [&](std::size_t k) -> const Model& { return *static_cast<const Solid&>(*shapes[k]).bake(); };
    Random random{5};
    int dips = 0, missed = 0;
    for (std::size_t trial = 0; trial < 64; ++trial) {
        const Pose pose{random.uniform(0.4, 0.6) * random.direction(), random.orientation()};
        const PlacedModel a{model(trial % 4), Frame::of(pose, random.uniform(0.6, 1.2))}, b{model(trial / 4 % 4)};
        const Query query{0.2, 0.01, most_lean, std::min(a.reach(), b.reach())};
        const std::vector<ContactPoint> found = search_pair(a, b, query, false);
        for (const ContactPoint& dip : contacts_of_all_features(a, b, query)) {
            if (!dip.is_minimum() || dip.extended)
                continue;
            ++dips;
            missed += std::ranges::none_of(found, [&](const ContactPoint& contact) {
                return dot(contact.normal, dip.normal) > 0.9999 && std::abs(contact.separation - dip.separation) < 1e-6;
            });
        }
    }
    CHECK(dips > 40);
    CHECK(missed == 0);
}

TEST_CASE("an outline gives the first of its farthest points, though single precision cannot tell them apart") {
    Random random{6};
    for (const int count : {1, 16, 17, 24, 301}) {
        std::vector<Vec3> points;
        points.reserve(count);
        for (int k = 0; k < count; ++k)
            points.push_back(Vec3{1000} + random.in_cube(1) * Vec3{1, 1e-9, 1});
        const Outline outline(points);
        for (const Vec3& direction : {Vec3{0, 1, 0}, Vec3{0, -1e-20, 0}, random.direction(), 1e6 * random.direction()})
            CHECK(outline.farthest(direction) ==
                  std::ranges::max(points, {}, [&](const Vec3& point) { return dot(point, direction); }));
    }
}
