#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace carom {

/// A pool of threads for work that is a quick succession of parallel loops. Its helpers stay on the watch between the
/// loops, and for a moment after the last, in case more work follows.
///
/// A step is some twenty loops of a few microseconds to a millisecond, and a scheduler's round trip for each would
/// show. Each helper starts on the same share of every loop, whose data is in its cache, and then takes from the
/// others' ends. One with nothing left joins in any loop within the others' tasks, which evens out a few long ones.
///
/// On two cores, with oneTBB's own parallel_for instead, a step takes 4 to 7% longer for 1,000 balls in a bin, and up
/// to 3% longer for 5,000 to 10,000 bodies. Work made of a few long loops needs only the ThreadPool that this rests on.
class Crew {
public:
    /// Zero means one thread for each core.
    explicit Crew(int threads);
    Crew(const Crew&) = delete;
    Crew& operator=(const Crew&) = delete;
    ~Crew();

    /// Runs `work` on the calling thread; its parallel loops go to this crew.
    void run(const std::function<void()>& work);

    /// Runs the loop if this thread leads a crew, or is in a task of its outermost loop, and returns whether it did.
    static bool try_run(std::size_t count, const std::function<void(std::size_t)>& task);

private:
    class Members;
    std::unique_ptr<Members> members_;
};

} // namespace carom
