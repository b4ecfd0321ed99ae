#include <chrono>
#include <thread>

#include "tools/inspector/window.hpp"

namespace glassbox::inspector {

void animate(const std::string& title, ImageSize size, const OrbitCamera& camera,
             const std::function<Image(const Shot&)>& draw) {
    using Clock = std::chrono::steady_clock;
    using enum Event::Kind;
    Window window(title + "  (drag: orbit, right drag: pan, wheel: zoom, Space: pause)", size);
    Shot shot{.camera = camera};
    bool paused = false;
    std::optional<Event::Button> held;
    Vector2f pointer = Vector2f::Zero();

    for (Clock::time_point previous = Clock::now();;) {
        const bool was_paused = paused;
        const std::vector<Event> events = window.events(paused ? 1000 : 0);
        shot.size = window.size();
        for (const Event& event : events) {
            const std::string_view key = event.kind == key_down ? event.text : std::string_view();
            if (event.kind == close || key == "Escape") return;
            if (key == "Space") paused = !paused;
            if (key == "Home") shot.camera = camera;
            if (event.kind == wheel) shot.camera.zoom(event.notches);
            if (event.kind == press) held = event.button;
            if (event.kind == release) held.reset();
            if (event.kind != move) continue;
            const Vector2f drag = (event.position - pointer) / to_float(shot.size.height);
            pointer = event.position;
            if (held) held == Event::left ? shot.camera.orbit(drag) : shot.camera.pan(drag);
        }

        const Clock::time_point now = Clock::now();
        if (!was_paused) shot.seconds += std::chrono::duration<float>(now - previous).count();
        previous = now;
        if (!paused || !events.empty()) window.show(draw(shot));
        std::this_thread::sleep_until(now + std::chrono::microseconds(1'000'000 / 60));
    }
}

}  // namespace glassbox::inspector
