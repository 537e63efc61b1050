#include "physics/contacts/pair_sorting.h"

#include "collision/base/prefetch.h"
#include "physics/constraints/kept_contacts.h"
#include "physics/contacts/bedding.h"
#include "physics/contacts/box_lookahead.h"
#include "physics/contacts/foresight.h"
#include "physics/contacts/inheritance.h"

namespace carom::physics {
namespace {

/// The wide solver catches a pair only if it closes by less than this many sizes a step. Its flat, fixed contact planes
/// would stop a faster body that should have passed by.
constexpr double fastest_catch = 1.5;
/// A heap with joints takes shorter intervals for a fast body instead.
constexpr double fastest_tethered_catch = 12;
/// One that is landing catches balls and obstacles up to this, and the rest at any speed, as it shortens its intervals.
constexpr double fastest_landing_catch = 4;
/// Its concave solids are tested again once they have moved against each other for so many steps, or by so many sizes.
constexpr double landing_test_steps = 0.4, most_landing_drift = 0.6;
/// The contacts of a thin shell change as slowly as it bends, so it may move by this share of its reach instead, up to
/// so many sizes.
constexpr double slim_drift = 0.04, most_slim_drift = 2;
/// Those of solids that nest take longest to find, and last this many times as long.
constexpr double nested_drift = 2;
/// Of their size. In a landing heap, bodies that swing farther against each other in an interval are looked ahead for.
constexpr double longest_blind_swing = 0.3;
/// In one step a body is moved away from at most this many others that it overlaps deeply, which bounds the cost of a
/// crowd created in one spot. The rest are counted, and have their turn later.
constexpr int most_deep_partners = 24;
constexpr std::size_t partners_ahead = 6; ///< How far on memory is asked for.
/// The cosine above which two points share a manifold.
constexpr float same_normal = 0.9999F;

class PairSorter {
public:
    /// For `pairs`, which are those from `first` on.
    PairSorter(StepContext& context, const ContactChunk& old, std::span<const IndexPair> pairs, const IndexPair& first,
               Findings& findings)
        : context_(context), state_(context.state), old_(old), fresh_(findings.contacts), findings_(findings),
          boxes_(context, pairs), pull_(length(state_.gravity)),
          next_(std::ranges::lower_bound(old.manifolds, first, {}, &Manifold::pair) - old.manifolds.begin()) {
        set_intervals(1);
    }

    /// Pairs must come in rising order.
    void sort(const IndexPair& pair) {
        if (pair.a != pair_.a)
            deep_partners_ = 0;
        pair_ = pair;
        listed_ = &pair;
        skip_to(pair);
        if (!state_.loads.empty())
            pull_ = state_.pull(pair);
        if (const int intervals = std::max(ball_a().intervals, ball_b().intervals);
            intervals != intervals_ || !state_.loads.empty())
            set_intervals(intervals);
        if (hold_balls())
            return;
        a_ = outline_of(pair.a, spare_[0]);
        b_ = outline_of(pair.b, spare_[1]);
        if (!find_material())
            return;
        const bool solvable =
            (context_.in_round(pair.a) || !a_->dynamic()) && (context_.in_round(pair.b) || !b_->dynamic());
        if (a_->asleep || b_->asleep || !solvable || !hold())
            findings_.watched.push_back(pair);
    }

    /// Passes over the old manifolds before `pair`, keeping those that this round has no part in, and notes that pair's
    /// own.
    void skip_to(const IndexPair& pair) {
        const std::vector<Manifold>& manifolds = old_.manifolds;
        for (; next_ < manifolds.size() && manifolds[next_].pair < pair; ++next_) {
            const auto [a, b] = manifolds[next_].pair;
            if (context_.later_round ? !context_.in_round(a) && !context_.in_round(b)
                                     : !context_.proxies[a].active && !context_.proxies[b].active)
                fresh_.append(old_, manifolds[next_]).held = false;
        }
        const std::size_t first = next_;
        while (next_ < manifolds.size() && manifolds[next_].pair == pair)
            ++next_;
        previous_ = {manifolds.data() + first, next_ - first};
        if (next_ + manifolds_ahead < std::min(manifolds.size(), old_.points.size())) {
            prefetch(manifolds[next_ + manifolds_ahead]);
            prefetch(old_.points[next_ + manifolds_ahead]);
        }
    }

private:
    const Traits& traits_a() const { return state_.traits[pair_.a]; }
    const Traits& traits_b() const { return state_.traits[pair_.b]; }
    const Kinetics& at_a() const { return state_.kinetics[pair_.a]; }
    const Kinetics& at_b() const { return state_.kinetics[pair_.b]; }

