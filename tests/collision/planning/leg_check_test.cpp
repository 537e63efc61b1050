#include "collision/planning/leg_check.h"
#include "collision/planning/screw_check.h"
#include "tests/support/puzzles.h"

#include <doctest/doctest.h>

using namespace carom;
using namespace carom::planning;
using namespace carom::puzzles;

namespace {

/// The first part moves and the second stays.
struct TwoPieces {
    std::vector<Part> parts;
    Piece moving{parts, {0}}, fixed{parts, {1}};
    Progress progress;
    Effort effort{infinity, progress};

    std::optional<Breach> breach(const PathLeg& leg, double limit) {
        return find_breach({moving, moving.home}, {fixed, fixed.home}, leg, {0, limit, limit}, effort);
    }
    double depth(PathLeg leg, double least, int moments) const {
        leg.parts = {0};
        return depth_along(parts, std::vector<Pose>(2), leg, 1, least, moments);
    }
    /// Worked out afresh from the parts.
    double depth_of(const Breach& found, const PathLeg& leg) const {
        const Pose pose = leg.applied({}, found.share);
        const Vec3 point = (found.on_moving ? moving : fixed).home.to_world(found.at.point);
        return found.on_moving ? depth_in(PreparedPart{parts[1].mesh}, pose.to_world(point))
                               : depth_in(PreparedPart{parts[0].mesh}, pose.to_local(point));
    }
};

} // namespace

TEST_CASE("a proven leg has no deep moment, and a breach is a deep point") {
    constexpr double limit = 0.2;
    Random random{1};
    int proven = 0, breached = 0;
    for (int trial = 0; trial < 60; ++trial) {
        CAPTURE(trial);
        TwoPieces pair{random_parts(random, 2)};
        if (pair.breach({}, limit))
            continue;
        const Vec3 towards = pair.fixed.home.position - pair.moving.home.position;
        PathLeg leg{{},
                    towards + random.in_cube(2),
                    trial % 3 == 0 ? 0 : random.uniform(-4, 4),
                    random.direction(),
                    pair.moving.home.position + random.in_cube(2)};
        // Cut back until it only just passes, where a fault in the proof would show.
        while (const std::optional<Breach> found = pair.breach(leg, limit)) {
            CHECK(pair.depth_of(*found, leg) > 0.89 * limit);
            leg = scaled(leg, 0.99 * found->share);
            ++breached;
        }
        const std::vector<Pose> end{leg.applied({}), Pose{}};
        CHECK(pair.depth(leg, 2 * limit, 12) == 0);
        for (const SurfacePoint& at : pair.moving.scatter(300))
            CHECK(pair.fixed.distance(pair.fixed.home.to_local(end[0].to_world(pair.moving.home.to_world(at.point))))
                      .value >= -limit);
        ++proven;
    }
    CHECK(proven > 20);
    CHECK(breached > 20);
}

TEST_CASE("a needle that is met for a millionth of a leg is a breach") {
    TwoPieces pair{as_parts({build::box({0, 0, 0}, {1, 1, 1}), build::box({500, 0.5, 0.8}, {500.001, 0.501, 5})})};
    CHECK(pair.breach({{}, {1e6, 0, 0}}, 0.1));
    CHECK_FALSE(pair.breach({{}, {1e6, 0, 0}}, 0.25));
    CHECK(pair.breach({{}, {}, 2 * pi, {0, 0, 1}, {250.25, 0.5, 0}}, 0.1));
}

TEST_CASE("sheets that are thinner than the limit do not pass through each other") {
    TwoPieces pair{as_parts({build::box({-5, -5, 0}, {5, 5, 0.01}), build::box({8, 0, -5}, {18, 0.01, 5})})};
    CHECK(pair.breach({{}, {30, 0, 0}}, 0.1));
    CHECK_FALSE(pair.breach({{}, {3, 0, 0}}, 0.1));
}

TEST_CASE("a screwing is proven only with the thread's own lead and axis") {
    Random random{2};
    for (const int starts : {1, -1, 3}) {
        CAPTURE(starts);
        const Pose pose{random.in_cube(10), random.orientation()};
        TwoPieces pair{as_parts({threaded({5, 2, starts, 48}, -1, 7), threaded({5.05, 2, starts, 60}, 0, 6, 9)}, pose)};
        const Vec3 axis = pose.orientation * Vec3{0, 0, 1};
        const auto is_clear = [&](double lead_error, double off_axis) {
            const PathLeg leg{
                {}, 8 * (1 + lead_error) * axis, 8 * pi / starts, axis, pose.position + off_axis * perpendicular(axis)};
            const bool quickly = screws_clear({pair.moving, pair.moving.home}, {pair.fixed, pair.fixed.home}, leg,
                                              {0, 0.1, 0.1}, pair.effort);
            CHECK(quickly == (pair.depth(leg, 0.1, 5) == 0));
            return quickly && !pair.breach(leg, 0.1);
        };
        CHECK(is_clear(0, 0));
        CHECK_FALSE(is_clear(0.05, 0));
        CHECK_FALSE(is_clear(0, 0.2));
    }
}
