#include "collision/kinematics/stance.h"

#include <algorithm>

namespace carom::kinematics {
namespace {

/// A face that lies nearer than this sine to every way it can move is only rubbing.
constexpr double least_pressure = 0.03;

struct RowMaker {
    const Linkage& linkage;
    Stance& stance;

    /// Adds a row, and returns whether any freedom bears on it. `own` are further freedoms that carry the second point.
    bool add(double gap, const Vec3& normal, int link, const Vec3& point, int other, const Vec3& other_point,
             std::pair<int, int> own = {}) const {
        GapRows& rows = stance.rows;
        rows.gaps.push_back(gap);
        rows.slopes.resize(rows.slopes.size() + rows.width);
        const std::span<double> row = std::span{rows.slopes}.last(rows.width);
        bool presses = false;
        const auto move = [&](int freedom, const Vec3& at, double sign) {
            const Vec3 velocity = linkage.velocity(freedom, stance.poses, at) / linkage.freedoms()[freedom].scale;
            row[freedom] = sign * dot(normal, velocity);
            presses |= std::abs(row[freedom]) > least_pressure * length(velocity) + 1e-6;
        };
        linkage.for_each_between(link, other, [&](int freedom, double sign) {
            if (own.first < own.second || !linkage.freedoms()[freedom].idle)
                move(freedom, sign > 0 ? point : other_point, sign);
        });
        for (int freedom = own.first; freedom < own.second; ++freedom)
            move(freedom, other_point, -1);
        return presses;
    }

    void drop_last() const {
        stance.rows.gaps.pop_back();
        stance.rows.slopes.resize(stance.rows.slopes.size() - stance.rows.width);
    }

    /// Three points of the link must be where the joint would put them.
    void close_loop(int index, const LinkJoint& joint) const {
        const Pose carried = linkage.carried(index, stance.poses[joint.carrier], stance.positions);
        const Ray& axis = joint.axis;
        const double arm = 8 * stance.stride;
        for (const Vec3& mark : {axis.origin, axis.at(arm), axis.origin + arm * perpendicular(axis.direction)}) {
            const Vec3 point = stance.poses[joint.link].to_world(mark), wanted = carried.to_world(mark);
            for (int k = 0; k < 3; ++k) {
                add(point[k] - wanted[k], Mat3{1}[k], joint.link, point, joint.carrier, wanted,
                    {linkage.first_freedom(index), linkage.first_freedom(index + 1)});
                stance.places.push_back({joint.parts, point, 0.05 * stance.stride, 0.3 * stance.stride});
            }
        }
    }

    void couple(const Coupling& coupling) const {
        GapRows& rows = stance.rows;
        rows.gaps.push_back(linkage.stretch(coupling, stance.positions));
        rows.slopes.resize(rows.slopes.size() + rows.width);
        for (const auto& [joint, rate] : coupling.rates) {
            const int freedom = linkage.first_freedom(joint);
            std::span{rows.slopes}.last(rows.width)[freedom] = rate / linkage.freedoms()[freedom].scale;
        }
        stance.places.push_back({coupling.parts, coupling.point, 0.05 * stance.stride, 0.3 * stance.stride});
    }

    void add_pair(const Meetings::Pair& pair, int link, int other, std::vector<Approach> near) const {
        std::ranges::stable_sort(near, {}, [](const Approach& approach) { return std::abs(approach.gap); });
        std::vector<Approach> pressing;
        for (const Approach& approach : near) {
            // A corner that is barely in through one face may lie far behind the next.
            const auto explains = [&](const Approach& shallow) {
                return std::abs(shallow.gap) < -0.5 * approach.gap && dot(shallow.normal, approach.normal) < 0.7 &&
                       distance(shallow.point, approach.point) < -2 * approach.gap;
            };
            if (approach.gap < 0 && std::ranges::any_of(pressing, explains))
                continue;
            const double allowed = std::max(approach.error, pair.allowed);
            if (add(approach.gap, approach.normal, link, approach.point, other, approach.point)) {
                pressing.push_back(approach);
            } else if (approach.gap < -allowed) {
                std::ranges::fill(std::span{stance.rows.slopes}.last(stance.rows.width), 0);
            } else {
                drop_last();
                continue;
            }
            const double stride = std::min(pair.stride, stance.stride);
            stance.places.push_back({{pair.first, pair.second},
                                     approach.point,
                                     allowed,
                                     std::max(pair.allowed, std::min(approach.error, 0.3 * stride)) + 0.5 * stride,
                                     approach.normal,
                                     approach.error});
        }
    }
};

} // namespace

Stance::Stance(const Mechanism& mechanism, const Linkage& linkage, Meetings& meetings, std::vector<double> at)
    : positions(std::move(at)), poses(linkage.poses(positions)), rows{.width = positions.size()},
      stride(meetings.stride()) {
    const RowMaker maker{linkage, *this};
    for (auto joint = static_cast<int>(mechanism.links.size()) - 1; joint < std::ssize(mechanism.joints); ++joint)
        maker.close_loop(joint, mechanism.joints[joint]);
    for (const Coupling& coupling : mechanism.couplings)
        maker.couple(coupling);
    rows.equalities = rows.gaps.size();
    for (const Meetings::Pair* pair : meetings.near_pairs(poses)) {
        const std::size_t before = places.size();
        maker.add_pair(*pair, mechanism.link_of[pair->first], mechanism.link_of[pair->second],
                       meetings.approaches(*pair, poses));
        if (places.size() > before)
            stride = std::min(stride, pair->stride);
    }
}

std::optional<std::size_t> Stance::closest_row(std::array<int, 2> parts) const {
    std::optional<std::size_t> closest;
    for (std::size_t row = rows.equalities; row < places.size(); ++row)
        if (places[row].parts == parts && (!closest || depth(row) > depth(*closest)))
            closest = row;
    return closest;
}

double Stance::greatest_depth() const {
    double greatest = 0;
    for (std::size_t row = 0; row < places.size(); ++row)
        greatest = std::max(greatest, depth(row));
    return greatest;
}

double Stance::strain() const {
    double sum = 0;
    for (std::size_t row = 0; row < places.size(); ++row)
        sum += std::pow(std::max(depth(row), 0.0), 2);
    return sum;
}

} // namespace carom::kinematics
