// The screen is cut into tiles that fit a core's cache, and a tile into blocks that fit the lanes:
//
//      0  1 |  4  5        A block is four quads, and these are its lanes.
//      2  3 |  6  7
//     ------+------
//      8  9 | 12 13
//     10 11 | 14 15
#pragma once

#include "raster/image.hpp"

namespace glassbox::tiled {

inline constexpr int block_size = 4, tile_size = 64;
inline constexpr int blocks_across = tile_size / block_size, blocks_per_tile = blocks_across * blocks_across;
static_assert(block_size * block_size == lane_count && blocks_across == lane_count);

/// A tile is also four by four regions, numbered row by row.
inline constexpr int region_size = tile_size / 4, blocks_across_region = region_size / block_size;

inline constexpr unsigned all_lanes = (1U << lane_count) - 1;

/// For each sample, a bit for each lane.
using BlockCoverage = std::array<std::uint16_t, max_samples>;

GLASSBOX_INLINE IntLanes x_in_block() {
    alignas(64) static constexpr std::int32_t x[] = {0, 1, 0, 1, 2, 3, 2, 3, 0, 1, 0, 1, 2, 3, 2, 3};
    return IntLanes::load(x);
}
GLASSBOX_INLINE IntLanes y_in_block() {
    alignas(64) static constexpr std::int32_t y[] = {0, 0, 1, 1, 0, 0, 1, 1, 2, 2, 3, 3, 2, 2, 3, 3};
    return IntLanes::load(y);
}

/// A bit for each block of a row that lies in one of these regions.
constexpr unsigned blocks_in_regions(unsigned regions, int row) {
    const unsigned four = regions >> (row / blocks_across_region * 4) & 15U;
    return ((four | four << 3 | four << 6 | four << 9) & 0x1111U) * 15;
}

/// Every lane of each quad that has one of these.
constexpr unsigned whole_quads(unsigned lanes) {
    lanes |= lanes >> 2;
    return ((lanes | lanes >> 1) & 0x1111U) * 15;
}

}  // namespace glassbox::tiled
