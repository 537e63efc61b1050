#include "collision/kinematics/races.h"

#include <algorithm>

namespace carom::kinematics {
namespace {

constexpr std::size_t fewest_balls = 3, fewest_rollers = 5;

/// `others` are the rolling parts, the first of them first, and their cage.
void make_bearing(Clusters& clusters, int inner, int outer, const Ray& axis, std::span<const int> others) {
    const PartForm& first = clusters.forms[others[0]];
    clusters.pairings.round.push_back(
        {.inner = inner,
         .outer = outer,
         .axis = {axis.at(dot(first.centre - axis.origin, axis.direction)), axis.direction},
         .radius = distance_from(axis, first.centre),
         .length = first.extent.x,
         .rolling = true});
    for (const int part : others)
        if (part != inner)
            clusters.join(part, outer, "in a bearing");
    for (const RoundFit& fit : clusters.pairings.round)
        if (fit.inner == outer && !fit.line_up && !fit.rolling && fit.gap < 0.02 * fit.radius)
            clusters.join(outer, fit.outer, "a bearing in its seat");
}

/// Balls in a circle, between two rings.
void find_ball_races(Clusters& clusters, const std::vector<bool>& balls) {
    const std::span<const PartForm> forms = clusters.forms;
    std::map<int, std::vector<int>> touched;
    for (const auto& [a, b] : clusters.pairings.near)
        if (const int ball = balls[a] ? a : b, other = a + b - ball;
            balls[a] != balls[b] && forms[other].surface.nearest(forms[ball].centre, 0.56 * forms[ball].extent.x))
            touched[ball].push_back(other);
    std::map<std::vector<int>, std::vector<int>> races;
    for (const auto& [ball, rings] : touched)
        races[rings].push_back(ball);
    for (auto& [rings, row] : races) {
        const std::vector<Ray> axes = forms[rings[0]].own_axes();
        if (rings.size() < 2 || row.size() < fewest_balls || axes.empty())
            continue;
        const auto [inner, outer] =
            std::ranges::minmax(rings, {}, [&](int ring) { return forms[ring].radius_about(axes[0]); });
        row.insert(row.end(), rings.begin(), rings.end());
        make_bearing(clusters, inner, outer, axes[0], row);
    }
}

/// Equal parts that are each nipped between the same two others.
struct RollerRow {
    std::vector<int> rollers;
    std::array<Vec3, 2> nips{}; ///< Where the first one touches those.
    double radius = 0;          ///< Of each.
};

/// Whether the surface at a point goes on all round the axis.
bool is_raceway(const PartForm& form, const Ray& axis, const Vec3& point, double slack) {
    constexpr int tries = 17;
    int found = 0;
    for (int k = 0; k < tries; ++k) {
        const Quat turn = from_rotation_vector(2.4 * k * axis.direction);
        found += form.surface.nearest(axis.origin + turn * (point - axis.origin), slack) ? 1 : 0;
    }
    return found >= tries - 1; // It may have an oil hole.
}

std::optional<Ray> race_axis(std::span<const PartForm> forms, std::array<int, 2> races, const RollerRow& row) {
    const PartForm& roller = forms[row.rollers[0]];
    const auto is_turned = [&](int k) { return roller.roundness({roller.centre, roller.axes[k]}, 0).round; };
    if (row.rollers.size() < fewest_rollers || !(roller.outside || is_turned(0) || is_turned(1) || is_turned(2)))
        return std::nullopt;
    for (const int race : races)
        for (const Barrel& barrel : forms[race].barrels) {
            const double pitch = distance_from(barrel.axis, roller.centre), slack = 0.25 * row.radius;
            const auto in_line = [&](int part) {
                return std::abs(distance_from(barrel.axis, forms[part].centre) - pitch) < slack;
            };
            if (pitch > row.radius && std::ranges::all_of(row.rollers, in_line) &&
                is_raceway(forms[races[0]], barrel.axis, row.nips[0], slack) &&
                is_raceway(forms[races[1]], barrel.axis, row.nips[1], slack))
                return barrel.axis;
        }
    return std::nullopt;
}

/// What lies between the rollers, and not far beyond them.
bool is_cage(std::span<const PartForm> forms, int part, const Ray& axis, const RollerRow& row) {
    const PartForm &form = forms[part], &roller = forms[row.rollers[0]];
    const double pitch = distance_from(axis, roller.centre);
    const double reach = 2 * row.radius + std::max({roller.extent.x, roller.extent.y, roller.extent.z}) / 2;
    const auto is_close = [&](const PartForm::Sample& sample) {
        return std::abs(distance_from(axis, sample.point) - pitch) < reach &&
               std::abs(dot(sample.point - roller.centre, axis.direction)) < 3 * reach;
    };
    return form.surface.nearest(roller.centre, 1.6 * row.radius) && std::ranges::all_of(form.samples, is_close);
}

/// Cylinders, needles, cones or barrels in a circle, between two raceways. Those may be a shaft and its housing.
void find_roller_races(Clusters& clusters, const std::vector<bool>& balls) {
    const std::span<const PartForm> forms = clusters.forms;
    std::vector<std::vector<int>> near(forms.size());
    for (const auto& [a, b] : clusters.pairings.near) {
        near[a].push_back(b);
        near[b].push_back(a);
    }
    std::map<std::pair<int, std::array<int, 2>>, RollerRow> rows;
    const std::vector<std::vector<int>> kinds = equal_parts(forms, fewest_rollers);
    for (const std::vector<int>& kind : kinds)
        for (const int part : balls[kind[0]] ? std::vector<int>{} : kind) {
            const PartForm& form = forms[part];
            const double radius =
                form.outside ? form.outside->radius : std::abs(form.surface.nearest(form.centre)->distance);
            std::vector<std::pair<int, Vec3>> nips;
            for (const int other : near[part])
                if (const auto foot = forms[other].surface.nearest(form.centre, 1.25 * radius);
                    foot && distance(foot->point, form.centre) > 0.75 * radius)
                    nips.emplace_back(other, foot->point);
            for (const auto& [one, here] : nips)
                for (const auto& [other, there] : nips)
                    if (one < other && dot(normalize(here - form.centre), normalize(there - form.centre)) < -0.8)
                        rows.try_emplace({kind[0], {one, other}}, RollerRow{{}, {here, there}, radius})
                            .first->second.rollers.push_back(part);
        }
    for (const auto& [key, row] : rows) {
        const std::array<int, 2> races = key.second;
        const std::optional<Ray> axis = race_axis(forms, races, row);
        if (!axis)
            continue;
        std::vector<int> others = row.rollers;
        for (const int part : near[row.rollers[0]])
            if (part != races[0] && part != races[1] && is_cage(forms, part, *axis, row))
                others.push_back(part);
        const bool first_inside = distance_from(*axis, row.nips[0]) <= distance_from(*axis, row.nips[1]);
        make_bearing(clusters, races[first_inside ? 0 : 1], races[first_inside ? 1 : 0], *axis, others);
    }
}

} // namespace

void find_races(Clusters& clusters) {
    std::vector<bool> balls;
    for (const PartForm& form : clusters.forms)
        balls.push_back(form.is_ball());
    find_ball_races(clusters, balls);
    find_roller_races(clusters, balls);
}

} // namespace carom::kinematics
