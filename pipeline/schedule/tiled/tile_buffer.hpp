// One tile of every target, block by block, held in a core's cache while it is drawn.
#pragma once

#include "pipeline/draw_call.hpp"
#include "pipeline/schedule/target_planes.hpp"
#include "pipeline/schedule/tiled/bin.hpp"

namespace glassbox::tiled {

struct PassTargets {
    explicit PassTargets(const Pass& of) : pass(of), layout(of), planes(of) {}

    const Pass& pass;
    TargetLayout layout;
    TargetPlanes planes;
};

class TileBuffer {
public:
    /// `cleared` has a bit for each Aspect whose clear the images have had in this tile. It is kept up to date.
    void open(const PassTargets& targets, int left, int top, std::uint8_t& cleared);
    /// Brings in these aspects, from the clear values or from the images. What no draw needs is never loaded.
    void need(unsigned aspects) {
        if ((aspects & ~loaded_) != 0) load(aspects & ~loaded_);
    }
    /// Only what has changed is written back.
    void will_change(unsigned aspects) { changed_ |= aspects; }
    /// In place of need(), where every word is about to be replaced.
    void will_replace(unsigned aspects) { loaded_ |= aspects; }
    bool has(unsigned aspects) const { return (aspects & ~loaded_) == 0; }
    /// Writes back. The last time in a pass, it also does the clears that are left, and the resolves.
    void close(bool last);

    int left() const { return left_; }
    int top() const { return top_; }
    int width() const { return width_; }
    int height() const { return height_; }

    /// Each of these is a plane of blocks.
    WordLanes* color(int target, int sample, int word) const {
        return plane(targets_->planes.first_color[target] + sample * targets_->layout.color_format[target]->words +
                     word);
    }
    WordLanes* depth(int sample) const { return plane(targets_->planes.first_depth + sample); }
    WordLanes* stencil(int sample) const { return plane(targets_->planes.first_stencil + sample); }

    /// A block more than it holds, so that the planes do not compete for the same sets of the cache.
    static constexpr int plane_stride = blocks_per_tile + 1;

private:
    WordLanes* plane(int index) const { return &blocks_[index * plane_stride]; }
    void load(unsigned aspects);
    void resolve_target(int target);
    void read_plane(const std::uint32_t* image, WordLanes* blocks) const;
    void write_plane(const WordLanes* blocks, std::uint32_t* image) const;

    const PassTargets* targets_ = nullptr;
    int left_ = 0, top_ = 0, width_ = 0, height_ = 0;
    unsigned loaded_ = 0, changed_ = 0;
    std::uint8_t* cleared_ = nullptr;
    Scratch<WordLanes> blocks_;
};

}  // namespace glassbox::tiled
