// A rectangle of the screen that shows part of the picture, and what can be drawn over its pixels.
#pragma once

#include "tools/inspector/session.hpp"

namespace glassbox::inspector {

class Canvas {
public:
    /// Over ImGui's last item, to which all drawing is clipped while this lives.
    Canvas(Gui& gui, const Display& display, float zoom, const Vector2f& centre);
    Canvas(const Canvas&) = delete;
    ~Canvas() { list_.PopClipRect(); }

    Vector2f on_screen(const Vector2f& point) const { return origin_ + point * zoom_; }
    /// None if the pointer is beside the picture.
    std::optional<PixelPosition> pixel_under_pointer() const;

    /// As large as the picture.
    void draw_image(const Image& image, bool opaque) const;
    /// These leave out what would be too small to see. The grid is stronger around each 2x2 quad.
    void draw_grid() const;
    void draw_numbers() const;
    /// Its outline, and each sample point: large and orange if the triangle covers it.
    void draw_triangle(const trace::FragmentRecord& fragment) const;
    void mark_pixel(PixelPosition pixel) const;

private:
    int row_of(int y) const { return display_.snapshot->flipped ? display_.picture.height() - 1 - y : y; }
    void draw_samples(const trace::FragmentRecord& fragment) const;

    Gui& gui_;
    const Display& display_;
    ImDrawList& list_ = *ImGui::GetWindowDrawList();
    float zoom_;
    Vector2f origin_;
    /// The pixels in view.
    Bounds<> visible_{};
};

}  // namespace glassbox::inspector
