#pragma once

#include "app/sandbox/core/trace.h"
#include "app/shell/jobs.h"
#include "scenes/simulation/simulation.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace carom::inline sandbox {

/// Keeps a Simulation on a thread of its own, so that a slow step never holds up the window.
/// The window grants it time frame by frame. Time that it cannot make up is dropped, and the simulation slows.
class Runner {
public:
    using Task = std::function<Jobs::Finish(Simulation&)>;

    /// What is wanted of each tick, besides the bodies' states.
    struct Interest {
        FrameOptions frames;
        std::vector<std::string> bodies;   ///< To be sampled even in a large scene.
        std::vector<std::string> formulas; ///< To be read at each tick, and at those past if that is quick.
        int trace = 0;                     ///< Changes when the samples so far have been lost.

        bool operator==(const Interest&) const = default;
    };

    /// All that has happened since the last take().
    struct News {
        std::shared_ptr<const Frame> frame; ///< Null if it is the same.
        /// In order. A task that threw has a Finish that throws the same.
        std::vector<std::variant<Sample, Jobs::Finish>> items;
        bool failed = false; ///< A tick threw, and no more have run.
    };

    explicit Runner(Simulation simulation);
    ~Runner();

    /// Tasks run in order, between ticks. One with a nonzero `key` replaces a waiting one with the same key.
    void post(Task task, std::uint64_t key = 0);
    /// Lets the simulation's clock go `seconds` further, but never more than `most_owed` beyond where it is.
    void grant(double seconds, double most_owed, const DeviceInput& devices);
    /// Takes back the time not yet used.
    void halt();
    void set_interest(const Interest& interest);

    /// Waits up to `patience` seconds for the thread to run out of work.
    News take(double patience);
    /// Whether it has work to do.
    bool busy() const;

private:
    using Tasks = std::deque<std::pair<std::uint64_t, Task>>;

    /// What the thread does between two looks at what is shared.
    struct Round {
        Tasks tasks;
        DeviceInput devices;
        Interest interest;
        bool ticking = false;
        double ahead = 0;  ///< s, still owed after it.
        bool last = false; ///< No further tick is owed.
    };

    void work();
    Round next_round();
    /// Returns whether it made a frame.
    bool carry_out(const Round& round);
    void send();
    bool has_work() const;
    void attempt(const std::function<Jobs::Finish()>& action);
    void sample();
    void sample_the_past();
    std::shared_ptr<const Frame> make_frame(const Interest& interest, double ahead);

    // The thread's own.
    Simulation simulation_;
    std::shared_ptr<const Frame> latest_;
    std::vector<BodyId> sampled_;
    Interest sampled_for_;
    std::shared_ptr<const std::vector<std::string>> formulas_;
    News unsent_;
    double step_cost_ = 0; ///< s of wall time.
    std::chrono::steady_clock::time_point framed_at_;

    // Shared.
    mutable std::mutex mutex_;
    std::condition_variable changed_;
    Tasks tasks_;
    double owed_ = 0; ///< s of simulated time.
    DeviceInput devices_;
    Interest interest_;
    News news_;
    bool frame_due_ = true, working_ = false, stopping_ = false;

    std::thread thread_;
};

} // namespace carom::inline sandbox
