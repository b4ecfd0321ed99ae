#include "pipeline/schedule/tiled/tile_worker.hpp"

#include "pipeline/schedule/tiled/block_walk.hpp"

namespace glassbox::tiled {
namespace {

/// Bounds the memory of the claims, however deep the overdraw.
constexpr std::size_t records_between_checks = 256, most_claims = 1 << 16;

}  // namespace

void TileWorker::draw_tile(const PassTargets& targets, std::span<const Bin> bins, int column, int row,
                           std::uint8_t& cleared, bool last, const Probe* probe) {
    tile_.open(targets, column * tile_size, row * tile_size, cleared);
    probe_ = probe;
    samples_ = 0;
    for (const Bin& bin : bins) {
        records_.clear();
        bin.list_records(column, row, records_);
        if (records_.size() > 0 && samples_ == 0) find_sample_points(targets.layout.samples);
        for (std::size_t i = 0; i < min(records_.size(), std::size_t{8}); ++i) __builtin_prefetch(records_[i]);

        for (std::size_t first = 0, end = 0; first < records_.size(); first = end) {
            const TiledDraw& run = bin.draws[records_[first]->draw()];
            const Record* after = &bin.records[run.end_record];
            while (end < min(records_.size(), first + records_between_checks) && records_[end] < after) ++end;
            draw(run, {&records_[first], end - first});
        }
    }
    shade_visible();
    tile_.close(last);
}

void TileWorker::find_sample_points(int samples) {
    samples_ = samples;
    for (int sample = 0; sample < samples; ++sample) {
        for (int i = 0; i < blocks_across; ++i) {
            const Vec2<Lanes> point =
                sample_point(x_in_block() + (tile_.left() + i * block_size),
                             y_in_block() + (tile_.top() + i * block_size), sample_positions(samples)[sample]);
            sample_x_[sample][i] = point.x();
            sample_y_[sample][i] = point.y();
        }
    }
}

/// Tests every block that the records cover, and sends what passes on its way. simplify(rules) may overwrite rules with
/// constants that they are known to equal, so that the tests' branches fold away.
template <bool multisampled, class Simplify>
GLASSBOX_FLATTEN [[gnu::noinline]] void TileWorker::walk(const TiledDraw& draw, Records records,
                                                         const Simplify& simplify) {
    const int samples = multisampled ? samples_ : 1, tile_left = tile_.left(), tile_top = tile_.top();
    const float min_depth = draw.call.min_depth, max_depth = draw.call.max_depth;
    const FormatInfo depth_format =
        draw.call.targets.depth_format != nullptr ? *draw.call.targets.depth_format : FormatInfo{};
    WordLanes *const depths = tile_.depth(0), *const stencils = tile_.stencil(0), *const owners = owners_.data();
    Claim* const first_claim = claims_.room(records.size() * blocks_per_tile);
    Claim* next_claim = first_claim;

    for (std::size_t i = 0; i < records.size(); ++i) {
        const Record& record = *records[i];
        if (i + 8 < records.size()) __builtin_prefetch(records[i + 8]), __builtin_prefetch(&records[i + 8]->id);
        DepthStencilRules rules = draw.early[record.front_facing() ? 1 : 0];
        Shading shading = draw.shading;
        simplify(rules, shading);
        const Planes<Lanes> planes = spread(record).planes;
        const std::uint32_t owner = ++last_owner_;
        const NoProbe probe;

        const auto visit = [&](int column, int row, const auto& covered_at) {
            const int block = row * blocks_across + column;
            BlockCoverage coverage{};
            unsigned passed_any = 0;
            for (int sample = 0, at = block; sample < samples; ++sample, at += TileBuffer::plane_stride) {
                const LaneMask covered = covered_at(sample);
                IntLanes depth = 0;
                if (rules.has_depth)
                    depth = encode_depth(depth_format, depth_at(planes, sample_x_[sample][column],
                                                                sample_y_[sample][row], min_depth, max_depth));
                const LaneMask passed = stencil_and_depth_test(rules, covered, depth, depths[at], stencils[at], probe);
                if (shading == Shading::when_visible) owners[at] = select(passed, owner, owners[at]);
                coverage[sample] =
                    static_cast<std::uint16_t>((shading == Shading::before_tests ? covered : passed).bits());
                passed_any |= passed.bits();
            }
            if (shading == Shading::when_visible) {
                *next_claim = {&record, owner, block};
                next_claim += passed_any != 0 ? 1 : 0;
            } else if (shading != Shading::never && passed_any != 0) {
                queue_.add(record, block, passed_any, coverage);
            }
        };
        for_each_block<multisampled>(record, tile_left, tile_top, samples, draw.ragged || record.is_line(), visit);
    }
    claims_.keep(next_claim - first_claim);
}

void TileWorker::draw(const TiledDraw& draw, Records records) {
    tile_.need(draw.aspects);
    const bool queues = draw.shading == Shading::after_tests || draw.shading == Shading::before_tests;
    if (queues) {
        if ((draw.aspects & color_aspect) != 0) shade_visible();
        queue_.start(draw, probe_);
    }

    const auto as_given = [](DepthStencilRules& /*rules*/, Shading& /*shading*/) {};
    const auto no_stencil = [](DepthStencilRules& rules, Shading& /*shading*/) { rules.has_stencil = false; };
    const auto no_color = [](DepthStencilRules& /*rules*/, Shading& shading) { shading = Shading::never; };
    const auto solid = []<Shading known>(std::integral_constant<Shading, known>) {
        return [](DepthStencilRules& rules, Shading& shading) {
            rules.has_stencil = false, rules.has_depth = rules.depth_write = true, rules.depth_compare = Compare::less;
            shading = known;
        };
    };
    const auto solid_color = solid(std::integral_constant<Shading, Shading::when_visible>{});
    const auto solid_depth = solid(std::integral_constant<Shading, Shading::never>{});

    const bool has_stencil = draw.early[0].has_stencil || draw.early[1].has_stencil;
    const bool is_solid = !has_stencil && draw.early[0].depth_write && draw.early[0].depth_compare == Compare::less;
    if (samples_ > 1) {
        is_solid&& draw.shading == Shading::when_visible ? walk<true>(draw, records, solid_color)
                                                         : walk<true>(draw, records, as_given);
    } else if (is_solid && !queues) {
        draw.shading == Shading::never ? walk<false>(draw, records, solid_depth)
                                       : walk<false>(draw, records, solid_color);
    } else if (has_stencil) {
        draw.shading == Shading::never ? walk<false>(draw, records, no_color) : walk<false>(draw, records, as_given);
    } else {
        walk<false>(draw, records, no_stencil);
    }

    if (queues) queue_.flush();
    if (draw.shading != Shading::when_visible) return;
    if (claim_runs_.empty() || &claim_runs_.back().draw->call != &draw.call) claim_runs_.push_back({&draw, 0});
    claim_runs_.back().end = claims_.size();
    if (claims_.size() > most_claims) shade_visible();
}

template <bool multisampled>
void TileWorker::shade_claims() {
    const int samples = multisampled ? samples_ : 1;
    std::size_t next = 0;
    for (const auto& [draw, end] : claim_runs_) {
        if (next == end) continue;
        queue_.start(*draw, probe_);
        for (; next < end; ++next) {
            const auto [record, owner, block] = claims_[next];
            BlockCoverage coverage{};
            unsigned visible = 0;
            for (int sample = 0; sample < samples; ++sample)
                visible |= coverage[sample] =
                    static_cast<std::uint16_t>((owners_[sample * TileBuffer::plane_stride + block] == owner).bits());
            if (visible != 0) queue_.add(*record, block, visible, coverage);
        }
        queue_.flush();
    }
}

void TileWorker::shade_visible() {
    samples_ > 1 ? shade_claims<true>() : shade_claims<false>();
    claims_.clear();
    claim_runs_.clear();
    if (last_owner_ > std::numeric_limits<std::int32_t>::max()) {
        std::ranges::fill(owners_, WordLanes(0U));
        last_owner_ = 0;
    }
}

}  // namespace glassbox::tiled
