#include "app/sandbox/core/runner.h"

#include <algorithm>

namespace carom::inline sandbox {
namespace {

using Clock = std::chrono::steady_clock;

/// A tick that is owed all but this share of its step is taken, so that rounding never delays it by a frame.
constexpr double tick_slack = 1e-6;
/// While it works flat out, the thread makes a frame no more often than this.
constexpr std::chrono::milliseconds frame_interval{12};
/// Where a step costs less than this, frames between two ticks are computed too, which keeps slow motion smooth.
constexpr double cheap_step = 0.002; ///< s.
/// A run is played again for a new curve only up to this many bodies times ticks, and for no longer than this.
constexpr double most_replayed = 400'000;
constexpr std::chrono::seconds longest_replay{3};

} // namespace

Runner::Runner(Simulation simulation)
    : simulation_(std::move(simulation)), latest_(simulation_.frame()), thread_([this] { work(); }) {}

Runner::~Runner() {
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
    }
    changed_.notify_all();
    thread_.join();
}

void Runner::post(Task task, std::uint64_t key) {
    const std::lock_guard lock(mutex_);
    if (key != 0)
        std::erase_if(tasks_, [&](const auto& waiting) { return waiting.first == key; });
    tasks_.emplace_back(key, std::move(task));
    changed_.notify_all();
}

void Runner::grant(double seconds, double most_owed, const DeviceInput& devices) {
    const std::lock_guard lock(mutex_);
    if (news_.failed)
        return;
    owed_ = std::min(owed_ + seconds, most_owed);
    devices_ = devices;
    frame_due_ = true;
    changed_.notify_all();
}

void Runner::halt() {
    const std::lock_guard lock(mutex_);
    owed_ = 0;
    frame_due_ = true;
    changed_.notify_all();
}

void Runner::set_interest(const Interest& interest) {
    const std::lock_guard lock(mutex_);
    if (interest_ == interest)
        return;
    interest_ = interest;
    frame_due_ = true;
    changed_.notify_all();
}

Runner::News Runner::take(double patience) {
    std::unique_lock lock(mutex_);
    if (patience > 0)
        changed_.wait_for(lock, std::chrono::duration<double>(patience), [&] { return !working_ && !has_work(); });
    return std::exchange(news_, {});
}

bool Runner::busy() const {
    const std::lock_guard lock(mutex_);
    return working_ || has_work();
}

bool Runner::has_work() const {
    return frame_due_ || !tasks_.empty();
}

void Runner::attempt(const std::function<Jobs::Finish()>& action) {
    try {
        if (Jobs::Finish finish = action())
            unsent_.items.emplace_back(std::move(finish));
    } catch (...) {
        unsent_.items.emplace_back([thrown = std::current_exception()] { std::rethrow_exception(thrown); });
    }
}

std::shared_ptr<const Frame> Runner::make_frame(const Interest& interest, double ahead) {
    const double step = simulation_.setup().world.physics.step;
    const bool between = ahead > 0.01 * step && ahead < step && !interest.frames.contacts && step_cost_ < cheap_step;
    try {
        return between ? simulation_.peek(ahead, interest.frames) : simulation_.frame(interest.frames);
    } catch (const std::exception&) {
        return simulation_.frame(interest.frames); // The tick itself will report what went wrong.
    }
}

void Runner::work() {
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [&] { return stopping_ || has_work(); });
        // Tasks are finished even when stopping: one may be saving a file.
        if (stopping_ && tasks_.empty())
            return;
        const Round round = next_round();
        working_ = true;
        lock.unlock();
        const bool has_frame = carry_out(round);
        lock.lock();
        working_ = false;
        if (has_frame)
            send();
        changed_.notify_all();
    }
}

Runner::Round Runner::next_round() {
    const double step = simulation_.setup().world.physics.step, due = step * (1 - tick_slack);
    Round round{std::exchange(tasks_, {}), devices_, interest_};
    // Tasks and a tick share a round, so that a stream of commands cannot stop time.
    round.ticking = owed_ >= due;
    owed_ -= round.ticking ? step : 0;
    round.ahead = owed_;
    round.last = owed_ < due;
    frame_due_ = !round.last;
    return round;
}

void Runner::sample() {
    Sample made = take_sample(simulation_.world(), simulation_.ticks(), simulation_.time(), sampled_);
    if (formulas_) {
        made.formulas = formulas_;
        made.values = simulation_.read(*formulas_);
    }
    unsent_.items.emplace_back(std::move(made));
}

void Runner::sample_the_past() {
    const HistoryView& history = latest_->history;
    const auto ticks = static_cast<double>(history.last_tick - history.first_tick);
    if (ticks == 0 || ticks * static_cast<double>(latest_->states.size() + 10) > most_replayed)
        return;
    const auto deadline = Clock::now() + longest_replay;
    attempt([&] {
        for (std::int64_t tick = history.first_tick; tick < latest_->tick && Clock::now() < deadline; ++tick) {
            simulation_.seek(tick);
            sample();
        }
        simulation_.seek(latest_->tick);
        return Jobs::Finish{};
    });
}

bool Runner::carry_out(const Round& round) {
    for (const auto& waiting : round.tasks)
        attempt([&] { return waiting.second(simulation_); });
    if (!round.tasks.empty() || round.interest != sampled_for_) {
        latest_ = simulation_.frame();
        const Interest before = std::exchange(sampled_for_, round.interest);
        const std::vector<std::string>& formulas = sampled_for_.formulas;
        if (formulas != before.formulas)
            formulas_ = std::make_shared<const std::vector<std::string>>(formulas);
        sampled_ = bodies_to_sample(*latest_->bodies, sampled_for_.bodies);
        if (before.trace != sampled_for_.trace || std::ranges::any_of(formulas, [&](const auto& text) {
                return std::ranges::count(before.formulas, text) == 0;
            }))
            sample_the_past();
        sample();
    }
    if (round.ticking) {
        unsent_.failed = true;
        attempt([&] {
            simulation_.tick(round.devices);
            unsent_.failed = false;
            return Jobs::Finish{};
        });
        step_cost_ = simulation_.world().statistics().total_time;
        sample();
    }
    if (!round.last && round.tasks.empty() && !unsent_.failed && Clock::now() - framed_at_ < frame_interval)
        return false;
    latest_ = make_frame(round.interest, unsent_.failed ? 0 : round.ahead);
    framed_at_ = Clock::now();
    sampled_ = bodies_to_sample(*latest_->bodies, round.interest.bodies);
    return true;
}

void Runner::send() {
    news_.frame = latest_;
    news_.failed |= unsent_.failed;
    owed_ = unsent_.failed ? 0 : owed_;
    for (auto& item : unsent_.items)
        news_.items.push_back(std::move(item));
    unsent_ = {};
}

} // namespace carom::inline sandbox
