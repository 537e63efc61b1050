#include "collision/kinematics/friction.h"

#include "collision/kinematics/part_form.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace carom::kinematics {
namespace {

/// No error of facets makes a flank that self-locks seem to run with so much.
constexpr double easy_friction = 0.3;

using Load = std::vector<double>; ///< A force on each freedom.

double inner(std::span<const double> a, std::span<const double> b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// The move, made of positive amounts of some loads, that breaks the rows least. Loads that it does not need are
/// dropped.
std::vector<double> best_blend(const GapRows& rows, std::vector<const Load*>& loads) {
    GapRows amounts{.width = loads.size(), .gaps = rows.gaps, .equalities = rows.equalities};
    for (std::size_t row = 0; row < rows.gaps.size(); ++row)
        for (const Load* load : loads)
            amounts.slopes.push_back(inner(rows.row(row), *load));
    for (std::size_t k = 0; k < loads.size(); ++k) {
        amounts.gaps.push_back(0);
        for (std::size_t j = 0; j < loads.size(); ++j)
            amounts.slopes.push_back(j == k ? 100 : 0);
    }
    const std::vector<double> amount = least_motion(amounts, std::vector<Wish>(loads.size(), {0, 1e-12}));
    std::vector<double> move(rows.width);
    for (std::size_t k = 0; k < loads.size(); ++k) {
        for (std::size_t j = 0; j < move.size(); ++j)
            move[j] += std::max(amount[k], 0.0) * (*loads[k])[j];
        loads[k] = amount[k] > 0 ? loads[k] : nullptr;
    }
    std::erase(loads, nullptr);
    return move;
}

/// Whether some positive blend of the loads moves the links out of the way, as the rows demand. Each round takes in the
/// load that helps most, so that only a few are ever solved for.
bool can_give_way(const GapRows& rows, std::span<const Load> loads) {
    std::vector<const Load*> chosen;
    std::vector<double> move(rows.width);
    double at_first = 0;
    for (std::size_t round = 0; round < 4 * rows.width + 8; ++round) {
        std::vector<double> need(rows.width);
        double broken = 0;
        for (std::size_t row = 0; row < rows.gaps.size(); ++row)
            if (const double gap = rows.after(row, move); gap < 0 || row < rows.equalities) {
                broken += gap * gap;
                for (std::size_t k = 0; k < need.size(); ++k)
                    need[k] -= gap * rows.row(row)[k];
            }
        at_first = round == 0 ? broken : at_first;
        if (broken <= 1e-8 * at_first)
            return true;
        const auto best = std::ranges::max_element(loads, {}, [&](const Load& load) { return inner(load, need); });
        if (best == loads.end() || inner(*best, need) < 1e-5 * std::sqrt(broken))
            return false;
        if (std::ranges::count(chosen, &*best) > 0)
            break;
        chosen.push_back(&*best);
        move = best_blend(rows, chosen);
    }
    return true;
}

/// The contacts of a stance, sliding as they would with no friction.
class Slips {
public:
    Slips(const Mechanism& mechanism, const Linkage& linkage, const Stance& stance, int freedom, double way)
        : mechanism_(mechanism), linkage_(linkage), stance_(stance),
          driven_(freedom), rows_{.width = stance.rows.width, .equalities = stance.rows.equalities} {
        for (std::size_t row = 0; row < stance.places.size(); ++row)
            if (row < rows_.equalities || touches(row)) {
                rows_.gaps.push_back(0);
                std::ranges::copy(stance.rows.row(row), std::back_inserter(rows_.slopes));
            }
        std::vector<Wish> wishes(rows_.width, {0, drag});
        wishes[freedom] = {way, infinity};
        speeds_ = least_motion(rows_, wishes);
        // What is broken even so is a clash or a jam, and no matter of friction.
        for (std::size_t row = 0; row < rows_.gaps.size(); ++row) {
            const double left = rows_.after(row, speeds_);
            double& own = rows_.slopes[row * rows_.width + freedom];
            rows_.gaps[row] = way * std::exchange(own, 0) - (row < rows_.equalities ? left : std::min(left, 0.0));
        }
    }

    /// `move` is the step that was made. On rough facets it is far from what the speeds at its end would give.
    std::optional<Rubbing> rubbing(std::span<const double> move, double highest) const {
        std::optional<std::size_t> flattest;
        const auto slope = [&](std::size_t row) { return pushing(row) / (length(slip(row, speeds_)) + 1e-12); };
        for (std::size_t row = rows_.equalities; row < stance_.places.size(); ++row)
            if (bears(row) && pushing(row) > 1e-6 && (!flattest || slope(row) < slope(*flattest)))
                flattest = row;
        if (!flattest)
            return std::nullopt;
        const std::size_t row = *flattest;
        const Stance::Place& place = stance_.places[row];
        const double step = std::abs(move[driven_]), slid = length(slip(row, move)), own = limit(highest);
        const double expected = step * length(slip(row, speeds_));
        Rubbing found{place.parts,
                      place.point,
                      slid,
                      step * pushing(row),
                      own * (own < highest ? expected : std::max(expected, slid)),
                      place.error + 0.01 * stance_.stride};
        double yielded = 0;
        for (const int k : linkage_.path(mechanism_.link_of[place.parts[0]]))
            yielded += stance_.rows.row(row)[k] * speeds_[k];
        if (yielded > 0)
            std::swap(found.parts[0], found.parts[1]);
        return found;
    }

private:
    /// With `nearly`, contacts that are open by less than their facets' error may push too.
    bool runs_with(double friction, bool nearly) const {
        std::vector<Load> loads;
        for (std::size_t row = 0; row < rows_.equalities; ++row)
            for (const double sign : {1, -1})
                for (double& element : loads.emplace_back(rows_.row(row).begin(), rows_.row(row).end()))
                    element *= sign;
        for (std::size_t row = rows_.equalities; row < stance_.places.size(); ++row)
            if (nearly ? touches(row) || stance_.rows.gaps[row] < stance_.places[row].error : bears(row))
                loads.push_back(load_of(row, friction));
        for (Load& load : loads)
            if (const double size = std::sqrt(inner(load, load)); size > 1e-9)
                for (double& element : load)
                    element /= size;
        return can_give_way(rows_, loads);
    }

    double limit(double highest) const {
        // Facets may bring a tooth with no leverage into touch just before one that would drive with ease.
        if (runs_with(highest, false) || runs_with(std::max(highest, easy_friction), true))
            return highest;
        double low = 0, high = highest;
        for (int halvings = 0; halvings < 10; ++halvings)
            (runs_with((low + high) / 2, false) ? low : high) = (low + high) / 2;
        return (low + high) / 2;
    }

    bool touches(std::size_t row) const { return stance_.rows.gaps[row] < no_depth * stance_.stride; }

    /// How fast the one part moves along the contact's normal, and the other makes way.
    double pushing(std::size_t row) const {
        double sum = 0;
        for (std::size_t k = 0; k < speeds_.size(); ++k)
            sum += std::abs(stance_.rows.row(row)[k] * speeds_[k]) / 2;
        return sum;
    }

    /// Whether it is closed, and stays so.
    bool bears(std::size_t row) const {
        return touches(row) && inner(stance_.rows.row(row), speeds_) <= 0.02 * pushing(row);
    }

    /// Calls visit(freedom, velocity) with what each does to the first part of a contact, against the second.
    template <class Visit>
    void for_each_mover(std::size_t row, Visit visit) const {
        const Stance::Place& place = stance_.places[row];
        linkage_.for_each_between(mechanism_.link_of[place.parts[0]], mechanism_.link_of[place.parts[1]],
                                  [&](int freedom, double sign) {
                                      visit(freedom, sign / linkage_.freedoms()[freedom].scale *
                                                         linkage_.velocity(freedom, stance_.poses, place.point));
                                  });
    }

    Vec3 slip(std::size_t row, std::span<const double> move) const {
        Vec3 sum{0};
        for_each_mover(row, [&](int freedom, const Vec3& velocity) { sum += move[freedom] * velocity; });
        return sum - dot(sum, stance_.places[row].normal) * stance_.places[row].normal;
    }

    /// Of a unit push at a contact. A roller does not rub, and a slider rubs in its guide as it is pushed sideways.
    Load load_of(std::size_t row, double friction) const {
        const Stance::Place& place = stance_.places[row];
        const bool rolls = std::ranges::any_of(place.parts, [&](int p) {
            return (*mechanism_.forms)[p].is_ring() || mechanism_.links[mechanism_.link_of[p]].round;
        });
        const Vec3 force = place.normal - (rolls ? 0 : friction) * unit_or_zero(slip(row, speeds_));
        Load load(rows_.width);
        for_each_mover(row, [&](int freedom, const Vec3& velocity) {
            load[freedom] = linkage_.freedoms()[freedom].idle ? 0 : dot(force, velocity);
            if (!linkage_.freedoms()[freedom].turns)
                load[freedom] -= friction * glm::sign(speeds_[freedom]) * length(cross(force, velocity));
        });
        load[driven_] = 0;
        return load;
    }

    const Mechanism& mechanism_;
    const Linkage& linkage_;
    const Stance& stance_;
    int driven_;
    GapRows rows_; ///< The rates at which the closed ones open, as the freedoms that are not driven move.
    std::vector<double> speeds_;
};

} // namespace

// A contact's force leans against its sliding by the angle of friction. The machine runs if the contacts can push so
// that every link makes way, however lightly it is loaded. If they cannot, pushing harder only holds it harder.
std::optional<Rubbing> rubbing_of(const Mechanism& mechanism, const Linkage& linkage, const Stance& stance,
                                  std::span<const double> before, int freedom, double highest) {
    std::vector<double> move;
    for (std::size_t k = 0; k < before.size(); ++k)
        move.push_back((stance.positions[k] - before[k]) * linkage.freedoms()[k].scale);
    return Slips{mechanism, linkage, stance, freedom, move[freedom] > 0 ? 1.0 : -1.0}.rubbing(move, highest);
}

void LockTally::add(const std::optional<Rubbing>& rubbing) {
    if (rubbing) {
        steps_.push_back({rubbing->slid, rubbing->climbed});
        shortfall_ += friction_ * rubbing->slid - rubbing->climbed;
        pushed_ += rubbing->pushed;
        climbed_ += rubbing->climbed;
        doubt_ = std::max(doubt_, rubbing->doubt);
    }
    if (!rubbing || shortfall_ <= 0)
        clear();
}

void LockTally::clear() {
    steps_.clear();
    shortfall_ = pushed_ = climbed_ = doubt_ = 0;
}

double LockTally::limit() const {
    double least = friction_;
    for (std::size_t first = 0; first < steps_.size(); ++first) {
        Step sum{0, doubt_};
        for (const Step& step : std::span{steps_}.subspan(first)) {
            sum = {sum.slid + step.slid, sum.climbed + step.climbed};
            least = std::min(least, sum.climbed / sum.slid);
        }
    }
    return least;
}

} // namespace carom::kinematics
