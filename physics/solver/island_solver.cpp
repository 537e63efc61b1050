// The integrator is leapfrog with constraints (RATTLE): half a kick, then strides of free motion with whole kicks
// between them, and half a kick to finish. It is exact for steady forces and does not drain energy on curved paths.

#include "physics/solver/island_solver.h"

#include "physics/contact/contact_law.h"
#include "physics/motion/tumbling.h"
#include "physics/solver/island_contacts.h"
#include "physics/solver/joint_rows.h"

namespace carom {
namespace {

constexpr double least_strides = 4, most_strides = 512; ///< To a step.
constexpr double most_turn = 0.25;                      ///< rad in a stride, of a body or of a spring's oscillation.
constexpr double most_fall = 0.05;                      ///< A stride's share of the time sqrt(size / gravity).
constexpr int most_looks = 4;                           ///< Looks ahead in one stride.
constexpr int most_retries = 8;                         ///< Shortenings of a stride, to land on a strike.
constexpr double convergence = 1e-8;                    ///< Of the speeds in the island.
/// Multiplications that a step may spend on each bond, plus a few, before the solves turn hasty. A heap with friction
/// has no single right answer to converge on. Joints and large mass ratios get more, as sweeps alone would fail them.
constexpr double effort_per_bond = 1e4, spare_bonds = 60, needy_factor = 10;
/// What following curved surfaces may multiply the kinetic energy by in a kick, before it counts as a fault.
constexpr double most_gain = 1.2;
/// Likewise, the multiple of a moving obstacle's speed at which it may squeeze a body out in one kick.
constexpr double most_leverage = 10;
constexpr double easing = 0.5; ///< The share of a large overlap that one step removes.

class IslandSolver {
public:
    IslandSolver(Stage& stage, Island& island, double from, double until)
        : stage_(stage), state_(stage.state), island_(island), from_(from), until_(until),
          time_(from), members_{island.bodies, island.bodies.size()}, contacts_(stage, island, members_) {
        for (const std::uint32_t slot : island.joints) {
            const JointDef& joint = state_.joints[slot].definition;
            joint_ends_.push_back(
                {members_.of(state_.index_of(joint.a)), joint.b ? members_.of(state_.index_of(joint.b)) : no_index});
        }
        double speed = 0;
        for (const Index body : members_.index) {
            const Kinetics& k = now_.emplace_back(stage.at(body, from));
            speed = std::max(speed, length(k.velocity) + length(k.spin) * std::min(traits(body).reach, 1.0));
            if (traits(body).dynamic()) {
                size_ = std::min(size_, traits(body).size);
                pull_ = std::max(pull_, length(state_.free_acceleration(body)));
            }
        }
        supply_ = energy_from_obstacles();
        const auto [light, heavy] =
            std::ranges::minmax(island.bodies, {}, [&](Index body) { return -traits(body).inverse_mass; });
        const bool needy =
            !island.joints.empty() || traits(light).inverse_mass > Island::uneven_ratio * traits(heavy).inverse_mass;
        allowance_ = effort_per_bond * (static_cast<double>(island.links.size() + island.joints.size()) + spare_bonds) *
                     (needy ? needy_factor : 1);
        ends_ = now_;
        tolerance_ = convergence * (speed + pull_ * state_.settings.step) + 1e-14 * size_;
    }

    void run() {
        const double nominal = longest_stride();
        contacts_.begin(now_, nominal);
        kick(0, 0); // Whatever already approaches stops at once, so that the courses begin after that jump.
        take_velocities(now_);
        const std::vector<Kinetics> start = now_;

        double owed = 0;
        for (int count = 0; time_ < until_ && !island_.interruption; ++count) {
            const double left = until_ - time_;
            if (count > 4 * most_strides)
                for (Link& link : island_.links)
                    link.hold = link.held() ? Link::Hold::locked : link.hold;
            const double stride = advance(owed, left / std::max(1.0, std::ceil(left / nominal - 1e-6)), nominal);
            owed = stride > 0 ? stride / 2 : owed;
            time_ = stride >= left ? until_ : time_ + stride;
        }
        if (owed > 0) {
            kick(owed, 0);
            take_velocities(now_);
            keep_forces(owed, nominal);
        }
        contacts_.store_forces();
        if (!island_.interruption)
            ease();
        set_courses(start);
        island_.effort = solver_.effort + contacts_.effort();
    }

private:
    const Traits& traits(Index body) const { return state_.traits[body]; }

    JointEnd joint_end(std::uint32_t member, std::span<const Kinetics> poses) const {
        if (member == no_index)
            return {static_cast<std::uint32_t>(poses.size())};
        return JointEnd::of(member, traits(members_.index[member]), poses[member]);
    }

