#include "collision/base/crew.h"

#include "collision/base/parallel.h"

#include <tbb/task_group.h>

#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace carom {
namespace {

/// A wait longer than this is better spent by other threads, such as those of a software renderer.
constexpr std::chrono::microseconds patience{100};

thread_local Crew* current = nullptr;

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

    void run(std::size_t count, const std::function<void(std::size_t)>& task) {
        task_ = &task;
        unfinished_ = count;
        const std::size_t shares = std::min(count, seats_.size());
        for (std::size_t seat = 0; seat < shares; ++seat)
            seats_[seat].share = {static_cast<std::uint32_t>(count * seat / shares),
                                  static_cast<std::uint32_t>(count * (seat + 1) / shares)};
        ++loops_;
        // The caller does whatever no helper takes, so none need ever arrive.
        for (std::size_t seat = 1; seat < shares; ++seat)
            if (!seats_[seat].taken.exchange(true))
                helpers_.run([this, seat] { help(seat); });
        work(0);
        if (!spin_until([&] { return unfinished_ == 0; }))
            while (unfinished_ != 0)
                std::this_thread::yield();
        if (failure_)
            std::rethrow_exception(std::exchange(failure_, nullptr));
    }

private:
    struct alignas(8) Range {
        std::uint32_t begin, end;
    };
    struct alignas(64) Seat {
        std::atomic<Range> share{};
        std::atomic<bool> taken = false;
    };

    void help(std::size_t seat) {
        for (bool stays = true; stays;) {
            const unsigned seen = loops_;
            work(seat);
            stays = spin_until([&] { return loops_ != seen || dismissed_; }) && !dismissed_;
        }
        seats_[seat].taken = false;
    }

    void work(std::size_t seat) {
        std::size_t done = 0;
        for (std::size_t k = 0; k < seats_.size(); ++k) {
            std::atomic<Range>& share = seats_[(seat + k) % seats_.size()].share;
            for (Range left = share; left.begin < left.end;)
                if (share.compare_exchange_weak(left, k == 0 ? Range{left.begin + 1, left.end}
                                                             : Range{left.begin, left.end - 1})) {
                    call(k == 0 ? left.begin : left.end - 1);
                    ++done;
                    left = share;
                }
        }
        unfinished_ -= done;
    }

    void call(std::size_t index) {
        try {
            (*task_)(index);
        } catch (...) {
            const std::scoped_lock lock(failure_mutex_);
            failure_ = failure_ ? failure_ : std::current_exception();
        }
    }

    std::vector<Seat> seats_;
    const std::function<void(std::size_t)>* task_ = nullptr;
    alignas(64) std::atomic<unsigned> loops_ = 0;
    std::atomic<bool> dismissed_ = false;
    alignas(64) std::atomic<std::size_t> unfinished_ = 0;
    std::mutex failure_mutex_;
    std::exception_ptr failure_;
    tbb::task_group helpers_;
};

Crew::Crew() : outer_(std::exchange(current, this)) {}

Crew::~Crew() {
    current = outer_;
}

bool Crew::try_run(std::size_t count, const std::function<void(std::size_t)>& task) {
    struct Busy {
        Crew* crew = std::exchange(current, nullptr);
        ~Busy() { current = crew; }
    } const busy;
    if (!busy.crew)
        return false;
    if (!busy.crew->members_)
        busy.crew->members_ = std::make_unique<Members>();
    busy.crew->members_->run(count, task);
    return true;
}

} // namespace carom
