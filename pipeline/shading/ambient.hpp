// Light that comes from all around. Each function gives the radiance that a white matt surface, or a mirror, shows.
#pragma once

#include "pipeline/shading/transforms.hpp"

namespace glassbox {

/// Unity's gradient ambient: three colours, from straight up to straight down. A glow, such as a window or a
/// photographer's soft box, makes one side brighter than the other.
struct SkyGradient {
    Vector3f sky = Vector3f::Zero(), horizon = sky, ground = horizon;
    /// What it adds to a white matt surface that faces it, and the unit vector towards it.
    Vector3f glow = Vector3f::Zero(), glow_direction = Vector3f::UnitY();
};

/// The gradient in a unit direction. At `blur` 0 the ground begins sharply, as a mirror shows it; at 1 the colours
/// are spread as on a matt surface. The shapes are chosen by eye.
template <class Real>
GLASSBOX_INLINE Vec3<Real> gradient_radiance(const SkyGradient& gradient, const Vec3<Real>& direction,
                                             const Given<Real>& blur) {
    const Real &y = direction.y(), sharp_sky = saturate(y);
    const Real skyward = mix(sharp_sky * (2.0F - sharp_sky), 0.4F + 0.4F * y, blur);
    const Real above = saturate<Real>(0.5F + y / (0.04F + 1.96F * blur));
    // The glow's spot dims as it widens, so that it gives the same light in all.
    const Real narrowness = 1.0F / (0.3F + 1.7F * blur);
    const Real inside = saturate<Real>(1.0F - (1.0F - direction.dot(gradient.glow_direction)) * narrowness);
    return mix(gradient.ground, mix(gradient.horizon, gradient.sky, skyward), above) +
           gradient.glow * (inside * inside * 2.0F * narrowness);
}

/// The first nine spherical harmonics at a unit direction, without their constant factors.
template <class Real>
GLASSBOX_INLINE std::array<Real, 9> harmonic_basis(const Vec3<Real>& direction) {
    const Real &x = direction.x(), &y = direction.y(), &z = direction.z();
    return {1.0F, x, y, z, x * y, y * z, x * z, 3.0F * z * z - 1.0F, x * x - y * y};
}

/// A matt surface blurs its surroundings so much that nine colours describe them (Ramamoorthi and Hanrahan 2001).
using Harmonics = std::array<Vector3f, 9>;

/// Adds the light that comes from a small solid angle around `direction`.
inline void add_to_harmonics(Harmonics& harmonics, const Vector3f& direction, const Vector3f& radiance,
                             float solid_angle) {
    // Each harmonic's constant squared, in units of 1 / (4 pi), times its band's share of the cosine lobe.
    constexpr float weights[] = {1, 2, 2, 2, 15 / 4.0F, 15 / 4.0F, 15 / 4.0F, 5 / 16.0F, 15 / 16.0F};
    const std::array<float, 9> basis = harmonic_basis(direction);
    for (std::size_t i = 0; i < basis.size(); ++i)
        harmonics[i] += radiance * (basis[i] * weights[i] * solid_angle / (4 * pi));
}

template <class Real>
GLASSBOX_INLINE Vec3<Real> harmonic_radiance(const Harmonics& harmonics, const Vec3<Real>& normal) {
    const std::array<Real, 9> basis = harmonic_basis(normal);
    Vec3<Real> sum = broadcast<Real>(harmonics[0]);
    for (std::size_t i = 1; i < basis.size(); ++i) sum += harmonics[i] * basis[i];
    return max(sum, 0.0F);
}

}  // namespace glassbox
