#pragma once

#include <atomic>
#include <memory>

namespace carom::inline scenes {

/// A value that is cheap to copy: copies share it until one of them is changed.
template <class Value>
class Shared {
public:
    Shared() : value_{std::make_shared<Value>()} {}
    explicit Shared(Value value) : value_{std::make_shared<Value>(std::move(value))} {}

    const Value& operator*() const { return *value_; }
    const Value* operator->() const { return value_.get(); }
    /// It will never change, so another thread may keep it.
    std::shared_ptr<const Value> share() const { return value_; }

    Value& change() {
        if (value_.use_count() > 1)
            value_ = std::make_shared<Value>(*value_);
        // The last other owner may have been reading on another thread until just now.
        std::atomic_thread_fence(std::memory_order_acquire);
        return *value_;
    }

private:
    std::shared_ptr<Value> value_;
};

} // namespace carom::inline scenes
