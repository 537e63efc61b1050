#include "collision/kinematics/trial.h"

#include "collision/kinematics/teeth.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace carom::kinematics {
namespace {

constexpr double full_turn = 2 * pi;
/// Angles that play alone may account for: of an input that then jams, and of a wheel that is only knocked.
constexpr double input_play = 3 * pi / 180, wheel_play = 15 * pi / 180;
constexpr int fewest_turns = 2, most_turns = 120;
/// Backlash is tried this often in the first turns, at angles that share no period with any teeth.
constexpr int backlash_tries = 16;
constexpr double backlash_spacing = 0.3819660112501051;

/// One freedom's positions against the input's, which are counted the way that it goes.
struct Trace {
    std::span<const double> input, own;
    double noise = 0;

    double at(double position) const {
        const auto k =
            std::clamp<std::size_t>(std::ranges::lower_bound(input, position) - input.begin(), 1, input.size() - 1);
        return std::lerp(own[k - 1], own[k], (position - input[k - 1]) / (input[k] - input[k - 1]));
    }

    /// By least squares, evenly along the input.
    double slope(double from, double to) const {
        constexpr int count = 2000;
        double products = 0, squares = 0;
        for (int k = 0; k < count; ++k) {
            const double offset = ((k + 0.5) / count - 0.5) * (to - from);
            products += offset * (at((from + to) / 2 + offset) - own[0]);
            squares += offset * offset;
        }
        return products / squares;
    }

    /// The mean over all the stretches of one length that lie between the two.
    double mean_slope(double from, double to, double length) const {
        constexpr int count = 2000;
        double sum = 0;
        for (int k = 0; k < count; ++k) {
            const double start = std::lerp(from, to - length, (k + 0.5) / count);
            sum += at(start + length) - at(start);
        }
        return sum / (count * length);
    }

    double ripple(double from, double to, double rate) const {
        double low = infinity, high = -infinity;
        for (std::size_t k = 0; k < input.size(); ++k)
            if (input[k] >= from && input[k] <= to) {
                low = std::min(low, own[k] - rate * input[k]);
                high = std::max(high, own[k] - rate * input[k]);
            }
        return high - low > noise ? high - low : 0;
    }
};

/// `cycle` is the input's travel after which what drives this freedom repeats itself; zero if the input slides.
Response response_of(const Trace& trace, double cycle) {
    Response response;
    const std::size_t count = trace.own.size();
    const auto [low, high] = std::ranges::minmax(trace.own);
    if (high - low <= trace.noise)
        return response;
    std::size_t first = 0, last = count - 1;
    while (first < last && std::abs(trace.own[first] - trace.own[0]) <= trace.noise / 2)
        ++first;
    while (last > first && std::abs(trace.own[last - 1] - trace.own.back()) <= trace.noise / 2)
        --last;
    double forth = 0, back = 0, peak = trace.own[0], trough = peak; // The longest runs either way.
    for (const double position : trace.own) {
        peak = std::max(peak, position);
        trough = std::min(trough, position);
        forth = std::max(forth, position - trough);
        back = std::max(back, peak - position);
    }
    response.stroke = high - low;
    response.shift = trace.own.back() - trace.own[0];
    response.kind = std::min(forth, back) > 0.5 * response.stroke ? Response::Kind::to_and_fro : Response::Kind::steady;
    if (response.kind == Response::Kind::to_and_fro || first == last)
        return response;
    const double from = trace.input[first];
    double to = trace.input.back();
    if (to - trace.input[last] > (cycle > 0 ? cycle : 0.1 * to)) {
        response.lost_at = trace.input[last];
        to = std::lerp(from, trace.input[last], 0.7);
    }
    // Over whole cycles, whatever repeats with the input's teeth drops out.
    const double cycles = cycle > 0 && !response.lost_at ? (to - from) / cycle : 0;
    response.rate =
        cycles >= 1 ? trace.mean_slope(from, to, std::max(std::round(cycles / 2), 1.0) * cycle) : trace.slope(from, to);
    response.ripple = trace.ripple(from, to, response.rate);
    return response;
}

bool is_even(const Response& response) {
    return response.rate != 0 && !response.lost_at && response.ripple < 0.05 * std::min(response.stroke, full_turn);
}

class TrialRun {
public:
    TrialRun(const std::shared_ptr<const Mechanism>& mechanism, const AssemblyOptions& options, double way)
        : drive_(mechanism, options), way_(way), freedoms_(drive_.linkage().freedoms()), own_(freedoms_.size()),
          plays_(freedoms_.size()) {
        record();
    }

