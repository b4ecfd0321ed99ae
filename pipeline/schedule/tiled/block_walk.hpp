// Coverage for sixteen pixels at a time. Edge::side is linear, so one exact value for each edge gives all the others
// in a tile by additions.
#pragma once

#include "pipeline/schedule/tiled/bin.hpp"

namespace glassbox::tiled {

/// Calls visit(column, row, covered) for each block of the tile that the record may touch, where covered(sample) is a
/// LaneMask. `cut_to_bounds` is needed where the record's bounds, and not only its edges, end it inside a block.
template <bool multisampled>
GLASSBOX_INLINE void for_each_block(const Record& record, int tile_left, int tile_top, int sample_count,
                                    bool cut_to_bounds, const auto& visit) {
    const int samples = multisampled ? sample_count : 1;
    const Bounds<> box{record.left - tile_left, record.top - tile_top, record.right - tile_left,
                       record.bottom - tile_top};
    const int first_column = max(box.left, 0) / block_size, last_column = min(box.right - 1, tile_size - 1) >> 2;
    const int first_row = max(box.top, 0) / block_size, last_row = min(box.bottom - 1, tile_size - 1) >> 2;
    const int columns = last_column - first_column + 1;

    const Edges edges = edges_of(record.corner, record.is_line());
    const auto each_edge = [](const auto& value) { return std::array{value(0), value(1), value(2)}; };
    const auto side_of = [&](int e, int sample) {
        return edges[e].side(tile_left + first_column * block_size, tile_top + first_row * block_size,
                             sample_positions(samples)[sample]);
    };

    // The sides at sample 0 of the first block's first pixel, and how far each other sample's are from those.
    std::array<int, 3> at_corner = each_edge([&](int e) { return side_of(e, 0); }), most{}, least{};
    std::array<std::array<int, 3>, max_samples> to_sample;
    for (int sample = 0; multisampled && sample < samples; ++sample) {
        for (int e = 0; e < 3; ++e) {
            to_sample[sample][e] = side_of(e, sample) - at_corner[e];
            most[e] = max(most[e], to_sample[sample][e]);
            least[e] = min(least[e], to_sample[sample][e]);
        }
    }
    const auto within_block = each_edge([&](int e) { return y_in_block() * edges[e].dx - x_in_block() * edges[e].dy; });

    const auto visit_block = [&](int column, int row, const std::array<IntLanes, 3>& side, bool full) {
        LaneMask in_bounds = true;
        if (cut_to_bounds)
            in_bounds = box.contains(x_in_block() + column * block_size, y_in_block() + row * block_size);
        visit(column, row, [&](int sample) -> LaneMask {
            if (full) return in_bounds;
            if (!multisampled) return in_bounds && is_inside(side[0], side[1], side[2]);
            const std::array<int, 3>& step = to_sample[sample];
            return in_bounds && is_inside(side[0] + step[0], side[1] + step[1], side[2] + step[2]);
        });
    };

    // A row has as many blocks as there are lanes, so one test of each block's innermost corner finds those to visit.
    const bool wide = columns > 2;
    std::array<IntLanes, 3> innermost, outermost;
    for (int e = 0; wide && e < 3; ++e) {
        const int across = -edges[e].dy * (block_size - 1), down = edges[e].dx * (block_size - 1);
        const IntLanes along_row = lane_numbers() * (-edges[e].dy * block_size);
        innermost[e] = along_row + (max(across, 0) + max(down, 0) + most[e]);
        outermost[e] = along_row + (min(across, 0) + min(down, 0) + least[e]);
    }
    for (int row = first_row; row <= last_row; ++row) {
        if (row > first_row) at_corner = each_edge([&](int e) { return at_corner[e] + edges[e].dx * block_size; });
        unsigned touched = all_lanes >> (lane_count - columns), full = 0;
        if (wide) {
            const auto blocks_inside = [&](const std::array<IntLanes, 3>& corner) {
                return is_inside(corner[0] + at_corner[0], corner[1] + at_corner[1], corner[2] + at_corner[2]).bits();
            };
            touched &= blocks_inside(innermost);
            if (multisampled) full = blocks_inside(outermost);
        }
        for (; touched != 0; touched &= touched - 1) {
            const int step = std::countr_zero(touched);
            const auto side =
                each_edge([&](int e) { return within_block[e] + (at_corner[e] - edges[e].dy * block_size * step); });
            visit_block(first_column + step, row, side, (full >> step & 1U) != 0);
        }
    }
}

}  // namespace glassbox::tiled
