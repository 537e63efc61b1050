#include "tests/support/test_parts.h"

#include <doctest/doctest.h>

using namespace carom;
using namespace carom::build;

namespace {

using Kind = FasteningKind;

struct ThreadSize {
    double radius, pitch;

    double tap_radius() const { return radius - pitch / 2; }
};

/// M1.6, M3, M6, M8 x 1, M20 x 1.5, and #4-40 and 1/2-20 in inches.
constexpr std::array<ThreadSize, 7> sizes{
    {{0.8, 0.35}, {1.5, 0.5}, {3, 1}, {4, 1}, {10, 1.5}, {0.056, 0.025}, {0.25, 0.05}}};

/// Two parts at a random pose, analysed with the default tolerance.
struct Pair {
    Pose pose;
    std::vector<Part> parts;

    Pair(Random& random, TriangleMesh inner, TriangleMesh outer)
        : pose{random.in_cube(length(inner.bounds().size())),
               random.below(3) == 0 ? Quat{1, 0, 0, 0} : random.orientation()},
          parts(in_single_precision(as_parts({std::move(inner), std::move(outer)}, pose))) {}

    std::string suggestion() const {
        const AssemblyAnalysis analysis = analysed(parts, {});
        return analysis.suggested_fastenings.empty() ? "none" : name_of(analysis.suggested_fastenings[0].kind);
    }

    /// "clash" if an overlap is left, or else the ways along z in which the inner part can leave.
    std::string declared(Kind kind) const {
        const AssemblyAnalysis analysis = analysed(parts, {.find_directions = false, .fastenings = {{0, 1, kind}}});
        if (!analysis.overlaps.empty() && !analysis.overlaps[0].fastened)
            return "clash";
        std::string ways;
        for (const double way : {1, -1})
            for (const InterferenceMatrix& matrix : analysis.matrices)
                if (dot(matrix.direction, pose.orientation * Vec3{0, 0, way}) > 0.9999 &&
                    matrix.at(0, 1) != Interference::collision)
                    ways += way > 0 ? "up" : "down";
        return ways;
    }
};

int facets(Random& random) {
    return 24 + random.below(50);
}

/// Its head stands on z = 0.
TriangleMesh screw(double r, double length, int segments) {
    return revolve(
        {{0, -length}, {0.8 * r, -length}, {r, 0.2 * r - length}, {r, 0}, {1.7 * r, 0}, {1.7 * r, 2 * r}, {0, 2 * r}},
        segments);
}

/// Its top is at z = 0.
TriangleMesh blind_hole(double r, double depth, int segments) {
    return revolve({{0, -3 * depth}, {5 * r, -3 * depth}, {5 * r, 0}, {r, 0}, {r, -depth}, {0, -depth}}, segments);
}

/// A plate far larger than its hole, which is near one corner.
TriangleMesh plate(const Outline& hole, double size, double thickness) {
    return extrude(rectangle(Point{-size}, Point{20 * size}), {{hole}}, -thickness, 0);
}

/// A rod with a V thread or, given an `outside` radius, a nut with one.
TriangleMesh threaded(double root, double pitch, int turns, double outside = 0) {
    constexpr int segments = 24, steps = 8;
    const int last = turns * steps;
    return loft(
        last + (outside > 0 ? 3 : 1), segments,
        [&](int ring, int k) {
            const double z = pitch * (ring <= last ? ring : ring == last + 1 ? last : 0) / steps;
            const double phase = std::fmod(z / pitch + 1 - static_cast<double>(k) / segments, 1.0);
            const double r = ring > last ? outside : root + pitch * std::min(phase, 1 - phase);
            return Vec3{r * std::cos(2 * pi * k / segments), r * std::sin(2 * pi * k / segments), z};
        },
        outside > 0);
}

} // namespace

