#pragma once

#include "collision/base/prefetch.h"
#include "physics/solvers/wide/batches.h"

#include <utility>

namespace carom::physics {

/// The first side's bodies that have contacts across a single cut. The cut's thread works on copies of them, since the
/// bodies themselves share cache lines with those of the core, which another thread is solving just then.
class alignas(64) Border {
public:
    /// Of a world of `count` bodies. The copies are kept from `first_copy` on.
    void reset(Index count, Index first_copy) {
        for (const Index body : bodies_)
            places_[body] = 0;
        bodies_.clear();
        places_.resize(count);
        first_copy_ = first_copy;
    }
    void add(Index body) {
        if (has(body))
            return;
        bodies_.push_back(body);
        places_[body] = static_cast<std::uint16_t>(bodies_.size());
    }
    bool has(Index body) const { return places_[body] != 0; }
    /// Where the cut finds any body.
    Index place_of(Index body) const { return has(body) ? first_copy_ + places_[body] - 1 : body; }

    void lend(WideBody* values) {
        for (std::size_t k = 0; k < bodies_.size(); ++k)
            values[first_copy_ + k] = values[bodies_[k]];
        lent_ = values;
    }
    /// Does nothing unless they are lent.
    void take_back() {
        WideBody* values = std::exchange(lent_, nullptr);
        if (!values)
            return;
        send_for(values);
        for (std::size_t k = 0; k < bodies_.size(); ++k)
            values[bodies_[k]] = values[first_copy_ + k];
    }
    void send_for(const WideBody* values) const {
        for (std::size_t k = 0; k < bodies_.size(); ++k)
            prefetch_to_write(values[first_copy_ + k]);
    }

private:
    std::vector<Index> bodies_;
    std::vector<std::uint16_t> places_; ///< Of each body in `bodies_`, from one.
    Index first_copy_ = 0;
    alignas(64) WideBody* lent_ = nullptr;
};

} // namespace carom::physics
