// The pixel half of the tiled schedule: one thread draws all that touches one tile, in order.
#pragma once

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
    struct ClaimRun {
        const TiledDraw* draw;
        std::size_t end;
    };

    void find_sample_points(int samples);
    void draw(const TiledDraw& draw, Records records);
    template <bool multisampled, class Simplify>
    void walk(const TiledDraw& draw, Records records, const Simplify& simplify);
    template <bool multisampled>
    void shade_claims();
    void shade_visible();

    TileBuffer tile_;
    ShadingQueue queue_{tile_};
    const Probe* probe_ = nullptr;
    int samples_ = 1;
    Scratch<const Record*> records_;

    /// Where each sample lies in each column and row of blocks.
    std::array<std::array<Lanes, blocks_across>, max_samples> sample_x_, sample_y_;

    /// The visibility buffer: for each sample, the last opaque primitive to pass. Owners only count upwards, so what
    /// earlier tiles left behind matches no claim.
    std::vector<WordLanes> owners_ = std::vector<WordLanes>(max_samples * TileBuffer::plane_stride, WordLanes(0U));
    std::uint32_t last_owner_ = 0;
    Scratch<Claim> claims_;
    std::vector<ClaimRun> claim_runs_;
};

}  // namespace glassbox::tiled
