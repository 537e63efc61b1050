#include "collision/interference/exact_matrix.h"

#include "collision/base/parallel.h"
#include "collision/interference/choices.h"
#include "collision/interference/depth_maps.h"
#include "collision/interference/margins.h"

#include <algorithm>
#include <map>

namespace carom::inline interference {
namespace {

struct Pair {
    int moving;
    int fixed;
};

std::vector<SweptPart> sweep(std::span<const PreparedPart> parts, std::span<const int> members, const Mat3& frame,
                             double tolerance, Progress& progress) {
    std::vector<SweptPart> swept(parts.size());
    parallel_for(members.size(), [&](std::size_t k) {
        progress.report(progress.fraction());
        swept[members[k]] = SweptPart{parts[members[k]], frame, tolerance};
    });
    return swept;
}

std::vector<Pair> pairs_in_doubt(std::span<const SweptPart> swept, std::span<const int> members, double tolerance) {
    std::vector<Pair> pairs;
    for (const int moving : members)
        for (const int fixed : members)
            if (moving != fixed && may_interfere(swept[moving].box, swept[fixed].box, tolerance))
                pairs.push_back({moving, fixed});
    return pairs;
}

/// For each member, the first that has the same triangles, but for a shift and errors of up to `grain`.
std::vector<int> first_copies(std::span<const PreparedPart> parts, std::span<const int> members, double grain) {
    std::vector<int> copies(parts.size());
    std::map<std::size_t, std::vector<int>> originals; // By their number of vertices.
    for (const int part : members) {
        const TriangleMesh& mesh = *parts[part].mesh;
        std::vector<int>& known = originals[mesh.vertices.size()];
        const auto found = std::ranges::find_if(known, [&](int other) {
            const TriangleMesh& original = *parts[other].mesh;
            return std::ranges::equal(mesh.vertices, original.vertices,
                                      [&](const Vec3& a, const Vec3& b) {
                                          return length_squared(a - mesh.vertices[0] - (b - original.vertices[0])) <=
                                                 grain * grain;
                                      }) &&
                   mesh.triangles == original.triangles;
        });
        copies[part] = found == known.end() ? known.emplace_back(part) : *found;
    }
    return copies;
}

/// Takes out the pairs that are an earlier one over again, as those along a row of equal parts are, and returns each
/// with that one. Once a part is well ahead of another, it makes no difference how far.
std::vector<std::pair<Pair, Pair>> take_repeats(std::vector<Pair>& pairs, std::span<const int> copies,
                                                std::span<const SweptPart> swept, double tolerance, double grain) {
    std::map<std::array<double, 5>, Pair> firsts;
    std::vector<std::pair<Pair, Pair>> repeats;
    std::erase_if(pairs, [&](const Pair& pair) {
        const Aabb &moving = swept[pair.moving].box, &fixed = swept[pair.fixed].box;
        const Vec3 offset = round((fixed.min - moving.min) / grain);
        const bool well_ahead = fixed.min.z - moving.max.z > 2 * margin::free_travel * tolerance;
        const auto [first, is_new] = firsts.try_emplace(
            {1.0 * copies[pair.moving], 1.0 * copies[pair.fixed], offset.x, offset.y, well_ahead ? infinity : offset.z},
            pair);
        if (!is_new)
            repeats.emplace_back(pair, first->second);
        return !is_new;
    });
    return repeats;
}

std::vector<std::optional<DepthMap>> draw_maps(InterferenceCamera* camera, std::span<const PreparedPart> parts,
                                               std::span<const SweptPart> swept, std::span<const Pair> pairs,
                                               const Mat3& frame, Progress& progress) {
    std::vector<std::size_t> uses(parts.size());
    for (const Pair& pair : pairs) {
        ++uses[pair.moving];
        ++uses[pair.fixed];
    }
    std::vector<std::optional<DepthMap>> maps(parts.size());
    for (std::size_t part = 0; camera != nullptr && part < parts.size(); ++part) {
        progress.report(0);
        if (uses[part] > 0 && camera->depth_pass_pays(parts[part].mesh->triangles.size(), uses[part]))
            maps[part].emplace(*camera, static_cast<int>(part), frame, swept[part].box);
    }
    return maps;
}

} // namespace

std::size_t fill_exact_matrix(InterferenceMatrix& matrix, std::span<const PreparedPart> parts,
                              std::span<const int> members, double tolerance, InterferenceCamera* camera,
                              Progress& progress) {
    const Mat3 frame = frame_along(matrix.direction);
    const std::vector<SweptPart> swept = sweep(parts, members, frame, tolerance, progress);
    std::vector<Pair> pairs = pairs_in_doubt(swept, members, tolerance);
    const double grain = (margin::rounding - 1) * tolerance / 2;
    const auto repeats = take_repeats(pairs, first_copies(parts, members, grain), swept, tolerance, grain);
    const std::vector<std::optional<DepthMap>> maps = draw_maps(camera, parts, swept, pairs, frame, progress);

    std::atomic<std::size_t> done = 0, settled_by_images = 0;
    parallel_for(pairs.size(), [&](std::size_t k) {
        const auto [moving, fixed] = pairs[k];
        if (maps[moving] && maps[fixed] &&
            maps_show_collision(swept[moving], *maps[moving], swept[fixed], *maps[fixed])) {
            matrix.at(moving, fixed) = Interference::collision;
            ++settled_by_images;
        } else {
            matrix.at(moving, fixed) = interference_of(swept[moving], swept[fixed], tolerance);
        }
        progress.report(static_cast<double>(++done) / static_cast<double>(pairs.size()));
    });
    for (const auto& [pair, first] : repeats)
        matrix.at(pair.moving, pair.fixed) = matrix.at(first.moving, first.fixed);
    return settled_by_images;
}

bool can_split(std::span<const Unit> units, const std::function<std::optional<bool>(int, int)>& exception,
               std::span<const PreparedPart> parts, const Vec3& direction, double tolerance, Progress& progress) {
    const std::vector<SweptPart> swept = sweep(parts, parts_in(units), frame_along(direction), tolerance, progress);
    const auto pair_collides = [&](int a, int b) {
        const std::optional<bool> known = exception(a, b);
        return known ? *known : collides(swept[a], swept[b], collision_depth(swept[a], swept[b]));
    };
    const auto blocks = [&](const Unit& moving, const Unit& fixed) {
        for (const int a : moving)
            for (const int b : fixed)
                if (may_interfere(swept[a].box, swept[b].box, tolerance) && pair_collides(a, b))
                    return true;
        return false;
    };
    // The units are stuck if one of them pushes all the others along, whichever way it moves.
    const auto pushes_all = [&](bool forwards) {
        std::vector<Unit> pushed{units.back()}, rest(units.begin(), units.end() - 1);
        for (std::size_t k = 0; k < pushed.size(); ++k) {
            progress.report(progress.fraction());
            const auto hit = std::partition(rest.begin(), rest.end(), [&](const Unit& other) {
                return !(forwards ? blocks(pushed[k], other) : blocks(other, pushed[k]));
            });
            pushed.insert(pushed.end(), hit, rest.end());
            rest.erase(hit, rest.end());
        }
        return rest.empty();
    };
    return !pushes_all(true) || !pushes_all(false);
}

} // namespace carom::inline interference
