#pragma once

#include "raster/format.hpp"

namespace glassbox {

/// The mean of a pixel's samples, in linear light. sample(n) gives the stored words of sample n.
template <class Real>
GLASSBOX_INLINE TexelWords<Real> resolve(const FormatInfo& format, int samples, const auto& sample) {
    const TexelWords<Real> first = sample(0);
    MaskOf<Real> all_alike = true;
    for (int n = 1; n < samples; ++n)
        for (int i = 0; i < format.words; ++i) all_alike = all_alike && sample(n)[i] == first[i];
    if (all(all_alike)) return first;

    const float share = 1.0F / to_float(samples);
    Vec4<Real> mean = Vec4<Real>::Zero();
    for (int n = 0; n < samples; ++n) mean += decode<Real>(format, sample(n)) * share;
    TexelWords<Real> result = encode(format, mean);
    for (int i = 0; i < 4; ++i) result[i] = select(all_alike, first[i], result[i]);
    return result;
}

}  // namespace glassbox
