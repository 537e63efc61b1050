#include "collision/planning/leg_check.h"

#include "collision/base/parallel.h"
#include "collision/planning/screw_check.h"

#include <algorithm>

// A patch of one surface is no deeper than d in the other piece for a span of time if its corners can be shifted by at
// most d so that all it sweeps in that span lies outside. Where no such shift is found, the patch or the span is
// halved.

namespace carom::planning {
namespace {

/// Of the tolerance: a point this near the limit counts as a breach. Without the slack the halving would never end.
constexpr double proof_slack = 0.1;
constexpr double most_proof_work = 60 * work_second;
constexpr std::size_t proof_tasks = 16;

/// The convex hull of a triangle at two moments, grown by how far its corners stray from straight lines between them.
class SweptPatch {
public:
    SweptPatch(const Triangle& from, const Triangle& to, double stray)
        : points_{from[0], from[1], from[2], to[0], to[1], to[2]}, stray_(stray),
          travel_(to[0] + to[1] + to[2] - from[0] - from[1] - from[2]) {
        for (const Vec3& point : points_)
            box_.include(point);
        box_ = box_.grown(stray);
        for (std::size_t k = 0; k < 3; ++k) {
            edges_[k] = from[(k + 1) % 3] - from[k] + to[(k + 1) % 3] - to[k];
            slabs_[k + 1] = slab(cross(edges_[k], travel_));
        }
        slabs_[0] = slab(cross(edges_[0], edges_[1]));
    }

    bool may_meet(const Aabb& box) const {
        if (!box_.overlaps(box))
            return false;
        const Vec3 centre = box.centre(), half = 0.5 * box.size();
        return std::ranges::none_of(slabs_, [&](const Slab& slab) {
            const double middle = dot(centre, slab.axis), reach = dot(half, abs(slab.axis));
            return middle - reach > slab.high || middle + reach < slab.low;
        });
    }

    bool may_meet(const Triangle& t) const {
        if (!box_.overlaps(bounds_of(t)) ||
            std::ranges::any_of(slabs_, [&](const Slab& slab) { return slab.misses(t); }) ||
            slab(area_normal(t)).misses(t))
            return false;
        for (std::size_t k = 0; k < 3; ++k) {
            const Vec3 edge = t[(k + 1) % 3] - t[k];
            for (const Vec3& own : {travel_, edges_[0], edges_[1], edges_[2]})
                if (slab(cross(edge, own)).misses(t))
                    return false;
        }
        return true;
    }

private:
    struct Slab {
        Vec3 axis{0};
        double low = infinity, high = -infinity;

        bool misses(const Triangle& t) const {
            const double a = dot(t[0], axis), b = dot(t[1], axis), c = dot(t[2], axis);
            return std::min({a, b, c}) > high || std::max({a, b, c}) < low;
        }
    };

    Slab slab(const Vec3& axis) const {
        Slab result{axis};
        for (const Vec3& point : points_) {
            result.low = std::min(result.low, dot(point, axis));
            result.high = std::max(result.high, dot(point, axis));
        }
        const double margin = stray_ * length(axis);
        return {axis, result.low - margin, result.high + margin};
    }

    std::array<Vec3, 6> points_;
    double stray_;
    Vec3 travel_;
    Aabb box_;
    Triangle edges_{};
    std::array<Slab, 4> slabs_;
};

/// A plane of the host, in the guest's frame, and how far each corner of a patch is behind it, in shares of the limit.
struct HostWall {
    Vec3 normal{0};
    Vec3 lacking{0};
};

void add_wall(std::vector<HostWall>& walls, const HostWall& wall) {
    const auto twin =
        std::ranges::find_if(walls, [&](const HostWall& other) { return dot(other.normal, wall.normal) > 0.999; });
    if (twin == walls.end())
        walls.push_back(wall);
    else
        twin->lacking = glm::max(twin->lacking, wall.lacking);
}

/// For each corner, a short shift that takes it in front of all the walls (Hildreth's method), if none is over 1 long.
std::optional<Triangle> shifts_clear_of(const std::vector<HostWall>& walls) {
    Triangle shifts{};
    for (int k = 0; k < 3; ++k) {
        std::vector<double> pushes(walls.size());
        for (std::size_t turn = 0; turn < 5 * walls.size(); ++turn) {
            const std::size_t index = turn % walls.size();
            const double change =
                std::max(walls[index].lacking[k] - dot(walls[index].normal, shifts[k]), -pushes[index]);
            pushes[index] += change;
            shifts[k] += change * walls[index].normal;
        }
        if (length(shifts[k]) > 1)
            return std::nullopt;
    }
    return walls.empty() ? std::nullopt : std::optional{shifts};
}

/// Follows the surface of one piece, the guest, through the frame of the other.
class SurfaceProof {
public:
    SurfaceProof(const Placed& moving, const Placed& fixed, const PathLeg& leg, const Allowance& allowance,
                 bool on_moving)
        : guest_(on_moving ? moving.piece : fixed.piece), host_(on_moving ? fixed.piece : moving.piece),
          start_(fixed.pose.to_local(moving.pose)), leg_(seen_from(fixed.pose, leg)),
          own_leg_(on_moving ? seen_from(moving.pose, leg) : leg_), allowance_(allowance), on_moving_(on_moving),
          drift_(on_moving ? 0 : length(across(leg.shift, leg.axis))) {}

