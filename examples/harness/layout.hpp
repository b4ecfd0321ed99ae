// Several pictures as one, each with a caption. This works on finished pictures, so it is no part of any pass.
#pragma once

#include "raster/image.hpp"
#include "raster/rect.hpp"

namespace glassbox {

/// Cell `index` of a grid that fills a picture, row by row.
Rect grid_cell(const Image& picture, int columns, int rows, int index);

/// Copies `part`, as a saved picture would show it, to that place of an 8-bit top-down picture.
void paste(const Image& picture, const Image& part, const Rect& place);

/// White on a dark label, in the top left corner of `place`. `scale` is the size of the font's pixels.
void print_caption(const Image& picture, const std::string& text, const Rect& place, int scale);

}  // namespace glassbox
