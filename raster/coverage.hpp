// Which samples does a primitive cover? Vertices lie on a grid and all arithmetic is in integers, so the answer is
// exact: triangles that share an edge leave no gap and cover nothing twice.
#pragma once

#include <array>
#include <span>

#include "raster/lanes.hpp"
#include "raster/rect.hpp"

namespace glassbox {

inline constexpr int subpixel_bits = 8, subpixels = 1 << subpixel_bits, half_pixel = subpixels / 2;

/// A window position in 1/256 pixel; y counts rows. Clipping keeps any two less than 2^23 apart on each axis.
template <class Int = std::int32_t>
struct SubpixelPoint {
    Int x, y;
};

/// Where a pixel's samples lie, from its corner: the standard patterns of Direct3D and Vulkan.
inline std::span<const SubpixelPoint<>> sample_positions(int samples) {
    static constexpr SubpixelPoint<> patterns[] = {{128, 128},                                      // 1
                                                   {192, 192}, {64, 64},                            // 2
                                                   {96, 32},   {224, 96},  {32, 160},  {160, 224},  // 4
                                                   {144, 80},  {112, 176}, {208, 144}, {80, 48},
                                                   {48, 208},  {16, 112},  {176, 240}, {240, 16}};  // 8
    return std::span(patterns).subspan(samples - 1, samples);
}

/// The pixels that have a sample inside the box around these corners.
template <class Int>
GLASSBOX_INLINE Bounds<Int> pixel_bounds(const std::array<SubpixelPoint<Int>, 3>& corner, int samples) {
    const int margin = half_pixel / samples;  // from the outermost sample to the pixel's side
    const auto& [a, b, c] = corner;
    return {(min(a.x, min(b.x, c.x)) + (margin - 1)) >> subpixel_bits,
            (min(a.y, min(b.y, c.y)) + (margin - 1)) >> subpixel_bits,
            (max(a.x, max(b.x, c.x)) + (subpixels - margin)) >> subpixel_bits,
            (max(a.y, max(b.y, c.y)) + (subpixels - margin)) >> subpixel_bits};
}

/// One side of a primitive. With rows counting downwards, the inside is to the right of the way from `a` to `b`.
struct Edge {
    SubpixelPoint<> a;
    std::int32_t dx, dy;
    /// Does a sample exactly on the edge count as inside?
    bool owns_ties;

    /// A triangle's edge. The top-left rule gives a tie to exactly one of the two triangles that share it.
    GLASSBOX_INLINE static Edge between(SubpixelPoint<> a, SubpixelPoint<> b) {
        const std::int32_t dx = b.x - a.x, dy = b.y - a.y;
        const bool top_or_left = dy < (dx > 0 ? 1 : 0);  // going up, or level and going right
        return {a, dx, dy, top_or_left};
    }

    /// Not negative if this sample of the pixel is inside. One pixel to the right it is `dy` less, and one row on it
    /// is `dx` more. That holds in 32 bits for 63 pixels each way: only larger values are cut, and keep their sign.
    GLASSBOX_INLINE std::int32_t side(int pixel_x, int pixel_y, SubpixelPoint<> sample) const {
        const std::int64_t x = pixel_x * subpixels + sample.x - a.x, y = pixel_y * subpixels + sample.y - a.y;
        const std::int64_t cross = dx * y - dy * x - (owns_ties ? 0 : 1);
        return static_cast<std::int32_t>(min(max(cross >> subpixel_bits, -(1 << 30)), 1 << 30));
    }
};

using Edges = std::array<Edge, 3>;

/// Inside all three edges: no side has its sign bit set.
template <class Int>
GLASSBOX_INLINE MaskOf<Int> is_inside(const Int& side0, const Int& side1, const Int& side2) {
    return (side0 | side1 | side2) > -1;
}

// A line draws the pixels whose diamonds, |x| + |y| < 1/2 around the centre, it leaves. Those are the pixels in a
// band one pixel thick, from the first diamond that its start has not left to the first that its end has not.

inline bool is_x_major(SubpixelPoint<> a, SubpixelPoint<> b) { return abs(b.x - a.x) >= abs(b.y - a.y); }

inline Edges line_band(SubpixelPoint<> a, SubpixelPoint<> b) {
    const bool x_major = is_x_major(a, b);
    if (x_major ? a.x > b.x : a.y < b.y) std::swap(a, b);
    const int across_x = x_major ? 0 : half_pixel, across_y = x_major ? half_pixel : 0;
    const Edge top_or_left{{a.x - across_x, a.y - across_y}, b.x - a.x, b.y - a.y, true};
    const Edge other{{b.x + across_x, b.y + across_y}, a.x - b.x, a.y - b.y, false};
    return {top_or_left, other, other};
}

inline Bounds<> line_bounds(SubpixelPoint<> a, SubpixelPoint<> b) {
    const bool x_major = is_x_major(a, b), forwards = x_major ? b.x > a.x : b.y > a.y;
    // The boundary between the columns (or rows) whose diamonds lie behind a point, and the others.
    const auto boundary = [&](SubpixelPoint<> point) {
        const int column = (point.x - 1) >> subpixel_bits, row = (point.y - 1) >> subpixel_bits;
        const int x = point.x - column * subpixels - half_pixel, y = point.y - row * subpixels - half_pixel;
        // Direct3D's ties: a diamond owns its two lower sides, and for a steep line its right corner.
        const bool owns_rim = y > 0 || (!x_major && x == half_pixel);
        const bool in_diamond = abs(x) + abs(y) < half_pixel + (owns_rim ? 1 : 0);
        const int along = x_major ? x : y;
        const bool left_behind = !in_diamond && (forwards ? along > 0 : along < 0);
        return (x_major ? column : row) + (left_behind == forwards ? 1 : 0);
    };
    const int first = boundary(forwards ? a : b), end = boundary(forwards ? b : a);
    const auto low = [](int p, int q) { return (min(p, q) >> subpixel_bits) - 1; };
    const auto high = [](int p, int q) { return (max(p, q) >> subpixel_bits) + 2; };
    if (x_major) return {first, low(a.y, b.y), end, high(a.y, b.y)};
    return {low(a.x, b.x), first, high(a.x, b.x), end};
}

}  // namespace glassbox
