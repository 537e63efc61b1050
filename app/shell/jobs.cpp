#include "app/shell/jobs.h"

#include "app/ui/widgets.h"

#include <SDL_thread.h>

#include <algorithm>
#include <thread>

namespace carom::inline app {

struct Jobs::Job {
    ~Job() {
        progress.cancel();
        thread.join();
    }

    std::string title;
    Progress progress;
    Finish finish;
    std::atomic<bool> ended{false};
    std::thread thread;
};

Jobs::Jobs(std::function<void()> wake) : wake_(std::move(wake)) {}

Jobs::~Jobs() {
    stop();
}

void Jobs::stop() {
    for (const auto& job : jobs_)
        job->progress.cancel();
    jobs_.clear();
}

void Jobs::start(std::string title, Work work) {
    cancel(title);
    Job& job = *jobs_.emplace_back(std::make_unique<Job>());
    job.title = std::move(title);
    job.thread = std::thread([this, &job, work = std::move(work)] {
        try {
            job.finish = work(job.progress);
        } catch (...) {
            job.finish = [thrown = std::current_exception()] { std::rethrow_exception(thrown); };
        }
        job.ended = true;
        wake_();
        SDL_TLSCleanup(); // SDL frees what it keeps for a thread only if it started that thread itself.
    });
}

void Jobs::cancel(std::string_view title) {
    for (const auto& job : jobs_)
        if (job->title == title)
            job->progress.cancel();
}

bool Jobs::running(std::string_view title) const {
    return std::any_of(jobs_.begin(), jobs_.end(),
                       [&](const auto& job) { return job->title == title && !job->progress.cancelled(); });
}

bool Jobs::collect() {
    const auto ended = std::find_if(jobs_.begin(), jobs_.end(), [](const auto& job) { return job->ended.load(); });
    if (ended == jobs_.end())
        return false;
    const Finish finish = (*ended)->progress.cancelled() ? Finish{} : std::move((*ended)->finish);
    jobs_.erase(ended);
    if (finish)
        finish();
    return true;
}

bool Jobs::draw() {
    const auto live =
        std::find_if(jobs_.begin(), jobs_.end(), [](const auto& job) { return !job->progress.cancelled(); });
    if (live == jobs_.end())
        return false;
    Job& job = **live;
    const std::string stage = job.progress.stage();
    ui::label(ui::elided(stage.empty() ? job.title : stage, 220), ui::colour::text, ui::Font::small);
    ImGui::SameLine();
    ui::progress_bar(job.progress.fraction(), std::max(ImGui::GetContentRegionAvail().x - 32.0, 20.0));
    ImGui::SameLine();
    if (ui::icon_button("Cancel##job", ui::icon::close, {}, false, 26))
        job.progress.cancel();
    return true;
}

} // namespace carom::inline app
