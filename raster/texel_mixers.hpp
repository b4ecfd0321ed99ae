// What a filter holds while it mixes texels. Each mixer turns stored words into a Value, mixes two Values by a
// weight in 1/256, and turns the last into a colour. A weight of 0 returns the first Value untouched.
#pragma once

#include "raster/addressing.hpp"
#include "raster/lane_texels.hpp"

namespace glassbox {

/// 8-bit channels stay integers, two to a word, and round at each step. Direct3D asks for no more.
template <class Real>
struct ByteMixer {
    struct Value {
        WordOf<Real> red_blue, green_alpha;
    };
    int channels;

    static constexpr int words() { return 1; }
    GLASSBOX_INLINE static Value read(const TexelWords<Real>& stored) {
        return {stored[0] & 0x00ff00ffU, odd_bytes(stored[0])};
    }
    GLASSBOX_INLINE static Value mix(const Value& a, const Value& b, const IntOf<Real>& weight) {
        return {lerp_byte_pairs(a.red_blue, b.red_blue, weight), lerp_byte_pairs(a.green_alpha, b.green_alpha, weight)};
    }
    GLASSBOX_INLINE Vec4<Real> color(const Value& value) const {
        return {from_unorm8(value.red_blue & 255U), from_unorm8(value.green_alpha & 255U),
                from_unorm8(value.red_blue >> 16), channels == 4 ? from_unorm8(value.green_alpha >> 16) : Real(1.0F)};
    }
};

/// Any format, decoded first: sRGB texels mix in linear light.
template <class Real>
struct ColorMixer {
    using Value = Vec4<Real>;
    const FormatInfo& format;

    GLASSBOX_INLINE int words() const { return format.is_depth() ? 1 : format.words; }
    GLASSBOX_INLINE Value read(const TexelWords<Real>& stored) const { return decode<Real>(format, stored); }
    GLASSBOX_INLINE Value mix(const Value& a, const Value& b, const IntOf<Real>& weight) const {
        const Real share = to_float(weight) * (1.0F / full_weight);
        const Value mixed = make_vector<4>([&](int i) -> Real { return a(i) + (b(i) - a(i)) * share; });
        return format.is_8_bit() ? mixed : select(weight == 0, a, mixed);  // 0 times infinity is not 0
    }
    GLASSBOX_INLINE static Vec4<Real> color(const Value& value) { return value; }
};

/// Percentage-closer filtering: each depth is compared first, and the answers are mixed.
template <class Real>
struct ShadowMixer {
    using Value = Real;
    Compare compare;
    IntOf<Real> reference;

    GLASSBOX_INLINE ShadowMixer(const FormatInfo& format, Compare how, const Real& depth) : compare(how) {
        // Only a float format can tell a reference outside [0, 1] from one at its end.
        const IntOf<Real> code = encode_depth(format, saturate(depth));
        const bool is_float = format.encoding == Encoding::depth_float;
        reference = is_float ? code + select(depth < 0.0F, -1, select(depth > 1.0F, 1, 0)) : code;
    }

    static constexpr int words() { return 1; }
    GLASSBOX_INLINE Value read(const TexelWords<Real>& stored) const {
        return select(passes(compare, reference, as_int(stored[0])), 1.0F, 0.0F);
    }
    GLASSBOX_INLINE static Value mix(const Value& a, const Value& b, const IntOf<Real>& weight) {
        return a + (b - a) * (to_float(weight) * (1.0F / full_weight));
    }
    GLASSBOX_INLINE static Vec4<Real> color(const Value& value) { return {value, Real(0.0F), Real(0.0F), Real(1.0F)}; }
};

}  // namespace glassbox
