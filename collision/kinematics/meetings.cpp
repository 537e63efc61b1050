#include "collision/kinematics/meetings.h"

#include "collision/base/disjoint_sets.h"
#include "collision/kinematics/reach.h"

#include <algorithm>
#include <tuple>

namespace carom::kinematics {
namespace {

constexpr double stride_share = 0.25; ///< Of a part's thin features.
constexpr double window_strides = 1.25;

/// Whether a facet stands for a piece of a surface that turning about the axis leaves as it is.
bool is_of_revolution(const Triangle& t, const Vec3& normal, const Ray& axis, double error) {
    const Vec3 round = cross(axis.direction, (t[0] + t[1] + t[2]) / 3.0 - axis.origin);
    if (std::abs(dot(normal, round)) <= 0.02 * length(round))
        return true;
    for (std::size_t k = 0; k < 3; ++k) {
        const Vec3 &from = t[k], &to = t[(k + 1) % 3];
        const double radius = distance_from(axis, from), chord = distance(from, to);
        if (std::abs(dot(to - from, axis.direction)) < error && std::abs(distance_from(axis, to) - radius) < error &&
            chord < 0.8 * radius && chord > 100 * error)
            return true;
    }
    return false;
}

/// The same for a facet of a rough cylinder, whose corners may lie on chords.
bool is_on_barrel(const Triangle& t, const Vec3& normal, const Ray& axis, std::span<const double> radii) {
    const Vec3 round = cross(axis.direction, (t[0] + t[1] + t[2]) / 3.0 - axis.origin);
    return std::abs(dot(normal, round)) < 0.25 * length(round) && std::ranges::any_of(radii, [&](double radius) {
               return std::ranges::all_of(
                   t, [&](const Vec3& p) { return std::abs(distance_from(axis, p) / radius - 1) < 0.015; });
           });
}

std::optional<Vec3> plane_of(std::span<const LinkJoint> joints) {
    const auto hinge = std::ranges::find(joints, MateKind::hinge, &LinkJoint::kind);
    if (hinge == joints.end())
        return std::nullopt;
    const Vec3 normal = hinge->axis.direction;
    const auto keeps_to_it = [&](const LinkJoint& joint) {
        return joint.kind == MateKind::hinge
                   ? parallel(joint.axis.direction, normal)
                   : joint.kind == MateKind::slider && std::abs(dot(joint.axis.direction, normal)) < 1e-3;
    };
    return std::ranges::all_of(joints, keeps_to_it) ? std::optional{normal} : std::nullopt;
}

} // namespace

Meetings::Meetings(const Mechanism& mechanism, const Linkage& linkage, const AssemblyOptions& options)
    : mechanism_(mechanism), linkage_(linkage), options_(options), plane_(plane_of(mechanism.joints)) {
    for (auto link = static_cast<int>(mechanism.links.size()) - 1; link >= 0; --link)
        for (const int part : mechanism.links[link].parts) {
            const PartForm& form = (*mechanism.forms)[part];
            if (link > 0)
                stride_ = std::min(stride_, stride_share * form.thickness);
            if (std::ranges::count(options.flexible, part) > 0)
                continue;
            parts_.push_back(part);
            Aabb& box = boxes_.emplace_back();
            for (const Vec3& vertex : form.surface.mesh().vertices)
                box.include(conjugate(linkage.upright(link)) * vertex);
        }
}

int Meetings::common_joint(int link, int other) const {
    const std::vector<LinkJoint>& joints = mechanism_.joints;
    for (int k = 0; k < std::ssize(joints); ++k) {
        const LinkJoint& joint = joints[k];
        if (joint.link != link && joint.carrier != link)
            continue;
        if (joint.link + joint.carrier - link == other)
            return k;
        const double tolerance = 1e-4 * linkage_.freedoms()[linkage_.first_freedom(k)].scale;
        DisjointSets turning(mechanism_.links.size());
        for (const LinkJoint& next : joints)
            if (joint.kind == MateKind::hinge && next.kind == MateKind::hinge &&
                coaxial(joint.axis, next.axis, tolerance))
                turning.join(next.link, next.carrier);
        if (turning.find(link) == turning.find(other))
            return k;
    }
    return -1;
}

// A joint does the work of the faces that it was found from, whose facets would otherwise rub.
std::vector<bool> Meetings::pushing_triangles(int part, int joint) const {
    const PartForm& form = (*mechanism_.forms)[part];
    const double error = 20 * form.error.rounding + 2e-5 * form.size();
    std::vector<double> radii;
    for (const Barrel& barrel : form.barrels)
        if (joint >= 0 && coaxial(mechanism_.joints[joint].axis, barrel.axis, 0.01 * barrel.radius))
            radii.push_back(barrel.radius);
    std::vector<bool> kept(form.surface.mesh().triangles.size());
    for (std::uint32_t triangle = 0; triangle < kept.size(); ++triangle) {
        const Vec3 normal = form.surface.face_normal(triangle);
        kept[triangle] = !plane_ || std::abs(dot(normal, *plane_)) < 0.9995;
        if (joint < 0 || !kept[triangle])
            continue;
        const LinkJoint& common = mechanism_.joints[joint];
        const Triangle t = form.surface.mesh().corners(triangle);
        kept[triangle] = common.kind == MateKind::hinge ? !is_of_revolution(t, normal, common.axis, error) &&
                                                              !is_on_barrel(t, normal, common.axis, radii)
                                                        : !square_to(normal, common.axis.direction);
    }
    return kept;
}

bool Meetings::drop_unreachable(const Pair& pair, int joint, std::array<std::vector<bool>, 2>& kept) const {
    const std::array forms{&(*mechanism_.forms)[pair.first], &(*mechanism_.forms)[pair.second]};
    const auto keep_if = [&](std::size_t side, auto test) {
        for (std::size_t triangle = 0; triangle < kept[side].size(); ++triangle)
            kept[side][triangle] = kept[side][triangle] && test(forms[side]->surface.mesh().corners(triangle));
    };
    if (joint >= 0 && mechanism_.joints[joint].kind == MateKind::hinge) {
        for (const std::size_t side : {0, 1}) {
            const Reach reach{forms[1 - side]->surface.mesh(), kept[1 - side], mechanism_.joints[joint].axis};
            keep_if(side, [&](const Triangle& t) { return reach.meets(t, window_of(pair)); });
        }
        return true;
    }
    const int one = mechanism_.link_of[pair.first], other = mechanism_.link_of[pair.second];
    if (joint >= 0 || one == 0 || other == 0)
        return joint >= 0;
    const std::array hinges{mechanism_.joints[one - 1], mechanism_.joints[other - 1]};
    if (hinges[0].kind != MateKind::hinge || hinges[1].kind != MateKind::hinge ||
        hinges[0].carrier != hinges[1].carrier)
        return false;
    const Ray &a = hinges[0].axis, &b = hinges[1].axis;
    const double apart = a.direction == b.direction
                             ? distance_from(a, b.origin)
                             : std::abs(dot(b.origin - a.origin, unit_or_zero(cross(a.direction, b.direction))));
    for (const std::size_t side : {0, 1}) {
        const double least = apart - forms[1 - side]->radius_about(hinges[1 - side].axis) - window_of(pair);
        keep_if(side, [&](const Triangle& t) {
            return std::ranges::any_of(t, [&](const Vec3& p) { return distance_from(hinges[side].axis, p) > least; });
        });
    }
    return true;
}

double Meetings::window_of(const Pair& pair) const {
    return window_strides * std::min(pair.stride, stride_) + pair.allowed;
}

Meetings::Pair Meetings::make_pair(int first, int second) {
    const std::vector<PartForm>& forms = *mechanism_.forms;
    const int joint = common_joint(mechanism_.link_of[first], mechanism_.link_of[second]);
    Pair pair{first, second, stride_share * std::min(forms[first].thickness, forms[second].thickness),
              options_.tolerance.value_or(0)};
    for (const Acceptance& accepted : options_.accepted)
        if (accepted.joins(first, second))
            pair.allowed = std::max(pair.allowed, accepted.depth);
    for (const auto& [body, driven] : mechanism_.motors)
        pair.ignored |= (body == first || body == second) &&
                        mechanism_.link_of[first + second - body] == mechanism_.link_of[driven];
    if (pair.ignored)
        return pair;
    if (plane_) {
        const auto one = forms[first].span_along({Vec3{0}, *plane_}),
                   other = forms[second].span_along({Vec3{0}, *plane_});
        pair.ignored = std::min(one.second, other.second) - std::max(one.first, other.first) < 1e-3 * pair.stride;
        if (pair.ignored)
            return pair;
    }
    std::array kept{pushing_triangles(first, joint), pushing_triangles(second, joint)};
    const bool special = drop_unreachable(pair, joint, kept);
    pair.ignored = std::ranges::count(kept[0], true) == 0 || std::ranges::count(kept[1], true) == 0;
    for (std::size_t side = 0; side < 2 && !pair.ignored; ++side) {
        const int part = side == 0 ? first : second;
        const Quat turn = conjugate(linkage_.upright(mechanism_.link_of[part]));
        pair.flanks[side] =
            &flanks_.try_emplace({part, special ? first + second - part : -1}, forms[part], turn, kept[side])
                 .first->second;
    }
    return pair;
}

Pose Meetings::pose_of(int part, std::span<const Pose> poses) const {
    const int link = mechanism_.link_of[part];
    return combined(poses[link], {.orientation = linkage_.upright(link)});
}

std::vector<Meetings::Pair*> Meetings::near_pairs(std::span<const Pose> poses) {
    const Pose view{.orientation = linkage_.upright(0)};
    std::vector<Aabb> boxes;
    for (std::size_t k = 0; k < parts_.size(); ++k)
        boxes.push_back(transformed(boxes_[k], view.to_local(pose_of(parts_[k], poses))).grown(stride_));
    std::vector<Pair*> near;
    for (std::size_t i = 0; i < parts_.size() && mechanism_.link_of[parts_[i]] > 0; ++i)
        for (std::size_t j = i + 1; j < parts_.size(); ++j) {
            if (mechanism_.link_of[parts_[i]] == mechanism_.link_of[parts_[j]] || !boxes[i].overlaps(boxes[j]))
                continue;
            const std::pair<int, int> key = std::minmax(parts_[i], parts_[j]);
            auto found = pairs_.find(key);
            if (found == pairs_.end())
                found = pairs_.emplace(key, make_pair(key.first, key.second)).first;
            if (!found->second.ignored)
                near.push_back(&found->second);
        }
    return near;
}

std::vector<Approach> Meetings::approaches(const Pair& pair, std::span<const Pose> poses) const {
    const Pose own = pose_of(pair.first, poses);
    std::vector<Approach> found;
    pair.flanks[0]->find_approaches(*pair.flanks[1], own.to_local(pose_of(pair.second, poses)), window_of(pair), found);
    for (Approach& approach : found) {
        approach.point = own.to_world(approach.point);
        approach.normal = own.orientation * approach.normal;
    }
    return found;
}

std::optional<Approach> Meetings::crossing(const Pair& pair, std::span<const Pose> poses) const {
    const Pose own = pose_of(pair.first, poses), other = own.to_local(pose_of(pair.second, poses));
    const double least = 0.4 * pair.stride + pair.allowed;
    std::optional<Approach> deepest = pair.flanks[0]->find_crossing(*pair.flanks[1], other);
    if (!deepest)
        return std::nullopt;
    deepest->point = own.to_world(deepest->point);
    // Small triangles never cut far through each other, however deep their parts overlap.
    for (const auto& [flanks, part, around] :
         {std::tuple{pair.flanks[0], pair.first, pair.second}, {pair.flanks[1], pair.second, pair.first}}) {
        const Pose pose = pose_of(part, poses);
        for (std::size_t triangle = 0; triangle < flanks->mesh().triangles.size() && deepest->gap > -least;
             ++triangle) {
            const Triangle t = flanks->mesh().corners(triangle);
            const Vec3 point = pose.to_world((t[0] + t[1] + t[2]) / 3.0);
            const auto foot = (*mechanism_.forms)[around].surface.nearest(
                poses[mechanism_.link_of[around]].to_local(point), 3 * least);
            if (foot && foot->distance < deepest->gap)
                deepest = {.point = point, .gap = foot->distance};
        }
    }
    return deepest->gap <= -least ? deepest : std::nullopt;
}

} // namespace carom::kinematics