    bool input_turns() const { return freedoms_[drive_.input()].turns; }

    double slider_length() const {
        const Mechanism& mechanism = drive_.mechanism();
        const LinkJoint& joint = mechanism.joints[mechanism.input];
        const auto [low, high] = (*mechanism.forms)[mechanism.links[joint.link].namesake].span_along(joint.axis);
        return high - low;
    }

    /// Returns false at a jam.
    bool go_to(double goal, double whole, Progress& progress) {
        const double spacing = input_turns() ? std::min(backlash_spacing * pi / 2, whole / 8) : whole / 8;
        while (drive_.advance(drive_.input(), way_ * goal)) {
            record();
            for (const Touch& touch : drive_.touches())
                ++touches_[touch];
            progress.report(input_.back() / whole);
            // An early try stands in for the others, if it jams before the first of those.
            if (!tried_early_ && input_.back() > spacing / 4) {
                tried_early_ = true;
                try_backlash();
            }
            if (tries_ < backlash_tries && input_.back() > spacing * (tries_ + 1)) {
                if (tries_++ == 0)
                    plays_.assign(plays_.size(), {});
                try_backlash();
            }
        }
        if (drive_.jam())
            record();
        if (drive_.jam() && drive_.jam()->self_locks && !drive_.jam()->locks_above)
            drive_.measure_lock();
        return !drive_.jam();
    }

    /// How many turns of the input take the slowest wheel round, and show whether what has paused goes on again.
    double turns_needed() const {
        double turns = fewest_turns;
        const std::vector<double> cycles = find_cycles();
        for (int freedom = 0; freedom < std::ssize(freedoms_); ++freedom) {
            const double cycle = cycles[freedom];
            const Response response = respond(freedom, cycle);
            const bool wheel = freedoms_[freedom].turns, pauses = response.ripple > 0.05 * response.stroke;
            // What waits on an indexed wheel is not given up for lost before that has been round twice.
            if (wheel && !is_even(response) && cycle > cycles[drive_.input()])
                turns = std::max(turns, std::ceil(2 * cycle / full_turn - 0.05) + 1);
            if (response.rate == 0 || response.lost_at ||
                (wheel && response.ripple > 0.3 * response.stroke && response.stroke < wheel_play))
                continue;
            if (wheel)
                turns = std::max(turns, std::ceil(1 / std::abs(response.rate) - 0.05) + 1);
            if (pauses)
                turns = std::max(turns, std::ceil(2 * (wheel ? cycle / full_turn : 1) - 0.05) + 1);
        }
        return std::min<double>(turns, most_turns);
    }

