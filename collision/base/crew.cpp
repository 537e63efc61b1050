#include "collision/base/crew.h"

#include "collision/base/parallel.h"
#include "collision/base/spin.h"

#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

namespace carom {
namespace {

using Task = std::function<void(std::size_t)>;

/// The part of a loop that nobody has taken yet. It has a cache line to itself, which tells a helper all it needs.
class alignas(64) Share {
public:
    void set(std::size_t begin, std::size_t end, const Task& task) {
        task_ = &task;
        range_ = {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
    }
    bool empty() const {
        const Range left = range_;
        return left.begin >= left.end;
    }
    /// Its owner takes from the front, and the others from the back.
    std::optional<std::size_t> take(bool own) {
        for (Range left = range_; left.begin < left.end;)
            if (range_.compare_exchange_weak(left,
                                             own ? Range{left.begin + 1, left.end} : Range{left.begin, left.end - 1}))
                return own ? left.begin : left.end - 1;
        return std::nullopt;
    }
    /// Only for a thread that has taken an index and not yet reported it done.
    const Task& task() const { return *task_; }

private:
    struct alignas(8) Range {
        std::uint32_t begin, end;
    };
    std::atomic<Range> range_{};
    const Task* task_ = nullptr;
};

/// What the thread that leads one loop after another hears from those who help it.
class alignas(64) Loop {
public:
    /// Calls the task on what is left in a share, and returns how many times.
    std::size_t work(Share& share, bool own) {
        std::size_t done = 0;
        for (; const auto index = share.take(own); ++done)
            call(share.task(), *index);
        return done;
    }
    /// The same for a helper. Returns whether anything was left.
    bool help(Share& share, bool own) {
        const std::size_t done = work(share, own);
        if (done > 0)
            reported_ += done;
        return done > 0;
    }
    /// Waits for the `count` tasks that helpers took, doing `meanwhile`, and rethrows the first failure.
    template <class Meanwhile>
    void end(std::size_t count, const Meanwhile& meanwhile) {
        awaited_ += count;
        if (count > 0)
            wait_until([&] {
                meanwhile();
                return reported_ == awaited_;
            });
        if (failure_)
            std::rethrow_exception(std::exchange(failure_, nullptr));
    }

private:
    void call(const Task& task, std::size_t index) {
        try {
            task(index);
        } catch (...) {
            const std::scoped_lock lock(failure_mutex_);
            failure_ = failure_ ? failure_ : std::current_exception();
        }
    }

    // The two counts run on from loop to loop, so that no cache line has two writers.
    std::atomic<std::size_t> reported_ = 0;
    alignas(64) std::size_t awaited_ = 0;
    std::mutex failure_mutex_;
    std::exception_ptr failure_;
};

/// A thread's place in a crew.
struct Seat {
    Share share;
    Share inner_share; ///< Of a loop within the task that it is working on.
    Loop inner;
    std::atomic<bool> taken = false;

    bool try_take() { return !taken && !taken.exchange(true); }
    /// Returns false if a share came just then, whose leader may have counted on this helper.
    bool try_leave() {
        taken = false;
        return share.empty() || !try_take();
    }
    void run_inner(std::size_t count, const Task& task) {
        inner_share.set(0, count, task);
        inner.end(count - inner.work(inner_share, true), [] {});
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
    explicit Members(int threads) : pool_(threads) {
        pool_.run([&] { seats_ = std::vector<Seat>(static_cast<std::size_t>(thread_count())); });
    }
    Members(const Members&) = delete;
    Members& operator=(const Members&) = delete;
    ~Members() {
        dismissed_ = true;
        pool_.run([&] { helpers_.wait(); });
    }

    ThreadPool& pool() { return pool_; }

    void run(std::size_t count, const Task& task) {
        const std::size_t shares = std::min(count, seats_.size());
        for (std::size_t seat = shares; seat-- > 0;)
            seats_[seat].share.set(count * seat / shares, count * (seat + 1) / shares, task);
        // The leader does whatever no helper takes, so none need ever arrive. They are enqueued, not spawned: TBB may
        // miss waking a thread for a spawned task, whose seat would then stay taken and empty for good.
        for (std::size_t seat = 1; seat < shares; ++seat)
            if (seats_[seat].try_take())
                tbb::this_task_arena::enqueue(helpers_.defer([this, seat] { help(seat); }));
        for_each_share(0, [&](Share& share, bool own) { count -= loop_.work(share, own); });
        loop_.end(count, [&] { assist(); });
    }

private:
    void help(std::size_t seat) {
        const auto called = [&] { return !seats_[seat].share.empty() || dismissed_ || assist(); };
        do
            for_each_share(seat, [&](Share& share, bool own) { loop_.help(share, own); });
        while ((spin_until(called) || !seats_[seat].try_leave()) && !dismissed_);
    }

    template <class Visit>
    void for_each_share(std::size_t seat, const Visit& visit) {
        const Replaced sitting(seated, &seats_[seat]);
        for (std::size_t k = 0; k < seats_.size(); ++k)
            visit(seats_[(seat + k) % seats_.size()].share, k == 0);
    }

    /// Joins in the loops within the others' tasks. Returns whether there was anything to do.
    bool assist() {
        return std::ranges::any_of(seats_, [](Seat& seat) { return seat.inner.help(seat.inner_share, false); });
    }

    ThreadPool pool_;
    std::vector<Seat> seats_;
    std::atomic<bool> dismissed_ = false;
    Loop loop_;
    tbb::task_group helpers_;
};

Crew::Crew(int threads) : members_(std::make_unique<Members>(threads)) {}

Crew::~Crew() = default;

void Crew::run(const std::function<void()>& work) {
    members_->pool().run([&] {
        const Replaced leading(current, this);
        work();
    });
}

bool Crew::try_run(std::size_t count, const std::function<void(std::size_t)>& task) {
    const Replaced crew(current, nullptr);
    const Replaced seat(seated, nullptr);
    if (crew.old())
        crew.old()->members_->run(count, task);
    else if (seat.old())
        seat.old()->run_inner(count, task);
    return crew.old() || seat.old();
}

} // namespace carom