    std::optional<Breach> breach;
    double work = 0;

    /// Of the triangles below one node of the guest's tree. It gives up, with a breach, once `stop` says so.
    void run(std::uint32_t node, const std::function<bool(double)>& stop) {
        stop_ = &stop;
        node_is_clear(node, moment(0), moment(1));
    }

private:
    struct Moment {
        double share;
        Mat3 rotation;
        Vec3 position;

        Vec3 operator()(const Vec3& point) const { return rotation * point + position; }
        Triangle operator()(const Triangle& t) const { return {(*this)(t[0]), (*this)(t[1]), (*this)(t[2])}; }
    };

    Moment moment(double share) const {
        const Pose pose = leg_.applied(start_, share), seen = on_moving_ ? pose : pose.to_local(Pose{});
        return {share, mat3_cast(seen.orientation), seen.position};
    }

    /// How far points within `reach` of this one stray from their chords: an eighth of their largest acceleration.
    double stray(const Vec3& point, double reach, const Moment& from, const Moment& to) const {
        const double arm = length(across(point - own_leg_.through, own_leg_.axis)) + reach + drift_;
        const double turn = std::abs(leg_.turn), span = to.share - from.share;
        return (turn * arm + 2 * drift_) * turn * span * span / 8 + 1e-6 * allowance_.tolerance;
    }

    bool nears_host(const Vec3& from, const Vec3& to, double reach) {
        const Vec3 inverse = 1.0 / (to - from);
        bool found = false;
        host_.tree().traverse(
            [&](const Aabb& box) {
                work += 0.015;
                return !found && entry_distance(from, inverse, box.grown(reach)) <= 1;
            },
            [&](std::uint32_t index) {
                const Triangle t = host_.mesh.corners(index);
                const Vec3 normal = area_normal(t);
                const double first = dot(from - t[0], normal), last = dot(to - t[0], normal);
                const double least = std::min(first * first, last * last);
                found = found || first * last <= 0 || least <= reach * reach * length_squared(normal);
            });
        return found;
    }

    bool node_is_clear(std::uint32_t index, const Moment& from, const Moment& to) {
        const TriangleTree::Node& node = guest_.tree().nodes()[index];
        const Vec3 centre = node.box.centre();
        const double reach = 0.5 * length(node.box.size()), bend = stray(centre, reach, from, to);
        if (!nears_host(from(centre), to(centre), reach + bend) && !is_inside(from(centre)))
            return true;
        if (bend > 0.3 * reach + allowance_.tolerance) {
            const Moment middle = moment((from.share + to.share) / 2);
            return node_is_clear(index, from, middle) && node_is_clear(index, middle, to);
        }
        if (!node.is_leaf())
            return node_is_clear(node.first, from, to) && node_is_clear(node.first + 1, from, to);
        return std::ranges::all_of(guest_.tree().triangles_of(node), [&](std::uint32_t triangle) {
            whole_ = guest_.mesh.corners(triangle);
            normal_ = guest_.normal(triangle);
            return normal_ == Vec3{0} || patch_is_clear(whole_, from, to);
        });
    }

    bool is_inside(const Vec3& point) {
        work += host_.closed ? 0.5 : 3;
        return host_.holds(point);
    }

