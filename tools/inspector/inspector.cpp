#include "tools/inspector/inspector.hpp"

#include "pipeline/trace/replay.hpp"
#include "tools/inspector/interface.hpp"

namespace glassbox::inspector {

void inspect(const Content& content, const Options& options) {
    trace::KeptImages kept;
    for (const Pass& pass : content.frame.passes) kept.keep(pass);

    Window window("glassbox inspector", {1600, 900});
    Options settled = options;
    if (settled.scale <= 0) settled.scale = window.density();
    window.grow(settled.scale);

    Interface interface(content, settled, [&] { window.wake(); });
    Gui& gui = interface.session().gui;
    gui.read_clipboard = [&] { return window.clipboard(); };
    gui.write_clipboard = [&](const std::string& text) { window.set_clipboard(text); };

    for (std::string title; !interface.session().closed;) {
        const std::vector<Event> events = window.events(title.empty() ? 0 : interface.patience_ms());
        const auto next_frame = std::chrono::steady_clock::now() + std::chrono::microseconds(1'000'000 / 60);
        const Image* screen = interface.update(events, window.size());
        if (screen == nullptr) continue;
        window.show(*screen);
        if (title != interface.title()) window.set_title(title = interface.title());
        std::this_thread::sleep_until(next_frame);
    }
}

}  // namespace glassbox::inspector
