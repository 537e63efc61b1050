#include "collision/base/random.h"
#include "collision/pipeline/broad_phase.h"

#include <doctest/doctest.h>

using namespace carom;

TEST_CASE("the tree finds exactly the pairs and neighbours that brute force does") {
    Random random;
    const auto tree = make_broad_phase("tree"), reference = make_broad_phase("brute_force");
    const auto any_proxy = [&] {
        const Vec3 centre = random.in_cube(10), half{std::pow(10, random.uniform(-2, 0.5))};
        const Aabb box = random.below(100) == 0 ? Aabb{Vec3{-infinity}, {infinity, centre.y, infinity}}
                                                : Aabb{centre - half, centre + half};
        return random.below(50) == 0 ? Proxy{} : Proxy::around(box, Vec3{0}, random.below(3) == 0);
    };
    for (const std::uint32_t count : {1500U, 0U, 1U, 8U, 9U, 65U, 513U}) {
        std::vector<Proxy> proxies;
        while (proxies.size() < count)
            proxies.push_back(any_proxy());
        std::array<std::vector<IndexPair>, 2> pairs;
        std::array<std::vector<std::uint32_t>, 2> near;
        const Random queries = random;
        for (int k = 0; k < 2; ++k) {
            BroadPhase& phase = k == 0 ? *tree : *reference;
            phase.build(proxies);
            for (std::uint32_t first = 0; first < count; first += 5 * BroadPhase::group)
                phase.find_pairs(first, std::min(count, first + 5 * BroadPhase::group), pairs[k]);
            random = queries;
            for (std::uint32_t moved = 0; moved < count; moved += 7) {
                phase.move(moved, any_proxy());
                phase.query(any_proxy(), near[k]);
            }
        }
        CHECK((pairs[0] == pairs[1]));
        CHECK((near[0] == near[1]));
        CHECK((count < 500 || pairs[0].size() > count));
    }
}
