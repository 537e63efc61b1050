#include "physics/contacts/narrow_phase.h"

#include "collision/base/prefetch.h"
#include "physics/constraints/kept_contacts.h"

namespace carom::physics {
namespace {

/// The wide solver catches a pair only if it closes by less than this many sizes a step. Its flat, fixed contact planes
/// would stop a faster body that should have passed by.
constexpr double fastest_catch = 1.5;
/// A heap with joints takes shorter intervals for a fast body instead.
constexpr double fastest_tethered_catch = 12;
/// One that is landing catches convex bodies up to this.
constexpr double fastest_landing_catch = 4;
/// In one step a body is moved away from at most this many others that it overlaps deeply, which bounds the cost of a
/// crowd created in one spot. The rest are counted, and have their turn later.
constexpr int most_deep_partners = 24;
/// The cosine above which two points share a manifold.
constexpr float same_normal = 0.9999F;
constexpr std::size_t pairs_ahead = 64; ///< How far on memory is asked for.
constexpr auto slack = static_cast<float>(tolerance::slack);

class NarrowPhase {
public:
    NarrowPhase(StepContext& context, const ContactChunk& old, ContactChunk& fresh, ChunkWork& work)
        : context_(context), state_(context.state), old_(old), fresh_(fresh), work_(work),
          pull_(length(state_.gravity)) {
        set_intervals(1);
        longest_fall_ = static_cast<float>(fall_);
    }

    /// Pairs must come in rising order.
    void sort(const IndexPair& pair) {
        if (pair.a != pair_.a)
            deep_partners_ = 0;
        pair_ = pair;
        skip_to(pair);
        if (!state_.loads.empty())
            pull_ = state_.pull(pair);
        if (const int intervals = std::max(context_.balls[pair.a].intervals, context_.balls[pair.b].intervals);
            intervals != intervals_ || !state_.loads.empty())
            set_intervals(intervals);
        if (hold_balls())
            return;
        const auto material = pair_material(state_, pair.a, pair.b);
        if (!material)
            return;
        material_ = *material;
        const Status &a = state_.status[pair.a], &b = state_.status[pair.b];
        const bool held = !a.asleep && !b.asleep && solvable(pair.a) && solvable(pair.b) && hold(a, b);
        if (!held)
            work_.watched.push_back(pair);
    }

    /// Drops the pairs of balls that the rest of this class would find too far apart to hold, and watches those that
    /// need it.
    void sift(std::vector<IndexPair>& pairs) {
        thread_local std::vector<IndexPair> watched;
        watched.resize(pairs.size());
        IndexPair *kept = pairs.data(), *watch = watched.data();
        for (std::size_t k = 0; k < pairs.size(); ++k) {
            const IndexPair pair = pairs[k];
            prefetch(context_.balls[pairs[std::min(k + pairs_ahead, pairs.size() - 1)].b]);
            // No branches: about half the pairs go each way.
            const Ball &a = context_.balls[pair.a], &b = context_.balls[pair.b];
            const float size = std::min(a.radius, b.radius), travel = a.travel + b.travel;
            const float margin = 2 * slack * size + (a.bulk || b.bulk ? travel + longest_fall_ : 0);
            const Vec3f offset{b.centre - a.centre};
            const float reach = a.radius + b.radius + margin;
            const int apart = static_cast<int>(size > 0) & static_cast<int>(dot(offset, offset) > reach * reach);
            *kept = *watch = pair;
            kept += 1 - apart;
            watch += a.bulk && b.bulk ? 0 : apart;
        }
        pairs.resize(kept - pairs.data());
        work_.watched.insert(work_.watched.end(), watched.data(), watch);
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

    bool tethered() const { return is_jointed(traits_a()) || is_jointed(traits_b()); }
    bool landing() const { return state_.status[pair_.a].landing > 0 || state_.status[pair_.b].landing > 0; }
    double fastest_caught() const {
        return tethered() ? fastest_tethered_catch
                          : (landing() && both_convex(traits_a(), traits_b()) ? fastest_landing_catch : fastest_catch);
    }
    bool solvable(Index body) const { return context_.in_round(body) || !state_.traits[body].dynamic(); }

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
        work_.constraints.emplace_back() = {pair_, 0, 1, force == 0, lasting};
        ++work_.points;
        return true;
    }

    /// Either body may be stopped short within the step, and the other then closes by its `own` travel.
    double catching_margin(double travel, double own, double size) const {
        return std::max(travel, std::min(own, 0.5 * size)) + std::min(fall_, size) + tolerance::slack * size;
    }

