// The pixel half of the tiled schedule: one thread draws all that touches one tile.
#pragma once

#include "pipeline/schedule/tiled/depth_bounds.hpp"
#include "pipeline/schedule/tiled/shading_queue.hpp"

namespace glassbox::tiled {

/// One thread's working memory.
class TileWorker {
public:
    /// `cleared` and `last` are as for TileBuffer.
    void draw_tile(const PassTargets& targets, std::span<const Bin> bins, int column, int row, std::uint8_t& cleared,
                   bool last, const Probe* probe);

private:
    using Records = std::span<const Record* const>;

    /// A block in which an opaque primitive passed the tests. It is shaded later, wherever it is still the owner.
    struct Claim {
        const Record* record;
        std::uint32_t owner;
        std::int32_t block;
    };
    /// Consecutive records, or claims, of one draw.
    struct DrawRun {
        const TiledDraw* draw;
        std::size_t end;
    };
    struct SortedRecord {
        float distance;
        std::uint32_t owner;
        const Record* record;
        const TiledDraw* draw;
    };

    void find_sample_points(int samples);
    void draw_in_order(const TiledDraw& draw, Records records);
    void draw_nearest_first();
    void prepare(const TiledDraw& draw);

    // In tile_walk.cpp. The records' owners count up from `first_owner`, and more pointers follow them to prefetch.
    void walk(const TiledDraw& draw, Records records, std::uint32_t first_owner);
    template <bool multisampled, class Simplify>
    void walk_as(const TiledDraw& draw, Records records, std::uint32_t first_owner, const Simplify& simplify);

    void shade_visible();
    bool every_sample_is_claimed() const;
    template <bool multisampled>
    void shade_claims();

    /// The visibility buffer: for each sample, the last opaque primitive to pass. Owners only count upwards, so what
    /// earlier tiles left behind matches no claim.
    std::vector<WordLanes> owners_ = std::vector<WordLanes>(max_samples * TileBuffer::plane_stride, WordLanes(0U));
    std::uint32_t next_owner_ = 1;
    Scratch<Claim> claims_;
    std::vector<DrawRun> claim_runs_;

    TileBuffer tile_;
    ShadingQueue queue_{tile_, owners_.data()};
    const Probe* probe_ = nullptr;
    int samples_ = 1;
    Scratch<const Record*> records_;
    std::vector<DrawRun> record_runs_;
    std::vector<SortedRecord> unsorted_;

    /// Where each sample lies in each column and row of blocks.
    std::array<std::array<Lanes, blocks_across>, max_samples> sample_x_, sample_y_;

    /// Measuring pays only once enough has been drawn against depths that stay as they are.
    DepthBounds depth_bounds_;
    bool bounds_are_current_ = false;
    int area_since_depth_changed_ = 0;
};

}  // namespace glassbox::tiled
