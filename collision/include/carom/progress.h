#pragma once

#include <carom/api.h>

#include <atomic>
#include <exception>

namespace carom {

/// Thrown out of long work that was asked to stop.
class CAROM_API Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "cancelled"; }
};

/// Shared between long work, which reports to it, and whoever watches or cancels that work from any thread.
class Progress {
public:
    /// Starts a stage; `name` is a string literal such as "Reading parts".
    void begin(const char* name) {
        stage_ = name;
        report(0);
    }
    /// Records the share of the stage that is done, from 0 to 1. Throws Cancelled once cancel() has been called.
    void report(double done) {
        fraction_ = done;
        if (cancelled_)
            throw Cancelled{};
    }
    void cancel() { cancelled_ = true; }

    bool cancelled() const { return cancelled_; }
    const char* stage() const { return stage_; }
    double fraction() const { return fraction_; }

private:
    std::atomic<const char*> stage_{""};
    std::atomic<double> fraction_{0};
    std::atomic<bool> cancelled_{false};
};

} // namespace carom
