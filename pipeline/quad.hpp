// Pixels are shaded in 2x2 quads, so that the difference between neighbours gives any value's derivative,
// and with it the size of a pixel on a texture. A fragment shader that wants this takes a Quad.
#pragma once

#include <vector>

#include "raster/texture.hpp"

namespace glassbox {

/// Plain floats cannot run four pixels in step. Instead each pixel notes here the values that it shares, and the
/// four are run again until the notes stop changing: by then each has seen its neighbours' true values.
struct QuadTape {
    std::vector<std::array<float, 4>> shared;
    bool changed = false;
};

/// All four pixels must reach each call together. Keep calls out of an `if` on a per-pixel value, or guard
/// them with quad.any().
template <class Real>
class Quad {
public:
    Quad() requires Laned<Real>
    = default;
    Quad(QuadTape& tape, int corner) : tape_(&tape), corner_(corner) {}

    /// The value at (0,0), (1,0), (0,1) and (1,1).
    GLASSBOX_INLINE std::array<Real, 4> corners(const Real& value) {
        if constexpr (Laned<Real>) {
            return {quad_corner<0>(value), quad_corner<1>(value), quad_corner<2>(value), quad_corner<3>(value)};
        } else {
            if (next_ == tape_->shared.size()) {
                tape_->shared.push_back({value, value, value, value});
                tape_->changed = true;
            }
            std::array<float, 4>& noted = tape_->shared[next_++];
            tape_->changed |= as_word(noted[corner_]) != as_word(value);
            noted[corner_] = value;
            return noted;
        }
    }

    /// The change from one pixel to the next in x, and in rows. The whole quad gets the same answer.
    template <class T>
    GLASSBOX_INLINE auto ddx(const T& value) {
        return difference<0, 1>(value);
    }
    template <class T>
    GLASSBOX_INLINE auto ddy(const T& value) {
        return difference<0, 2>(value);
    }
    /// Each row, or each column, gets its own answer.
    template <class T>
    GLASSBOX_INLINE auto ddx_fine(const T& value) {
        const auto upper = difference<0, 1>(value), lower = difference<2, 3>(value);
        return select((corner() & 2) == 0, upper, lower);
    }
    template <class T>
    GLASSBOX_INLINE auto ddy_fine(const T& value) {
        const auto left = difference<0, 2>(value), right = difference<1, 3>(value);
        return select((corner() & 1) == 0, left, right);
    }
    template <class T>
    GLASSBOX_INLINE auto fwidth(const T& value) {
        const auto across = ddx(value), down = ddy(value);
        return decltype(across)(abs(across) + abs(down));
    }

    /// True if any pixel of the quad needs a branch. It may be true for others too, so select() the results.
    GLASSBOX_INLINE bool any(const MaskOf<Real>& mask) {
        if constexpr (Laned<Real>) {
            return glassbox::any(mask);
        } else {
            return corners(select(mask, 1.0F, 0.0F)) != std::array<float, 4>{};
        }
    }

    /// Reads a texture at the mip level that suits the pixel's footprint.
    template <Vector V>
    GLASSBOX_INLINE Vec4<Real> sample(const Texture& texture, const V& at, const Real& lod_bias = 0.0F) {
        Lookup<Real> lookup(typename V::PlainObject(at), lod_bias);
        if (texture.needs_gradients()) {
            lookup.has_gradients = true;
            for (int i = 0; i < 3; ++i) {
                const bool given = i < V::RowsAtCompileTime;
                lookup.ddx(i) = given ? ddx(lookup.at(i)) : Real(0.0F);
                lookup.ddy(i) = given ? ddy(lookup.at(i)) : Real(0.0F);
            }
        }
        return texture.sample(lookup);
    }

private:
    GLASSBOX_INLINE IntOf<Real> corner() const {
        if constexpr (Laned<Real>) {
            return lane_numbers() & 3;
        } else {
            return corner_;
        }
    }

    template <int from, int to, class T>
    GLASSBOX_INLINE auto difference(const T& value) {
        if constexpr (Number<T>) {
            const std::array<Real, 4> at = corners(value);
            return Real(at[to] - at[from]);
        } else {
            typename T::PlainObject result;
            for (int i = 0; i < T::RowsAtCompileTime; ++i) result(i) = difference<from, to, Real>(value(i));
            return result;
        }
    }

    QuadTape* tape_ = nullptr;
    int corner_ = 0;
    std::size_t next_ = 0;
};

}  // namespace glassbox
