#include "tools/golden/rule.hpp"

#include "raster/format.hpp"

namespace glassbox::golden {
namespace {

constexpr double unstable_steps = 2, wide_steps = 8;

/// The same intensities in the units of another kind. Nothing is rounded.
Picture in_units_of(Kind kind, Picture picture, bool encode_srgb = false) {
    const double from = full_scale(picture.kind), to = full_scale(kind);
    for (Pixel& pixel : picture.pixels)
        for (int c = 0; c < 4; ++c)
            pixel[c] = static_cast<float>((encode_srgb && c < 3 ? linear_to_srgb(pixel[c]) : pixel[c]) * to / from);
    picture.kind = kind;
    if (kind == Kind::depth_stencil) picture.channels = depth_channel;
    return picture;
}

/// Clamping and rounding keep values in order, so the bounds of a pixel stay its bounds. Only NaN leaves its place.
Golden golden_of_png(const Golden& golden) {
    const auto bounds = [&](const std::vector<Pixel>& pixels) {
        return as_png_shows({golden.exact.width, golden.exact.height, golden.exact.kind, all_channels, pixels}).pixels;
    };
    Golden png = plain_golden(as_png_shows(golden.exact), 1);
    widen(png.pixels, png.exact.pixels);
    widen(png.pixels, bounds(golden.pixels.low));
    widen(png.pixels, bounds(golden.pixels.high));
    png.tiles = golden.png_tiles;
    png.on_tie = golden.on_tie;
    return png;
}

}  // namespace

Picture as_png_shows(Picture picture) {
    const bool depth = picture.kind == Kind::depth_stencil;
    for (Pixel& pixel : picture.pixels) {
        if (depth) pixel = {pixel[0], pixel[0], pixel[0], 1};
        for (float& value : pixel) value = to_float(as_int(to_unorm8(value)));
    }
    return {picture.width, picture.height, Kind::unorm8, all_channels, std::move(picture.pixels)};
}

void widen(Envelope& envelope, const std::vector<Pixel>& pixels) {
    if (envelope.low.empty()) envelope.low = envelope.high = pixels;
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        if (pixels[i] == envelope.low[i]) continue;
        for (int c = 0; c < 4; ++c) {
            const float value = pixels[i][c];
            float &low = envelope.low[i][c], &high = envelope.high[i][c];
            // In the order of rank(), NaN is the greatest.
            low = value < low || is_nan(low) ? value : low;
            high = value > high || is_nan(value) ? value : high;
        }
    }
}

std::vector<Pixel> tile_means(const Picture& picture) {
    std::vector<Pixel> means;
    for (int top = 0; top < picture.height; top += tile_size) {
        for (int left = 0; left < picture.width; left += tile_size) {
            const int bottom = std::min(top + tile_size, picture.height),
                      right = std::min(left + tile_size, picture.width);
            std::array<double, 4> sum{};
            for (int y = top; y < bottom; ++y)
                for (int x = left; x < right; ++x)
                    for (int c = 0; c < 4; ++c) sum[c] += std::isfinite(picture.at(x, y)[c]) ? picture.at(x, y)[c] : 0;
            Pixel& mean = means.emplace_back();
            for (int c = 0; c < 4; ++c) mean[c] = static_cast<float>(sum[c] / ((bottom - top) * (right - left)));
        }
    }
    return means;
}

Comparison::Comparison(const Golden& golden, const Picture& actual) : golden_(golden), actual_(actual) {
    const Kind wanted = golden.exact.kind;
    if (actual.pixels.size() != golden.exact.pixels.size())
        fail("a ", actual, " cannot have ", actual.pixels.size(), " pixels");
    if (actual.kind == Kind::depth_stencil && wanted != Kind::depth_stencil)
        fail("expected a ", golden.exact, ", but got depth or stencil");
    if (golden.has_envelope() && wanted >= Kind::real && actual.kind == Kind::unorm8) {
        converted_golden_ = golden_of_png(golden);
    } else if (!golden.has_envelope() && wanted < actual.kind) {
        // Between plain pictures the finer one sets the units, so that its last bit shows.
        const float tolerance = golden.steps[0].absolute * full_scale(actual.kind) / full_scale(wanted);
        converted_golden_ = plain_golden(in_units_of(actual.kind, golden.exact), tolerance);
    } else if (actual.kind != wanted) {
        converted_ = in_units_of(wanted, actual, golden.srgb && actual.kind == Kind::real);
    }
    if ((expected().channels & this->actual().channels) == 0)
        fail("nothing to compare: expected a ", golden.exact, ", but got a ", actual);

    per_full_scale_.fill(1.0 / full_scale(expected().kind));
    if (expected().kind == Kind::depth_stencil) per_full_scale_[1] = 1.0 / 255;
}

Standing Comparison::standing(std::size_t i) const {
    const Pixel &exact = expected().pixels[i], &drawn = actual().pixels[i], &least = low(i), &most = high(i);
    Standing standing;
    for (int c = 0; c < 4; ++c) {
        if (!judges(c)) continue;
        const double step = step_at(golden().steps[c], exact[c]), range = rank(most[c]) - rank(least[c]);
        standing.unstable |= range > unstable_steps * step;
        standing.wide |= range > wide_steps * step;

        const double value = rank(drawn[c]), difference = std::abs(value - rank(exact[c])) * per_full_scale_[c];
        if (difference == 0) continue;
        const double outside = std::max(rank(least[c]) - value, value - rank(most[c]));
        standing.differs = true;
        standing.outlier |= outside > step;
        standing.outside = std::max(standing.outside, outside * per_full_scale_[c]);
        standing.difference = std::max(standing.difference, difference);
        // A NaN or an infinity counts as wrong by the full scale.
        standing.squared_error += std::isfinite(drawn[c]) && std::isfinite(exact[c]) ? difference * difference : 1;
    }
    return standing;
}

}  // namespace glassbox::golden