    /// Whether the patch stays outside with its corners shifted by these shares of the limit. `crossed` is set to a
    /// triangle that was in the way, if one was.
    bool is_outside(const Triangle& patch, const Triangle& shifts, const Moment& from, const Moment& to, double bend,
                    std::optional<std::uint32_t>& crossed) {
        const double limit = allowance_.limit;
        const Triangle shifted{patch[0] + limit * shifts[0], patch[1] + limit * shifts[1],
                               patch[2] + limit * shifts[2]};
        const SweptPatch swept{from(shifted), to(shifted), bend};
        crossed.reset();
        work += 0.2;
        host_.tree().traverse(
            [&](const Aabb& box) {
                work += 0.015;
                return !crossed && swept.may_meet(box);
            },
            [&](std::uint32_t index) {
                work += 0.03;
                if (const Triangle t = host_.mesh.corners(index);
                    !crossed && swept.may_meet(t) && area_normal(t) != Vec3{0})
                    crossed = index;
            });
        return !crossed && !is_inside(from(shifted[0]));
    }

    /// Into the guest's own material and away from the patch's edges, which clears a fit with no play at once.
    Triangle inward_shifts(const Triangle& patch, const Vec3& centre) const {
        const double sideways = 0.6 * (1 - allowance_.start / allowance_.limit);
        Triangle shifts;
        for (std::size_t k = 0; k < 3; ++k) {
            const Vec3 inwards = centre - patch[k];
            shifts[k] = normalize(sideways * inwards / std::max(length(inwards), allowance_.limit) - 0.8 * normal_);
        }
        return shifts;
    }

    /// The planes of the host's triangles near the patch, but for those that no allowed shift gets it in front of.
    std::vector<HostWall> walls_near(const Triangle& patch, const Moment& from, const Moment& to, double bend) {
        const Triangle first = from(patch), last = to(patch);
        const SweptPatch swept{first, last, bend + allowance_.limit};
        const double enough = work + 15, margin = 1.01 * bend + 0.02 * allowance_.tolerance;
        std::vector<HostWall> walls;
        host_.tree().traverse(
            [&](const Aabb& box) { return (work += 0.015) < enough && swept.may_meet(box); },
            [&](std::uint32_t index) {
                const Triangle t = host_.mesh.corners(index);
                work += 0.05;
                if (!swept.may_meet(t))
                    return;
                const Vec3 normal = host_.normal(index);
                HostWall wall{normal * (from.rotation + to.rotation) / 2.0};
                for (int k = 0; k < 3; ++k)
                    wall.lacking[k] = (margin - std::min(dot(first[k] - t[0], normal), dot(last[k] - t[0], normal))) /
                                      allowance_.limit;
                if (dot(wall.normal, normal_) < 0.5 && std::max({wall.lacking.x, wall.lacking.y, wall.lacking.z}) <= 1)
                    add_wall(walls, wall);
            });
        return walls;
    }

    bool shifts_out(const Triangle& patch, const Vec3& centre, const Moment& from, const Moment& to, double bend,
                    std::optional<std::uint32_t>& crossed) {
        if (is_outside(patch, inward_shifts(patch, centre), from, to, bend, crossed))
            return true;
        if (bend > allowance_.limit - allowance_.start)
            return false;
        const std::optional<Triangle> shifts = shifts_clear_of(walls_near(patch, from, to, bend));
        std::optional<std::uint32_t> also_crossed;
        return shifts && is_outside(patch, *shifts, from, to, bend, also_crossed);
    }

    /// Walls thinner than the limit hold no deep point, but their triangles cut far through each other.
    bool cuts_through(std::uint32_t crossed, const Moment& now) const {
        const Triangle own = now(whole_), other = host_.mesh.corners(crossed);
        if (!triangle_penetration(own, other, 2 * allowance_.limit))
            return false;
        const Vec3 meeting = closest_between_triangles(own, other).first;
        const Vec3 facing = host_.normal(crossed);
        return host_.wall_at({meeting, facing}) < 2 * allowance_.limit &&
               guest_.wall_at({(meeting - now.position) * now.rotation, normal_}) < 2 * allowance_.limit;
    }

