#include "collision/planning/free_search.h"

#include "collision/base/parallel.h"
#include "collision/planning/free_path.h"
#include "collision/planning/shoves.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace carom::planning {
namespace {

/// Pushes are made this many at a time, from the same tree, so that the threads do not matter.
constexpr std::size_t pushes_at_once = 32;
/// In strides.
constexpr int longest_slide = 40, longest_flight = 400;
/// Widths in the space of poses, as shares of the piece's gyration.
constexpr double region_size = 1.2, open_cell = 0.35, pinched_cell = 0.14;
/// Shares of the tolerance: how deep a push presses the piece in, and how deep it may be left.
constexpr double pressed_depth = 0.15, accepted_depth = 0.45;

/// The places that a piece has filled. Rattling adds none, and nor does spinning a round piece.
class Haunts {
public:
    Haunts(const Slider& slider, const Pose& start)
        : slider_(slider), piece_(slider.piece()), probes_(piece_.scatter(48)), places_{start} {}

    /// Returns whether the place is a new one. Past so many that the piece is plainly loose, all are.
    bool visit(const Pose& pose) {
        if (places_.size() >= 300)
            return true;
        const double apart = (is_guided() ? 0.2 : 0.1) * piece_.gyration;
        const auto is_same = [&](const Pose& place) {
            const Pose seen = place.to_local(pose);
            return std::ranges::all_of(probes_, [&](const SurfacePoint& at) {
                return std::abs(piece_.distance(seen.to_world(at.point)).value) < apart;
            });
        };
        if (std::ranges::any_of(places_, is_same))
            return false;
        places_.push_back(pose);
        const Vector6 twist = slider_.twist_between(places_[0], pose);
        ways_.insert(ways_.end(), {Vec3{twist[0], twist[1], twist[2]}, Vec3{twist[3], twist[4], twist[5]}});
        return true;
    }

    /// The share of a search that may pass without a new place. The more room, the longer a way out takes to find.
    double patience() const {
        return 0.003 * (is_guided() ? 1 : 1 + std::pow(static_cast<double>(places_.size()) / 10, 2));
    }

private:
    /// Whether it has only slid along one line and turned about it, as a nut on a shank does.
    bool is_guided() const {
        const Vec3 line = std::ranges::max(ways_, {}, [](const Vec3& way) { return length(way); });
        return std::ranges::all_of(
            ways_, [&](const Vec3& way) { return length(cross(way, line)) <= 0.25 * piece_.gyration * length(line); });
    }

    const Slider& slider_;
    const Piece& piece_;
    std::vector<SurfacePoint> probes_;
    std::vector<Pose> places_;
    std::vector<Vec3> ways_{Vec3{0}}; ///< The shift and the turn that lead to each place.
};

class FreeSearch {
public:
    FreeSearch(const Tangle& tangle, int mover, PairBook& book, Effort& effort)
        : tangle_(tangle), mover_(mover), book_(book), effort_(effort), slider_(tangle, mover, book, effort),
          shover_(tangle, mover, slider_), gyration_(slider_.piece().gyration) {
        for (int other = 0; other < tangle.size(); ++other) {
            if (other == mover)
                continue;
            const Vec3 centre = tangle.poses[tangle.anchor].position;
            clear_radius_ = std::max(clear_radius_, glm::distance(tangle.poses[other].position, centre) +
                                                        tangle.pieces[other]->radius + slider_.piece().radius);
        }
        nodes_.push_back({tangle.poses[mover]});
        add_cell({tangle.poses[mover], 0, false}, 0);
    }

