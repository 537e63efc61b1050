#include "collision/base/crew.h"

#include "collision/base/parallel.h"

#include <tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

namespace carom {
namespace {

/// A wait longer than this is better spent by other threads, such as those of a software renderer.
constexpr std::chrono::microseconds patience{100};

/// Returns false if patience ran out first.
template <class Done>
bool spin_until(const Done& done) {
    const auto start = std::chrono::steady_clock::now();
    for (unsigned spins = 1; !done(); ++spins) {
#ifdef __SSE__
        __builtin_ia32_pause();
#endif
        if (spins % 64 == 0 && std::chrono::steady_clock::now() - start > patience)
            return false;
    }
    return true;
}

using Task = std::function<void(std::size_t)>;

/// Indices of a loop that nobody has taken yet.
class Share {
public:
    void set(std::size_t begin, std::size_t end) {
        range_ = {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
    }
    /// Its owner takes from the front, and the others from the back.
    std::optional<std::size_t> take(bool own) {
        for (Range left = range_; left.begin < left.end;)
            if (range_.compare_exchange_weak(left,
                                             own ? Range{left.begin + 1, left.end} : Range{left.begin, left.end - 1}))
                return own ? left.begin : left.end - 1;
        return std::nullopt;
    }

private:
    struct alignas(8) Range {
        std::uint32_t begin, end;
    };
    std::atomic<Range> range_{};
};

class Loop {
public:
    /// Comes before any share is set.
    void begin(std::size_t count, const Task& task) {
        task_ = &task;
        unfinished_ = count;
    }
    /// Returns whether anything was left in the share.
    bool work(Share& share, bool own) {
        std::size_t done = 0;
        for (; const auto index = share.take(own); ++done)
            call(*index);
        if (done > 0)
            unfinished_ -= done;
        return done > 0;
    }
    /// Waits for the tasks that others took, doing `meanwhile`, and rethrows the first failure.
    template <class Meanwhile>
    void end(const Meanwhile& meanwhile) {
        const auto finished = [&] {
            meanwhile();
            return unfinished_ == 0;
        };
        if (!spin_until(finished))
            while (!finished())
                std::this_thread::yield();
        if (failure_)
            std::rethrow_exception(std::exchange(failure_, nullptr));
    }

private:
    void call(std::size_t index) {
        try {
            (*task_)(index);
        } catch (...) {
            const std::scoped_lock lock(failure_mutex_);
            failure_ = failure_ ? failure_ : std::current_exception();
        }
    }

    const Task* task_ = nullptr;
    alignas(64) std::atomic<std::size_t> unfinished_ = 0;
    std::mutex failure_mutex_;
    std::exception_ptr failure_;
};

/// A thread's place in a crew.
struct alignas(64) Seat {
    Share share;
    std::atomic<bool> taken = false;
    alignas(64) Share inner_share; ///< Of a loop within the task that it is working on.
    Loop inner;

    void run_inner(std::size_t count, const Task& task) {
        inner.begin(count, task);
        inner_share.set(0, count);
        inner.work(inner_share, true);
        inner.end([] {});
    }
};

/// Gives a variable another value until the end of the scope.
template <class T>
class Replaced {
public:
    Replaced(T*& variable, std::type_identity_t<T*> value)
        : variable_(variable), old_(std::exchange(variable, value)) {}
    Replaced(const Replaced&) = delete;
    Replaced& operator=(const Replaced&) = delete;
    ~Replaced() { variable_ = old_; }

    T* old() const { return old_; }

private:
    T*& variable_;
    T* old_;
};

/// What would run this thread's next loop. Each is null while it is busy with one.
thread_local Crew* current = nullptr;
thread_local Seat* seated = nullptr;

} // namespace

class Crew::Members {
public:
    Members() : seats_(static_cast<std::size_t>(thread_count())) {}
    Members(const Members&) = delete;
    Members& operator=(const Members&) = delete;
    ~Members() {
        dismissed_ = true;
        helpers_.wait();
    }

    void run(std::size_t count, const Task& task) {
        loop_.begin(count, task);
        const std::size_t shares = std::min(count, seats_.size());
        for (std::size_t seat = 0; seat < shares; ++seat)
            seats_[seat].share.set(count * seat / shares, count * (seat + 1) / shares);
        ++loops_;
        // The caller does whatever no helper takes, so none need ever arrive.
        for (std::size_t seat = 1; seat < shares; ++seat)
            if (!seats_[seat].taken.exchange(true))
                helpers_.run([this, seat] { help(seat); });
        work(0);
        loop_.end([&] { assist(); });
    }

private:
    void help(std::size_t seat) {
        for (bool stays = true; stays;) {
            const unsigned seen = loops_;
            work(seat);
            stays = spin_until([&] { return loops_ != seen || dismissed_ || assist(); }) && !dismissed_;
        }
        seats_[seat].taken = false;
    }

    void work(std::size_t seat) {
        const Replaced sitting(seated, &seats_[seat]);
        for (std::size_t k = 0; k < seats_.size(); ++k)
            loop_.work(seats_[(seat + k) % seats_.size()].share, k == 0);
    }

    /// Joins in the loops within the others' tasks. Returns whether there was anything to do.
    bool assist() {
        return std::ranges::any_of(seats_, [](Seat& seat) { return seat.inner.work(seat.inner_share, false); });
    }

    std::vector<Seat> seats_;
    Loop loop_;
    alignas(64) std::atomic<unsigned> loops_ = 0;
    std::atomic<bool> dismissed_ = false;
    tbb::task_group helpers_;
};

Crew::Crew() : outer_(std::exchange(current, this)) {}

Crew::~Crew() {
    current = outer_;
}

bool Crew::try_run(std::size_t count, const std::function<void(std::size_t)>& task) {
    const Replaced crew(current, nullptr);
    const Replaced seat(seated, nullptr);
    if (crew.old()) {
        if (!crew.old()->members_)
            crew.old()->members_ = std::make_unique<Members>();
        crew.old()->members_->run(count, task);
    } else if (seat.old()) {
        seat.old()->run_inner(count, task);
    }
    return crew.old() || seat.old();
}

} // namespace carom
