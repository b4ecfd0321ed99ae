// How much of a point or spot light arrives. `range` is where it has faded to nothing, and may be infinite.
#pragma once

#include "pipeline/shading/transforms.hpp"

namespace glassbox {

/// Keeps the inverse square law finite at the light itself, at any scale of scene.
inline constexpr float least_distance_squared = 1e-20F;

/// The inverse square law with the fade that KHR_lights_punctual recommends.
template <Number Real>
GLASSBOX_INLINE Real gltf_attenuation(const Real& distance_squared, float range = infinity) {
    const Real q = distance_squared * (1 / (range * range));
    return saturate<Real>(1.0F - q * q) / max(distance_squared, least_distance_squared);
}

/// Unity's Universal Render Pipeline squares that fade, and stops at the smallest normal half float.
template <Number Real>
GLASSBOX_INLINE Real urp_attenuation(const Real& distance_squared, float range) {
    const Real q = distance_squared * (1 / (range * range));
    const Real fade = saturate<Real>(1.0F - q * q);
    return fade * fade / max(distance_squared, 0x1p-14F);
}

/// The curve of Unity's built-in pipeline. It is 1 at the light, and depends only on the share of the range.
template <Number Real>
GLASSBOX_INLINE Real built_in_attenuation(const Real& distance_squared, float range) {
    const Real q = distance_squared * (1 / (range * range));
    return saturate<Real>((1.0F - q) / 0.36F) / (1.0F + 25.0F * q);
}

enum class Attenuation : std::uint8_t { gltf, urp, built_in };

template <Number Real>
GLASSBOX_INLINE Real distance_attenuation(Attenuation curve, const Real& distance_squared, float range) {
    switch (curve) {
        case Attenuation::urp: return urp_attenuation(distance_squared, range);
        case Attenuation::built_in: return built_in_attenuation(distance_squared, range);
        default: return gltf_attenuation(distance_squared, range);
    }
}

/// 1 inside the inner cone and 0 outside the outer, as in glTF and Unity. All three angles are from the axis.
template <Number Real>
GLASSBOX_INLINE Real spot_attenuation(const Real& cos_angle, float cos_inner, float cos_outer) {
    const Real inside = saturate<Real>((cos_angle - cos_outer) * (1 / max(cos_inner - cos_outer, 0.001F)));
    return inside * inside;
}

}  // namespace glassbox