    double energy_from_obstacles() const {
        double mass = 0, fastest = 0;
        for (std::size_t m = 0; m < members_.dynamic; ++m) {
            const Traits& body = traits(members_.index[m]);
            mass += 1 / body.inverse_mass;
            for (const Kinetics& obstacle : std::span{now_}.subspan(members_.dynamic))
                fastest = std::max(fastest,
                                   length(obstacle.velocity_at(now_[m].centre)) + length(obstacle.spin) * body.reach);
        }
        const double speed = most_leverage * fastest;
        return 0.5 * mass * speed * speed;
    }

    double longest_stride() const {
        const double step = state_.settings.step;
        double rate = std::max(least_strides / step, std::sqrt(pull_ / size_) / most_fall);
        for (std::size_t m = 0; m < now_.size(); ++m)
            if (!traits(members_.index[m]).round() || !island_.joints.empty())
                rate = std::max(rate, length(now_[m].spin) / most_turn);
        for (const Link& link : island_.links) {
            if (!link.held())
                continue;
            // A held pair has no other guard against passing through than the shortness of the stride.
            const Traits &a = traits(link.pair.a), &b = traits(link.pair.b);
            const Kinetics at_a = stage_.at(link.pair.a, from_), at_b = stage_.at(link.pair.b, from_);
            const double slide =
                stage_.shapes.convex(a.shape->kind(), b.shape->kind()) ? 0 : length(at_b.velocity - at_a.velocity);
            if (a.size + b.size < infinity)
                rate = std::max(rate,
                                2 * (slide + a.turning_speed(length(at_a.spin)) + b.turning_speed(length(at_b.spin))) /
                                    (a.size + b.size));
        }
        for (std::size_t k = 0; k < joint_ends_.size(); ++k) {
            const JointDef& joint = state_.joints[island_.joints[k]].definition;
            const auto [a, b] = joint_ends_[k];
            const double slide = length(now_[a].velocity - (b == no_index ? Vec3{0} : now_[b].velocity));
            const double swing = joint.kind <= JointKind::rope ? slide / std::max(*joint.length, size_) : 0;
            rate = std::max(
                {rate, swing / most_turn, joint_frequency(joint, joint_end(a, now_), joint_end(b, now_)) / most_turn});
        }
        return 1 / std::min(rate, most_strides / step);
    }

    /// Fills `joint_rows_`, and `joint_starts_` with where each joint's begin.
    void write_joint_rows(std::span<const Kinetics> poses, double kick, double stride) {
        joint_rows_.clear();
        joint_starts_.clear();
        for (std::size_t k = 0; k < joint_ends_.size(); ++k) {
            joint_starts_.push_back(joint_rows_.size());
            append_joint_rows(state_.joints[island_.joints[k]].definition, joint_end(joint_ends_[k].a, poses),
                              joint_end(joint_ends_[k].b, poses), kick, stride, joint_rows_);
        }
        joint_starts_.push_back(joint_rows_.size());
    }

    template <class Visit>
    void for_each_joint_row(const Visit& visit) {
        for (std::size_t k = 0; k < joint_ends_.size(); ++k)
            for (std::size_t row = joint_starts_[k]; row < joint_starts_[k + 1]; ++row)
                visit(row, state_.joints[island_.joints[k]].forces[row - joint_starts_[k]]);
    }

    void reset_solver() {
        solver_.rows.clear();
        solver_.bodies.clear();
        for (std::size_t m = 0; m < now_.size(); ++m)
            solver_.bodies.push_back(RowBody::of(traits(members_.index[m]), now_[m]));
        solver_.bodies.emplace_back(); // The world, for joints.
    }

    /// Finds the velocities after `duration` seconds of force, for a stride to follow. The joints' rows come first.
    void kick(double duration, double stride) {
        reset_solver();
        for (std::size_t m = 0; m < members_.dynamic; ++m) {
            RowBody& body = solver_.bodies[m];
            body.velocity += duration * state_.free_acceleration(members_.index[m]);
            body.spin += duration * (body.inverse_inertia * state_.load_of(members_.index[m]).torque);
        }
        write_joint_rows(now_, duration, stride > 0 ? stride : last_stride_);
        for_each_joint_row([&](std::size_t k, double force) {
            Row row = joint_rows_[k];
            if (stride == 0 && row.kind == Row::Kind::inequality)
                (row.error > tolerance::touch * size_ ? row.upper : row.target) = 0;
            row.impulse = std::clamp(force * duration, row.lower, row.upper);
            solver_.add(row);
        });
        energy_before_contacts_ = kinetic_energy();
        contacts_.add_rows(solver_, duration, stride);
        solver_.thorough = solver_.effort < allowance_;
        solve();
    }

