// The rule by which a picture matches a golden.
#include <limits>
#include <tuple>

#include "tools/golden/rule.hpp"

namespace glassbox::golden {
namespace {

/// A few renders never reach every legal value. So one outlier is allowed for this many unstable pixels, and a frame
/// without unstable pixels is judged exactly.
constexpr std::size_t unstable_per_outlier = 100;

constexpr std::size_t max_bad_samples = 64;

/// Each pixel of a thin line is optional, though the line is not. Its tiles' means tell whether it is there.
std::vector<Position> find_bad_tiles(const Comparison& comparison) {
    const Golden& golden = comparison.golden();
    const std::vector<Pixel> means = tile_means(comparison.actual());
    const int across = tiles_across(golden.exact.width);
    std::vector<Position> bad;
    for (int tile = 0; tile < std::ssize(means); ++tile) {
        const Pixel &low = golden.tiles.low[tile], &high = golden.tiles.high[tile];
        for (int c = 0; c < 4; ++c) {
            const double margin = rank(high[c]) - low[c] + step_at(golden.steps[c], high[c]);
            if (comparison.judges(c) && (means[tile][c] < low[c] - margin || means[tile][c] > high[c] + margin)) {
                bad.push_back({tile % across * tile_size, tile / across * tile_size});
                break;
            }
        }
    }
    return bad;
}

/// The outliers. If only tiles failed, the pixels of those that differ by more than a step or two.
std::vector<Position> bad_pixels(const Comparison& comparison, const Verdict& verdict) {
    const Picture& expected = comparison.expected();
    std::vector<Position> pixels;
    const auto collect = [&](Position corner, int size, const auto& is_bad) {
        for (int y = corner.y; y < std::min(corner.y + size, expected.height); ++y)
            for (int x = corner.x; x < std::min(corner.x + size, expected.width); ++x)
                if (is_bad(comparison.standing(expected.index(x, y)))) pixels.push_back({x, y});
    };
    if (verdict.outliers > verdict.allowed_outliers) {
        collect({0, 0}, std::max(expected.width, expected.height), [](const Standing& s) { return s.outlier; });
    } else {
        for (const Position& corner : verdict.bad_tiles)
            collect(corner, tile_size, [](const Standing& s) { return s.outlier || (s.differs && s.unstable); });
    }
    return pixels;
}

void count_pixels(const Comparison& comparison, Verdict& verdict) {
    const Picture& expected = comparison.expected();
    double squared_error = 0;
    std::tuple<bool, double, double> worst_so_far = {false, 0, 0};
    for (std::size_t i = 0; i < expected.pixels.size(); ++i) {
        const Standing standing = comparison.standing(i);
        verdict.differing += standing.differs;
        verdict.outliers += standing.outlier;
        verdict.unstable += standing.unstable;
        verdict.wide += standing.wide;
        squared_error += standing.squared_error;

        const std::tuple badness = {standing.outlier, standing.outside, standing.difference};
        if (badness <= worst_so_far) continue;
        worst_so_far = badness;
        const Position at = {static_cast<int>(i % expected.width), static_cast<int>(i / expected.width)};
        verdict.worst = {at, expected.pixels[i], comparison.actual().pixels[i], comparison.low(i), comparison.high(i)};
    }
    verdict.pixels = expected.pixels.size();
    const double numbers = static_cast<double>(verdict.pixels) * std::popcount(verdict.channels);
    verdict.psnr =
        squared_error > 0 ? 10 * std::log10(numbers / squared_error) : std::numeric_limits<double>::infinity();
}

}  // namespace

Golden plain_golden(Picture picture, float tolerance) {
    if (!(tolerance >= 0)) fail("a tolerance cannot be ", tolerance);
    Golden golden{std::move(picture)};
    golden.steps.fill({tolerance, 0});
    return golden;
}

Verdict judge(const Golden& golden, const Picture& actual, std::size_t allowed_pixels) {
    if (golden.exact.pixels.empty()) fail("nothing to compare: the expected picture is empty");
    Verdict verdict;
    verdict.has_envelope = golden.has_envelope();
    if (actual.width != golden.exact.width || actual.height != golden.exact.height) {
        verdict.misfit = join_text("wrong size: expected ", golden.exact.width, "x", golden.exact.height, ", but got ",
                                   actual.width, "x", actual.height);
        return verdict;
    }

    const Comparison comparison(golden, actual);
    verdict.kind = comparison.expected().kind;
    verdict.channels = comparison.expected().channels & comparison.actual().channels;
    if (comparison.expected().channels != comparison.actual().channels) {
        // APIs read depth and stencil back separately, so a golden judges either alone.
        if (!golden.has_envelope()) {
            verdict.misfit = join_text("expected a ", golden.exact, ", but got a ", actual);
            return verdict;
        }
        verdict.notes.push_back(join_text("only ", verdict.channels == depth_channel ? "depth" : "stencil",
                                          " was judged: the golden is a ", golden.exact, ", and this is a ", actual));
    }

    if (golden.exact.kind >= Kind::real && verdict.kind == Kind::unorm8)
        verdict.notes.push_back(join_text("the golden is a ", golden.exact, ", but only what 8 bits show of it was ",
                                          "judged; for all of it, give an OpenEXR (.exr) or the raw readback"));

    count_pixels(comparison, verdict);
    verdict.allowed_outliers = (verdict.unstable + unstable_per_outlier - 1) / unstable_per_outlier + allowed_pixels;
    if (golden.has_envelope()) verdict.bad_tiles = find_bad_tiles(comparison);
    verdict.match = verdict.outliers <= verdict.allowed_outliers && verdict.bad_tiles.empty();

    if (!verdict.match) {
        verdict.samples = spread_sample(bad_pixels(comparison, verdict), max_bad_samples);
        verdict.causes = likely_causes(comparison);
    }
    return verdict;
}

}  // namespace glassbox::golden
