// The standard shader's lighting, put together from the formulas of pipeline/shading. Your own shaders can call it.
// Functions without a body here are compiled once, for float and for Lanes.
#pragma once

#include "pipeline/render/camera.hpp"
#include "pipeline/render/scene.hpp"
#include "pipeline/shading/shadows.hpp"

namespace glassbox {

/// All that lighting needs to know about one point, in world space.
template <class Real>
struct Surface {
    Vec3<Real> position, normal;
    /// Before any normal map, since shadows are cast by the mesh.
    Vec3<Real> mesh_normal = normal;
    Vec3<Real> base_color = Vec3<Real>::Constant(1.0F);
    Real alpha = 1.0F, metallic = 0.0F, roughness = 0.5F, occlusion = 1.0F;
    Vec3<Real> emission = Vec3<Real>::Constant(0.0F);
};

/// One layer of a shadow map: uv = offset + scale * (x, -y) in the map's space, divided by distance if in perspective.
struct ShadowLayer {
    float scale = 1;
    Vector2f offset = Vector2f::Constant(0.5F);
};

/// A layer for each slice of the view; one layer in perspective; or six, for the faces of a cube around the light.
enum class ShadowProjection : std::uint8_t { cascades, perspective, cube };

struct ShadowMap {
    /// Reversed Z. Without it the light casts no shadows.
    std::optional<Texture> texture = {};
    ShadowProjection projection = ShadowProjection::cascades;
    /// The light looks down -Z.
    Matrix4f world_to_map = Matrix4f::Identity();
    DepthPlanes planes = {};
    std::array<ShadowLayer, max_cascades> layers = {};
    std::array<float, max_cascades - 1> splits = {infinity, infinity, infinity};
    /// With screen-space shadows, the share lit at each pixel of the camera, which is read in place of the map.
    std::optional<Texture> collected = {};
};

/// A light, with what is worked out once a frame. The default gives no light.
struct PlacedLight {
    Light light = {.intensity = 0};
    Matrix4f world_to_light = Matrix4f::Identity();
    float cos_inner = 1, cos_outer = 0;
    ShadowMap shadow_map = {};
};
/// As yet without shadows.
PlacedLight place_light(const Light& light);

/// The share of the light that no caster stops, from 0 to 1.
template <class Real>
Real light_visibility(const PlacedLight& light, const View& view, const Vec3<Real>& position,
                      const Vec3<Real>& mesh_normal);

/// What the surface sends to the viewer: of one light, with its attenuation, cookie and shadow; and of the environment.
template <class Real>
Vec3<Real> direct_light(const Surface<Real>& surface, ShadingModel model, const PlacedLight& light, const View& view);
template <class Real>
Vec3<Real> ambient_light(const Surface<Real>& surface, ShadingModel model, const Environment& environment,
                         const View& view);

/// The share of a point's colour that fog leaves. As in Unity's URP, distance is eye depth past the near plane.
template <class Real>
GLASSBOX_INLINE Real fog_at(const Fog& fog, const View& view, const Vec3<Real>& position) {
    const Real distance = max(view.eye_depth(position) - view.planes.near, 0.0F);
    return fog_factor(fog, distance, view.position().y(), position.y());
}

/// The lighting of one draw. A shader that has this as a member can shade as the standard one does.
struct Lighting {
    View view;
    PlacedLight light = {};
    Environment environment = {};
    Fog fog = {};
    /// For a further light, which adds to what the base pass drew: no emission, no environment, and black fog.
    bool additive = false;

    template <class Real>
    Vec3<Real> shade(const Surface<Real>& surface, ShadingModel model = ShadingModel::metallic_roughness) const;
};

}  // namespace glassbox
