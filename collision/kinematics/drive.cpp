#include "collision/kinematics/drive.h"

#include "collision/kinematics/friction.h"
#include "collision/kinematics/rephasing.h"
#include "collision/kinematics/stance.h"

#include <algorithm>
#include <utility>

namespace carom::kinematics {
namespace {

/// What it costs a link that is pushed to hang back, beside overlapping by as much.
constexpr double push = 1e-6;
/// A pawl gives way to the teeth that pass under it, and does not drag them back.
constexpr double follower_drag = 0.01 * drag;
/// In strides: a correction that needs no further look at the triangles.
constexpr double small_move = 0.03;
/// A cam's nose may be sharp, and the steps must not miss it by much.
constexpr double widest_turn = 5 * pi / 180, widest_cam_turn = pi / 180;
constexpr int most_corrections = 12, most_pushes = 2000, most_jam_steps = 20, most_lock_steps = 1500;

} // namespace

class Drive::Solver {
public:
    struct State {
        Stance stance;
        std::vector<Clash> clashes;
    };

    Solver(std::shared_ptr<const Mechanism> shared, const AssemblyOptions& options)
        : mechanism(std::move(shared)), linkage(*mechanism), input(linkage.first_freedom(mechanism->input)),
          meetings_(*mechanism, linkage, options), friction_(options.friction), tally_(friction_) {
        std::vector<double> positions(linkage.freedoms().size());
        rephasings = bring_into_mesh(*mechanism, linkage, meetings_, positions);
        linkage.seat_belts(positions);
        const std::vector<Pose> poses = linkage.poses(positions);
        for (Meetings::Pair* pair : meetings_.near_pairs(poses))
            if (const std::optional<Approach> crossing = meetings_.crossing(*pair, poses)) {
                pair->ignored = true;
                now.clashes.push_back(
                    {{pair->first, pair->second}, false, 0, 0, -crossing->gap, crossing->point, true});
            }
        now.stance = stance_at(positions);
        for (int round = 0; round < 3; ++round)
            now.stance = moved(now.stance, input, 0);
        let_follow(now.stance, input, positions);
        note_clashes();
        start_ = onset_ = now;
    }

    bool advance(int freedom, double goal) {
        const double left = goal - now.stance.positions[freedom], scale = linkage.freedoms()[freedom].scale;
        const std::pair<int, bool> heading{freedom, left > 0};
        if (std::abs(left) * scale < 1e-9 * now.stance.stride || (jam && heading == heading_))
            return false;
        if (std::exchange(heading_, heading) != heading) {
            onset_ = now;
            tally_.clear();
        }
        jam.reset();

        const std::vector<double> before = now.stance.positions;
        now.stance = moved(now.stance, freedom, left);
        if (is_jammed(now.stance)) {
            back_off(freedom, left);
            return false;
        }
        note_clashes();
        if (friction_ > 0 && self_locks(freedom, before))
            return false;
        let_follow(now.stance, freedom, before);
        // The strain is compared over some way, since the steps at a dead centre are too short to show it growing.
        const double position = now.stance.positions[freedom];
        const bool slack = now.stance.greatest_depth() < no_depth * now.stance.stride;
        if (slack || std::abs(position - checked_at_) * scale > 0.3 * now.stance.stride) {
            if (slack || now.stance.strain() <= checked_strain_)
                onset_ = now;
            checked_at_ = position;
            checked_strain_ = now.stance.strain();
        }
        return true;
    }

    double play(int freedom) {
        const Freedom& own = linkage.freedoms()[freedom];
        double total = 0;
        for (const double way : {1, -1}) {
            Stance stance = now.stance;
            for (int count = 0;; ++count) {
                const double before = stance.positions[freedom];
                stance = pushed(stance, freedom, way * 0.5 * stance.stride);
                const double gone = way * (stance.positions[freedom] - now.stance.positions[freedom]);
                if (count == most_pushes || (own.turns && gone > pi))
                    return infinity;
                if (way * (stance.positions[freedom] - before) * own.scale < no_depth * stance.stride) {
                    total += gone;
                    break;
                }
            }
        }
        return total * own.scale < 5 * no_depth * now.stance.stride ? 0 : total;
    }

    /// Runs on as if it had not locked.
    void measure_lock() {
        const auto [freedom, onwards] = heading_;
        LockTally tally{friction_}, locked = tally;
        Stance stance = now.stance;
        for (int count = 0; count < most_lock_steps && !tally.is_settled(); ++count) {
            const std::vector<double> before = stance.positions;
            stance = moved(stance, freedom, onwards ? infinity : -infinity);
            if (is_jammed(stance))
                break;
            tally.add(rubbing_of(*mechanism, linkage, stance, before, freedom, 2 * friction_));
            if (tally.is_locked())
                locked = tally;
            else if (!tally.is_binding() && locked.is_binding())
                break;
        }
        jam->locks_above = locked.limit();
    }

