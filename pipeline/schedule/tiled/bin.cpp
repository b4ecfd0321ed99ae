#include "pipeline/schedule/tiled/bin.hpp"

#include <cstring>

namespace glassbox::tiled {

void Bin::clear() {
    draws.clear();
    records.clear();
    tile_ranges.clear();
    varyings.clear();
}

void Bin::sort_into_tiles(int columns, int rows) {
    for (TiledDraw& draw : draws) draw.varyings = varyings.data();
    const std::size_t count = records.size();
    columns_ = columns;
    words_ = (count + 63) / 64 * 4;
    members_.assign(words_ * (columns + rows), 0);
    tiles_ = {columns, rows, 0, 0};
    if (count == 0) return;

    const std::int32_t last_range = tile_ranges[count - 1];
    std::fill_n(tile_ranges.room(lane_count), lane_count, last_range);
    for (std::size_t word = 0; word * lane_count < count; ++word) {
        const IntLanes range = IntLanes::load(&tile_ranges[word * lane_count]);
        const unsigned present = all_lanes >> (lane_count - min(count - word * lane_count, std::size_t{lane_count}));
        const auto mark = [&](int shift, int first_line, int& lowest, int& end) {
            const IntLanes first = (range >> shift) & 255, last = (range >> (shift + 8)) & 255;
            const int from = smallest_lane(first), to = largest_lane(last);
            for (int line = from; line <= to; ++line)
                members_[(first_line + line) * words_ + word] =
                    static_cast<std::uint16_t>((first <= line && last >= line).bits() & present);
            lowest = min(lowest, from);
            end = max(end, to + 1);
        };
        mark(0, 0, tiles_.left, tiles_.right);
        mark(16, columns, tiles_.top, tiles_.bottom);
    }
}

void Bin::list_records(int column, int row, Scratch<const Record*>& list) const {
    if (!tiles_.contains(column, row)) return;
    const std::uint16_t *in_column = &members_[column * words_], *in_row = &members_[(columns_ + row) * words_];
    const auto sixty_four = [](const std::uint16_t* words) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, words, sizeof bits);
        return bits;
    };
    const Record** const start = list.room(records.size());
    const Record** next = start;
    for (std::size_t word = 0; word < words_; word += 4) {
        for (std::uint64_t both = sixty_four(in_column + word) & sixty_four(in_row + word); both != 0; both &= both - 1)
            *next++ = &records[word * lane_count + std::countr_zero(both)];
    }
    list.keep(next - start);
}

}  // namespace glassbox::tiled