    const Ball& ball_a() const { return context_.balls[pair_.a]; }
    const Ball& ball_b() const { return context_.balls[pair_.b]; }

    const Outline* outline_of(Index body, Outline& spare) const {
        if (context_.balls[body].radius == 0)
            return &context_.outlines[body];
        spare.set(state_.traits[body], state_.kinetics[body], state_.status[body], true);
        return &spare;
    }

    /// Returns whether the pair collides.
    bool find_material() {
        if (a_->usual && b_->usual) {
            const Ball &a = ball_a(), &b = ball_b();
            material_ = {std::max(a.restitution, b.restitution), mean_friction(a.friction, b.friction),
                         std::max(a.rolling, b.rolling)};
            return a_->dynamic() || b_->dynamic();
        }
        const auto material = pair_material(state_, pair_.a, pair_.b);
        material_ = material.value_or(Material{});
        return material.has_value();
    }

    /// A heap takes shorter intervals for a kinematic body, which it therefore catches at any speed.
    bool driven() const {
        return (a_->motion == Motion::kinematic && at_a().moving()) ||
               (b_->motion == Motion::kinematic && at_b().moving());
    }
    bool tethered() const { return a_->jointed || b_->jointed; }
    bool landing() const { return a_->landing || b_->landing; }
    bool landing_together() const { return landing() && a_->dynamic() && b_->dynamic(); }
    TestClass tests() const { return std::max(a_->tests, b_->tests); }
    double fastest_caught() const {
        if (landing_together() && !a_->round && !b_->round)
            return infinity;
        return tethered() ? fastest_tethered_catch : (landing() ? fastest_landing_catch : fastest_catch);
    }

    void set_intervals(int intervals) {
        intervals_ = intervals;
        duration_ = context_.interval(intervals);
        fall_ = 0.5 * pull_ * duration_ * duration_;
    }

    /// The commonest case by far, two slow balls within the bulk, decided as hold() would. Returns false for any other.
    /// Without this a step of a pile of 10,000 takes 1.17 times as long.
    bool hold_balls() {
        const Ball &a = context_.balls[pair_.a], &b = context_.balls[pair_.b];
        const float size = std::min(a.radius, b.radius), duration = static_cast<float>(duration_);
        if (size == 0 || !a.bulk || !b.bulk || !context_.in_round(pair_.a) || !context_.in_round(pair_.b))
            return false;
        const Vec3f offset{b.centre - a.centre}, velocity = b.velocity - a.velocity;
        const float distance = length(offset), separation = distance - a.radius - b.radius,
                    travel = length(velocity) * duration;
        if (travel >= fastest_catch * size || separation < -tolerance::deep * size)
            return false;
        const auto margin = static_cast<float>(catching_margin(travel, std::max(a.travel, b.travel), size));
        if (separation > margin)
            return true;

        const Vec3f normal = offset * (1 / distance);
        const bool known = !previous_.empty() && previous_[0].count > 0;
        const float force = known ? old_.points[previous_[0].first].force : 0, opening = dot(velocity, normal);
        Manifold& manifold = fresh_.manifolds.emplace_back();
        manifold.pair = pair_;
        manifold.normal = normal;
        manifold.friction = known ? previous_[0].friction : Vec3f{0};
        manifold.torque = known ? previous_[0].torque : Vec3f{0};
        manifold.size = size;
        manifold.rolling = std::max(a.rolling, b.rolling);
        manifold.restitution = std::max(a.restitution, b.restitution);
        manifold.sliding = mean_friction(a.friction, b.friction);
        manifold.approach = force > 0 ? 0 : -opening;
        manifold.first = static_cast<std::uint32_t>(fresh_.points.size());
        manifold.count = 1;
        manifold.held = true;
        fresh_.points.push_back({normal * a.radius, normal * -b.radius, separation, force});
        const bool lasting = force > 0 || manifold.restitution * std::abs(opening) * duration <= fall_;
        findings_.constraints.emplace_back() = {pair_, 0, 1, force == 0, lasting};
        ++findings_.points;
        return true;
    }