    std::vector<Touch> touches() const {
        const Stance& stance = now.stance;
        std::vector<Touch> found;
        for (std::size_t row = stance.rows.equalities; row < stance.places.size(); ++row) {
            const Stance::Place& place = stance.places[row];
            if (stance.rows.gaps[row] > place.error + 0.25 * stance.stride)
                continue;
            linkage.for_each_between(
                mechanism->link_of[place.parts[0]], mechanism->link_of[place.parts[1]], [&](int freedom, int sign) {
                    if (const double slope = stance.rows.row(row)[freedom]; std::abs(slope) > 0.05)
                        found.push_back({freedom, place.parts[sign > 0 ? 1 : 0], slope > 0 ? 1 : -1});
                });
        }
        return found;
    }

    void reset() {
        now = onset_ = start_;
        tally_.clear();
        jam.reset();
    }

    std::shared_ptr<const Mechanism> mechanism;
    Linkage linkage;
    int input;
    std::vector<Rephasing> rephasings;
    State now;
    std::optional<Jam> jam;

private:
    Stance stance_at(std::vector<double> positions) { return {*mechanism, linkage, meetings_, std::move(positions)}; }

    std::vector<double> after(const Stance& from, std::span<const double> move) const {
        std::vector<double> positions = from.positions;
        for (std::size_t k = 0; k < move.size(); ++k)
            positions[k] += move[k] / linkage.freedoms()[k].scale;
        return positions;
    }

    /// In units of the longest that is safe.
    double length_of(const Stance& from, std::span<const double> move) const {
        double turn = 0;
        for (std::size_t k = 0; k < move.size(); ++k)
            if (const Freedom& freedom = linkage.freedoms()[k]; freedom.turns)
                turn = std::max(turn, std::abs(move[k]) / freedom.scale);
        return std::max(turn / (mechanism->followers.empty() ? widest_turn : widest_cam_turn),
                        linkage.greatest_move(from.poses, linkage.poses(after(from, move))) / from.stride);
    }

    /// Makes a move that was worked out at `from`, and corrects it for what the triangles are like on arrival.
    Stance corrected(const Stance& from, std::vector<double> move, std::span<const Wish> wishes) {
        Stance stance = from;
        for (int count = 0;; ++count) {
            const double length = length_of(stance, move);
            for (std::size_t k = 0; k < move.size(); ++k)
                move[k] /= std::isinf(wishes[k].weight) ? 1 : std::max(length, 1.0);
            if (count > 0 && (length < small_move || count == most_corrections))
                break;
            stance = stance_at(after(stance, move));
            // Gaps that stay broken curve the cost by about this much, which matters at a dead centre.
            double damping = 0;
            for (std::size_t row = 0; row < stance.places.size(); ++row)
                damping = std::max(damping, stance.depth(row) / stance.stride -
                                                (row < stance.rows.equalities ? 1e-3 : 2 * small_move));
            std::vector<Wish> rest(wishes.begin(), wishes.end());
            for (std::size_t k = 0; k < rest.size(); ++k) {
                const double gone = (stance.positions[k] - from.positions[k]) * linkage.freedoms()[k].scale;
                const double weight = rest[k].weight + 0.01 * damping;
                rest[k] = {std::isinf(weight) ? 0 : (rest[k].value - gone) * rest[k].weight / weight, weight};
            }
            move = least_motion(stance.rows, rest);
        }
        stance.positions = after(stance, move);
        stance.poses = linkage.poses(stance.positions);
        for (std::size_t row = 0; row < stance.places.size(); ++row)
            stance.rows.gaps[row] = stance.rows.after(row, move);
        return stance;
    }

    /// By as much of `amount` as is safe.
    Stance moved(const Stance& from, int freedom, double amount) {
        std::vector<Wish> wishes(from.positions.size(), {0, drag});
        for (const Follower& follower : mechanism->followers)
            wishes[linkage.first_freedom(follower.joint)].weight = follower_drag;
        Wish& driven = wishes[freedom];
        driven = {std::clamp(amount * linkage.freedoms()[freedom].scale, -from.stride, from.stride), infinity};
        std::vector<double> move = least_motion(from.rows, wishes);
        for (double length = 0; std::abs(driven.value) > 1e-3 * from.stride && (length = length_of(from, move)) > 1;) {
            driven.value *= std::max(0.95 / length, 0.1);
            move = least_motion(from.rows, wishes);
        }
        return corrected(from, std::move(move), wishes);
    }

    Stance pushed(const Stance& from, int freedom, double length) {
        std::vector<Wish> wishes(from.positions.size(), {0, drag});
        wishes[freedom] = {length, push};
        wishes[input] = {0, infinity};
        return corrected(from, least_motion(from.rows, wishes), wishes);
    }

