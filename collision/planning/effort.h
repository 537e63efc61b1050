#pragma once

#include <carom/progress.h>

#include <algorithm>
#include <functional>
#include <utility>

namespace carom::planning {

/// Work is counted, never timed, so that results repeat. Its unit is about a microsecond of one core.
inline constexpr double work_second = 1e6;

/// An allowance of work. Spending it shows progress, and throws Cancelled once that has been asked for.
class Effort {
public:
    Effort(double budget, Progress& progress) : budget_(budget), progress_(progress) {}
    /// A portion of `whole`, which pays for what it spends.
    Effort(double most, Effort& whole)
        : budget_(std::min(most, whole.left())), progress_(whole.progress_), whole_(&whole) {}

    /// Has `alert` called once, when so much is spent.
    void alert_at(double work, std::function<void()> alert) {
        alert_work_ = work;
        alert_ = std::move(alert);
    }

    void spend(double work) {
        spent_ += work;
        if (spent_ >= alert_work_ && alert_)
            std::exchange(alert_, {})();
        if (whole_ != nullptr)
            whole_->spend(work);
        else
            progress_.report(spent_ < budget_ ? spent_ / budget_ : 1);
    }
    double spent() const { return spent_; }
    double left() const { return budget_ - spent_; }
    bool exhausted() const { return spent_ >= budget_; }
    /// Any thread may ask this.
    bool cancelled() const { return progress_.cancelled(); }

private:
    double budget_;
    double spent_ = 0;
    Progress& progress_;
    Effort* whole_ = nullptr;
    double alert_work_ = 0;
    std::function<void()> alert_;
};

} // namespace carom::planning
