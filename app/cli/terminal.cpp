#include "app/cli/terminal.h"

#include "scenes/io/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <sys/ioctl.h>
#include <unistd.h>

namespace carom::inline cli {
namespace {

constexpr timespec tick{0, 100'000'000};
/// Quick work finishes without a flash of progress.
constexpr int ticks_before_progress = 3;
/// Work that cannot check for cancelling, such as a blocked write, is ended after this long.
constexpr int ticks_to_stop = 20;
/// Wakes the watcher. Nothing else uses this signal, and by default it is ignored.
constexpr int wake_signal = SIGURG;

bool is_ignored(int signal) {
    struct sigaction action {};
    return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

std::size_t terminal_width() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

} // namespace

void print_message(std::string_view message) {
    std::string text = "carom: ";
    while (!message.empty()) {
        const std::string_view line = message.substr(0, message.find('\n'));
        text += printable(line) + '\n';
        message.remove_prefix(std::min(line.size() + 1, message.size()));
    }
    std::fputs(text.c_str(), stderr);
}

Terminal::Terminal() {
    sigemptyset(&signals_);
    for (const int signal : {SIGINT, SIGTERM, wake_signal})
        sigaddset(&signals_, signal);
    if (!is_ignored(SIGHUP)) // as it is under nohup
        sigaddset(&signals_, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
    watcher_ = std::thread{&Terminal::watch, this};
}

Terminal::~Terminal() {
    finished_ = true;
    pthread_kill(watcher_.native_handle(), wake_signal);
    watcher_.join();
    erase_progress();
    pthread_sigmask(SIG_UNBLOCK, &signals_, nullptr);
}

void Terminal::warn(std::string_view message) {
    const std::lock_guard lock{drawing_};
    erase_progress();
    print_message(fmt::format("warning: {}", message));
}

void Terminal::watch() {
    const bool visible = isatty(STDERR_FILENO);
    for (int ticks = 0, ticks_stopping = 0; !finished_; ++ticks) {
        if (const int signal = sigtimedwait(&signals_, nullptr, &tick); signal > 0 && signal != wake_signal) {
            signal_ = signal;
            progress_.cancel();
        }
        const std::lock_guard lock{drawing_};
        if (progress_.cancelled() && ++ticks_stopping > ticks_to_stop) {
            erase_progress();
            print_message("interrupted");
            _exit(interrupted_status());
        }
        if (visible && ticks >= ticks_before_progress && !finished_)
            draw_progress();
    }
}

void Terminal::draw_progress() {
    const double done = progress_.fraction();
    if (!*progress_.stage() || !(done >= 0 && done < 1)) {
        erase_progress();
        return;
    }
    constexpr std::size_t bar_width = 24;
    const auto filled = static_cast<std::size_t>(done * bar_width);
    const std::string line = fmt::format("{} [{:{}}] {:2}%", progress_.stage(), std::string(filled, '#'), bar_width,
                                         static_cast<int>(100 * done));
    // The cursor returns to the margin, so that results sent to the same terminal can wipe the bar.
    std::fprintf(stderr, "\r%s\x1b[K\r", line.substr(0, terminal_width() - 1).c_str());
    drawn_ = true;
}

void Terminal::erase_progress() {
    if (drawn_)
        std::fputs("\x1b[K", stderr);
    drawn_ = false;
}

} // namespace carom::inline cli