    double kinetic_energy() const {
        double twice = 0;
        for (std::size_t m = 0; m < members_.dynamic; ++m) {
            const Traits& body = traits(members_.index[m]);
            const RowBody& moving = solver_.bodies[m];
            twice += length_squared(moving.velocity) / body.inverse_mass +
                     dot(moving.spin, body.momentum_of(moving.spin, now_[m].orientation));
        }
        return 0.5 * twice;
    }

    /// Contacts can only take energy, or pass on what moving obstacles supply. But a body that is pinched or crushed
    /// can get rows that contradict each other, and their solution flings it out. Then plain sweeps from nothing are
    /// used, which only stop the approach. Joints may give any amount of energy.
    void solve() {
        solver_.solve(tolerance_);
        if (!island_.joints.empty() || kinetic_energy() <= most_gain * energy_before_contacts_ + supply_)
            return;
        for (Row& row : solver_.rows) {
            row.target = std::min(row.target, 0.0);
            solver_.set_impulse(row, 0);
        }
        for (int pass = 0; pass < 24; ++pass)
            solver_.sweep();
    }

    void take_velocities(std::vector<Kinetics>& poses) const {
        for (std::size_t m = 0; m < members_.dynamic; ++m) {
            poses[m].velocity = solver_.bodies[m].velocity;
            poses[m].spin = solver_.bodies[m].spin;
        }
    }

    /// A very short kick says little about forces: it is mostly the correction of what came before.
    void keep_forces(double duration, double nominal) {
        if (duration < 0.05 * nominal)
            return;
        contacts_.read_forces(solver_, duration);
        for_each_joint_row([&](std::size_t k, double& force) { force = solver_.rows[k].impulse / duration; });
    }

    void move_ends(double stride) {
        ends_ = now_;
        take_velocities(ends_);
        for (std::size_t m = 0; m < now_.size(); ++m) {
            if (m < members_.dynamic)
                coast(traits(members_.index[m]), ends_[m], stride);
            else
                ends_[m] = stage_.at(members_.index[m], time_ + stride);
        }
    }

    double joint_tolerance(const Row& row) const { return tolerance::shut * (row.linear == Vec3{0} ? 1 : size_); }

    /// Gives the joints' rows the targets that keep their errors as they are over the stride.
    bool follow_joints(double stride) {
        write_joint_rows(ends_, 0, stride);
        bool changed = false;
        for (std::size_t k = 0; k < joint_rows_.size(); ++k) {
            Row& row = solver_.rows[k];
            const bool one_sided = row.kind == Row::Kind::inequality;
            const double miss = joint_rows_[k].error - (one_sided ? std::min(row.error, 0.0) : row.error);
            const bool idle = row.kind == Row::Kind::effort || (one_sided && miss > 0 && row.impulse == 0);
            if (!idle && std::abs(miss) > 0.1 * joint_tolerance(row)) {
                row.target = solver_.speed(row) - miss / stride;
                changed = true;
            }
        }
        return changed;
    }

    IslandContacts::Outlook try_stride(double duration, double stride) {
        contacts_.retry();
        kick(duration, stride);
        for (int look = 1;; ++look) {
            move_ends(stride);
            const bool may_adjust = look < (solver_.thorough ? most_looks : 2);
            const auto outlook = contacts_.look_ahead(solver_, ends_, duration, stride, may_adjust);
            const bool joints_changed = may_adjust && follow_joints(stride);
            if (!outlook.changed && !joints_changed)
                return outlook;
            solve();
        }
    }

    /// Takes one stride, or the part of it before a strike, and returns its length.
    double advance(double owed, double stride, double nominal) {
        for (int retry = 0;; ++retry) {
            const auto outlook = try_stride(owed + stride / 2, stride);
            if (outlook.strike && (outlook.share == 1 || retry == most_retries)) {
                island_.interruption = {std::min(time_ + stride, until_), *outlook.strike};
            } else if (outlook.strike) {
                stride *= outlook.share;
                if (stride > 1e-7 * nominal)
                    continue;
                contacts_.retry();
                island_.interruption = {time_, *outlook.strike};
                return 0;
            }
            keep_forces(owed + stride / 2, nominal);
            now_ = ends_;
            contacts_.commit(solver_, now_, nominal);
            last_stride_ = stride;
            return stride;
        }
    }