    /// Either body may be stopped short within the step, and the other then closes by its `own` travel.
    double catching_margin(double travel, double own, double size) const {
        return std::max(travel, std::min(own, 0.5 * size)) + std::min(fall_, size) + tolerance::slack * size;
    }

    /// Returns whether the impacts can ignore the pair.
    bool hold() {
        const Outline &a = *a_, &b = *b_;
        const bool bulk_a = ball_a().bulk, bulk_b = ball_b().bulk;
        size_ = std::min(a.size, b.size);
        velocity_ = ball_b().velocity - ball_a().velocity;
        const bool inside = context_.later_round || landing() || ((bulk_a || !a.dynamic()) && (bulk_b || !b.dynamic()));
        bool catchable = inside || bulk_a || bulk_b;
        double margin = 0;
        if (catchable) {
            // A linkage that comes near the bulk will share its intervals, so it is caught from as far as a step takes
            // it.
            if (tethered() && !inside)
                set_intervals(1);
            const double travel = duration_ * closing_bound();
            // A thin wall holds a heap as a thick one does.
            const float size = a.dynamic() && b.dynamic() ? size_ : (a.dynamic() ? a : b).size;
            catchable = travel < fastest_caught() * size || (inside && driven()) || (a.crowded && !b.dynamic()) ||
                        (b.crowded && !a.dynamic()) || context_.is_taken_over(pair_.a) ||
                        context_.is_taken_over(pair_.b);
            margin = catching_margin(travel, std::max(ball_a().travel, ball_b().travel), size);
        }
        if (!catchable)
            margin = (previous_.empty() ? tolerance::touch : tolerance::slack) * pair_size(traits_a(), traits_b());

        const std::size_t first = fresh_.manifolds.size(), first_point = fresh_.points.size();
        if (!catchable || !reuse(margin))
            find(margin, pair_size(traits_a(), traits_b()), catchable);
        if (fresh_.points.size() > first_point &&
            decide(std::span{fresh_.manifolds}.subspan(first), margin, catchable, inside))
            return true;
        // They are to end their intervals together, so that the next round can catch them.
        const bool solids = tests() > TestClass::convex;
        if (catchable && ((landing_together() && (solids || ball_a().intervals != ball_b().intervals)) ||
                          (solids && context_.is_taken_over(pair_.a) && context_.is_taken_over(pair_.b))))
            findings_.constraints.emplace_back() = {pair_, 0, 1, true, false};
        return catchable && inside;
    }

    float closing_bound() const {
        // Only the part of a large body that is near a small one counts.
        const auto turning = [&](const Outline& own, const Outline& other) {
            if (own.reach <= 2 * other.reach)
                return own.spin_rate * own.reach;
            const float apart = length(Vec3f{ball_b().centre - ball_a().centre});
            return own.spin_rate * std::min(own.reach, apart + other.reach);
        };
        return length(velocity_) + turning(*a_, *b_) + turning(*b_, *a_);
    }

    /// Whether two convex bodies of the bulk turn too far against each other for the points that they have now.
    bool whirling() const {
        return landing() && tests() <= TestClass::convex && !a_->round && !b_->round && traits_a().flat == Flat::no &&
               length(b_->spin - a_->spin) * std::min(a_->reach, b_->reach) * duration_ > longest_blind_swing * size_;
    }

    /// A sphere's contact with another primitive costs no more to find than to update.
    bool costly() const { return tests() != TestClass::primitive || !(a_->round || b_->round); }

