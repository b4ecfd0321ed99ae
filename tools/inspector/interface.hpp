// The inspector without its window: events go in, and pictures of the interface come out.
#pragma once

#include "tools/inspector/analysis/analyst.hpp"
#include "tools/inspector/file_watch.hpp"
#include "tools/inspector/session.hpp"

namespace glassbox::inspector {

class Interface {
public:
    /// `wake` is called, on another thread, when there is more to show.
    Interface(const Content& content, const Options& options, std::function<void()> wake);

    /// Acts on the events and on saved files. Returns the interface's picture, or null if it would look as before.
    const Image* update(std::span<const Event> events, ImageSize size);
    /// How long the caller may sleep before the next update, if nothing happens.
    int patience_ms() const;

    std::string title() const;
    Session& session() { return session_; }

private:
    using Clock = std::chrono::steady_clock;

    bool reload_saved_files();
    void lay_out(ImageSize size, const Event* event = nullptr);

    Session session_;
    Request asked_;
    FileWatch watch_;
    /// The content whose files are watched, whether reading it again had failed, and the GPU's picture.
    std::tuple<std::shared_ptr<const Content>, bool, FileToRead> watched_;
    Clock::time_point last_layout_ = Clock::now(), last_watch_ = Clock::now(), next_play_step_ = Clock::now();
    std::atomic<bool> has_news_ = true;
    /// Last, so that its thread ends first.
    Analyst analyst_;
};

}  // namespace glassbox::inspector