    /// Removes overlap and joint error by moving the bodies, which leaves their velocities as they are.
    void ease() {
        write_joint_rows(now_, 0, last_stride_);
        std::vector<Row> rows;
        bool needed = contacts_.add_overlap_rows(rows);
        for (const Row& row : joint_rows_)
            if (row.kind != Row::Kind::effort) {
                rows.push_back(row);
                needed = needed ||
                         (row.kind == Row::Kind::equality ? std::abs(row.error) : -row.error) > joint_tolerance(row);
            }
        if (!needed)
            return;

        reset_solver();
        for (RowBody& body : solver_.bodies)
            body.velocity = body.spin = Vec3{0};
        const double share = easing * std::min(1.0, (time_ - from_) / state_.settings.step);
        double worst = 0;
        for (Row row : rows) {
            const bool open = row.kind == Row::Kind::inequality && row.error > 0;
            worst = std::max(worst, open ? 0 : std::abs(row.error));
            row.target = -row.error * (open || std::abs(row.error) < tolerance::slop * size_ ? 1 : share);
            solver_.add(row);
        }
        // Deep overlaps may contradict each other, and a direct solve would answer that with a leap.
        if (worst > tolerance::deep * size_ && island_.joints.empty())
            for (int pass = 0; pass < 12; ++pass)
                solver_.sweep();
        else
            solver_.solve(0.1 * tolerance::shut * size_);

        double excess = 1;
        for (std::size_t m = 0; m < members_.dynamic; ++m)
            excess = std::max({excess, length(solver_.bodies[m].velocity) / std::max(worst, size_),
                               length(solver_.bodies[m].spin) / most_turn});
        for (std::size_t m = 0; m < members_.dynamic; ++m) {
            now_[m].centre += solver_.bodies[m].velocity / excess;
            now_[m].orientation =
                normalize(from_rotation_vector(solver_.bodies[m].spin / excess) * now_[m].orientation);
        }
    }

    void set_courses(const std::vector<Kinetics>& start) {
        const bool instant = time_ - from_ < 1e-7 * state_.settings.step;
        for (std::size_t m = 0; m < members_.dynamic; ++m) {
            const Index body = members_.index[m];
            state_.status[body].jolted = from_ > 0 || island_.interruption;
            state_.kinetics[body] = instant ? now_[m] : start[m];
            stage_.courses[body] =
                instant ? Course{time_} : Course::joining(traits(body), start[m], now_[m], from_, time_ - from_);
        }
    }

    Stage& stage_;
    WorldState& state_;
    Island& island_;
    double from_, until_, time_;
    Members members_;
    IslandContacts contacts_;
    std::vector<IndexPair> joint_ends_; ///< Members; no_index is the world.

    double allowance_ = 0, size_ = infinity, pull_ = 0, tolerance_ = 0, last_stride_ = 1;
    double energy_before_contacts_ = 0; ///< Kinetic, in the present kick.
    double supply_ = 0;                 ///< The most energy that moving obstacles may give it in a kick.
    std::vector<Kinetics> now_, ends_;
    RowSolver solver_;
    std::vector<Row> joint_rows_;
    std::vector<std::size_t> joint_starts_;
};

/// Orders the bodies along the island's longest side, which keeps the direct solve's matrix narrow.
void line_up(const WorldState& state, std::vector<Index>& bodies) {
    if (bodies.size() < 3)
        return;
    Aabb box;
    for (const Index body : bodies)
        box.include(state.kinetics[body].centre);
    const Vec3 size = box.size();
    const int axis = size.y >= size.x && size.y >= size.z ? 1 : (size.x >= size.z ? 0 : 2);
    std::ranges::stable_sort(bodies, {}, [&](Index body) { return state.kinetics[body].centre[axis]; });
}

void link_obstacles(const Stage& stage, Island& island) {
    const WorldState& state = stage.state;
    std::vector<Index> near;
    const auto held = static_cast<std::ptrdiff_t>(island.links.size());
    for (const Index body : island.bodies) {
        const Traits& traits = state.traits[body];
        const Course course{stage.courses[body].start};
        const Aabb swept =
            course.bounds(traits, state.kinetics[body], stage.duration).grown(tolerance::deep * traits.size);
        near.clear();
        if (traits.solid)
            stage.broad_phase->query(Proxy::around(swept, stage.origin, true), near);
        for (const Index other : near) {
            const IndexPair pair = ordered(body, other);
            if (state.traits[other].dynamic() || std::any_of(island.links.begin(), island.links.begin() + held,
                                                             [&](const Link& link) { return link.pair == pair; }))
                continue;
            if (const auto material = pair_material(state, pair.a, pair.b))
                island.links.push_back({pair, *material, Link::Hold::optional});
        }
    }
}

} // namespace

void solve_island(Stage& stage, Island& island, double from, double until) {
    std::erase_if(island.links, [](const Link& link) { return !link.held(); });
    island.interruption.reset();
    line_up(stage.state, island.bodies);
    link_obstacles(stage, island);
    IslandSolver(stage, island, from, until).run();
}

} // namespace carom
