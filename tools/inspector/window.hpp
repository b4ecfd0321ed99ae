// A window that shows an Image. SDL2 is loaded when the first one opens, so linking this costs a program no time.
//
//     animate("cube", {960, 540}, camera, [&](const Shot& shot) { ...render...; return picture; });
#pragma once

#include <functional>

#include "pipeline/io/frame.hpp"
#include "tools/inspector/orbit_camera.hpp"

namespace glassbox::inspector {

/// What an animation is asked to draw.
struct Shot {
    /// The window's, in pixels.
    ImageSize size;
    float seconds = 0;
    OrbitCamera camera;
};

/// Shows what `draw` returns, up to 60 times a second, until the window is closed or Escape is pressed.
/// Dragging orbits, the right button pans, the wheel zooms, Home puts the camera back and Space stops time.
/// With no display, or in a build without SDL2, it is an Error.
void animate(const std::string& title, ImageSize size, const OrbitCamera& camera,
             const std::function<Image(const Shot&)>& draw);

struct Event {
    enum class Kind : std::uint8_t { move, press, release, wheel, key_down, key_up, text, drop, repaint, close };
    enum Button : std::uint8_t { left, right, middle };

    Kind kind = Kind::repaint;
    /// Of the pointer, in pixels. For a move, a press and a release.
    Vector2f position = Vector2f::Zero();
    Button button = left;
    /// Forwards is positive.
    float notches = 0;
    /// A key's name, such as "Left" or "A"; what was typed; or the file that was dropped.
    std::string text = {};
    /// For keys.
    bool control = false, shift = false;
};

class Window {
public:
    /// It can be resized. With no display it is an Error.
    Window(const std::string& title, ImageSize size);
    Window(const Window&) = delete;
    ~Window();

    /// In pixels.
    ImageSize size() const;
    /// How much larger than on an ordinary screen text should be drawn.
    float density() const;
    void set_title(const std::string& title);
    /// Makes it `factor` times as large as it is, as far as the screen allows.
    void grow(float factor);

    /// All that has happened since the last call. Sleeps for up to `patience_ms` if that is nothing.
    std::vector<Event> events(int patience_ms = 0);
    /// Ends that sleep. Any thread may call it.
    void wake();

    /// As a saved picture would look. An image of another size is scaled to fit.
    void show(const Image& image);

    std::string clipboard() const;
    void set_clipboard(const std::string& text);

private:
    struct Native;
    std::unique_ptr<Native> native_;
};

}  // namespace glassbox::inspector
