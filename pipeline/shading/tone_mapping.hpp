// Light has no upper limit and a picture has. These curves bring linear colour into 0..1, still linear.
#pragma once

#include "pipeline/shading/transforms.hpp"

namespace glassbox {

/// Beyond this a half-float target holds infinity, which no curve can bring back.
inline constexpr float largest_half = 65504;

/// The brightness that the eye sees in a linear sRGB colour (ITU-R BT.709).
template <Vector Color>
GLASSBOX_INLINE auto luminance(const Color& color) {
    return color.dot(Vector3f(0.2126F, 0.7152F, 0.0722F));
}

/// Reinhard et al. 2002, on each channel. It never reaches white, and greys the middle tones.
template <Number Real>
GLASSBOX_INLINE Real reinhard(const Real& x) {
    return x / (1.0F + x);
}

/// Narkowicz's fit (2016) to the film-like curve of ACES, on each channel.
template <Number Real>
GLASSBOX_INLINE Real aces_filmic(const Real& x) {
    return saturate<Real>(x * (2.51F * x + 0.03F) / (x * (2.43F * x + 0.59F) + 0.14F));
}

/// Leaves a colour as it is up to 0.76. Beyond that it bends towards 1, and pales as film does.
template <class Real>
GLASSBOX_INLINE Vec3<Real> compress_highlights(const Vec3<Real>& color) {
    constexpr float knee = 0.76F, headroom = 1 - knee, desaturation = 0.15F;
    const Real peak = max(color.x(), max(color.y(), color.z()));
    if (!any(peak > knee)) return color;
    const Real new_peak = 1.0F - headroom * headroom / (peak + headroom - knee);
    const Real whiteness = 1.0F - 1.0F / (desaturation * (peak - new_peak) + 1.0F);
    const Vec3<Real> compressed = color * (new_peak / peak);
    return select(peak > knee, mix(compressed, Vec3<Real>::Constant(new_peak), whiteness), color);
}

/// Khronos PBR Neutral (2024), whose second half that is. It first takes off the 4% of white that every surface
/// reflects, so that under even white light a material shows its base colour.
template <class Real>
GLASSBOX_INLINE Vec3<Real> pbr_neutral(const Vec3<Real>& color) {
    const Real least = min(color.x(), min(color.y(), color.z()));
    const Real offset = select(least < 0.08F, least - 6.25F * least * least, 0.04F);
    return compress_highlights<Real>(color - Vec3<Real>::Constant(offset));
}

enum class ToneMapping : std::uint8_t { none, highlights, neutral, reinhard, aces };

template <class Real>
GLASSBOX_INLINE Vec3<Real> tone_map(const Vec3<Real>& color, ToneMapping curve) {
    switch (curve) {
        case ToneMapping::highlights: return compress_highlights(color);
        case ToneMapping::neutral: return pbr_neutral(color);
        case ToneMapping::reinhard: return make_vector<3>([&](int i) { return reinhard(color(i)); });
        case ToneMapping::aces: return make_vector<3>([&](int i) { return aces_filmic(color(i)); });
        default: return color;
    }
}

}  // namespace glassbox
