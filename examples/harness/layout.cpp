#include "examples/harness/layout.hpp"

#include <stb/stb_easy_font.h>

#include "pipeline/io/pictures.hpp"

namespace glassbox {

Rect grid_cell(const Image& picture, int columns, int rows, int index) {
    const auto left = [&](int column) { return picture.width() * column / columns; };
    const auto top = [&](int row) { return picture.height() * row / rows; };
    const int column = index % columns, row = index / columns;
    return {left(column), top(row), left(column + 1) - left(column), top(row + 1) - top(row)};
}

void paste(const Image& picture, const Image& part, const Rect& place) {
    const Image upright = to_picture(part);
    for (int y = 0; y < place.height; ++y)
        std::copy_n(&upright.word({0, y}), place.width, &picture.word({place.x, place.y + y}));
}

void print_caption(const Image& picture, const std::string& text, const Rect& place, int scale) {
    if (text.empty()) return;
    const auto recolor = [&](int left, int top, int right, int bottom, const auto& change) {
        for (int y = top * scale; y < min(bottom * scale, place.height); ++y)
            for (int x = left * scale; x < min(right * scale, place.width); ++x)
                change(picture.word({place.x + x, place.y + y}));
    };
    std::string letters = text;  // stb wants to be free to change it
    constexpr int margin = 3, label_height = 14;
    constexpr std::uint32_t opaque = 0xff000000;
    recolor(0, 0, stb_easy_font_width(letters.data()) + 2 * margin, label_height,
            [](std::uint32_t& rgba) { rgba = ((rgba >> 2) & 0x3f3f3f) | opaque; });

    // The font comes as a rectangle for each stroke, with corners 0 and 2 opposite each other.
    struct Corner {
        float x, y, z, color;
    };
    std::vector<std::array<Corner, 4>> strokes(16 * text.size());
    strokes.resize(stb_easy_font_print(margin, margin, letters.data(), nullptr, strokes.data(),
                                       static_cast<int>(std::span(strokes).size_bytes())));
    for (const auto& stroke : strokes)
        recolor(round_to_int(stroke[0].x), round_to_int(stroke[0].y), round_to_int(stroke[2].x),
                round_to_int(stroke[2].y), [](std::uint32_t& rgba) { rgba = ~0U; });
}

}  // namespace glassbox
