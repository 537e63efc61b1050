#include "physics/contact/narrow_phase.h"

#include "collision/base/prefetch.h"
#include "physics/contact/contact_law.h"

namespace carom {
namespace {

/// The wide solver catches a pair only if it closes by less than this many sizes a step. Its flat, fixed contact planes
/// would stop a faster body that should have passed by.
constexpr double fastest_catch = 1.5;
/// A body is eased away from at most this many others that it overlaps deeply, which bounds the cost of a crowd
/// created in one spot.
constexpr int most_deep_partners = 24;
/// The cosine above which two points share a patch.
constexpr float same_normal = 0.9999F;
constexpr std::size_t pairs_ahead = 64; ///< How far on memory is asked for.
constexpr auto slack = static_cast<float>(tolerance::slack);

class PairSorter {
public:
    PairSorter(Stage& stage, const ContactChunk& old, ContactChunk& fresh, ChunkWork& work)
        : stage_(stage), state_(stage.state), old_(old), fresh_(fresh), work_(work),
          fall_(0.5 * length(state_.settings.gravity) * stage.duration * stage.duration) {}

    /// Pairs must come in rising order.
    void sort(const IndexPair& pair) {
        if (pair.a != pair_.a)
            deep_partners_ = 0;
        pair_ = pair;
        skip_to(pair);
        if (hold_balls())
            return;
        const auto material = pair_material(state_, pair.a, pair.b);
        if (!material)
            return;
        material_ = *material;
        const Status &a = state_.status[pair.a], &b = state_.status[pair.b];
        const bool held = !a.asleep && !b.asleep && hold(a, b);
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
            prefetch(stage_.balls[pairs[std::min(k + pairs_ahead, pairs.size() - 1)].b]);
            // No branches: about half the pairs go each way.
            const Ball &a = stage_.balls[pair.a], &b = stage_.balls[pair.b];
            const float size = std::min(a.radius, b.radius), travel = a.travel + b.travel;
            const float margin = 2 * slack * size + (a.bulk || b.bulk ? travel + static_cast<float>(fall_) : 0);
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

    /// Passes over the old patches before `pair`, keeping those of sleepers, and notes that pair's own.
    void skip_to(const IndexPair& pair) {
        const std::vector<Patch>& patches = old_.patches;
        for (; next_ < patches.size() && patches[next_].pair < pair; ++next_) {
            const auto [a, b] = patches[next_].pair;
            if (!stage_.proxies[a].active && !stage_.proxies[b].active)
                fresh_.append(old_, patches[next_]).held = false;
        }
        const std::size_t first = next_;
        while (next_ < patches.size() && patches[next_].pair == pair)
            ++next_;
        previous_ = {patches.data() + first, next_ - first};
        if (next_ + patches_ahead < std::min(patches.size(), old_.points.size())) {
            prefetch(patches[next_ + patches_ahead]);
            prefetch(old_.points[next_ + patches_ahead]);
        }
    }

private:
    const Traits& traits_a() const { return state_.traits[pair_.a]; }
    const Traits& traits_b() const { return state_.traits[pair_.b]; }
    const Kinetics& at_a() const { return state_.kinetics[pair_.a]; }
    const Kinetics& at_b() const { return state_.kinetics[pair_.b]; }

    /// The commonest case by far, two slow balls within the bulk, decided as hold() would. Returns false for any other.
    bool hold_balls() {
        const Ball &a = stage_.balls[pair_.a], &b = stage_.balls[pair_.b];
        const float size = std::min(a.radius, b.radius), duration = static_cast<float>(stage_.duration);
        if (size == 0 || !a.bulk || !b.bulk)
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
        Patch& patch = fresh_.patches.emplace_back();
        patch.pair = pair_;
        patch.normal = normal;
        patch.friction = known ? previous_[0].friction : Vec3f{0};
        patch.torque = known ? previous_[0].torque : Vec3f{0};
        patch.size = size;
        patch.rolling = std::max(a.rolling, b.rolling);
        patch.restitution = std::max(a.restitution, b.restitution);
        patch.sliding = mean_friction(a.friction, b.friction);
        patch.approach = force > 0 ? 0 : -opening;
        patch.first = static_cast<std::uint32_t>(fresh_.points.size());
        patch.count = 1;
        patch.held = true;
        fresh_.points.push_back({normal * a.radius, normal * -b.radius, separation, force});
        const bool lasting = force > 0 || patch.restitution * std::abs(opening) * duration <= fall_;
        work_.bonds.emplace_back() = {pair_, 1, force == 0, lasting};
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
        const bool inside = stage_.takeover || ((a.bulk || !traits_a().dynamic()) && (b.bulk || !traits_b().dynamic()));
        bool catchable = inside || a.bulk || b.bulk;
        double margin = (previous_.empty() ? tolerance::touch : tolerance::slack) * size;
        if (catchable) {
            const double travel = stage_.duration * closing_bound();
            const bool rattling = (a.crowded > 0 && !traits_b().dynamic()) || (b.crowded > 0 && !traits_a().dynamic());
            catchable = stage_.takeover || rattling || travel < fastest_catch * size;
            if (catchable)
                margin =
                    catching_margin(travel, std::max(stage_.balls[pair_.a].travel, stage_.balls[pair_.b].travel), size);
        }

        const std::size_t first = fresh_.patches.size();
        if (!reuse(a, b, margin, size, catchable))
            find(margin, size, catchable);
        const std::span<Patch> patches{fresh_.patches.data() + first, fresh_.patches.size() - first};
        if (patches.empty())
            return catchable && inside;
        return decide(patches, margin, catchable, inside) || (catchable && inside);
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

    /// Carries the last step's patches over, with their separations corrected to first order, if little has moved.
    bool reuse(const Status& a, const Status& b, double margin, double size, bool catchable) {
        if (!catchable || previous_.empty() || a.edited || b.edited || !costly())
            return false;
        const Vec3f slide = b.moved - a.moved;
        const double wear = previous_[0].wear + length(slide) + traits_a().turning_speed(length(a.turned)) +
                            traits_b().turning_speed(length(b.turned));
        if (wear > tolerance::reuse * size || margin + wear > previous_[0].margin)
            return false;
        const Vec3f turn_a = traits_a().round() ? Vec3f{0} : a.turned,
                    turn_b = traits_b().round() ? Vec3f{0} : b.turned;
        for (const Patch& old : previous_) {
            Patch& patch = fresh_.append(old_, old);
            patch.wear = static_cast<float>(wear);
            const Vec3f tilt_a = cross(patch.normal, turn_a), tilt_b = cross(patch.normal, turn_b);
            const float lift = dot(slide, patch.normal);
            for (CachedPoint& point : fresh_.points_of(patch))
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
        const bool keep = catchable && costly();
        margin += keep ? 1.5 * tolerance::reuse * size : 0;
        found_.clear();
        find_contacts(stage_.shapes, traits_a(), at_a(), traits_b(), at_b(), margin, found_);
        if (!found_.empty() && deeply_overlapped(traits_a(), traits_b(), found_[0].separation) &&
            traits_a().dynamic() && traits_b().dynamic() &&
            (parting_unaided(traits_a(), traits_b(), found_[0].separation, opening_speed(at_a(), at_b(), found_[0])) ||
             ++deep_partners_ > most_deep_partners))
            return;

        const std::size_t first = fresh_.patches.size();
        const auto begin_patch = [&](const Vec3f& normal) {
            fresh_.patches.push_back({.pair = pair_,
                                      .normal = normal,
                                      .margin = static_cast<float>(margin),
                                      .first = static_cast<std::uint32_t>(fresh_.points.size())});
        };
        if (found_.empty() && keep)
            begin_patch(Vec3f{0});
        for (const Contact& contact : found_) {
            const Vec3f normal{contact.normal};
            if (fresh_.patches.size() == first || fresh_.patches.back().count == 4 ||
                dot(fresh_.patches.back().normal, normal) < same_normal)
                begin_patch(normal);
            ++fresh_.patches.back().count;
            fresh_.points.push_back({Vec3f{contact.point - at_a().centre}, Vec3f{contact.point - at_b().centre},
                                     static_cast<float>(contact.separation), 0});
        }
        if (!found_.empty())
            inherit_forces({fresh_.patches.data() + first, fresh_.patches.size() - first});
    }

    /// Each old point hands its force to the nearest new one, so that the pair's total stays as it was.
    void inherit_forces(std::span<Patch> patches) {
        for (const Patch& old : previous_) {
            Patch* heir = nullptr;
            for (const CachedPoint& from : old_.points_of(old)) {
                if (from.force == 0)
                    continue;
                CachedPoint* nearest = nullptr;
                float least = Proxy::far;
                for (Patch& patch : patches)
                    for (CachedPoint& point : fresh_.points_of(patch)) {
                        const Vec3f apart = point.arm_a - from.arm_a;
                        if (dot(apart, apart) < least && dot(patch.normal, old.normal) > 0.8F) {
                            least = dot(apart, apart);
                            nearest = &point;
                            heir = &patch;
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

    double opening(const Patch& patch, const CachedPoint& point) const {
        Vec3 velocity = at_b().velocity - at_a().velocity;
        if (!traits_a().round())
            velocity -= cross(at_a().spin, Vec3{point.arm_a});
        if (!traits_b().round())
            velocity += cross(at_b().spin, Vec3{point.arm_b});
        return dot(velocity, Vec3{patch.normal});
    }

    bool rests(std::span<const Patch> patches) const {
        for (const Patch& patch : patches)
            for (const CachedPoint& point : fresh_.points_of(patch))
                if (solver_holds(state_, pair_.a, pair_.b, {Vec3{0}, patch.normal, point.separation},
                                 opening(patch, point), material_.restitution, point.force > 0))
                    return true;
        return false;
    }

    bool decide(std::span<Patch> patches, double margin, bool catchable, bool inside) {
        bool near = false, loaded = false;
        double approach = 0, parting = 0;
        for (Patch& patch : patches) {
            patch.restitution = static_cast<float>(material_.restitution);
            patch.sliding = static_cast<float>(material_.friction);
            patch.rolling = static_cast<float>(material_.rolling_friction);
            patch.size = static_cast<float>(pair_size(traits_a(), traits_b()));
            patch.driven = traits_a().motion == Motion::kinematic || traits_b().motion == Motion::kinematic;
            patch.held = false;
            patch.approach = 0;
            for (const CachedPoint& point : fresh_.points_of(patch))
                patch.held = patch.held || point.separation <= margin;
            near = near || patch.held;
            if (fresh_.force_of(patch) > 0) {
                loaded = true;
            } else if (catchable && patch.held) {
                for (const CachedPoint& point : fresh_.points_of(patch)) {
                    const double speed = opening(patch, point);
                    patch.approach = std::max(patch.approach, static_cast<float>(-speed));
                    parting = std::max(parting, speed);
                }
                approach = std::max<double>(approach, patch.approach);
            }
        }
        // Within the bulk every near pair is held. At its surface a pair that will bounce is left to the impacts.
        const bool caught = near && catchable && (inside || !rebounds(approach));
        const bool lasting = caught && (loaded || !rebounds(std::max(approach, parting)));
        const bool resting = !lasting && near && rests(patches);
        if (caught || resting) {
            work_.bonds.push_back(
                {pair_, bond_weight(traits_a(), traits_b()), caught && !loaded && !resting, lasting || resting});
        }
        for (Patch& patch : patches) {
            patch.held = patch.held && (caught || resting);
            work_.points += patch.held ? patch.count : 0;
            if (!patch.held)
                fresh_.unload(patch);
        }
        return caught || resting;
    }

    bool rebounds(double speed) const { return material_.restitution * speed * stage_.duration > fall_; }

    Stage& stage_;
    const WorldState& state_;
    const ContactChunk& old_;
    ContactChunk& fresh_;
    ChunkWork& work_;
    double fall_; ///< m, under gravity in this step.

    std::size_t next_ = 0;
    std::span<const Patch> previous_;
    IndexPair pair_{no_index, no_index};
    Material material_;
    int deep_partners_ = 0;
    std::vector<Contact> found_;
};

} // namespace

void sort_pairs(Stage& stage, std::size_t chunk) {
    thread_local ContactChunk spare;
    thread_local std::vector<IndexPair> pairs;
    ContactChunk& cache = stage.state.contacts[chunk];
    ChunkWork& work = stage.work[chunk];
    // These arrive while the pairs are being found.
    for (Index i = stage.chunk_begin(chunk); i < stage.chunk_end(chunk) && work.active > 0; ++i)
        prefetch(stage.balls[i]);
    pairs.clear();
    stage.broad_phase->find_pairs(stage.chunk_begin(chunk), stage.chunk_end(chunk), pairs);
    work.pairs = static_cast<int>(pairs.size());
    if (pairs.empty() && work.active == 0 && !cache.busy)
        return;

    spare.patches.clear();
    spare.points.clear();
    spare.busy = !pairs.empty();
    PairSorter sorter(stage, cache, spare, work);
    sorter.sift(pairs);
    for (const IndexPair& pair : pairs)
        sorter.sort(pair);
    sorter.skip_to({no_index, no_index});
    // A copy, not a swap: the spare stays in this core's cache, and no chunk holds more memory than it needs.
    if (4 * cache.patches.capacity() > 5 * spare.patches.size() + 64)
        cache = ContactChunk();
    cache = spare;
}

} // namespace carom