    Trial result() const {
        Trial trial{.freedoms = freedoms_,
                    .input = drive_.input(),
                    .travel = way_ * input_.back(),
                    .rephasings = drive_.rephasings(),
                    .clashes = drive_.clashes(),
                    .jam = drive_.jam()};
        const std::vector<double> cycles = find_cycles();
        for (int freedom = 0; freedom < std::ssize(freedoms_); ++freedom) {
            if (freedom == trial.input)
                continue;
            Response& response = trial.responses.emplace_back(respond(freedom, cycles[freedom]));
            if (trial.jams_at_once())
                response.rate = response.ripple = 0;
            // It takes a few facets to be sure of a lock.
            if (trial.jam && trial.jam->self_locks && response.stroke < 2000 * noise_of(freedom))
                response = {.freedom = freedom, .least_backlash = std::nan(""), .most_backlash = std::nan("")};
            const bool full_run =
                !trial.jam && (input_turns() ? input_.back() > 0.999 * cycles[freedom]
                                             : has_teeth(trial.input) && input_.back() > 0.4 * slider_length());
            const bool idle = response.kind == Response::Kind::still || response.is_nudged();
            response.out_of_mesh = full_run &&
                                   (idle || (response.lost_at && input_turns() && freedoms_[freedom].turns)) &&
                                   has_teeth(freedom);
            for (const auto& [touch, count] : touches_)
                if (touch.freedom == freedom)
                    response.touches.push_back(touch);
            std::ranges::stable_sort(response.touches, std::greater{}, [&](const Touch& t) { return touches_.at(t); });
        }
        const auto rank = [&](const Response& response) {
            const Freedom& freedom = freedoms_[response.freedom];
            const bool indexed = freedom.turns && response.rate != 0 && !response.lost_at && !is_even(response);
            return std::tuple{response.kind == Response::Kind::still,
                              response.is_nudged(),
                              drive_.linkage().path(drive_.mechanism().joints[freedom.joint].carrier).size(),
                              freedom.turns,
                              !indexed,
                              std::abs(response.rate)};
        };
        std::ranges::stable_sort(trial.responses, {}, rank);
        if (!trial.responses.empty() && trial.responses[0].kind != Response::Kind::still)
            trial.output = 0;
        return trial;
    }

private:
    /// A jam takes the input back, over what was recorded while it was being forced.
    void record() {
        const double position = way_ * drive_.positions()[drive_.input()];
        const auto kept = static_cast<std::size_t>(std::ranges::lower_bound(input_, position) - input_.begin());
        input_.resize(kept);
        input_.push_back(position);
        for (std::size_t freedom = 0; freedom < own_.size(); ++freedom) {
            own_[freedom].resize(kept);
            own_[freedom].push_back(drive_.positions()[freedom]);
            std::erase_if(plays_[freedom], [&](const auto& play) { return play.first > position; });
        }
    }

    double noise_of(int freedom) const {
        const int link = drive_.mechanism().joints[freedoms_[freedom].joint].link;
        const double size = (*drive_.mechanism().forms)[drive_.mechanism().links[link].namesake].size();
        return 1e-4 * size / freedoms_[freedom].scale;
    }

    void try_backlash() {
        for (int freedom = 0; freedom < std::ssize(freedoms_); ++freedom) {
            const bool known_free = !plays_[freedom].empty() && std::isinf(plays_[freedom].back().second);
            const bool held =
                std::ranges::count(drive_.mechanism().followers, freedoms_[freedom].joint, &Follower::joint) > 0;
            if (freedom != drive_.input() && !known_free && !held &&
                std::abs(own_[freedom].back() - own_[freedom][0]) > noise_of(freedom))
                plays_[freedom].emplace_back(input_.back(), drive_.play(freedom));
        }
    }

    /// Whether it is that of a gear or a rack on the frame.
    bool has_teeth(int freedom) const {
        const Mechanism& mechanism = drive_.mechanism();
        const LinkJoint& joint = mechanism.joints[freedoms_[freedom].joint];
        return joint.kind != MateKind::cylindrical && joint.carrier == 0 &&
               std::ranges::any_of(mechanism.links[joint.link].parts, [&](int part) {
                   const PartForm& form = (*mechanism.forms)[part];
                   return joint.kind == MateKind::hinge ? is_gear_on(form, joint.axis)
                                                        : is_rack_along(form, joint.axis.direction);
               });
    }

    Trace trace_of(int freedom) const { return {input_, own_[freedom], noise_of(freedom)}; }

    /// The input's travel for one turn of the slowest wheel that runs evenly; zero if the input slides.
    double longest_cycle() const {
        double cycle = input_turns() ? full_turn : 0;
        for (int freedom = 0; freedom < std::ssize(freedoms_) && input_turns(); ++freedom)
            if (const Response response = response_of(trace_of(freedom), full_turn);
                freedoms_[freedom].turns && is_even(response))
                cycle = std::max(cycle, full_turn / std::abs(response.rate));
        return cycle;
    }