    /// Carries the last step's manifolds over, with their separations corrected to first order, if little has moved.
    bool reuse(double margin) {
        const Outline &a = *a_, &b = *b_;
        if (context_.later_round || previous_.empty() || a.edited || b.edited || !costly())
            return false;
        const Vec3f slide = b.moved - a.moved;
        const float wear = previous_[0].wear + length(slide) + a.swing + b.swing;
        if (wear > std::min(tolerance::reuse * size_, previous_[0].margin - margin))
            return false;
        for (const Manifold& old : previous_) {
            Manifold& manifold = fresh_.manifolds.emplace_back(old);
            manifold.wear = wear;
            manifold.first = static_cast<std::uint32_t>(fresh_.points.size());
            const Vec3f tilt_a = cross(old.normal, a.turned), tilt_b = cross(old.normal, b.turned);
            const float lift = dot(slide, old.normal);
            for (const CachedPoint& point : old_.points_of(old))
                fresh_.points.emplace_back(point).separation =
                    point.separation + (lift + dot(tilt_b, point.arm_b) - dot(tilt_a, point.arm_a));
        }
        return true;
    }

    ContactRequest request(double margin, double size, bool catchable) const {
        if (!catchable)
            return {margin, 0, tolerance::shut * size};
        // Links that pull on each other would slide through a point that has stayed behind.
        const auto is_slim = [](const Outline& body) { return 4 * body.size < body.reach; };
        const bool linked = !previous_.empty() && is_slim(*a_) && is_slim(*b_) &&
                            is_hooked(at_b().centre - at_a().centre, previous_[0].normal);
        const double usual = most_landing_drift * size, slim = slim_drift * std::min(a_->reach, b_->reach);
        // Thin shells take short intervals even when slow, and would be tested in every one.
        if (linked || !(landing() || (slim > usual && intervals_ > 1)))
            return {margin, 0.1 * margin, tolerance::reuse * size};
        const double drift = std::clamp(landing_test_steps * context_.duration * closing_bound(),
                                        tolerance::reuse * size, std::clamp(slim, usual, most_slim_drift * size));
        return {margin, 0.1 * margin + std::max(0.5 * drift, drift - 0.5 * usual), drift, nested_drift * drift,
                duration_ * closing_bound()};
    }

    void find(double margin, double size, bool catchable) {
        if (traits_a().round() && traits_b().round()) {
            const double reach = traits_a().radius + traits_b().radius + margin;
            if (length_squared(at_b().centre - at_a().centre) > reach * reach)
                return;
        }
        // What a body has moved is known for whole steps only, so the points of a later round are not kept.
        const bool keep = catchable && costly() && !context_.later_round;
        margin += keep ? 1.5 * tolerance::reuse * size : 0;
        found_.clear();
        if (boxes_.serves(pair_))
            boxes_.find_contacts(*listed_, margin, found_);
        else if (keeps_contacts(traits_a(), traits_b()))
            recall_contacts(context_, pair_, at_a(), at_b(), request(margin, size, catchable), found_);
        else
            find_contacts(context_.shapes, traits_a(), at_a(), traits_b(), at_b(), margin, found_,
                          previous_.empty() || previous_[0].count == 0 ? Vec3{0}
                                                                       : normalize(Vec3{previous_[0].normal}));
        if (!found_.empty() && deeply_overlapped(traits_a(), traits_b(), found_[0].separation) &&
            traits_a().dynamic() && traits_b().dynamic()) {
            // Neighbours that have pressed the two together may do so again.
            const bool pressed = !previous_.empty() && previous_[0].held;
            if (!pressed &&
                parting_unaided(traits_a(), traits_b(), found_[0].separation, opening_speed(at_a(), at_b(), found_[0])))
                return;
            if (++deep_partners_ > most_deep_partners) {
                ++findings_.deferred;
                return;
            }
        }
        const bool bedded = catchable &&
                            std::max(a_->reach, b_->reach) > least_bedding_ratio * std::min(a_->reach, b_->reach) &&
                            bed_face(context_.shapes, traits_a(), at_a(), traits_b(), at_b(), margin, found_);
        if (catchable && !found_.empty() && whirling())
            foresee_contact(context_.shapes, traits_a(), at_a(), traits_b(), at_b(), duration_, found_);

        const std::size_t first = fresh_.manifolds.size();
        const auto begin_manifold = [&](const Vec3f& normal) {
            Manifold& manifold = fresh_.manifolds.emplace_back();
            manifold.pair = pair_;
            manifold.normal = normal;
            manifold.bedded = bedded;
            manifold.margin = context_.later_round ? 0 : static_cast<float>(margin);
            manifold.first = static_cast<std::uint32_t>(fresh_.points.size());
        };
        if (found_.empty() && keep)
            begin_manifold(Vec3f{0});
        for (const Contact& contact : found_) {
            const Vec3f normal{contact.normal};
            if (fresh_.manifolds.size() == first || fresh_.manifolds.back().count == 4 ||
                dot(fresh_.manifolds.back().normal, normal) < same_normal)
                begin_manifold(normal);
            ++fresh_.manifolds.back().count;
            fresh_.points.emplace_back() = {Vec3f{contact.point - at_a().centre}, Vec3f{contact.point - at_b().centre},
                                            static_cast<float>(contact.separation), 0};
        }
        if (!found_.empty())
            inherit_forces(old_, previous_, fresh_, std::span{fresh_.manifolds}.subspan(first));
    }

