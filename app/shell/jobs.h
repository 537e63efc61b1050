#pragma once

#include <carom/progress.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace carom::inline app {

/// Long work that runs on threads of its own while the window stays alive. The status line shows its progress and a
/// button that cancels it.
class Jobs {
public:
    /// Runs on the window's thread once the work is done.
    using Finish = std::function<void()>;
    /// Must own all that it reads. What it throws is shown as a message.
    using Work = std::function<Finish(Progress&)>;

    /// `wake` is called, from the job's thread, when one ends.
    explicit Jobs(std::function<void()> wake);
    ~Jobs();

    /// Starts `work`. A job of the same title is cancelled, and its Finish never runs.
    void start(std::string title, Work work);
    void cancel(std::string_view title);
    bool running(std::string_view title) const;
    bool idle() const { return jobs_.empty(); }

    /// Runs the Finish of a job that has ended, or rethrows what it threw. Returns whether there was one.
    bool collect();
    /// Draws the oldest job's progress and its Cancel button. Returns whether there was one.
    bool draw();
    /// Cancels every job and waits for it.
    void stop();

private:
    struct Job;
    std::function<void()> wake_;
    std::vector<std::unique_ptr<Job>> jobs_;
};

} // namespace carom::inline app
