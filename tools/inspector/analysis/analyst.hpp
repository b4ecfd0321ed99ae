// Answers requests on a thread of its own, so that the interface never waits for a render.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "tools/inspector/analysis/steps.hpp"

namespace glassbox::inspector {

class Analyst {
public:
    /// `notify` is called, on the analyst's thread, when there are new findings.
    Analyst(const Content& content, const Options& options, std::function<void()> notify);
    ~Analyst();

    /// Takes the place of the last request, whose work is broken off; but a render that has just begun may go on.
    void ask(const Request& request);
    /// Breaks that render off too, once it has proved slow. Call it now and then while there is work.
    void hurry();
    Findings findings() const;

private:
    using Clock = std::chrono::steady_clock;

    void serve();
    /// Returns false if a newer request is waiting and `next` should not begin.
    bool publish(std::optional<Step> next);

    std::function<void()> notify_;
    std::atomic<bool> interrupt_ = false;
    Steps steps_;

    mutable std::mutex mutex_;
    std::condition_variable asked_;
    std::optional<Request> waiting_;
    Findings published_;
    Clock::time_point started_;
    bool closing_ = false;
    std::thread thread_;
};

}  // namespace glassbox::inspector
