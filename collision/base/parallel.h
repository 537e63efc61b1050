#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace carom {

/// Calls task(0) ... task(count - 1), spread over the threads, and rethrows the first exception.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task);

/// Calls task(begin, end) on consecutive ranges of `grain` items. The ranges do not depend on the thread count.
void parallel_ranges(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& task);

/// How many threads the loops above would use from here.
int thread_count();

/// A limit on the threads that the parallel loops use: a oneTBB arena, with no scheduling of its own.
class ThreadPool {
public:
    /// Zero means one thread for each core.
    explicit ThreadPool(int threads);
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;
    ~ThreadPool();

    /// Runs `work` on the calling thread; its parallel loops keep to this pool.
    void run(const std::function<void()>& work);

private:
    struct Arena;
    std::unique_ptr<Arena> arena_;
};

} // namespace carom