    std::optional<WayOut> run() {
        std::size_t last_gain = 0;
        Haunts haunts{slider_, nodes_[0].pose};
        const double budget = effort_.left(), start = effort_.spent();
        double last_new_place = 0;
        for (std::size_t made = 0; !effort_.exhausted(); made += pushes_at_once) {
            if (made - last_gain > 300 + last_gain / 2 ||
                effort_.spent() - start >
                    1.5 * last_new_place + std::max(haunts.patience() * budget, 0.1 * work_second))
                break;
            if (made == 4 * pushes_at_once)
                shover_.find_way_out(effort_);
            std::array<Run, pushes_at_once> runs;
            for (Run& run : runs)
                run = choose_run();
            parallel_for(runs.size(), [&](std::size_t k) { push(runs[k]); });
            for (const Run& run : runs) {
                effort_.spend(run.work);
                if (!record(run))
                    continue;
                last_gain = made;
                if (haunts.visit(nodes_.back().pose))
                    last_new_place = effort_.spent() - start;
            }
            if (std::optional<WayOut> way = finish())
                return way;
        }
        return std::nullopt;
    }

private:
    struct Node {
        Pose pose;
        std::size_t parent = 0;
        bool dead = false; ///< The way to it could not be proven.
    };
    /// A small region of poses, and the first node that reached it.
    struct Cell {
        std::size_t node = 0;
        std::uint64_t key = 0;
        int tries = 0;
    };
    /// A large region of poses, with its open cells and those in which the piece is pinched.
    struct Region {
        std::array<std::vector<Cell>, 2> cells;
        int tries = 0;
    };
    struct Footprint {
        Pose pose;
        std::uint64_t key; ///< Of its cell; zero in free flight.
        bool pinched;
    };
    struct Run {
        std::size_t from = 0;
        Random random;
        std::optional<Shove> shove; ///< Or else any.
        std::vector<Footprint> steps;
        bool escaped = false;
        double work = 0;
    };

    template <class Item>
    Item& seldom_tried(std::vector<Item>& items, int draws) {
        Item* best = &items[random_.bits() % items.size()];
        for (int draw = 1; draw < draws; ++draw)
            if (Item& item = items[random_.bits() % items.size()]; item.tries < best->tries)
                best = &item;
        ++best->tries;
        return *best;
    }

    /// Narrow passages are where the piece is pinched, so those cells get their share however few they are.
    std::vector<Cell>& some_cells(Region& region) {
        auto& [open, pinched] = region.cells;
        return open.empty() || (!pinched.empty() && random_.below(2) == 0) ? pinched : open;
    }

    /// A new region is pushed from until it has caught up with the old ones. Some pushes go to a mouth near it instead,
    /// from wherever the piece has come closest to that.
    Run choose_run() {
        std::vector<Cell>& cells = some_cells(seldom_tried(regions_, 8));
        Run run{cells.empty() ? 0 : seldom_tried(cells, 4).node, {random_.bits()}};
        if (random_.below(4) == 0)
            run.shove = shover_.threading(nodes_[run.from].pose, random_);
        const auto shortfall = [&](std::size_t node) { return run.shove->shortfall(nodes_[node].pose, gyration_); };
        for (int draw = run.shove ? random_.below(40) : 0; draw > 0; --draw)
            if (const std::vector<Cell>& some = some_cells(regions_[random_.bits() % regions_.size()]); !some.empty())
                run.from = std::ranges::min(run.from, some[random_.bits() % some.size()].node, {}, shortfall);
        return run;
    }

    static bool is_pinched(const Stance& stance) {
        return std::ranges::any_of(stance.touches, [&](const Touch& a) {
            return std::ranges::any_of(stance.touches, [&](const Touch& b) {
                const Vec3 between = b.point - a.point;
                return dot(a.normal, b.normal) < -0.7 && std::abs(dot(between, a.normal)) > 0.6 * length(between);
            });
        });
    }

    Footprint footprint(const Stance& stance) const {
        const bool pinched = is_pinched(stance);
        const double cell = gyration_ * (pinched ? pinched_cell : open_cell);
        return {stance.pose, stance.touches.empty() ? 0 : keyed(pinched ? 1 : 2, stance.pose, gyration_, cell),
                pinched};
    }

    /// One step along the touches. `gain` makes up for the share of the push that they take.
    bool advance(Stance& stance, const Vector6& direction, double& gain, double& work) const {
        const double tolerance = slider_.tolerance();
        for (double stride = slider_.stride(); stride > slider_.stride() / 10; stride /= 3) {
            Vector6 twist = slider_.allowed(stance, scaled(direction, gain * stride), -pressed_depth * tolerance, work);
            const double share = norm(twist) / stride;
            if (share < 0.03 * gain)
                return false;
            Stance next = slider_.stand(slider_.twisted(stance.pose, scaled(twist, std::min(1.0, 1 / share))), work);
            if (slider_.settle(next, -pressed_depth * tolerance, -accepted_depth * tolerance, work)) {
                gain = std::clamp(gain / share, 1.0, 3.0);
                stance = std::move(next);
                return true;
            }
        }
        return false;
    }