    /// Takes the followers back to their cams, while a freedom is held. One that has just been thrown far from
    /// its place in `last` is left alone, or it would be thrown again at every step into a jam.
    void let_follow(Stance& stance, int held, std::span<const double> last) {
        for (int count = 0; count < most_pushes && !mechanism->followers.empty(); ++count) {
            std::vector<Wish> wishes(stance.positions.size(), {0, drag});
            for (const Follower& follower : mechanism->followers) {
                const int freedom = linkage.first_freedom(follower.joint), cam = mechanism->link_of[follower.cam];
                const double left = follower.reach - follower.way * stance.positions[freedom];
                const double step = std::min(left * linkage.freedoms()[freedom].scale, 0.5 * stance.stride);
                const double lift =
                    follower.way * (last[freedom] - stance.positions[freedom]) * linkage.freedoms()[freedom].scale;
                wishes[freedom] = {lift > 0.5 * stance.stride ? 0 : follower.way * step, push};
                if (follower.cam_is_firm && cam > 0)
                    wishes[linkage.first_freedom(cam - 1)] = {0, infinity};
            }
            wishes[input] = wishes[held] = {0, infinity};
            const std::vector<double> move = least_motion(stance.rows, wishes), before = stance.positions;
            const auto goes_on = [&](std::span<const double> positions) {
                return std::ranges::any_of(mechanism->followers, [&](const Follower& follower) {
                    const int k = linkage.first_freedom(follower.joint);
                    return follower.way * (positions[k] - before[k]) * linkage.freedoms()[k].scale >
                           no_depth * stance.stride;
                });
            };
            if (!goes_on(after(stance, move)))
                return;
            stance = corrected(stance, move, wishes);
            if (!goes_on(stance.positions))
                return;
        }
    }

    /// If friction would have stopped the machine by now, goes back to where it began to.
    bool self_locks(int freedom, std::span<const double> before) {
        const double amount = now.stance.positions[freedom] - before[freedom];
        const bool was_binding = tally_.is_binding();
        const std::optional<Rubbing> rubbing =
            rubbing_of(*mechanism, linkage, now.stance, before, freedom, 2 * friction_);
        tally_.add(rubbing);
        if (tally_.is_binding() && !was_binding)
            bound_ = now;
        if (!tally_.is_locked())
            return false;
        tally_.clear();
        // The start of a jam may look the same.
        const double far = now.stance.positions[freedom] +
                           std::copysign(now.stance.stride, amount) / linkage.freedoms()[freedom].scale;
        Stance stance = now.stance;
        for (int count = 0; count < most_jam_steps && (far - stance.positions[freedom]) * amount > 0; ++count)
            if (stance = moved(stance, freedom, std::copysign(infinity, amount)); is_jammed(stance))
                return false;
        now = onset_ = bound_;
        jam = {rubbing->parts, false, now.stance.positions[input], rubbing->point, true};
        return true;
    }

    static bool is_jammed(const Stance& stance) {
        for (std::size_t row = 0; row < stance.places.size(); ++row)
            if (stance.depth(row) > stance.places[row].fatal)
                return true;
        return false;
    }

    /// Teeth that were driving all along are loaded too. The culprit is the pair that was not touching before.
    std::size_t culprit(const Stance& jammed, const Stance& before) const {
        const auto rank = [&](std::size_t row) {
            bool fresh = jammed.depth(row) > 0.01 * jammed.greatest_depth();
            for (std::size_t old = 0; old < before.places.size(); ++old)
                fresh &= before.places[old].parts != jammed.places[row].parts ||
                         before.depth(old) < -no_depth * before.stride;
            return std::pair{fresh, jammed.depth(row)};
        };
        std::size_t best = 0;
        for (std::size_t row = 1; row < jammed.places.size(); ++row)
            best = jammed.depth(row) > 0 && rank(row) > rank(best) ? row : best;
        return best;
    }