    double opening(const Manifold& manifold, const CachedPoint& point) const {
        Vec3 velocity = at_b().velocity - at_a().velocity;
        if (!traits_a().round())
            velocity -= cross(at_a().spin, Vec3{point.arm_a});
        if (!traits_b().round())
            velocity += cross(at_b().spin, Vec3{point.arm_b});
        return dot(velocity, Vec3{manifold.normal});
    }

    /// For the wide solver, which has one coefficient for the whole interval.
    bool slips(const Manifold& manifold) const {
        const double least = std::max(0.25 * (material_.static_friction - material_.friction) * pull_ * duration_,
                                      tolerance::slop * pair_size(traits_a(), traits_b()) / duration_);
        return std::ranges::all_of(fresh_.points_of(manifold), [&](const CachedPoint& point) {
            const Vec3 velocity = at_b().velocity + cross(at_b().spin, Vec3{point.arm_b}) - at_a().velocity -
                                  cross(at_a().spin, Vec3{point.arm_a});
            return length(cross(velocity, Vec3{manifold.normal})) > least;
        });
    }

    bool rests(std::span<const Manifold> manifolds) const {
        for (const Manifold& manifold : manifolds)
            for (const CachedPoint& point : fresh_.points_of(manifold))
                if (solver_holds(state_, pair_.a, pair_.b, {Vec3{0}, manifold.normal, point.separation},
                                 opening(manifold, point), material_.restitution, point.force > 0) ||
                    in_mesh(traits_a(), at_a(), traits_b(), at_b(),
                            {at_a().centre + Vec3{point.arm_a}, manifold.normal, point.separation}))
                    return true;
        return false;
    }

    bool idle(std::span<const Manifold> manifolds) const {
        for (const Manifold& manifold : manifolds)
            for (const CachedPoint& point : fresh_.points_of(manifold))
                if (!idle_contact(state_, pair_, at_a(), at_b(), {Vec3{0}, manifold.normal, point.separation},
                                  material_.restitution))
                    return false;
        return true;
    }