    /// For each freedom, the input's travel after which what drives it repeats itself. A wheel that is indexed may
    /// index another, so each makes the cycle longer for those that have turned less.
    std::vector<double> find_cycles() const {
        double cycle = longest_cycle();
        std::vector<double> cycles(freedoms_.size(), cycle);
        std::vector<std::pair<double, int>> uneven;
        for (int freedom = 0; freedom < std::ssize(freedoms_) && input_turns(); ++freedom)
            if (const Response response = response_of(trace_of(freedom), full_turn);
                freedom != drive_.input() && freedoms_[freedom].turns && !is_even(response))
                uneven.emplace_back(-response.stroke, freedom);
        std::ranges::sort(uneven);
        double driver_stroke = 0, next_cycle = cycle;
        for (const auto& [negative_stroke, freedom] : uneven) {
            cycle = -negative_stroke < 0.6 * driver_stroke ? next_cycle : cycle;
            cycles[freedom] = cycle;
            const Response response = response_of(trace_of(freedom), cycle);
            if (response.rate == 0 || response.lost_at || response.stroke < wheel_play)
                continue;
            const double period = cycle * std::round(full_turn / std::abs(response.rate) / cycle);
            if (period > next_cycle && period < most_turns * full_turn / 2) {
                next_cycle = period;
                driver_stroke = response.stroke;
            }
        }
        return cycles;
    }

    Response respond(int freedom, double cycle) const {
        Response response = response_of(trace_of(freedom), std::min(cycle, full_turn));
        // A wheel that is indexed, as a Geneva cross is, waits for as long as its driver takes to come round.
        if (freedoms_[freedom].turns && !is_even(response) && response.stroke > wheel_play)
            response = response_of(trace_of(freedom), cycle);
        response.freedom = freedom;
        response.rate *= way_;
        std::vector<double> plays;
        for (const auto& [position, play] : plays_[freedom])
            if (!response.lost_at || position < 0.7 * *response.lost_at)
                plays.push_back(play);
        response.least_backlash = plays.empty() ? std::nan("") : std::ranges::min(plays);
        response.most_backlash = plays.empty() ? std::nan("") : std::ranges::max(plays);
        if (response.lost_at)
            *response.lost_at *= way_;
        return response;
    }

    Drive drive_;
    double way_;
    std::vector<Freedom> freedoms_;
    std::vector<double> input_;
    std::vector<std::vector<double>> own_;
    std::vector<std::vector<std::pair<double, double>>> plays_; ///< With the input's positions.
    std::map<Touch, int> touches_;
    int tries_ = 0;
    bool tried_early_ = false;
};

} // namespace

bool Trial::passes() const {
    return !jam && clashes.empty() && std::ranges::none_of(responses, &Response::out_of_mesh);
}

bool Trial::jams_at_once() const {
    return jam && freedoms[input].turns && std::abs(travel) < input_play;
}

Trial run_trial(const std::shared_ptr<const Mechanism>& mechanism, const AssemblyOptions& options,
                std::optional<double> travel, Progress& progress) {
    if (!travel)
        return run_whole_trial(mechanism, options, 1, progress);
    progress.begin("Running the machine");
    TrialRun run{mechanism, options, *travel < 0 ? -1.0 : 1.0};
    run.go_to(std::abs(*travel), std::abs(*travel), progress);
    return run.result();
}

Trial run_whole_trial(const std::shared_ptr<const Mechanism>& mechanism, const AssemblyOptions& options, double way,
                      Progress& progress) {
    progress.begin("Running the machine");
    TrialRun run{mechanism, options, way};
    if (!run.input_turns()) {
        run.go_to(run.slider_length() / 2, run.slider_length() / 2, progress);
        return run.result();
    }
    // Backlash may keep the end of a long train still for the first turns.
    double turns = fewest_turns;
    while (run.go_to(turns * full_turn, turns * full_turn, progress) && run.turns_needed() > turns)
        turns = run.turns_needed();
    return run.result();
}

bool turns_as_one(const Mechanism& mechanism, const Trial& trial) {
    const auto axis_of = [&](int freedom) { return mechanism.joints[trial.freedoms[freedom].joint].axis; };
    if (!trial.output)
        return false;
    const Response& output = trial.responses[*trial.output];
    return std::abs(output.rate - 1) < 1e-3 &&
           coaxial(axis_of(output.freedom), axis_of(trial.input), 1e-3 * trial.freedoms[trial.input].scale);
}

} // namespace carom::kinematics