    void push(Run& run) const {
        constexpr std::size_t stall_steps = 4;
        Stance stance = slider_.stand(nodes_[run.from].pose, run.work);
        Shove shove = run.shove ? *run.shove : shover_.any(stance, run.random);
        const int longest = shove.led ? 3 * longest_slide : longest_slide;
        double gain = 1;
        for (int sliding = 0; sliding < longest && run.steps.size() < longest_flight && !run.escaped;) {
            const Vector6 wanted = shove.twist(stance.pose, gyration_);
            if (!(norm(wanted) > 0) || !advance(stance, scaled(wanted, 1 / norm(wanted)), gain, run.work))
                break;
            run.steps.push_back(footprint(stance));
            run.work += 1;
            sliding += stance.touches.empty() && (shove.goal || length(shove.force) > 0.5) ? 0 : 1;
            if (shover_.steer(shove, nodes_[run.from].pose, stance.pose, run.random))
                sliding = 0;
            run.escaped = glm::distance(stance.pose.position, tangle_.poses[tangle_.anchor].position) > clear_radius_;
            if (run.steps.size() > stall_steps &&
                norm(slider_.twist_between(run.steps[run.steps.size() - 1 - stall_steps].pose, stance.pose)) <
                    0.4 * slider_.stride())
                break;
        }
    }

    void add_cell(const Footprint& step, std::size_t node) {
        const auto [entry, is_new] =
            region_at_.try_emplace(keyed(0, step.pose, gyration_, region_size * gyration_), regions_.size());
        if (is_new)
            regions_.emplace_back();
        regions_[entry->second].cells[step.pinched ? 1 : 0].push_back({node, step.key});
    }

    /// Keeps a run as far as its last new cell. Returns whether it had one.
    bool record(const Run& run) {
        std::size_t kept = 0;
        for (std::size_t k = 0; k < run.steps.size(); ++k) {
            if (const Footprint& step = run.steps[k]; step.key != 0 && reached_.insert(step.key).second) {
                add_cell(step, nodes_.size() + k);
                kept = k + 1;
            }
        }
        for (std::size_t k = 0; k < (run.escaped ? run.steps.size() : kept); ++k)
            nodes_.push_back({run.steps[k].pose, k == 0 ? run.from : nodes_.size() - 1});
        if (run.escaped)
            escapes_.push_back(nodes_.size() - 1);
        return kept > 0;
    }

    /// Cuts off all that lies beyond a node, so that its cells can be reached another way.
    void abandon(std::size_t node) {
        nodes_[node].dead = true;
        for (std::size_t later = node + 1; later < nodes_.size(); ++later)
            nodes_[later].dead = nodes_[later].dead || nodes_[nodes_[later].parent].dead;
        for (Region& region : regions_)
            for (std::vector<Cell>& pool : region.cells)
                std::erase_if(pool,
                              [&](const Cell& cell) { return nodes_[cell.node].dead && reached_.erase(cell.key) > 0; });
    }

    std::optional<WayOut> finish() {
        for (const std::size_t escape : std::exchange(escapes_, {})) {
            if (nodes_[escape].dead)
                continue;
            std::vector<std::size_t> trail{escape};
            while (trail.back() != 0)
                trail.push_back(nodes_[trail.back()].parent);
            std::vector<Pose> poses;
            for (auto node = trail.rbegin(); node != trail.rend(); ++node)
                poses.push_back(nodes_[*node].pose);
            const auto result = finish_free_path(std::move(poses), {tangle_, mover_, slider_, book_, effort_});
            if (const WayOut* way = std::get_if<WayOut>(&result))
                return *way;
            trail.pop_back();
            abandon(std::ranges::min(trail, {}, [&](std::size_t node) {
                return norm(slider_.twist_between(nodes_[node].pose, std::get<Pose>(result)));
            }));
            if (effort_.exhausted())
                break;
        }
        return std::nullopt;
    }

    const Tangle& tangle_;
    int mover_;
    PairBook& book_;
    Effort& effort_;
    Slider slider_;
    Shover shover_;
    double gyration_;
    double clear_radius_ = 0; ///< This far from the anchor, the piece is clear of all the others.
    Random random_;
    std::vector<Node> nodes_;
    std::vector<Region> regions_;
    std::unordered_map<std::uint64_t, std::size_t> region_at_;
    std::unordered_set<std::uint64_t> reached_;
    std::vector<std::size_t> escapes_;
};

} // namespace

std::optional<WayOut> search_freely(const Tangle& tangle, int mover, PairBook& book, Effort& effort) {
    return FreeSearch{tangle, mover, book, effort}.run();
}

} // namespace carom::planning
