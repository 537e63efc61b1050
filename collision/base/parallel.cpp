#include "collision/base/parallel.h"

#include "collision/base/crew.h"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

namespace carom {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task) {
    if (count <= 1 || thread_count() == 1) {
        for (std::size_t index = 0; index < count; ++index)
            task(index);
    } else if (!Crew::try_run(count, task)) {
        // A thread that waits must not start on an outer loop's task, which may use the same thread-local scratch.
        tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, task); });
    }
}

void parallel_ranges(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& task) {
    parallel_for((count + grain - 1) / grain,
                 [&](std::size_t range) { task(range * grain, std::min(count, (range + 1) * grain)); });
}

int thread_count() {
    return tbb::this_task_arena::max_concurrency();
}

struct ThreadPool::Arena : tbb::task_arena {
    using task_arena::task_arena;
};

ThreadPool::ThreadPool(int threads) {
    const int cores = tbb::info::default_concurrency();
    arena_ = std::make_unique<Arena>(threads > 0 ? std::min(threads, cores) : cores);
}

ThreadPool::~ThreadPool() = default;

void ThreadPool::run(const std::function<void()>& work) {
    arena_->execute(work);
}

} // namespace carom
