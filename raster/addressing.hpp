// From a texture coordinate to texel indices, along one axis. Texel i has its centre at i + 1/2.
#pragma once

#include "raster/texture.hpp"

namespace glassbox {

/// Filter weights count in 1/256, as Direct3D's do.
inline constexpr int weight_bits = 8, full_weight = 1 << weight_bits;

/// Takes whole periods off a coordinate, or limits it, so that it fits an integer when counted in texels. NaN is 0.
template <class Real>
GLASSBOX_INLINE Real reduce(AddressMode mode, const Real& coordinate) {
    constexpr float below_one = 0x1.fffffep-1F;
    if (mode == AddressMode::repeat) return clamp(fract(coordinate), 0.0F, below_one);
    if (mode == AddressMode::mirror_repeat) return 2.0F * clamp(fract<Real>(coordinate * 0.5F), 0.0F, below_one);
    return clamp(coordinate, -2.0F, 3.0F);
}

/// A filter mixes texel `first` with the next one, which has this weight.
template <class Real>
struct TexelPair {
    IntOf<Real> first, weight;
};

template <class Real>
GLASSBOX_INLINE IntOf<Real> nearest_texel(const Real& texels) {
    return truncate_to_int(floor(texels));
}
template <class Real>
GLASSBOX_INLINE TexelPair<Real> texels_around(const Real& texels) {
    const IntOf<Real> fixed = round_to_int(texels * full_weight) - full_weight / 2;
    return {fixed >> weight_bits, fixed & (full_weight - 1)};
}

/// The texel that stands for an index near a reduce()d coordinate. For a border, see is_border().
template <class Int>
GLASSBOX_INLINE Int wrap(AddressMode mode, const Int& index, const Int& size) {
    Int wrapped = index;
    if (mode == AddressMode::repeat)
        wrapped = select(index < 0, index + size, select(index < size, index, index - size));
    if (mode == AddressMode::mirror_repeat) wrapped = select(index < size, index, 2 * size - 1 - index);
    return clamp(wrapped, 0, size - 1);
}
template <class Int>
GLASSBOX_INLINE MaskOf<Int> is_border(AddressMode mode, const Int& index, const Int& size) {
    if (mode != AddressMode::clamp_to_border) return false;
    return index < 0 || index >= size;
}

}  // namespace glassbox
