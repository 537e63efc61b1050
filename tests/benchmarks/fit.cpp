// A component of 10,000 vertices moves about in shells of 50,000 points, on one thread.

#include "collision/base/parallel.h"
#include "collision/fit/placement.h"
#include "collision/fit/push.h"
#include "scenes/fit/ear_canal.h"
#include "tests/support/scans.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <ctime>

using namespace carom;

namespace {

constexpr int frames = 240;

double processor_seconds() {
    return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

/// A lumpy capsule, 8 mm long and 5 mm across.
TriangleMesh component() {
    const auto sheet = [](double along, double turn) {
        const double angle = pi * (0.001 + 0.998 * along);
        const double radius = 2.5 * std::sqrt(std::sin(angle)) * (1 + 0.06 * std::sin(4 * turn + 9 * along));
        return Vec3{-4 * std::cos(angle), radius * std::cos(turn), radius * std::sin(turn)};
    };
    return scans::grid(sheet, 100, 100);
}

/// A drag of four seconds at 60 frames a second: along the canal, swinging through the wall on either side.
Pose pose_at(int frame) {
    const double time = static_cast<double>(frame) / frames, along = 0.18 + 0.5 * time;
    const Vec3 swing = 2.6 * std::sin(4 * pi * time) * Vec3{0, std::cos(3 * time), std::sin(3 * time)};
    return {ear_canal_centre(along) + swing, from_rotation_vector({5 * time, 0.2, 0.3 - 0.8 * time})};
}

struct Timing {
    double mean = 0, slowest = 0; ///< ms.
};

/// Each frame counts with the quickest of three passes, which leaves out the machine's own hiccups.
Timing time_drag(WallCheck& check, const FitOptions& options, bool cached) {
    std::vector<double> times(frames, infinity);
    for (int pass = 0; pass < 3; ++pass)
        for (int frame = 0; frame < frames; ++frame) {
            if (!cached)
                check.forget();
            const double start = processor_seconds();
            estimate_push(check.check(pose_at(frame), options));
            times[frame] = std::min(times[frame], 1000 * (processor_seconds() - start));
        }
    Timing timing{0, std::ranges::max(times)};
    for (const double time : times)
        timing.mean += time / frames;
    return timing;
}

void print_error(WallCheck& check) {
    double exact_sum = 0, error_sum = 0, worst = 0;
    std::size_t outside = 0, most_outside = 0, disputed = 0;
    for (int frame = 0; frame < frames; frame += 4) {
        const WallFit medial = check.check(pose_at(frame), {FitMethod::medial});
        const WallFit exact = check.check(pose_at(frame), {FitMethod::exact});
        most_outside = std::max(most_outside, exact.vertices.size());
        if (medial.vertices.size() != exact.vertices.size()) {
            ++disputed;
            continue;
        }
        outside += exact.vertices.size();
        for (std::size_t k = 0; k < exact.vertices.size(); ++k) {
            const double error = std::abs(exact.vertices[k].depth - medial.vertices[k].depth);
            exact_sum += exact.vertices[k].depth;
            error_sum += error;
            worst = std::max(worst, error);
        }
    }
    fmt::print(
        "  medial against exact: severity off by {:.2f}%, a depth by {:.4f} mm on average and {:.4f} mm at most\n"
        "  up to {} vertices outside; the methods differ on how many in {} frames\n",
        100 * error_sum / exact_sum, error_sum / static_cast<double>(outside), worst, most_outside, disputed);
}

/// What a user waits for, since the program prepares a shell on every core.
double seconds_to_prepare(const TriangleMesh& scan) {
    Progress progress;
    const auto start = std::chrono::steady_clock::now();
    ThreadPool(0).run([&] { const FitModels models(scan, {component()}, progress); });
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void run(const char* name, const TriangleMesh& scan) {
    const double waited = seconds_to_prepare(scan);
    Progress progress;
    const double start = processor_seconds();
    const FitModels models(scan, {component()}, progress);
    fmt::print("{}, {} points: prepared in {:.2f} s on every core (target 3) and {:.2f} s on one; "
               "{} inner and {} outer balls\n",
               name, scan.vertices.size(), waited, processor_seconds() - start, models.shell.balls().inner.size(),
               models.shell.balls().outer.size());
    WallCheck check(models.shell, models.components[0]);
    const Timing cached = time_drag(check, {FitMethod::medial}, true),
                 cold = time_drag(check, {FitMethod::medial}, false);
    const Timing exact = time_drag(check, {FitMethod::exact}, true);
    fmt::print(
        "  medial: {:.2f} ms a query, {:.2f} at most (target 5); {:.2f} ms without the cache, {:.2f} times as long\n",
        cached.mean, cached.slowest, cold.mean, cold.mean / cached.mean);
    fmt::print("  exact:  {:.2f} ms a query, {:.2f} at most\n", exact.mean, exact.slowest);
    print_error(check);
}

void run_placement() {
    Progress progress;
    const FitDocument canal = make_ear_canal();
    FitCheck check(prepare_fit(canal, progress));
    const double start = processor_seconds();
    const Placement placement = place_components(check, canal.choices.poses(), canal.choices.options, {}, progress);
    fmt::print("Placing the preset's three components: {:.2f} s, {}\n", processor_seconds() - start,
               placement.fits ? "they fit" : "no fit found");
}

} // namespace

int main() {
    ThreadPool(1).run([] {
        const TriangleMesh canal = ear_canal_wall(250, 200);
        run("Mesh", canal);
        run("Mesh with 0.02 mm of noise", scans::noisy(canal, 0.02));
        run("Point cloud with 0.02 mm of noise", scans::noisy(scans::points_of(canal), 0.02));
        run_placement();
    });
}
