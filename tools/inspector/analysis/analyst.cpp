#include "tools/inspector/analysis/analyst.hpp"

#include "tools/inspector/analysis/interruption.hpp"

namespace glassbox::inspector {

Analyst::Analyst(const Content& content, const Options& options, std::function<void()> notify)
    : notify_(std::move(notify)),
      steps_(content, options, interrupt_),
      published_(steps_.findings()),
      thread_([this] { serve(); }) {}

Analyst::~Analyst() {
    {
        const std::scoped_lock lock(mutex_);
        closing_ = interrupt_ = true;
    }
    asked_.notify_one();
    thread_.join();
}

void Analyst::ask(const Request& request) {
    {
        const std::scoped_lock lock(mutex_);
        waiting_ = request;
    }
    hurry();
    asked_.notify_one();
}

void Analyst::hurry() {
    const std::scoped_lock lock(mutex_);
    // A drag asks many times a second, and would never get a picture if each request broke off the last.
    const bool may_finish =
        published_.working_on <= Step::display && Clock::now() - started_ < std::chrono::milliseconds(500);
    if (waiting_ && !may_finish) interrupt_ = true;
}

Findings Analyst::findings() const {
    const std::scoped_lock lock(mutex_);
    Findings findings = published_;
    if (waiting_ && !findings.working_on) findings.working_on = Step::record;
    return findings;
}

bool Analyst::publish(std::optional<Step> next) {
    std::unique_lock lock(mutex_);
    published_ = steps_.findings();
    published_.working_on = next;
    const bool go_on = !closing_ && (!waiting_ || next <= Step::display);
    lock.unlock();
    notify_();
    return go_on;
}

void Analyst::serve() {
    while (true) {
        std::unique_lock lock(mutex_);
        asked_.wait(lock, [&] { return waiting_ || closing_; });
        if (closing_) return;
        const Request request = *std::exchange(waiting_, std::nullopt);
        published_.working_on = Step::record;
        started_ = Clock::now();
        interrupt_ = false;
        lock.unlock();

        try {
            steps_.answer(request, [&](Step next) {
                if (!publish(next)) throw Interrupted{};
            });
        } catch (const Interrupted&) {
            // What was finished is kept for the next request.
        }
        publish(std::nullopt);
    }
}

}  // namespace glassbox::inspector
