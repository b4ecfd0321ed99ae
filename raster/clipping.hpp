// Clipping, in homogeneous space and before the division by w, which would fold what is behind the eye into view.
// The sides are not the viewport's but those of a wide guard band, so that few triangles need cutting at all.
#pragma once

#include <span>

#include "raster/setup.hpp"

namespace glassbox {

/// A bit for each way in which a vertex can be outside.
enum Outside : std::int32_t {
    before_near = 1,
    beyond_far = 2,
    past_low_x = 4,
    past_high_x = 8,
    past_low_y = 16,
    past_high_y = 32,
    behind_eye = 64,
    not_finite = 128,
    /// And the next seven bits: a negative clip distance. The eight after those: a negative cull distance.
    first_clip_distance = 256,
    first_cull_distance = 65536,
};

struct ClipVolume {
    /// The guard band in NDC.
    Vector2f low, high;
    /// NDC z of the near plane: -1 or 0.
    float near = -1;
    bool clips_depth = true;

    ClipVolume() = default;
    ClipVolume(const ViewportTransform& viewport, float near_z, bool clip_depth)
        : near(near_z), clips_depth(clip_depth) {
        for (int axis = 0; axis < 2; ++axis) {
            const float from = (guard_band_low - viewport.offset(axis)) / viewport.scale(axis);
            const float to = (guard_band_high - viewport.offset(axis)) / viewport.scale(axis);
            low(axis) = min(from, to);
            high(axis) = max(from, to);
        }
    }

    template <class Real>
    GLASSBOX_INLINE IntOf<Real> outcode(const Vec4<Real>& clip_position) const {
        const Real &x = clip_position.x(), &y = clip_position.y(), &z = clip_position.z(), &w = clip_position.w();
        IntOf<Real> code = select(x < low.x() * w, +past_low_x, 0) | select(x > high.x() * w, +past_high_x, 0) |
                           select(y < low.y() * w, +past_low_y, 0) | select(y > high.y() * w, +past_high_y, 0) |
                           select(w > 0.0F, 0, +behind_eye);
        if (clips_depth) code |= select(z < near * w, +before_near, 0) | select(z > w, +beyond_far, 0);
        return code | select(is_finite(x) && is_finite(y) && is_finite(z) && is_finite(w), 0, +not_finite);
    }
};

/// A corner of a clipped primitive. Doubles have the range for products of any two floats, and hold them exactly.
struct ClipVertex {
    std::array<double, 4> position;
    /// Its varyings are this mix of the original vertices'.
    std::array<double, 3> weights;
};

/// Each plane can add one corner to a convex polygon; the rest is room for rounding to dent it.
struct ClipPolygon {
    std::array<ClipVertex, 24> corner;
    int count = 0;
};

/// Cuts a triangle or a line down to what is inside the volume and has no negative clip distance.
/// `distances` has the clip distances of the three original vertices, plane by plane.
ClipPolygon clip(ClipPolygon polygon, const ClipVolume& volume, std::span<const std::array<float, 3>> distances);

}  // namespace glassbox