TEST_CASE("a fastening excuses a plain screw's thread, and not its tip, its head or a hole of the wrong size") {
    Random random{11};
    for (const ThreadSize& size : sizes) {
        const double r = size.radius;
        CAPTURE(r);
        const TriangleMesh block = blind_hole(size.tap_radius(), 4 * r, facets(random));
        const Pair right{random, screw(r, 3 * r, facets(random)), block};
        CHECK(right.suggestion() == "thread");
        CHECK(right.declared(Kind::thread) == "up");
        for (const double excess : {0.03 * r, 2.5 * r})
            CHECK(Pair{random, screw(r, 4 * r + excess, facets(random)), block}.declared(Kind::thread) == "clash");
        CHECK(Pair{random, moved(screw(r, 3 * r, facets(random)), {0, 0, -0.03 * r}), block}.declared(Kind::thread) ==
              "clash");
        CHECK(Pair{random, moved(screw(r, 3 * r, facets(random)), {0.4 * size.pitch, 0, 0}), block}.declared(
                  Kind::thread) == "clash");
        const Pair thick{random, screw(random.uniform(1.55, 2.2) * size.tap_radius(), 3 * r, facets(random)), block};
        CHECK(thick.suggestion() == "none");
        CHECK(thick.declared(Kind::thread) == "clash");
    }
}

TEST_CASE("a fastening holds for nuts, through holes, sheets, set screws and countersunk heads") {
    Random random{12};
    for (const ThreadSize& size : sizes) {
        const double r = size.radius, tap = size.tap_radius();
        CAPTURE(r);
        const TriangleMesh nut = extrude(circle(1.9 * r, 6), {{circle(tap, facets(random))}}, -5 * r, -3.4 * r);
        CHECK(Pair{random, screw(r, 30 * r, facets(random)), nut}.declared(Kind::thread) == "up");
        for (const double thickness : {0.2 * r, 3 * r}) {
            const Pair through{random, screw(r, 5 * r, facets(random)),
                               plate(circle(tap, facets(random)), 4 * r, thickness)};
            CHECK(through.suggestion() == "thread");
            CHECK(through.declared(Kind::thread) == "up");
        }
        const TriangleMesh set_screw = revolve(
            {{0, -3 * r}, {r, -2.2 * r}, {r, -0.5 * r}, {0.5 * r, -0.5 * r}, {0.5 * r, -1.5 * r}, {0, -1.5 * r}},
            facets(random));
        CHECK(Pair{random, set_screw, plate(circle(tap, facets(random)), 4 * r, 3 * r)}.declared(Kind::thread) ==
              "updown");

        const TriangleMesh countersunk =
            revolve({{0, -3 * r}, {r, -3 * r}, {r, -r}, {2 * r, 0}, {0, 0}}, facets(random));
        const TriangleMesh seat =
            revolve({{tap, -5 * r}, {6 * r, -5 * r}, {6 * r, 0}, {2 * r, 0}, {tap, tap - 2 * r}}, facets(random));
        CHECK(Pair{random, countersunk, seat}.declared(Kind::thread) == "up");
        CHECK(Pair{random, moved(countersunk, {0, 0, -0.1 * r}), seat}.declared(Kind::thread) == "clash");
    }
}

TEST_CASE("a fastening by pressing excuses no shoulder, and opens no floor") {
    Random random{13};
    for (int trial = 0; trial < 4; ++trial) {
        const double r = random.uniform(2, 30), grip = r * random.uniform(0.003, 0.03),
                     step = random.uniform(0.05, 0.3) * r;
        CAPTURE(trial);
        const TriangleMesh bearing = tube(r, 2 * r, -r, 0, 96 + facets(random));
        const auto shaft = [&](double journal, double sunk) {
            return revolve({{0, -2 * r}, {journal, -2 * r}, {journal, -sunk}, {r + step, -sunk}, {r + step, r}, {0, r}},
                           96);
        };
        const Pair pressed{random, shaft(r + grip, 0), bearing};
        CHECK(pressed.suggestion() == "press");
        CHECK(pressed.declared(Kind::press) == "up");
        for (const double journal : {r - grip, r, r + grip}) {
            const Pair sunk{random, shaft(journal, random.uniform(0.02, 0.3) * r), bearing};
            CHECK(sunk.suggestion() == "none");
            CHECK(sunk.declared(Kind::press) == "clash");
            CHECK(sunk.declared(Kind::thread) == "clash");
        }
        const TriangleMesh block = blind_hole(r, 2 * r, 128);
        CHECK(Pair{random, cylinder(r + grip, -1.5 * r, r, 96), block}.declared(Kind::press) == "up");
        CHECK(Pair{random, cylinder(r + grip, -2.1 * r, r, 96), block}.declared(Kind::press) == "clash");
        CHECK(Pair{random, cylinder(1.2 * r, -1.5 * r, r, 96), block}.declared(Kind::press) == "clash");
        const TriangleMesh closed = revolve(
            {{0, -4 * r}, {3 * r, -4 * r}, {3 * r, 3 * r}, {0, 3 * r}, {0, r}, {r, r}, {r, -2 * r}, {0.01 * r, -2 * r}},
            128);
        CHECK(Pair{random, cylinder(r + grip, -1.5 * r, 0, 96), closed}.declared(Kind::press).empty());
    }
}

