#include "collision/base/relay.h"

#include "collision/base/parallel.h"
#include "collision/base/spin.h"

#include <array>
#include <atomic>

namespace carom {
namespace {

class Relay {
public:
    Relay(std::size_t stages, const std::function<void(std::size_t, std::size_t)>& task)
        : stages_(stages), task_(task) {}

    /// Takes a side to its end, unless another thread has it. No second thread need ever come: one that has to wait for
    /// a side that nobody has takes that too.
    void run(std::size_t side) {
        if (!try_take(side))
            return;
        const std::size_t other = 1 - side;
        bool both = false;
        for (advance(side); done(side) < stages_; advance(side)) {
            both = both || try_take(other);
            if (both)
                advance(other);
            wait_until([&] { return is_ready(side); });
        }
        if (both)
            advance(other);
    }

private:
    /// Stands for the count of stages done once one has thrown. The other side then stops at its next turn.
    static constexpr std::size_t failed = ~std::size_t{0};

    struct Side {
        alignas(64) std::atomic<std::size_t> done = 0;
        alignas(64) std::atomic<bool> taken = false;
    };

    bool try_take(std::size_t side) { return !sides_[side].taken && !sides_[side].taken.exchange(true); }
    std::size_t done(std::size_t side) const { return sides_[side].done.load(std::memory_order_acquire); }
    void set_done(std::size_t side, std::size_t count) { sides_[side].done.store(count, std::memory_order_release); }
    bool is_ready(std::size_t side) const { return done(side) % 2 != side || done(1 - side) >= done(side); }

    /// Runs a side's stages until it has to wait.
    void advance(std::size_t side) {
        for (std::size_t stage = done(side); stage < stages_ && is_ready(side); set_done(side, ++stage)) {
            if (stage % 2 == side && done(1 - side) == failed)
                return set_done(side, failed);
            try {
                task_(side, stage);
            } catch (...) {
                set_done(side, failed);
                throw;
            }
        }
    }

    std::size_t stages_;
    const std::function<void(std::size_t, std::size_t)>& task_;
    std::array<Side, 2> sides_;
};

} // namespace

void parallel_relay(std::size_t stages, const std::function<void(std::size_t, std::size_t)>& task) {
    Relay relay(stages, task);
    parallel_for(2, [&](std::size_t side) { relay.run(side); });
}

} // namespace carom
