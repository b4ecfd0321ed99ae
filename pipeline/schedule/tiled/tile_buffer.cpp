#include "pipeline/schedule/tiled/tile_buffer.hpp"

#include "raster/resolve.hpp"

namespace glassbox::tiled {
namespace {

/// Calls whole(block, address_of_row) for each block inside the image, and part(block, lane, word) for the pixels
/// of those that its side cuts through.
template <class Word>
GLASSBOX_INLINE void for_each_block_in_image(Word* corner, int stride, int width, int height, const auto& whole,
                                             const auto& part) {
    for (int y = 0; y < height; y += block_size) {
        Word* row = corner + static_cast<std::ptrdiff_t>(y) * stride;
        for (int ahead = 2 * block_size; ahead < 3 * block_size && y + ahead < height; ++ahead)
            for (int i = 0; i < width; i += lane_count) __builtin_prefetch(row + ahead * stride + i);
        int block = y / block_size * blocks_across, x = 0;
        for (; x + block_size <= width && y + block_size <= height; x += block_size)
            whole(block++,
                  [&](int i) { return reinterpret_cast<float*>(const_cast<std::uint32_t*>(row + i * stride + x)); });
        for (; x < width; x += block_size, ++block) {
            const IntLanes across = x_in_block() + x, down = y_in_block();
            for (int lane = 0; lane < lane_count; ++lane)
                if (across[lane] < width && y + down[lane] < height)
                    part(block, lane, row[down[lane] * stride + across[lane]]);
        }
    }
}

void fill_words(std::uint32_t* words, int count, std::uint32_t value) {
    int i = 0;
    for (; i + lane_count <= count; i += lane_count) WordLanes(value).store(words + i);
    std::fill(words + i, words + count, value);
}

}  // namespace

void TileBuffer::open(const PassTargets& targets, int left, int top, std::uint8_t& cleared) {
    targets_ = &targets;
    left_ = left;
    top_ = top;
    width_ = min(tile_size, targets.layout.width - left);
    height_ = min(tile_size, targets.layout.height - top);
    loaded_ = changed_ = 0;
    cleared_ = &cleared;
    blocks_.room((targets.planes.all.size() + 4) * plane_stride);  // the last four hold a resolve's result
}

void TileBuffer::read_plane(const std::uint32_t* image, WordLanes* blocks) const {
    const int stride = targets_->layout.width;
    for_each_block_in_image(
        image + top_ * stride + left_, stride, width_, height_,
        [&](int block, const auto& row) { blocks[block] = as_word(swap_rows_and_quads(load_fours(row))); },
        [&](int block, int lane, std::uint32_t word) { blocks[block].data()[lane] = word; });
}

void TileBuffer::write_plane(const WordLanes* blocks, std::uint32_t* image) const {
    const int stride = targets_->layout.width;
    for_each_block_in_image(
        image + top_ * stride + left_, stride, width_, height_,
        [&](int block, const auto& row) { store_fours(swap_rows_and_quads(as_float(blocks[block])), row); },
        [&](int block, int lane, std::uint32_t& word) { word = blocks[block][lane]; });
}

void TileBuffer::load(unsigned aspects) {
    for (int index = 0; const TargetPlane& target : targets_->planes.all) {
        WordLanes* blocks = plane(index++);
        if ((target.aspect & aspects) == 0) continue;
        if (target.clear && (*cleared_ & target.aspect) == 0) {
            std::fill_n(blocks, blocks_per_tile, WordLanes(*target.clear));
        } else {
            read_plane(target.words, blocks);
        }
    }
    loaded_ |= aspects;
}

GLASSBOX_FLATTEN void TileBuffer::resolve_target(int target) {
    const FormatInfo& format = *targets_->layout.color_format[target];
    const WordLanes* samples = color(target, 0, 0);
    WordLanes* result = plane(static_cast<int>(targets_->planes.all.size()));
    for (int block = 0; block < blocks_per_tile; ++block) {
        const TexelWords<Lanes> mean =
            resolve<Lanes>(format, targets_->layout.samples, [&](int sample, int word) -> const WordLanes& {
                return samples[(sample * format.words + word) * plane_stride + block];
            });
        for (int i = 0; i < format.words; ++i) result[i * plane_stride + block] = mean[i];
    }
    for (int i = 0; i < format.words; ++i)
        write_plane(result + i * plane_stride, targets_->pass.color[target].resolve.plane(i));
}

void TileBuffer::close(bool last) {
    for (int target = 0; last && target < targets_->layout.color_count; ++target) {
        if (!targets_->pass.color[target].resolve) continue;
        need(color_aspect);
        resolve_target(target);
    }
    const int stride = targets_->layout.width;
    for (int index = 0; const TargetPlane& target : targets_->planes.all) {
        if ((target.aspect & changed_) != 0) {
            write_plane(plane(index), target.words);
        } else if (last && target.clear && (*cleared_ & target.aspect) == 0) {
            for (int y = top_; y < top_ + height_; ++y)
                fill_words(target.words + y * stride + left_, width_, *target.clear);
        }
        ++index;
    }
    *cleared_ |= changed_;
}

}  // namespace glassbox::tiled