    /// The facets of a fine thread may lean the wrong way, and catch even with no friction. So one side of a jam is
    /// turned once round, while the freedom is pressed after it. If that gives way evenly, this is the slope of the
    /// true flank.
    std::optional<double> thread_slope(std::array<int, 2> parts, int side, int freedom, double way, double turn) {
        constexpr int sectors = 6;
        const int link = mechanism->link_of[parts[side]];
        const int own = link == 0 ? freedom : linkage.first_freedom(link) - 1;
        const double scale = linkage.freedoms()[own].scale;
        if (own == freedom || !linkage.freedoms()[own].turns)
            return std::nullopt;
        const int steps =
            1 + static_cast<int>(2 * pi / sectors * scale / std::min(now.stance.stride, widest_turn * scale));
        const double angle = 2 * pi / sectors / steps;
        Stance stance = now.stance;
        double climbed = 0, slid = 0;
        for (int sector = 0; sector < sectors; ++sector) {
            double rise = 0, run = 0;
            for (int step = 0; step < steps; ++step) {
                const std::vector<double> before = stance.positions;
                std::vector<Wish> wishes(before.size(), {0, drag});
                wishes[own] = {turn * angle * scale, infinity};
                wishes[freedom] = {std::copysign(0.5 * stance.stride, way), push};
                stance = corrected(stance, least_motion(stance.rows, wishes), wishes);
                const std::optional<std::size_t> row = stance.closest_row(parts);
                if (!row || is_jammed(stance))
                    return std::nullopt;
                for (int k = 0; k < std::ssize(before); ++k)
                    rise -= k == own ? 0
                                     : stance.rows.row(*row)[k] * (stance.positions[k] - before[k]) *
                                           linkage.freedoms()[k].scale;
                run += angle * length(linkage.velocity(own, stance.poses, stance.places[*row].point));
            }
            if (rise < 0.002 * run || rise > 2 * friction_ * run || std::abs(rise * sector - climbed) > 0.7 * climbed)
                return std::nullopt;
            climbed += rise;
            slid += run;
        }
        return climbed / slid;
    }

    /// Goes back to the last step before the strain began to grow, and creeps up to the first touch.
    void back_off(int freedom, double way) {
        const std::size_t row = culprit(now.stance, onset_.stance);
        jam = {now.stance.places[row].parts, row < now.stance.rows.equalities, 0, now.stance.places[row].point};
        now = onset_;
        const double limit = now.stance.greatest_depth() + no_depth * now.stance.stride;
        double step = std::copysign(now.stance.stride / linkage.freedoms()[freedom].scale, way);
        for (int halvings = 0; halvings < 12; ++halvings) {
            step /= 2;
            if (Stance next = moved(now.stance, freedom, step); next.greatest_depth() <= limit)
                now.stance = std::move(next);
        }
        jam->at = now.stance.positions[input];
        onset_ = now;
        for (int side = 0; side < 2 && !jam->in_joint && !jam->self_locks; ++side)
            for (const double turn : {1, -1})
                if (const auto slope = thread_slope(jam->parts, side, freedom, way, turn);
                    slope && *slope < friction_) {
                    jam = {{jam->parts[1 - side], jam->parts[side]}, false, jam->at, jam->point, true, slope};
                    break;
                }
    }

    void note_clashes() {
        const Stance& stance = now.stance;
        for (std::size_t row = 0; row < stance.places.size(); ++row) {
            const Stance::Place& place = stance.places[row];
            const double depth = stance.depth(row), at = stance.positions[input];
            if (depth <= place.allowed + no_depth * stance.stride)
                continue;
            const auto known = std::ranges::find(now.clashes, place.parts, &Clash::parts);
            if (known == now.clashes.end())
                now.clashes.push_back({place.parts, row < stance.rows.equalities, at, at, depth, place.point});
            else if (depth > 1.05 * known->depth) // Not each time that the same tooth comes round.
                *known = {known->parts, known->in_joint, known->from, at, depth, place.point};
        }
    }

    Meetings meetings_;
    State start_, onset_; ///< The second is the last at which nothing was being forced harder than before.
    std::pair<int, bool> heading_{-1, false};
    double friction_;
    LockTally tally_;
    State bound_; ///< Where the tally began to bind.
    double checked_at_ = 0, checked_strain_ = 0;
};

Drive::Drive(std::shared_ptr<const Mechanism> mechanism, const AssemblyOptions& options)
    : solver_(std::make_unique<Solver>(std::move(mechanism), options)) {}
Drive::Drive(Drive&&) noexcept = default;
Drive& Drive::operator=(Drive&&) noexcept = default;
Drive::~Drive() = default;

const Mechanism& Drive::mechanism() const {
    return *solver_->mechanism;
}
const Linkage& Drive::linkage() const {
    return solver_->linkage;
}
int Drive::input() const {
    return solver_->input;
}
const std::vector<double>& Drive::positions() const {
    return solver_->now.stance.positions;
}
const std::vector<Pose>& Drive::poses() const {
    return solver_->now.stance.poses;
}
const std::vector<Clash>& Drive::clashes() const {
    return solver_->now.clashes;
}
const std::vector<Rephasing>& Drive::rephasings() const {
    return solver_->rephasings;
}
const std::optional<Jam>& Drive::jam() const {
    return solver_->jam;
}
std::vector<Touch> Drive::touches() const {
    return solver_->touches();
}
bool Drive::advance(int freedom, double goal) {
    return solver_->advance(freedom, goal);
}
double Drive::play(int freedom) {
    return solver_->play(freedom);
}
void Drive::measure_lock() {
    solver_->measure_lock();
}
void Drive::reset() {
    solver_->reset();
}

} // namespace carom::kinematics
