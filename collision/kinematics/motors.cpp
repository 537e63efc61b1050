#include "collision/kinematics/motors.h"

#include "collision/kinematics/teeth.h"
#include "collision/mesh/topology.h"

#include <algorithm>
#include <set>

namespace carom::kinematics {
namespace {

bool is_bulky(const PartForm& form) {
    const Vec3& size = form.extent;
    return std::min({size.x, size.y, size.z}) > 0.15 * std::max({size.x, size.y, size.z}) &&
           std::abs(signed_volume(form.surface.mesh())) > 0.25 * size.x * size.y * size.z;
}

/// If the parts are fixed to one end of the body: on a thin shaft, or by a ring of screws in its face.
std::optional<Motor> as_motor(const Clusters& clusters, int body, const std::set<int>& rotor) {
    const PartForm& form = clusters.forms[body];
    std::vector<Vec3> screws;
    for (const RoundFit& fit : clusters.pairings.round) {
        if ((fit.inner != body && fit.outer != body) || !rotor.contains(fit.inner + fit.outer - body))
            continue;
        if (!fit.line_up && fit.inner == body && form.radius_about(fit.axis) > 2.5 * fit.radius &&
            distance_from(fit.axis, form.centre) < 0.6 * form.size())
            return Motor{body, {rotor.begin(), rotor.end()}, fit.axis, true};
        screws.push_back(fit.axis.origin);
    }
    for (const Ray& axis : form.own_axes()) {
        const double radius = form.radius_about(axis);
        const auto is_drum = [&](const Barrel& barrel) {
            return !barrel.hollow && barrel.radius > 0.85 * radius && coaxial(barrel.axis, axis, 0.01 * radius);
        };
        const std::optional<Rim> bore = rim_of(form, axis, dot(form.centre - axis.origin, axis.direction), Side::inner);
        if (bore && bore->least > 0.35 * radius) // A housing.
            continue;
        Vec3 middle{0};
        for (const Vec3& screw : screws)
            middle += screw / static_cast<double>(screws.size());
        if (screws.size() > 1 && distance_from(axis, middle) < 0.05 * radius &&
            std::ranges::any_of(form.barrels, is_drum))
            return Motor{body, {rotor.begin(), rotor.end()}, axis};
    }
    return std::nullopt;
}

/// What bonds lead to from a part, without going through the body. The ground is -1.
std::set<int> bonded_beyond(const Clusters& clusters, int body, int start) {
    std::set<int> found{start};
    for (std::vector waiting{start}; !waiting.empty();) {
        const int from = waiting.back();
        waiting.pop_back();
        for (const Bond& bond : clusters.bonds)
            if (const int other = bond.first + bond.second - from;
                (bond.first == from || bond.second == from) && other != body && found.insert(other).second)
                waiting.push_back(other);
    }
    // The other screws that hold it on may have been counted to the body.
    std::set<int> in_body;
    for (const RoundFit& fit : clusters.pairings.round)
        if (fit.outer == body && !fit.line_up)
            in_body.insert(fit.inner);
    for (const RoundFit& fit : clusters.pairings.round)
        if (in_body.contains(fit.inner) && !fit.line_up && found.contains(fit.outer))
            found.insert(fit.inner);
    return found;
}

/// Whether nothing but the body holds them, and the larger share of the cluster is on its other side.
bool hangs_on(Clusters& clusters, int body, const std::set<int>& rotor) {
    const int cluster = clusters.of(body);
    const auto is_stator = [&](int part) {
        return part != body && clusters.of(part) == cluster && !rotor.contains(part);
    };
    const auto bridges = [&](const RoundFit& fit) {
        return fit.gap <= 0 && !fit.rolling &&
               ((rotor.contains(fit.inner) && is_stator(fit.outer)) ||
                (rotor.contains(fit.outer) && is_stator(fit.inner)));
    };
    double excess = 0;
    for (const int part : clusters.members[cluster])
        excess += (rotor.contains(part) ? -1 : 1) * clusters.forms[part].area;
    return !rotor.contains(-1) && excess > 0 && std::ranges::none_of(clusters.pairings.round, bridges);
}

} // namespace

std::vector<Motor> possible_motors(Clusters& clusters) {
    clusters.take_stock();
    std::vector<Motor> motors;
    for (const Bond& bond : clusters.bonds)
        for (const int body : {bond.first, bond.second}) {
            const int other = bond.first + bond.second - body;
            if (body < 0 || other < 0 || bond.by_user ||
                clusters.forms[body].area < 0.05 * clusters.forms[other].area || !is_bulky(clusters.forms[body]))
                continue;
            const std::set<int> rotor = bonded_beyond(clusters, body, other);
            const auto motor = hangs_on(clusters, body, rotor) ? as_motor(clusters, body, rotor) : std::nullopt;
            // A pin or a collar drives nothing.
            if (!motor || (rotor.size() == 1 && !clusters.is_pulley(other) &&
                           clusters.forms[other].roundness(motor->axis, infinity).round))
                continue;
            const auto known = std::ranges::find_if(motors, [&](const Motor& old) {
                return old.body == body && old.has_shaft && motor->has_shaft &&
                       coaxial(old.axis, motor->axis, 0.01 * clusters.forms[body].size());
            });
            if (known == motors.end())
                motors.push_back(*motor);
            else
                known->driven.insert(known->driven.end(), rotor.begin(), rotor.end());
        }
    const auto area_of = [&](int part) { return clusters.forms[part].area; };
    for (Motor& motor : motors)
        std::ranges::stable_sort(motor.driven, std::greater{}, area_of);
    std::ranges::stable_sort(motors, {}, [&](const Motor& m) { return std::pair{!m.has_shaft, area_of(m.driven[0])}; });
    return motors;
}

} // namespace carom::kinematics
