#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace carom {

/// While one exists, its thread's parallel loops go to helpers that stay on the watch between them.
///
/// A step is some thirty loops of a few microseconds to a millisecond, and a scheduler's round trip for each would
/// show. Each helper starts on the same share of every loop, whose data is in its cache, and then takes from the
/// others' ends. One with nothing left joins in any loop within the others' tasks, which evens out a few long ones.
class Crew {
public:
    Crew();
    Crew(const Crew&) = delete;
    Crew& operator=(const Crew&) = delete;
    ~Crew();

    /// Runs the loop if this thread has a crew, or is in a task of its outermost loop, and returns whether it did.
    static bool try_run(std::size_t count, const std::function<void(std::size_t)>& task);

private:
    class Members;
    std::unique_ptr<Members> members_; ///< Made for the first loop.
    Crew* outer_;
};

} // namespace carom
