#pragma once

#include "app/cli/subcommand.h"

#include <csignal>
#include <mutex>
#include <thread>

namespace carom::inline cli {

/// Writes "carom: MESSAGE" to standard error, with nothing in it that could control the terminal.
void print_message(std::string_view message);

/// The real Console. A thread of its own draws the progress bar, and turns Ctrl-C, SIGTERM and SIGHUP into a request
/// to stop. Make it before any other thread starts, so that they all leave those signals to it.
class Terminal final : public Console {
public:
    Terminal();
    ~Terminal();

    Progress& progress() override { return progress_; }
    void warn(std::string_view message) override;

    /// The status that a shell gives to a program ended by the signal that asked to stop.
    int interrupted_status() const { return 128 + signal_; }

private:
    void watch();
    void draw_progress();
    void erase_progress();

    Progress progress_;
    sigset_t signals_{};
    std::atomic<int> signal_{SIGINT};
    std::atomic<bool> finished_{false};
    std::mutex drawing_;
    bool drawn_ = false;
    std::thread watcher_;
};

} // namespace carom::inline cli
