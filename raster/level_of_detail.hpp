// Which mip level has texels about as large as the pixel's footprint on the texture?
#pragma once

#include "raster/addressing.hpp"

namespace glassbox {

/// log2 of a length, from its square. A float's bits, read as an integer, are a logarithm that is exact at powers of
/// two and straight between them: within 0.05 of a level, as on GPUs.
template <class Real>
GLASSBOX_INLINE Real log2_of_root(const Real& square) {
    const Real finite = min(square, std::numeric_limits<float>::max());
    return to_float(as_int(finite) - as_int(1.0F)) * 0x1p-24F;
}

template <class Real>
struct Footprint {
    Real lod;
    /// An anisotropic filter averages this many reads, spread along `long_side`.
    Real reads;
    Vec2<Real> long_side;
};

/// `ddx` and `ddy` are the sides of the footprint, in texture coordinates. The formulas are Vulkan's.
template <class Real>
GLASSBOX_INLINE Footprint<Real> footprint_of(const Vec2<Real>& ddx, const Vec2<Real>& ddy, const Vector2f& texture_size,
                                             int max_anisotropy) {
    const Real across = ddx.cwiseProduct(texture_size).squaredNorm(),
               down = ddy.cwiseProduct(texture_size).squaredNorm();
    const Real longer = max(across, down);
    if (max_anisotropy == 1) return {log2_of_root(longer), 1.0F, ddx};

    // A side shorter than a texel cannot be made any sharper.
    const Real shorter = max(min(across, down), 1.0F);
    const Real stretch = clamp<Real>(sqrt(longer / shorter), 1.0F, to_float(max_anisotropy));
    return {log2_of_root<Real>(longer / (stretch * stretch)), ceil(stretch), select(across > down, ddx, ddy)};
}

/// The level to read, and the weight of the next.
template <class Real>
GLASSBOX_INLINE TexelPair<Real> choose_levels(MipmapFilter filter, const Real& lod, int levels) {
    const Real present = clamp(lod, 0.0F, to_float(filter == MipmapFilter::none ? 0 : levels - 1));
    if (filter != MipmapFilter::linear) return {truncate_to_int(present + 0.5F), 0};
    const IntOf<Real> fixed = round_to_int(present * full_weight);
    return {fixed >> weight_bits, fixed & (full_weight - 1)};
}

}  // namespace glassbox
