#include "collision/base/random.h"
#include "collision/fit/ball_shortlist.h"

#include <doctest/doctest.h>

#include <algorithm>

using namespace carom;

TEST_CASE("the shortlist keeps the ball that a point is deepest in, however many balls there are") {
    Random random;
    int inside = 0;
    for (int count = 1; count <= 41; ++count) {
        MedialBalls balls;
        for (int k = 0; k < count; ++k)
            balls.outer.push_back({.centre = random.in_cube(2), .radius = random.uniform(1, 3)});
        BallShortlist shortlist(balls, 2);
        for (int trial = 0; trial < 50; ++trial) {
            const Vec3 centre = random.in_cube(2), point = centre + 0.1 * random.direction();
            shortlist.enter(0, centre + 0.5 * random.direction(), 0.7);
            shortlist.enter(1, centre, 0.11);
            const auto depth = [&](const MedialBall& ball) { return ball.radius - distance(point, ball.centre); };
            const auto deepest = std::ranges::max_element(balls.outer, {}, depth);
            const auto rivals = std::ranges::count_if(
                balls.outer, [&](const MedialBall& ball) { return depth(ball) > 0.98 * depth(*deepest); });
            const BallEstimate estimate = shortlist.estimate(point);
            if (depth(*deepest) < 0) {
                CHECK(estimate.depth == -infinity);
            } else if (rivals == 1) {
                CHECK(estimate.ball == deepest - balls.outer.begin());
                CHECK(estimate.depth == doctest::Approx(depth(*deepest)));
                ++inside;
            }
        }
    }
    CHECK(inside > 1000);
}