    /// Returns whether the impacts can ignore the pair.
    bool hold(const Status& a, const Status& b) {
        const double size = pair_size(traits_a(), traits_b());
        const bool takeover = context_.is_taken_over(pair_.a) || context_.is_taken_over(pair_.b);
        const bool inside = context_.later_round || landing() ||
                            ((a.bulk || !traits_a().dynamic()) && (b.bulk || !traits_b().dynamic()));
        bool catchable = inside || a.bulk || b.bulk;
        double margin = (previous_.empty() ? tolerance::touch : tolerance::slack) * size;
        if (catchable) {
            // A linkage that comes near the bulk will share its intervals, so it is caught from as far as a step takes
            // it.
            if (tethered() && !inside)
                set_intervals(1);
            const double travel = duration_ * closing_bound();
            const bool rattling = (a.crowded > 0 && !traits_b().dynamic()) || (b.crowded > 0 && !traits_a().dynamic());
            catchable = takeover || rattling || travel < fastest_caught() * size;
            if (catchable)
                margin = catching_margin(
                    travel, std::max(context_.balls[pair_.a].travel, context_.balls[pair_.b].travel), size);
        }

        const std::size_t first = fresh_.manifolds.size();
        if (!reuse(a, b, margin, size, catchable))
            find(margin, size, catchable);
        const std::span<Manifold> manifolds{fresh_.manifolds.data() + first, fresh_.manifolds.size() - first};
        if (manifolds.empty() || manifolds[0].count == 0)
            return catchable && inside;
        return decide(manifolds, margin, catchable, inside) || (catchable && inside);
    }

    double closing_bound() const {
        double speed = length(at_b().velocity - at_a().velocity);
        const double apart = length(at_b().centre - at_a().centre);
        if (!traits_a().round())
            speed += length(at_a().spin) * std::min(traits_a().reach, apart + traits_b().reach);
        if (!traits_b().round())
            speed += length(at_b().spin) * std::min(traits_b().reach, apart + traits_a().reach);
        return speed;
    }

    /// A sphere's contact with another primitive costs no more to find than to update.
    bool costly() const { return test_cost(traits_a(), traits_b()) >= 1; }

    /// Carries the last step's manifolds over, with their separations corrected to first order, if little has moved.
    bool reuse(const Status& a, const Status& b, double margin, double size, bool catchable) {
        if (!catchable || context_.later_round || previous_.empty() || a.edited || b.edited || !costly())
            return false;
        const Vec3f slide = b.moved - a.moved;
        const double wear = previous_[0].wear + length(slide) + traits_a().turning_speed(length(a.turned)) +
                            traits_b().turning_speed(length(b.turned));
        if (wear > tolerance::reuse * size || margin + wear > previous_[0].margin)
            return false;
        const Vec3f turn_a = traits_a().round() ? Vec3f{0} : a.turned,
                    turn_b = traits_b().round() ? Vec3f{0} : b.turned;
        for (const Manifold& old : previous_) {
            Manifold& manifold = fresh_.append(old_, old);
            manifold.wear = static_cast<float>(wear);
            const Vec3f tilt_a = cross(manifold.normal, turn_a), tilt_b = cross(manifold.normal, turn_b);
            const float lift = dot(slide, manifold.normal);
            for (CachedPoint& point : fresh_.points_of(manifold))
                point.separation += lift + dot(tilt_b, point.arm_b) - dot(tilt_a, point.arm_a);
        }
        return true;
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
        if (keeps_contacts(traits_a(), traits_b()))
            recall_contacts(context_, pair_, at_a(), at_b(),
                            catchable ? ContactRequest{margin, 0.1 * margin, tolerance::reuse * size}
                                      : ContactRequest{margin, 0, tolerance::shut * size},
                            found_);
        else
            find_contacts(context_.shapes, traits_a(), at_a(), traits_b(), at_b(), margin, found_,
                          previous_.empty() || previous_[0].count == 0 ? Vec3{0}
                                                                       : normalize(Vec3{previous_[0].normal}));
        if (!found_.empty() && deeply_overlapped(traits_a(), traits_b(), found_[0].separation) &&
            traits_a().dynamic() && traits_b().dynamic()) {
            if (parting_unaided(traits_a(), traits_b(), found_[0].separation, opening_speed(at_a(), at_b(), found_[0])))
                return;
            if (++deep_partners_ > most_deep_partners) {
                ++work_.deferred;
                return;
            }
        }

        const std::size_t first = fresh_.manifolds.size();
        const auto begin_manifold = [&](const Vec3f& normal) {
            fresh_.manifolds.push_back({.pair = pair_,
                                        .normal = normal,
                                        .margin = context_.later_round ? 0 : static_cast<float>(margin),
                                        .first = static_cast<std::uint32_t>(fresh_.points.size())});
        };
        if (found_.empty() && keep)
            begin_manifold(Vec3f{0});
        for (const Contact& contact : found_) {
            const Vec3f normal{contact.normal};
            if (fresh_.manifolds.size() == first || fresh_.manifolds.back().count == 4 ||
                dot(fresh_.manifolds.back().normal, normal) < same_normal)
                begin_manifold(normal);
            ++fresh_.manifolds.back().count;
            fresh_.points.push_back({Vec3f{contact.point - at_a().centre}, Vec3f{contact.point - at_b().centre},
                                     static_cast<float>(contact.separation), 0});
        }
        if (!found_.empty())
            inherit_forces({fresh_.manifolds.data() + first, fresh_.manifolds.size() - first});
    }

