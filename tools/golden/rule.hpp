// The parts of the rule that making a golden, judging by it and reporting on it share. Not for users.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "tools/golden/verdict.hpp"

namespace glassbox::golden {

/// A value's place on a line where the infinities lie past all finite floats, and NaN past those.
/// So NaN equals NaN and nothing else, and every distance is finite.
inline double rank(float value) {
    if (std::isfinite(value)) [[likely]]
        return value;
    return std::isnan(value) ? 0x1p140 : value > 0 ? 0x1p130 : -0x1p130;
}

inline double step_at(const Step& step, float value) {
    return std::max(step.absolute, std::isfinite(value) ? step.relative * std::abs(value) : 0);
}

inline int tiles_across(int pixels) { return (pixels + tile_size - 1) / tile_size; }

/// Row after row. Values that are not finite count as zero.
std::vector<Pixel> tile_means(const Picture& picture);

/// Makes the envelope hold these pixels too.
void widen(Envelope& envelope, const std::vector<Pixel>& pixels);

/// What a PNG of a float or depth picture holds.
Picture as_png_shows(Picture picture);

/// How one pixel stands with its envelope.
struct Standing {
    bool differs = false, outlier = false, unstable = false, wide = false;
    /// The largest distance of a channel from the envelope and from the exact value, as shares of full scale.
    double outside = 0, difference = 0;
    double squared_error = 0;
};

/// A golden and a picture of its size, with the numbers of both in the same units.
class Comparison {
public:
    /// It is an error if the picture shows something else, such as depth for colour.
    Comparison(const Golden& golden, const Picture& actual);
    Comparison(const Comparison&) = delete;
    Comparison& operator=(const Comparison&) = delete;

    const Golden& golden() const { return converted_golden_ ? *converted_golden_ : golden_; }
    const Picture& expected() const { return golden().exact; }
    const Picture& actual() const { return converted_ ? *converted_ : actual_; }
    const Pixel& low(std::size_t i) const {
        return (golden().has_envelope() ? golden().pixels.low : expected().pixels)[i];
    }
    const Pixel& high(std::size_t i) const {
        return (golden().has_envelope() ? golden().pixels.high : expected().pixels)[i];
    }
    /// Whether both sides have this channel.
    bool judges(int channel) const { return expected().has(channel) && actual().has(channel); }

    Standing standing(std::size_t i) const;

private:
    const Golden& golden_;
    const Picture& actual_;
    std::optional<Golden> converted_golden_;
    std::optional<Picture> converted_;
    std::array<double, 4> per_full_scale_{};
};

/// The usual faults of backends that would explain a mismatch.
std::vector<Cause> likely_causes(const Comparison& comparison);

/// Up to `limit` of the items, evenly spread. The stride varies, so that it cannot fall in step with a row's length.
template <class T>
std::vector<T> spread_sample(const std::vector<T>& items, std::size_t limit) {
    if (items.size() <= limit) return items;
    std::vector<T> sample;
    for (std::size_t i = 0; i < limit; ++i) {
        const std::size_t first = i * items.size() / limit, end = (i + 1) * items.size() / limit;
        sample.push_back(items[first + (i * 0x9e3779b9U >> 16) % (end - first)]);
    }
    return sample;
}

}  // namespace glassbox::golden
