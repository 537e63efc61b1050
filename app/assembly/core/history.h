#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace carom::inline assembly {

/// Undo and redo for a small value that panels edit in place.
template <class Value>
class History {
public:
    explicit History(const Value& start) : current_(start), saved_(start) {}

    /// Makes whatever has changed since the last call one step. Call it between gestures.
    void commit(const Value& value) {
        if (value == current_)
            return;
        past_.push_back(std::exchange(current_, value));
        future_.clear();
        ++revision_;
    }
    void undo(Value& value) { step(value, past_, future_); }
    void redo(Value& value) { step(value, future_, past_); }
    bool can_undo() const { return !past_.empty(); }
    bool can_redo() const { return !future_.empty(); }

    void mark_saved(const Value& value) {
        commit(value);
        saved_ = value;
    }
    bool modified() const { return current_ != saved_; }
    std::uint64_t revision() const { return revision_; }

private:
    void step(Value& value, std::vector<Value>& from, std::vector<Value>& to) {
        commit(value);
        if (from.empty())
            return;
        to.push_back(std::exchange(current_, from.back()));
        from.pop_back();
        value = current_;
        ++revision_;
    }

    Value current_, saved_;
    std::vector<Value> past_, future_;
    std::uint64_t revision_ = 0;
};

} // namespace carom::inline assembly
