// How a surface reflects light. Directions have length 1 and point away from the surface:
// N is the normal, L leads to the light, V to the viewer, and H lies halfway between L and V. NoL is N dot L.
#pragma once

#include "pipeline/shading/transforms.hpp"

namespace glassbox {

/// Lambert's cosine law: a slanted beam spreads over more of the surface.
template <Vector Normal, Vector ToLight>
GLASSBOX_INLINE auto lambert(const Normal& N, const ToLight& L) {
    return max(N.dot(L), 0.0F);
}

/// Valve's half-Lambert wraps the light round to the back, so that unlit sides keep their shape. Not physical.
template <Vector Normal, Vector ToLight>
GLASSBOX_INLINE auto half_lambert(const Normal& N, const ToLight& L) {
    const auto wrapped = N.dot(L) * 0.5F + 0.5F;
    return wrapped * wrapped;
}

/// Blinn's highlight (1977): 1 where the surface mirrors the light into the eye, and narrower as `shininess` grows.
template <class Real, Vector ToLight, Vector ToViewer>
GLASSBOX_INLINE Real blinn_phong(const Vec3<Real>& N, const ToLight& L, const ToViewer& V,
                                 const Given<Real>& shininess) {
    const Real NoH = N.dot(normalize(L + V));
    return select(N.dot(L) > 0.0F && NoH > 0.0F, math::pow(NoH, shininess), 0.0F);
}

/// The Blinn-Phong exponent whose highlight is as wide as that of this roughness (Walter et al. 2007), and back.
template <Number Real>
GLASSBOX_INLINE Real shininess_of_roughness(const Real& roughness) {
    const Real alpha = roughness * roughness;
    return 2.0F / (alpha * alpha) - 2.0F;
}
inline float roughness_of_shininess(float shininess) { return sqrt(sqrt(2 / (max(shininess, 0.0F) + 2))); }

/// What glass, plastic and paint reflect head on.
inline constexpr float dielectric_f0 = 0.04F;
/// A perfect mirror would show a point light as one infinitely bright point.
inline constexpr float least_roughness = 0.045F;

/// The Trowbridge-Reitz (GGX) distribution: how much of the microscopic surface faces along H. alpha = roughness^2.
template <Number Real>
GLASSBOX_INLINE Real D_GGX(const Real& NoH, const Given<Real>& alpha) {
    const Real alpha2 = alpha * alpha, cos2 = NoH * NoH;
    const Real spread = cos2 * alpha2 + max(1.0F - cos2, 0.0F);
    return select(NoH > 0.0F, alpha2 / (pi * spread * spread), 0.0F);
}

/// Smith's height-correlated masking and shadowing (Heitz 2014), divided by 4 NoL NoV.
template <Number Real>
GLASSBOX_INLINE Real V_SmithGGX(const Real& NoL, const Given<Real>& NoV, const Given<Real>& alpha) {
    const Real alpha2 = alpha * alpha;
    const Real masking = NoV * sqrt(alpha2 + (1.0F - alpha2) * NoL * NoL);
    const Real shadowing = NoL * sqrt(alpha2 + (1.0F - alpha2) * NoV * NoV);
    return 0.5F / max(masking + shadowing, 1e-7F);
}

/// Schlick's Fresnel term (1994): everything is a mirror at a grazing angle. `f0` is the share reflected head on.
template <Number Real>
GLASSBOX_INLINE Real F_Schlick(const Real& VoH, const Given<Real>& f0) {
    const Real grazing = 1.0F - VoH, squared = grazing * grazing;
    return f0 + (1.0F - f0) * (squared * squared * grazing);
}

/// A metal's reflection has its colour; any other is white and faint.
template <class Real>
GLASSBOX_INLINE Vec3<Real> reflectance_at_normal(const Vec3<Real>& base_color, const Given<Real>& metallic) {
    return mix(Vector3f::Constant(dielectric_f0).eval(), base_color, metallic);
}

/// The BRDF of glTF 2.0, appendix B. A light adds this times lambert(N, L) times its illuminance.
template <class Real, Vector ToLight, Vector ToViewer>
GLASSBOX_INLINE Vec3<Real> metallic_roughness_brdf(const Vec3<Real>& N, const ToLight& L, const ToViewer& V,
                                                   const Given<Vec3<Real>>& base_color, const Given<Real>& metallic,
                                                   const Given<Real>& roughness) {
    const Vec3<Real> H = normalize_or(L + V, N);
    const Real NoL = abs(N.dot(L)), NoV = abs(N.dot(V)), VoH = saturate<Real>(H.dot(V));
    const Real limited = max(roughness, least_roughness), alpha = limited * limited;

    const Real specular = D_GGX<Real>(N.dot(H), alpha) * V_SmithGGX(NoL, NoV, alpha);
    const Real diffuse = (1.0F - metallic) * (1.0F - F_Schlick(VoH, dielectric_f0)) * (1 / pi);
    const Vec3<Real> f0 = reflectance_at_normal(base_color, metallic);
    return make_vector<3>([&](int i) -> Real { return base_color(i) * diffuse + F_Schlick(VoH, f0(i)) * specular; });
}

/// The share of even light from all around that the specular lobe reflects: Karis's fit to the second half of his
/// split sum ("Physically Based Shading on Mobile", 2014).
template <class Real>
GLASSBOX_INLINE Vec3<Real> environment_brdf(const Vec3<Real>& f0, const Given<Real>& NoV,
                                            const Given<Real>& roughness) {
    const Real smooth = 1.0F - roughness;
    const Real grazing =
        min(smooth * smooth, math::exp2<Real>(-9.28F * NoV)) * smooth + (0.0425F - 0.0275F * roughness);
    const Real scale = 1.04F * (1.0F - grazing) - 0.572F * roughness;
    const Real bias = 1.04F * grazing + 0.022F * roughness - 0.04F;
    return make_vector<3>([&](int i) -> Real { return f0(i) * scale + bias; });
}

}  // namespace glassbox
