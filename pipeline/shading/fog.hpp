// Fog. Each `..._fog` function gives the share of a surface's colour that survives the way to the eye.
#pragma once

#include "pipeline/shading/transforms.hpp"

namespace glassbox {

template <Number Real>
GLASSBOX_INLINE Real linear_fog(const Real& distance, float start, float end) {
    return saturate<Real>((end - distance) / (end - start));
}

/// The Beer-Lambert law: each step takes the same share of what is left.
template <Number Real>
GLASSBOX_INLINE Real exponential_fog(const Real& distance, float density) {
    return math::exp<Real>(-(distance * density));
}

/// Clearer nearby and thicker far off than real fog is.
template <Number Real>
GLASSBOX_INLINE Real exponential_squared_fog(const Real& distance, float density) {
    const Real optical_depth = distance * density;
    return math::exp<Real>(-(optical_depth * optical_depth));
}

/// Height fog thins as exp(-falloff * height). This is its mean along a ray between two heights, by integration.
template <Number Real>
GLASSBOX_INLINE Real mean_fog_density(const Given<Real>& eye_height, const Real& height, float falloff) {
    const Real at_lower_end = math::exp<Real>(min(-falloff * min(eye_height, height), 40.0F));
    const Real rise = falloff * abs(height - eye_height);
    // The quotient is 0/0 for a level ray, where its series takes over.
    return at_lower_end * select(rise > 0.01F, (1.0F - math::exp<Real>(-rise)) / rise, 1.0F - 0.5F * rise);
}

enum class FogMode : std::uint8_t { none, linear, exponential, exponential_squared };

struct Fog {
    FogMode mode = FogMode::none;
    Vector3f color = Vector3f::Constant(0.5F);
    /// For the exponential modes, per unit of distance.
    float density = 0.02F;
    /// For the linear mode.
    float start = 0, end = 100;
    /// Above 0, the fog is as given at y = `base_height`, and thinner by a factor e for each 1 / falloff above it.
    float height_falloff = 0, base_height = 0;
};

/// The share that survives between the eye and a point. The heights are their y in the world.
template <Number Real>
GLASSBOX_INLINE Real fog_factor(const Fog& fog, Real distance, float eye_height = 0, const Given<Real>& height = 0.0F) {
    if (fog.mode == FogMode::none) return 1.0F;
    if (fog.height_falloff > 0)
        distance *= mean_fog_density<Real>(eye_height - fog.base_height, height - fog.base_height, fog.height_falloff);
    if (fog.mode == FogMode::linear) return linear_fog(distance, fog.start, fog.end);
    if (fog.mode == FogMode::exponential) return exponential_fog(distance, fog.density);
    return exponential_squared_fog(distance, fog.density);
}

/// A pass that adds to an earlier one fogs towards black, or the fog's colour would be added twice.
template <class Real>
GLASSBOX_INLINE Vec3<Real> apply_fog(const Vec3<Real>& color, const Vector3f& fog_color, const Given<Real>& factor) {
    return mix(fog_color, color, factor);
}

}  // namespace glassbox