TEST_CASE("a fastening by pressing may be square, tapered, a key or several pins") {
    Random random{14};
    for (int trial = 0; trial < 4; ++trial) {
        const double grip = random.uniform(0.02, 0.1), w = 3 + grip;
        CAPTURE(trial);
        const TriangleMesh square = plate(rectangle(Point{-3}, Point{3}), 8, 6);
        CHECK(Pair{random, box({-w, -w, -5}, {w, w, 9}), square}.declared(Kind::press) == "updown");
        CHECK(Pair{random, box({-w, -2, -5}, {w, 3, 9}), square}.declared(Kind::press) == "updown");
        CHECK(Pair{random, box({-2.9, -2, -5}, {w, 2, 9}), square}.declared(Kind::press) == "clash");
        CHECK(Pair{random, box({5, 5, -grip}, {9, 9, 9}), square}.declared(Kind::press) == "clash");
        const TriangleMesh taper = revolve({{0, -20}, {w - 1, -20}, {w, 0}, {0, 0}}, 64);
        CHECK(Pair{random, taper, revolve({{2, -20}, {9, -20}, {9, 0}, {3, 0}}, 80)}.declared(Kind::press) == "up");
        const TriangleMesh pins = joined(
            {cylinder(w, -5, 0, 64), moved(cylinder(w - 1, -5, 0, 64), {12, 0, 0}), box({-5, -5, 0}, {17, 5, 3})});
        const TriangleMesh holes =
            extrude(rectangle({-9, -9}, {25, 9}), {{circle(3, 80), circle(2, 80, {12, 0})}}, -8, 0);
        CHECK(Pair{random, pins, holes}.declared(Kind::press) == "up");
    }
}

TEST_CASE("a fastening's modelled thread is not swallowed by the default tolerance of large or coarse parts") {
    Random random{15};
    for (const double pitch : {0.35, 0.5, 1.0}) {
        const double root = random.uniform(4, 8) * pitch;
        CAPTURE(pitch);
        const TriangleMesh rod = moved(threaded(root, pitch, 12), {0, 0, -4 * pitch});
        const TriangleMesh nut = threaded(root + 0.08 * pitch, pitch, 4, 2 * root);
        const Pair alone{random, rod, nut};
        CHECK(alone.suggestion() == "thread");
        CHECK(alone.declared(Kind::thread) == "updown");

        const std::vector<Part> parts = as_parts({rod, nut, tube(500, 600, 100, 900, 24)}, alone.pose);
        const AssemblyAnalysis analysis = analysed(parts, {});
        CHECK(analysis.tolerance > pitch);
        CHECK(analysis.overlaps.empty());
        REQUIRE(analysis.stuck.size() == 1);
        CHECK(analysed(parts, {.fastenings = analysis.suggested_fastenings}).stuck.empty());
    }
    const TriangleMesh long_rod = joined({threaded(20, 0.5, 8), cylinder(19, 4, 2000, 200)});
    const AssemblyAnalysis analysis = analysed(as_parts({long_rod, threaded(20.04, 0.5, 6, 900)}), {});
    CHECK(entries(analysis) == "222222");
}

TEST_CASE("a fastening is not suggested for parts that only touch, on a shaft, a cone or in a groove") {
    const TriangleMesh shaft =
        revolve({{0, -9}, {5, -9}, {5, -0.6}, {4.6, -0.6}, {4.6, 0.6}, {5, 0.6}, {5, 9}, {0, 9}}, 48);
    Random random{16};
    for (int trial = 0; trial < 6; ++trial) {
        CHECK(Pair{random, shaft, tube(4.6, 7, -0.5, 0.5, facets(random))}.suggestion() == "none");
        CHECK(Pair{random, shaft, tube(5, 7, -5, 5, facets(random))}.suggestion() == "none");
        const TriangleMesh cone = revolve({{0, -9}, {3, -9}, {3, -3}, {6, 0}, {0, 0}}, facets(random));
        CHECK(Pair{random, cone, revolve({{3, -6}, {9, -6}, {9, 0}, {6, 0}, {3, -3}}, facets(random))}.suggestion() ==
              "none");
    }
}
