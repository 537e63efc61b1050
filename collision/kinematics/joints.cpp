#include "collision/kinematics/joints.h"

#include "collision/kinematics/bonding.h"
#include "collision/kinematics/couplings.h"
#include "collision/kinematics/teeth.h"

#include <carom/error.h>
#include <fmt/core.h>

#include <algorithm>

namespace carom::kinematics {
namespace {

// Until the links are numbered, a joint is known by its parts alone.

LinkJoint joint_at(MateKind kind, int part, int other, const Ray& axis, const char* reason) {
    return {.kind = kind, .axis = axis, .parts = {part, other}, .reason = reason};
}

Vec3 longest_axis(const PartForm& form) {
    const Vec3& size = form.extent;
    const Vec3 rough = form.axes[size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2];
    // Teeth and holes tilt the principal axes a little; the faces give the line exactly.
    const std::size_t count = std::min<std::size_t>(form.flats.size(), 12);
    for (std::size_t i = 0; i < count; ++i)
        for (std::size_t j = 0; j < i; ++j)
            if (const Vec3 line = cross(form.flats[i].normal, form.flats[j].normal);
                length(line) > 0.3 && std::abs(dot(normalize(line), rough)) > 0.98)
                return normalize(line);
    return rough;
}

/// A piston: nothing holds it along its bore, and it carries a smaller pin across that.
bool is_piston(Clusters& clusters, const RoundFit& fit, const Clusters::Relation& relation) {
    const auto holds = [&](const FlatFit& flat) { return !square_to(flat.normal, fit.axis.direction); };
    const auto crosses = [&](const RoundFit& pin) {
        return square_to(pin.axis.direction, fit.axis.direction) && pin.radius < 1.01 * fit.radius &&
               std::abs(dot(pin.axis.origin - fit.axis.origin, cross(pin.axis.direction, fit.axis.direction))) <
                   fit.radius;
    };
    const int inner = clusters.of(fit.inner);
    return !fit.rolling && inner != clusters.frame() && std::ranges::none_of(relation.flat, holds) &&
           std::ranges::any_of(clusters.fits_of[inner], crosses);
}

std::optional<LinkJoint> joint_by_fits(Clusters& clusters, const Clusters::Relation& relation) {
    std::vector<RoundFit> fits = relation.round;
    std::erase_if(fits, [](const RoundFit& fit) { return fit.line_up; });
    if (fits.empty())
        return std::nullopt;
    const RoundFit fit = std::ranges::min(fits, {}, [](const RoundFit& f) { return std::pair{f.gap, -f.length}; });
    if (!share_an_axis(fits))
        return joint_at(MateKind::slider, fit.inner, fit.outer, fit.axis, "on guide rods");
    if (clusters.is_plunger(clusters.of(fit.inner)))
        return joint_at(MateKind::slider, fit.inner, fit.outer, fit.axis, "a rod in a bore, with a cam at its end");
    if (is_piston(clusters, fit, relation))
        return joint_at(MateKind::cylindrical, fit.inner, fit.outer, fit.axis, "a piston in its bore");
    return joint_at(MateKind::hinge, fit.inner, fit.outer, fit.axis,
                    fit.rolling ? "in a bearing" : "a shaft in a bore");
}

std::optional<LinkJoint> joint_by_flats(Clusters& clusters, std::pair<int, int> pair, std::span<const FlatFit> flats) {
    if (!holds_between(flats))
        return std::nullopt;
    const FlatFit widest = std::ranges::max(flats, {}, &FlatFit::share);
    std::optional<Vec3> direction = guided_direction(flats);
    // Between two walls, a block on a pin has only one way to go.
    for (const int cluster : {pair.first, pair.second})
        if (!direction && cluster != clusters.frame() && clusters.has_one_axis(cluster))
            if (const Vec3 pin = clusters.fits_of[cluster][0].axis.direction; square_to(pin, widest.normal))
                direction = normalize(cross(pin, widest.normal));
    if (!direction)
        return std::nullopt;
    return joint_at(MateKind::slider, widest.first, widest.second, {widest.point, *direction}, "in a guide");
}

LinkJoint declared_joint(Clusters& clusters, const Mate& mate) {
    const int cluster = clusters.of(mate.first);
    const Clusters::Relation none, *found = clusters.relation(cluster, clusters.of(mate.second));
    const Clusters::Relation& relation = found != nullptr ? *found : none;
    const PartForm& form = clusters.forms[mate.first];
    const bool slides = mate.kind == MateKind::slider;
    std::vector<Ray> axes;
    if (const auto direction = guided_direction(relation.flat); direction && slides)
        axes.push_back({form.centre, *direction});
    // A ring of screws says nothing of the axis, but guide rods give its direction.
    for (const RoundFit& fit : relation.round)
        if (share_an_axis(relation.round) || (slides && !fit.line_up))
            axes.push_back(fit.axis);
    if (slides)
        axes.push_back({form.centre, longest_axis(form)});
    if (const std::optional<Ray> axis = form.toothed_axis())
        axes.push_back(*axis);
    std::ranges::copy(form.own_axes(), std::back_inserter(axes));
    for (const RoundFit& fit : relation.round)
        axes.push_back(fit.axis);
    for (const Barrel& barrel : form.barrels)
        axes.push_back(barrel.axis);
    if (mate.axis)
        std::erase_if(axes, [&](const Ray& axis) { return !parallel(axis.direction, normalize(*mate.axis)); });
    const Ray own = axes.empty() ? Ray{form.centre, Vec3{0}} : axes[0];
    return joint_at(mate.kind, mate.first, mate.second,
                    {mate.through.value_or(own.origin), mate.axis ? normalize(*mate.axis) : own.direction}, "declared");
}

std::vector<LinkJoint> list_joints(Clusters& clusters, std::span<const Mate> mates) {
    clusters.take_stock();
    std::vector<LinkJoint> joints;
    for (const Mate& mate : mates)
        if (mate.kind != MateKind::fixed && mate.kind != MateKind::contact)
            joints.push_back(declared_joint(clusters, mate));
    for (const auto& [pair, relation] : clusters.relations) {
        if (clusters.is_declared(pair.first, pair.second))
            continue;
        if (const auto round = joint_by_fits(clusters, relation))
            joints.push_back(*round);
        else if (const auto flat = joint_by_flats(clusters, pair, relation.flat))
            joints.push_back(*flat);
    }
    return joints;
}

/// The clusters in the order that joints reach them from the frame. The joints that do so are moved to the front.
std::vector<int> reach_from_frame(Clusters& clusters, std::vector<LinkJoint>& joints) {
    std::vector<int> reached{clusters.frame()};
    for (std::size_t next = 0; next < reached.size(); ++next)
        for (std::size_t k = reached.size() - 1; k < joints.size(); ++k) {
            std::array<int, 2>& parts = joints[k].parts;
            if (clusters.of(parts[0]) == reached[next])
                std::swap(parts[0], parts[1]);
            if (clusters.of(parts[1]) != reached[next] || std::ranges::count(reached, clusters.of(parts[0])) > 0)
                continue;
            reached.push_back(clusters.of(parts[0]));
            std::swap(joints[k], joints[reached.size() - 2]);
        }
    return reached;
}

/// A long bar that reaches in between a wheel's teeth, or that has teeth of its own and lies across a wheel's axis.
std::optional<Vec3> rack_direction(Clusters& clusters, int part) {
    const PartForm& form = clusters.forms[part];
    const Vec3 along = longest_axis(form);
    if (const Vec3& size = form.extent;
        std::max({size.x, size.y, size.z}) < 0.55 * (size.x + size.y + size.z) || form.outside)
        return std::nullopt;
    for (const auto& [cluster, parts] : clusters.members) {
        const std::optional<Ray> axis = cluster == clusters.of(part) ? std::nullopt : clusters.toothed_axis(cluster);
        if (!axis || !square_to(axis->direction, along))
            continue;
        if (is_rack_along(form, along))
            return along;
        for (const int wheel : parts) {
            const double tip = clusters.forms[wheel].radius_about(*axis);
            const auto span = clusters.forms[wheel].span_along(*axis);
            const double margin = 0.5 * (span.second - span.first);
            bool meshes = false, beside = true;
            for (const Vec3& vertex : form.surface.mesh().vertices) {
                const double height = dot(vertex - axis->origin, axis->direction),
                             radius = distance_from(*axis, vertex);
                meshes |= radius < 0.99 * tip && height > span.first - margin && height < span.second + margin;
                beside &= radius > 0.5 * tip;
            }
            if (meshes && beside)
                return along;
        }
    }
    return std::nullopt;
}

/// The joint of a gear, a worm or a rack that was drawn without its shaft or its guide.
std::optional<Mate> assumed_mate(Clusters& clusters, int cluster) {
    const int part = std::ranges::max(clusters.members[cluster], {}, [&](int p) { return clusters.forms[p].area; });
    const PartForm& form = clusters.forms[part];
    const auto own = [&](const auto& entry) { return entry.first.first == cluster || entry.first.second == cluster; };
    if (const std::optional<Ray> axis = clusters.toothed_axis(cluster))
        return Mate{part, -1, MateKind::hinge, axis->direction, axis->origin};
    if (const std::optional<Vec3> direction = rack_direction(clusters, part))
        return Mate{part, -1, MateKind::slider, direction, form.centre};
    if (const std::vector<Ray> axes = form.own_axes(); !axes.empty() && std::ranges::none_of(clusters.relations, own) &&
                                                       !form.outside && !form.roundness(axes[0], infinity).round)
        return Mate{part, -1, MateKind::hinge, axes[0].direction, axes[0].origin};
    return std::nullopt;
}

/// Fixes a cluster to what it lies on most.
bool rest_on_neighbour(Clusters& clusters, int cluster) {
    std::optional<FlatFit> widest;
    for (const auto& [pair, relation] : clusters.relations)
        if ((pair.first == cluster || pair.second == cluster) && !clusters.is_declared(pair.first, pair.second) &&
            !holds_between(relation.flat) && std::ranges::all_of(relation.round, &RoundFit::line_up))
            for (const FlatFit& flat : relation.flat)
                if (!widest || std::pair{flat.touching, flat.share} > std::pair{widest->touching, widest->share})
                    widest = flat;
    return widest && clusters.join(widest->first, widest->second, "lies on it");
}

/// Gives the clusters that no joint leads to an assumed one, or fixes them. Returns whether there were any.
bool place_strays(Clusters& clusters, const std::vector<int>& reached, std::vector<Mate>& mates) {
    std::vector<int> strays;
    for (const auto& [cluster, parts] : clusters.members)
        if (std::ranges::count(reached, cluster) == 0)
            strays.push_back(cluster);
    bool changed = false;
    std::vector<Mate> assumed;
    for (const int cluster : strays) {
        if (clusters.of(cluster) != cluster)
            continue;
        if (const std::optional<Mate> mate = assumed_mate(clusters, cluster))
            assumed.push_back(*mate);
        else if (!clusters.has_one_axis(cluster) || clusters.fits_of[cluster].size() > 1)
            changed |= rest_on_neighbour(clusters, cluster);
    }
    // What only holds shafts stands still, and its gears then need no assumed joints.
    for (const int cluster : strays)
        if (!changed && !clusters.fits_of[cluster].empty() && !clusters.toothed_axis(cluster) &&
            !clusters.is_plunger(cluster))
            changed = clusters.join(cluster, -1, "nothing else holds it");
    if (changed)
        return true;
    std::ranges::copy(assumed, std::back_inserter(mates));
    for (const int cluster : assumed.empty() ? strays : std::vector<int>{})
        changed |= clusters.join(cluster, -1, "nothing else holds it");
    return changed || !assumed.empty();
}

/// A guide that was drawn in the air, with no joint but to the shorter thing that slides in it, stands still.
bool ground_guides(Clusters& clusters, const std::vector<LinkJoint>& joints) {
    for (const LinkJoint& joint : joints)
        for (const int end : {0, 1}) {
            const int own = joint.parts[end], other = joint.parts[1 - end];
            if (joint.kind != MateKind::slider || own < 0 || other < 0 || clusters.of(other) == clusters.frame() ||
                clusters.is_declared(clusters.of(own), clusters.of(other)))
                continue;
            const auto holds = [&](const LinkJoint& any) {
                return clusters.of(any.parts[0]) == clusters.of(own) || clusters.of(any.parts[1]) == clusters.of(own);
            };
            const auto length_of = [&](int part) {
                const auto [low, high] = clusters.forms[part].span_along(joint.axis);
                return high - low;
            };
            if (std::ranges::count_if(joints, holds) == 1 && length_of(own) > length_of(other) &&
                !rack_direction(clusters, own) && !clusters.is_plunger(clusters.of(own)) &&
                clusters.join(own, -1, "a guide that nothing holds"))
                return true;
        }
    return false;
}

/// Axes that are parallel but for rounding are made so, and all point the way of their largest component.
void tidy_axes(std::vector<LinkJoint>& joints) {
    for (std::size_t k = 0; k < joints.size(); ++k) {
        Vec3& direction = joints[k].axis.direction;
        const Vec3 size = abs(direction);
        const int main = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
        direction = length_squared(cross(direction, Mat3{1}[main])) < 1e-6 ? Mat3{1}[main]
                                                                           : glm::sign(direction[main]) * direction;
        for (std::size_t earlier = 0; earlier < k; ++earlier)
            if (length_squared(cross(direction, joints[earlier].axis.direction)) < 1e-6)
                direction = joints[earlier].axis.direction;
    }
}

/// A wheel that is loose on a shaft which turns is taken to turn on whatever carries that shaft, since that is what its
/// speed is counted against. A joint that then repeats another is dropped.
void unstack_hinges(Mechanism& mechanism) {
    std::vector<LinkJoint> kept;
    for (LinkJoint joint : mechanism.joints) {
        const double tolerance = 1e-4 * (*mechanism.forms)[joint.parts[0]].size();
        const auto repeats = [&](const LinkJoint& other) {
            return joint.kind == MateKind::hinge && other.kind == MateKind::hinge &&
                   coaxial(joint.axis, other.axis, tolerance);
        };
        if (joint.carrier > 0 && repeats(kept[joint.carrier - 1]))
            joint.carrier = kept[joint.carrier - 1].carrier;
        if (std::ranges::none_of(kept, [&](const LinkJoint& other) {
                return other.link == joint.link && other.carrier == joint.carrier && repeats(other);
            }))
            kept.push_back(joint);
    }
    mechanism.joints = std::move(kept);
}

/// A nut that slides along its screw is not held along it.
void free_nuts(std::vector<LinkJoint>& joints) {
    for (LinkJoint& joint : joints)
        for (const LinkJoint& slide : joints)
            for (const LinkJoint& shaft : joints)
                if (joint.kind == MateKind::hinge && slide.kind == MateKind::slider && shaft.kind == MateKind::hinge &&
                    slide.carrier == shaft.carrier && parallel(joint.axis.direction, slide.axis.direction) &&
                    std::minmax(joint.link, joint.carrier) == std::minmax(slide.link, shaft.link))
                    joint.kind = MateKind::cylindrical;
}

/// The smallest thing that turns, since most machines gear down. One that is round drives nothing.
int likely_input(const Mechanism& mechanism, Clusters& clusters, std::span<const Belt> belts) {
    std::pair<std::pair<int, double>, int> best{{3, 0}, -1};
    for (int k = 0; k + 1 < std::ssize(mechanism.links); ++k) {
        const LinkJoint& joint = mechanism.joints[k];
        const int cluster = clusters.of(joint.parts[0]);
        bool idle =
            joint.kind == MateKind::hinge && clusters.has_one_axis(cluster) && clusters.roundness(cluster).round;
        // A third wheel that runs loose on a stud has no shaft to be driven by.
        const bool on_stud = !clusters.fits_of[cluster].empty() &&
                             std::ranges::all_of(clusters.fits_of[cluster], [&](const RoundFit& fit) {
                                 return clusters.of(fit.outer) == cluster;
                             });
        for (const Belt& belt : belts)
            for (const Pulley& pulley : belt.pulleys)
                idle |= (pulley.idler || (on_stud && belt.pulleys.size() > 2)) && clusters.of(pulley.part) == cluster;
        best = std::min(best, {{idle                            ? 2
                                : joint.kind == MateKind::hinge ? 0
                                                                : 1,
                                clusters.radius_about(cluster, joint.axis) * (joint.carrier == 0 ? 1 : 3)},
                               k});
    }
    return best.second;
}

/// Whether no face at all could catch on anything as it turns, however small.
bool is_smooth_about(const PartForm& form, const Ray& axis) {
    for (std::uint32_t triangle = 0; triangle < form.surface.mesh().triangles.size(); ++triangle) {
        const Triangle t = form.surface.mesh().corners(triangle);
        const Vec3 middle = (t[0] + t[1] + t[2]) / 3.0;
        if (std::abs(dot(form.surface.face_normal(triangle),
                         unit_or_zero(cross(axis.direction, middle - axis.origin)))) > 0.2)
            return false;
    }
    // The facets of a slightly eccentric disc lean no more than those of a coarse round one.
    return distance_from(axis, form.centre) < 0.002 * form.size();
}

void number_links(Mechanism& mechanism, Clusters& clusters, const std::vector<int>& reached) {
    const std::span<const PartForm> forms = clusters.forms;
    mechanism.link_of.assign(forms.size(), -1);
    for (const int cluster : reached) {
        Link link{clusters.members[cluster]};
        const auto bulk = [&](int part) { return forms[part].extent.x * forms[part].extent.y * forms[part].extent.z; };
        for (const int part : link.parts) {
            mechanism.link_of[part] = static_cast<int>(mechanism.links.size());
            link.namesake = link.namesake < 0 || bulk(part) > 1.001 * bulk(link.namesake) ? part : link.namesake;
        }
        mechanism.links.push_back(std::move(link));
    }
    for (LinkJoint& joint : mechanism.joints) {
        const auto link_at = [&](int end) { return joint.parts[end] < 0 ? 0 : mechanism.link_of[joint.parts[end]]; };
        if (link_at(0) < link_at(1))
            std::swap(joint.parts[0], joint.parts[1]);
        joint.link = link_at(0);
        joint.carrier = link_at(1);
    }
    for (std::size_t link = 1; link < reached.size(); ++link)
        mechanism.links[link].round =
            mechanism.joints[link - 1].kind == MateKind::hinge && clusters.has_one_axis(reached[link]) &&
            clusters.fits_of[reached[link]][0].on(mechanism.joints[link - 1].axis) &&
            clusters.roundness(reached[link]).round && std::ranges::all_of(mechanism.links[link].parts, [&](int part) {
                return is_smooth_about(forms[part], mechanism.joints[link - 1].axis);
            });
}

void check_joints(std::span<const Part> parts, Clusters& clusters, const std::vector<LinkJoint>& joints,
                  const std::vector<int>& reached) {
    for (const LinkJoint& joint : joints)
        if (joint.axis.direction == Vec3{0})
            throw Error{fmt::format("'{}' has no bore or shaft to turn about: give its joint an axis",
                                    parts[std::max(joint.parts[0], joint.parts[1])].name)};
    for (const auto& [cluster, members] : clusters.members)
        if (std::ranges::count(reached, cluster) == 0)
            throw Error{fmt::format("no joint holds '{}': give it one, or fix it", parts[members[0]].name)};
}

} // namespace

Jointing find_joints(const Survey& survey, AssemblyOptions options, std::span<const Motor> motors) {
    const std::span<const Part> parts = survey.parts;
    const std::vector<PartForm>& forms = *survey.forms;
    std::erase_if(options.joints, [&](const Mate& mate) {
        return forms[mate.first].area == 0 || (mate.second >= 0 && forms[mate.second].area == 0);
    });
    for (const Mate& mate : options.joints)
        if (mate.kind != MateKind::fixed && mate.second < 0 && mate.first == options.base)
            throw Error{fmt::format("'{}' is the base, and cannot move on the frame", parts[mate.first].name)};
    for (const Motor& motor : motors) {
        options.joints.push_back(
            {motor.driven[0], motor.body, MateKind::hinge, motor.axis.direction, motor.axis.origin});
        for (const int part : std::span{motor.driven}.subspan(1))
            options.joints.push_back({part, motor.driven[0], MateKind::fixed});
    }
    std::vector<Mate> mates = options.joints;
    const std::vector<Mate>& declared = options.joints;
    Clusters clusters{forms, survey.pairings, survey.belts, declared};
    bond_parts(clusters, parts, options);

    Mechanism mechanism{.joints = list_joints(clusters, mates), .forms = survey.forms};
    std::vector<int> reached = reach_from_frame(clusters, mechanism.joints);
    while (ground_guides(clusters, mechanism.joints) || place_strays(clusters, reached, mates)) {
        if (mates.size() == declared.size())
            bond_further(clusters);
        mechanism.joints = list_joints(clusters, mates);
        const auto moving = [](const Mate& m) { return m.kind != MateKind::fixed && m.kind != MateKind::contact; };
        for (auto k = std::ranges::count_if(declared, moving); k < std::ranges::count_if(mates, moving); ++k)
            mechanism.joints[k].reason = "assumed, as nothing holds it";
        reached = reach_from_frame(clusters, mechanism.joints);
    }
    check_joints(parts, clusters, mechanism.joints, reached);
    number_links(mechanism, clusters, reached);
    std::erase_if(mechanism.joints, [](const LinkJoint& joint) { return joint.link == joint.carrier; });
    tidy_axes(mechanism.joints);
    free_nuts(mechanism.joints);
    unstack_hinges(mechanism);
    mechanism.bonds = clusters.bonds;
    if (options.base)
        mechanism.links[0].namesake = *options.base;
    for (const Motor& motor : motors) {
        mechanism.motors.push_back({motor.body, motor.driven[0]});
        for (Bond& bond : mechanism.bonds)
            if (bond.second == motor.driven[0] && std::ranges::count(motor.driven, bond.first) > 0)
                bond.reason = "fast on the motor's shaft";
    }
    for (LinkJoint& joint : mechanism.joints)
        for (const Motor& motor : motors)
            if (Mate{motor.body, motor.driven[0]}.joins(joint.parts[0], joint.parts[1]))
                joint.reason = "a motor that was drawn as one solid";
    mechanism.input = likely_input(mechanism, clusters, survey.belts);
    for (const Belt& belt : survey.belts)
        couple_belt(mechanism, belt, parts);
    for (const int spring : survey.springs) {
        mechanism.link_of[spring] = 0;
        mechanism.bending.push_back(spring);
        mechanism.assumptions.push_back(
            fmt::format("{} is a coil spring, which gives way to everything.", parts[spring].name));
    }
    return {std::move(mechanism), possible_motors(clusters)};
}

} // namespace carom::kinematics
