// Randomness that is a function of its input: the same on every machine, and in any order of asking.
#pragma once

#include "raster/vector.hpp"

namespace glassbox {

/// Each bit of the result depends on every bit of `x`. The constants are those of MurmurHash3's last step.
template <class Word>
GLASSBOX_INLINE Word hash_bits(Word x) {
    x = (x ^ (x >> 16)) * 0x85ebca6bU;
    x = (x ^ (x >> 13)) * 0xc2b2ae35U;
    return x ^ (x >> 16);
}

/// Evenly spread over [0, 1). For several numbers about one thing, keep `index` and vary `stream`.
template <class Int>
GLASSBOX_INLINE RealOf<Int> random_unit(const Int& index, const std::type_identity_t<Int>& stream = 0) {
    using Word = WordOf<Int>;
    const Word bits = hash_bits<Word>(as_word(index) + hash_bits<Word>(as_word(stream) + 0x9e3779b9U));
    return to_float(as_int(bits >> 8)) * 0x1p-24F;
}

inline float random_between(float low, float high, int index, int stream = 0) {
    return mix(low, high, random_unit(index, stream));
}

/// From 0 to 1: a random value at each whole-numbered point, and a smooth blend between them.
template <class Real>
Real value_noise(const Vec3<Real>& point) {
    using Int = IntOf<Real>;
    const auto cell = [&](int axis) { return truncate_to_int(clamp<Real>(floor(point(axis)), -1e6F, 1e6F)); };
    const auto share = [&](int axis) { return smoothstep<Real>(0.0F, 1.0F, fract(point(axis))); };
    const Int x = cell(0), y = cell(1), z = cell(2);
    const Real across = share(0), up = share(1), deep = share(2);

    const auto row = [&](int dy, int dz) -> Real {
        const Int stream = (y + dy) + (z + dz) * 1021;
        return mix(random_unit<Int>(x, stream), random_unit<Int>(x + 1, stream), across);
    };
    return mix(mix(row(0, 0), row(1, 0), up), mix(row(0, 1), row(1, 1), up), deep);
}

/// From 0 to 1: layers of that noise, each twice as fine and half as strong as the one before.
template <class Real>
Real fractal_noise(Vec3<Real> point, int octaves = 3) {
    Real sum = 0.0F;
    float strength = 1, total = 0;
    for (int octave = 0; octave < octaves; ++octave, strength /= 2) {
        sum += value_noise(point) * strength;
        total += strength;
        point = point * 2.0F + Vector3f(0.37F, 0.61F, 0.19F);  // so that the layers' grids do not line up
    }
    return sum / total;
}

}  // namespace glassbox
