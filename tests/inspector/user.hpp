// Uses the inspector as a person does, though with no window: reads what is on the screen, clicks and types.
#pragma once

#include "tests/frames/scratch.hpp"
#include "tools/inspector/interface.hpp"

namespace glassbox::testing {

class User {
public:
    explicit User(const inspector::Content& content, const inspector::Options& options = {});

    /// These return once the analyst has answered, unless `patient` is off.
    void send(const std::vector<inspector::Event>& events);
    void press(const std::string& key, bool control = false, bool shift = false);
    void type(const std::string& text);
    void click(const Vector2f& place);
    /// On the last place where this text is shown.
    void click(std::string_view text) { click(place_of(text)); }
    /// On the control to the right of a field's name.
    void click_field(std::string_view name) { click(Vector2f(place_of(name) + Vector2f(170, 0))); }
    void drag(const Vector2f& from, const Vector2f& to);
    void drop(const std::filesystem::path& file);
    void resize(ImageSize size);
    void wait_until(const std::function<bool()>& done);

    /// Spaces do not count.
    bool sees(std::string_view text) const;
    Vector2f place_of(std::string_view text) const;
    /// Where the picture panel shows the middle of a pixel, and the colour there, as 0xRRGGBB.
    Vector2f place_of_pixel(int x, int y);
    std::uint32_t color_of_pixel(int x, int y);

    inspector::Interface interface;
    std::string clipboard;
    bool patient = true;
    Image screen;

private:
    void update(std::span<const inspector::Event> events);

    ImageSize size_ = {1400, 900};
    /// Each letter on the screen, and its middle.
    std::string letters_;
    std::vector<Vector2f> places_;
};

}  // namespace glassbox::testing