    /// Each old point hands its force to the nearest new one, so that the pair's total stays as it was.
    void inherit_forces(std::span<Manifold> manifolds) {
        for (const Manifold& old : previous_) {
            Manifold* heir = nullptr;
            for (const CachedPoint& from : old_.points_of(old)) {
                if (from.force == 0)
                    continue;
                CachedPoint* nearest = nullptr;
                float least = Proxy::far;
                for (Manifold& manifold : manifolds)
                    for (CachedPoint& point : fresh_.points_of(manifold)) {
                        const Vec3f apart = point.arm_a - from.arm_a;
                        if (dot(apart, apart) < least && dot(manifold.normal, old.normal) > 0.8F) {
                            least = dot(apart, apart);
                            nearest = &point;
                            heir = &manifold;
                        }
                    }
                if (nearest)
                    nearest->force += from.force;
            }
            if (heir) {
                heir->friction += old.friction;
                heir->torque += old.torque;
            }
        }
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
        double approach = 0, parting = 0;
        for (Manifold& manifold : manifolds) {
            manifold.restitution = static_cast<float>(material_.restitution);
            manifold.sliding = static_cast<float>(sticks(material_) && !slips(manifold) ? material_.static_friction
                                                                                        : material_.friction);
            manifold.rolling = static_cast<float>(material_.rolling_friction);
            manifold.size = static_cast<float>(pair_size(traits_a(), traits_b()));
            manifold.driven = traits_a().motion == Motion::kinematic || traits_b().motion == Motion::kinematic;
            manifold.held = false;
            manifold.approach = 0;
            for (const CachedPoint& point : fresh_.points_of(manifold))
                manifold.held = manifold.held || point.separation <= margin;
            near = near || manifold.held;
            if (fresh_.force_of(manifold) > 0) {
                loaded = true;
            } else if (catchable && manifold.held) {
                for (const CachedPoint& point : fresh_.points_of(manifold)) {
                    const double speed = opening(manifold, point);
                    manifold.approach = std::max(manifold.approach, static_cast<float>(-speed));
                    parting = std::max(parting, speed);
                }
                approach = std::max<double>(approach, manifold.approach);
            }
        }
        // Within the bulk every near pair is held. At its surface a pair that will bounce is left to the impacts.
        // A body on a joint does not get away by bouncing, so it is caught too, and the wide solver gives the rebound.

        const bool caught = near && catchable && (inside || tethered() || !rebounds(approach));
        const bool lasting = caught && (loaded || tethered() || !rebounds(std::max(approach, parting)));
        bool resting = !lasting && near && rests(manifolds);
        if (resting && !caught && !loaded && idle(manifolds)) {
            resting = false;
            work_.touching.push_back(pair_);
        }
        if (caught || resting) {
            work_.constraints.push_back({pair_, constraint_weight(traits_a(), traits_b()), 1,
                                         (caught && !loaded && !resting) || landing(), lasting || resting});
        }
        for (Manifold& manifold : manifolds) {
            manifold.held = manifold.held && (caught || resting);
            work_.points += manifold.held ? manifold.count : 0;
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
    ChunkWork& work_;
    double pull_; ///< m/s^2, on the present pair.
    int intervals_ = 1;
    double duration_ = 0, fall_ = 0; ///< s and m under that pull, of the present pair's interval.
    float longest_fall_ = 0;

    std::size_t next_ = 0;
    std::span<const Manifold> previous_;
    IndexPair pair_{no_index, no_index};
    Material material_;
    int deep_partners_ = 0;
    std::vector<Contact> found_;
};

} // namespace

void narrow_phase(StepContext& context, std::size_t chunk) {
    thread_local ContactChunk spare;
    thread_local std::vector<IndexPair> pairs;
    ContactChunk& cache = context.state.contacts[chunk];
    ChunkWork& work = context.work[chunk];
    // These arrive while the pairs are being found.
    for (Index i = context.chunk_begin(chunk); i < context.chunk_end(chunk) && work.active > 0; ++i)
        prefetch(context.balls[i]);
    pairs.clear();
    context.broad_phase->find_pairs(context.chunk_begin(chunk), context.chunk_end(chunk), pairs);
    if (context.later_round)
        std::erase_if(pairs,
                      [&](const IndexPair& pair) { return !context.in_round(pair.a) && !context.in_round(pair.b); });
    else
        work.pairs = static_cast<int>(pairs.size());
    if (pairs.empty() && work.active == 0 && !cache.busy)
        return;

    spare.manifolds.clear();
    spare.points.clear();
    spare.busy = !pairs.empty() || context.later_round;
    NarrowPhase sorter(context, cache, spare, work);
    sorter.sift(pairs);
    for (const IndexPair& pair : pairs)
        sorter.sort(pair);
    sorter.skip_to({no_index, no_index});
    // A copy, not a swap: the spare stays in this core's cache, and no chunk holds more memory than it needs.
    if (4 * cache.manifolds.capacity() > 5 * spare.manifolds.size() + 64)
        cache = ContactChunk();
    cache = spare;
}

} // namespace carom::physics
