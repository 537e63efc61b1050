#include "collision/kinematics/linkage.h"

#include "collision/kinematics/part_form.h"

namespace carom::kinematics {

Linkage::Linkage(const Mechanism& mechanism) : joints_(mechanism.joints), paths_(mechanism.links.size()) {
    const std::vector<PartForm>& forms = *mechanism.forms;
    for (int k = 0; k < std::ssize(joints_); ++k) {
        const LinkJoint& joint = joints_[k];
        double radius = 0;
        for (const int part : mechanism.links[joint.link].parts)
            radius = std::max(radius, forms[part].radius_about(joint.axis));
        first_.push_back(static_cast<int>(freedoms_.size()));
        if (joint.kind != MateKind::hinge)
            freedoms_.push_back({k, false, 1});
        if (joint.kind != MateKind::slider)
            freedoms_.push_back({k, true, radius, joint.link == k + 1 && mechanism.links[joint.link].round});
        if (joint.link != k + 1)
            continue;
        paths_[joint.link] = paths_[joint.carrier];
        for (int freedom = first_[k]; freedom < std::ssize(freedoms_); ++freedom)
            paths_[joint.link].push_back(freedom);
    }
    first_.push_back(static_cast<int>(freedoms_.size()));
    seated_.resize(freedoms_.size());
    for (std::size_t link = 0; link < mechanism.links.size(); ++link) {
        const Vec3 z = joints_.empty() ? Vec3{0, 0, 1} : joints_[link == 0 ? 0 : link - 1].axis.direction;
        const Quat& upright = uprights_.emplace_back(quat_cast(Mat3{perpendicular(z), cross(z, perpendicular(z)), z}));
        Aabb box;
        for (const int part : mechanism.links[link].parts)
            for (const Vec3& vertex : forms[part].surface.mesh().vertices)
                box.include(conjugate(upright) * vertex);
        std::array<Vec3, 8>& corners = corners_.emplace_back();
        for (int k = 0; k < 8 && link > 0; ++k) {
            corners[k] = upright * mix(box.min, box.max, Vec3(k & 1, k >> 1 & 1, k >> 2));
            // A wheel's box sticks out beyond its rim.
            const Ray& axis = joints_[link - 1].axis;
            if (const Freedom& own = freedoms_[first_[link - 1]];
                own.turns && distance_from(axis, corners[k]) > own.scale)
                corners[k] = mix(axis.at(dot(corners[k] - axis.origin, z)), corners[k],
                                 own.scale / distance_from(axis, corners[k]));
        }
    }
}

double Linkage::stretch(const Coupling& coupling, std::span<const double> positions) const {
    double sum = 0;
    for (const auto& [joint, rate] : coupling.rates)
        sum += rate * (positions[first_[joint]] - seated_[first_[joint]]);
    return sum;
}

Pose Linkage::carried(int joint, const Pose& carrier, std::span<const double> positions) const {
    const Ray& axis = joints_[joint].axis;
    Pose motion;
    for (int freedom = first_[joint]; freedom < first_[joint + 1]; ++freedom) {
        if (freedoms_[freedom].turns) {
            motion.orientation = angleAxis(positions[freedom], axis.direction);
            motion.position += axis.origin - motion.orientation * axis.origin;
        } else {
            motion.position += positions[freedom] * axis.direction;
        }
    }
    return combined(carrier, motion);
}

std::vector<Pose> Linkage::poses(std::span<const double> positions) const {
    std::vector<Pose> result(paths_.size());
    for (int link = 1; link < std::ssize(result); ++link)
        result[link] = carried(link - 1, result[joints_[link - 1].carrier], positions);
    return result;
}

Vec3 Linkage::velocity(int freedom, std::span<const Pose> poses, const Vec3& point) const {
    const LinkJoint& joint = joints_[freedoms_[freedom].joint];
    const Pose& carrier = poses[joint.carrier];
    const Vec3 direction = carrier.orientation * joint.axis.direction;
    return freedoms_[freedom].turns ? cross(direction, point - carrier.to_world(joint.axis.origin)) : direction;
}

double Linkage::greatest_move(std::span<const Pose> from, std::span<const Pose> to) const {
    double square = 0;
    for (std::size_t link = 1; link < corners_.size(); ++link)
        for (const Vec3& corner : corners_[link])
            square = std::max(square, length_squared(to[link].to_world(corner) - from[link].to_world(corner)));
    return std::sqrt(square);
}

} // namespace carom::kinematics
