#include "collision/kinematics/trial.h"

#include "collision/kinematics/part_form.h"

#include <algorithm>
#include <tuple>

namespace carom::kinematics {
namespace {

constexpr double full_turn = 2 * pi;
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

Response response_of(const Trace& trace, bool input_turns) {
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
    response.kind = std::min(forth, back) > 0.5 * response.stroke ? Response::Kind::to_and_fro : Response::Kind::steady;
    if (response.kind == Response::Kind::to_and_fro || first == last)
        return response;
    const double from = trace.input[first];
    double to = trace.input.back();
    if (to - trace.input[last] > (input_turns ? full_turn : 0.1 * to)) {
        response.lost_at = trace.input[last];
        to = std::lerp(from, trace.input[last], 0.7);
    }
    // Over whole turns, whatever repeats with the input's teeth drops out.
    const double turns = input_turns && !response.lost_at ? (to - from) / full_turn : 0;
    response.rate = turns >= 1 ? trace.mean_slope(from, to, std::max(std::round(turns / 2), 1.0) * full_turn)
                               : trace.slope(from, to);
    response.ripple = trace.ripple(from, to, response.rate);
    return response;
}

class TrialRun {
public:
    TrialRun(const std::shared_ptr<const Mechanism>& mechanism, const AssemblyOptions& options, double way)
        : drive_(mechanism, options), way_(way), freedoms_(drive_.linkage().freedoms()), own_(freedoms_.size()),
          plays_(freedoms_.size()) {
        record();
    }

    bool input_turns() const { return freedoms_[drive_.input()].turns; }

    /// Returns false at a jam.
    bool go_to(double goal, double whole, Progress& progress) {
        const double spacing = input_turns() ? std::min(backlash_spacing * pi / 2, whole / 8) : whole / 8;
        while (drive_.advance(drive_.input(), way_ * goal)) {
            record();
            progress.report(input_.back() / whole);
            if (tries_ < backlash_tries && input_.back() > spacing * (tries_ + 1))
                try_backlash();
        }
        if (drive_.jam())
            record();
        return !drive_.jam();
    }

    /// How many turns of the input take the slowest wheel round.
    double turns_needed() const {
        double turns = fewest_turns;
        for (int freedom = 0; freedom < std::ssize(freedoms_); ++freedom)
            if (const Response response = respond(freedom); freedoms_[freedom].turns && response.rate != 0 &&
                                                            !response.lost_at &&
                                                            response.ripple < 0.3 * response.stroke)
                turns = std::max(turns, std::ceil(1 / std::abs(response.rate) - 0.05) + 1);
        return std::min<double>(turns, most_turns);
    }

    Trial result() const {
        Trial trial{.freedoms = freedoms_,
                    .input = drive_.input(),
                    .travel = way_ * input_.back(),
                    .rephasings = drive_.rephasings(),
                    .clashes = drive_.clashes(),
                    .jam = drive_.jam()};
        for (int freedom = 0; freedom < std::ssize(freedoms_); ++freedom)
            if (freedom != trial.input)
                trial.responses.push_back(respond(freedom));
        const auto rank = [&](const Response& response) {
            const Freedom& freedom = freedoms_[response.freedom];
            return std::tuple{response.kind == Response::Kind::still,
                              drive_.mechanism().joints[freedom.joint].carrier != 0, freedom.turns,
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
        ++tries_;
        for (int freedom = 0; freedom < std::ssize(freedoms_); ++freedom) {
            const bool known_free = !plays_[freedom].empty() && std::isinf(plays_[freedom].back().second);
            if (freedom != drive_.input() && !known_free &&
                std::abs(own_[freedom].back() - own_[freedom][0]) > noise_of(freedom))
                plays_[freedom].emplace_back(input_.back(), drive_.play(freedom));
        }
    }

    Response respond(int freedom) const {
        Response response = response_of({input_, own_[freedom], noise_of(freedom)}, input_turns());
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
    int tries_ = 0;
};

} // namespace

Trial run_trial(const std::shared_ptr<const Mechanism>& mechanism, const AssemblyOptions& options,
                std::optional<double> travel, Progress& progress) {
    progress.begin("Running the machine");
    TrialRun run{mechanism, options, travel && *travel < 0 ? -1.0 : 1.0};
    if (!travel && !run.input_turns()) {
        const LinkJoint& joint = mechanism->joints[mechanism->input];
        const auto [low, high] = (*mechanism->forms)[mechanism->links[joint.link].namesake].span_along(joint.axis);
        travel = (high - low) / 2;
    }
    if (travel) {
        run.go_to(std::abs(*travel), std::abs(*travel), progress);
        return run.result();
    }
    // Backlash may keep the end of a long train still for the first turns.
    double turns = fewest_turns;
    while (run.go_to(turns * full_turn, turns * full_turn, progress) && run.turns_needed() > turns)
        turns = run.turns_needed();
    return run.result();
}

} // namespace carom::kinematics