    bool decide(std::span<Manifold> manifolds, double margin, bool catchable, bool inside) {
        bool near = false, loaded = false;
        float approach = 0, parting = 0;
        for (Manifold& manifold : manifolds) {
            manifold.restitution = static_cast<float>(material_.restitution);
            manifold.sliding = static_cast<float>(sticks(material_) && !slips(manifold) ? material_.static_friction
                                                                                        : material_.friction);
            manifold.rolling = static_cast<float>(material_.rolling_friction);
            manifold.size = size_;
            manifold.driven = a_->motion == Motion::kinematic || b_->motion == Motion::kinematic;
            const Vec3f tilt_a = cross(manifold.normal, a_->spin), tilt_b = cross(manifold.normal, b_->spin);
            const float lift = dot(velocity_, manifold.normal);
            float least = Proxy::far, force = 0, slowest = 0, fastest = 0;
            for (const CachedPoint& point : fresh_.points_of(manifold)) {
                const float speed = lift + dot(tilt_b, point.arm_b) - dot(tilt_a, point.arm_a);
                least = std::min(least, point.separation);
                force += point.force;
                slowest = std::min(slowest, speed);
                fastest = std::max(fastest, speed);
            }
            // A landing solid may be flung at any contact that its test has found.
            manifold.held = least <= margin || (landing() && tests() > TestClass::convex);
            const auto arriving = static_cast<float>(static_cast<int>(force == 0) & static_cast<int>(manifold.held) &
                                                     static_cast<int>(catchable));
            manifold.approach = arriving * std::abs(slowest);
            approach = std::max(approach, manifold.approach);
            parting = std::max(parting, arriving * fastest);
            near = near || manifold.held;
            loaded = loaded || force > 0;
        }
        // Within the bulk every near pair is held. At its surface a pair that will bounce is left to the impacts.
        // A body on a joint does not get away by bouncing, so it is caught too, and the wide solver gives the rebound.
        const bool caught = near && catchable && (inside || tethered() || !rebounds(approach));
        const bool lasting = caught && (loaded || tethered() || !rebounds(std::max(approach, parting)));
        bool resting = !lasting && near && rests(manifolds);
        if (resting && !caught && !loaded && idle(manifolds)) {
            resting = false;
            findings_.touching.push_back(pair_);
        }
        if (caught || resting) {
            const auto weight = static_cast<std::uint16_t>(
                tests() == TestClass::freeform ? constraint_weight(traits_a(), traits_b()) : 0);
            findings_.constraints.emplace_back() = {.pair = pair_,
                                                    .weight = weight,
                                                    .caught = (caught && !loaded && !resting) || landing(),
                                                    .lasting = lasting || resting,
                                                    .bedded = manifolds[0].bedded};
        }
        for (Manifold& manifold : manifolds) {
            manifold.held = manifold.held && (caught || resting);
            findings_.points += manifold.held ? manifold.count : 0;
            if (!manifold.held)
                fresh_.unload(manifold);
        }
        return caught || resting;
    }

    bool rebounds(double speed) const { return material_.restitution * speed * duration_ > fall_; }

    StepContext& context_;
    const WorldState& state_;
    const ContactChunk& old_;
    ContactChunk& fresh_;
    Findings& findings_;
    BoxLookahead boxes_;
    double pull_; ///< m/s^2, on the present pair.
    int intervals_ = 1;
    double duration_ = 0, fall_ = 0; ///< s and m under that pull, of the present pair's interval.

    std::size_t next_;
    std::span<const Manifold> previous_;
    IndexPair pair_{no_index, no_index};
    const IndexPair* listed_ = nullptr; ///< The same, in the list.
    const Outline *a_ = nullptr, *b_ = nullptr;
    std::array<Outline, 2> spare_;
    Vec3f velocity_{0}; ///< Of b less that of a.
    float size_ = 0;
    Material material_;
    int deep_partners_ = 0;
    std::vector<Contact>& found_ = findings_.scratch;
};

} // namespace

void sort_pairs(StepContext& context, const ContactChunk& old, std::span<const IndexPair> pairs, const IndexPair& from,
                const IndexPair& to, Findings& findings) {
    findings.contacts.manifolds.clear();
    findings.contacts.points.clear();
    findings.watched.clear();
    findings.touching.clear();
    findings.constraints.clear();
    findings.points = findings.deferred = 0;
    PairSorter sorter(context, old, pairs, from, findings);
    for (std::size_t k = 0; k < pairs.size(); ++k) {
        // Another core may have had this partner last. The sifting has already sent for its Ball.
        if (const Index ahead = pairs[std::min(k + partners_ahead, pairs.size() - 1)].b;
            context.balls[ahead].radius == 0) {
            prefetch(context.outlines[ahead]);
            if (context.outlines[pairs[k].b].landing)
                prefetch(context.state.kinetics[ahead]);
        }
        sorter.sort(pairs[k]);
    }
    sorter.skip_to(to);
}

} // namespace carom::physics