    bool patch_is_clear(const Triangle& patch, const Moment& from, const Moment& to) {
        const Vec3 centre = (patch[0] + patch[1] + patch[2]) / 3.0;
        const double reach = std::sqrt(std::max(
            {length_squared(patch[0] - centre), length_squared(patch[1] - centre), length_squared(patch[2] - centre)}));
        const double bend = stray(centre, reach + allowance_.limit, from, to);
        std::optional<std::uint32_t> crossed, also_crossed;
        if (shifts_out(patch, centre, from, to, bend, crossed))
            return true;

        const Moment middle = moment((from.share + to.share) / 2);
        const double travel = glm::distance(from(centre), to(centre));
        const bool bent = bend > 0.3 * (allowance_.limit - allowance_.start);
        const Piece::Distance exit = host_.distance(middle(centre));
        work += 2;
        if (-exit.value > allowance_.limit - proof_slack * allowance_.tolerance ||
            (crossed && cuts_through(*crossed, middle)) || (*stop_)(work)) {
            breach = {middle.share, on_moving_, {centre, normal_}, -exit.value};
            return false;
        }
        const Vec3 way_out = exit.gradient * middle.rotation;
        if (reach + travel / 2 + 2 * bend - exit.value <= allowance_.limit ||
            (!bent && is_outside(patch, {way_out, way_out, way_out}, from, to, bend, also_crossed)))
            return true;
        if (bent || travel > 3 * reach)
            return patch_is_clear(patch, from, middle) && patch_is_clear(patch, middle, to);
        Triangle t = patch;
        while (length_squared(t[1] - t[0]) < std::max(length_squared(t[2] - t[1]), length_squared(t[0] - t[2])))
            t = {t[1], t[2], t[0]};
        const Vec3 half = (t[0] + t[1]) / 2.0;
        return patch_is_clear({t[0], half, t[2]}, from, to) && patch_is_clear({half, t[1], t[2]}, from, to);
    }

    const Piece &guest_, &host_;
    Pose start_;      ///< Of the moving piece, in the frame of the fixed one.
    PathLeg leg_;     ///< In that frame too.
    PathLeg own_leg_; ///< In the guest's frame.
    Allowance allowance_;
    bool on_moving_;
    double drift_; ///< How far the axis moves sideways in the guest's frame.
    const std::function<bool(double)>* stop_ = nullptr;
    Triangle whole_{}; ///< The triangle that is being cut into patches.
    Vec3 normal_{0};
};

/// Nodes that hold every triangle between them.
std::vector<std::uint32_t> branches_of(const TriangleTree& tree) {
    std::vector<std::uint32_t> branches{0};
    for (std::size_t next = 0; next < branches.size() && branches.size() < proof_tasks;) {
        if (const TriangleTree::Node& node = tree.nodes()[branches[next]]; node.is_leaf()) {
            ++next;
        } else {
            branches.erase(branches.begin() + static_cast<std::ptrdiff_t>(next));
            branches.insert(branches.end(), {node.first, node.first + 1});
        }
    }
    return branches;
}

} // namespace

std::optional<Breach> find_breach(const Placed& moving, const Placed& fixed, const PathLeg& leg,
                                  const Allowance& allowance, Effort& effort) {
    if (screws_clear(moving, fixed, leg, allowance, effort))
        return std::nullopt;
    std::vector<std::pair<SurfaceProof, std::uint32_t>> tasks;
    for (const bool on_moving : {true, false})
        for (const std::uint32_t node : branches_of((on_moving ? moving : fixed).piece.tree()))
            tasks.emplace_back(SurfaceProof{moving, fixed, leg, allowance, on_moving}, node);
    // Only tasks after one that failed are cut short, so the answer and its cost do not depend on the threads.
    std::atomic<std::size_t> first_failed = tasks.size();
    parallel_for(tasks.size(), [&](std::size_t index) {
        const auto stop = [&](double work) {
            return index > first_failed || work > most_proof_work / proof_tasks || effort.cancelled();
        };
        auto& [proof, node] = tasks[index];
        if (!stop(0))
            proof.run(node, stop);
        for (std::size_t seen = first_failed; proof.breach && index < seen; seen = first_failed)
            first_failed.compare_exchange_strong(seen, index);
    });
    for (const auto& [proof, node] : tasks) {
        effort.spend(proof.work);
        if (proof.breach)
            return proof.breach;
    }
    return std::nullopt;
}

} // namespace carom::planning
