// Lights, and the settings of their shadows.
#pragma once

#include "pipeline/shading/lights.hpp"
#include "raster/texture.hpp"

namespace glassbox {

enum class LightType : std::uint8_t { directional, point, spot };
enum class ShadowFilter : std::uint8_t { none, hard, soft };

/// Nothing here is a length unless it says so: maps are fitted to the scene, and so the defaults suit any scale.
struct ShadowSettings {
    ShadowFilter filter = ShadowFilter::soft;
    /// See shadow_color().
    float strength = 1;
    Vector3f tint = Vector3f::Zero();
    /// Moves the receiving point towards the light, in texels of the map.
    float depth_bias = 1;
    /// Moves it along its normal. 1 is just enough to keep a flat surface from shadowing itself under the filter.
    float normal_bias = 1;
    /// The side of each map in texels. 0 suits the size of the picture.
    int resolution = 0;
    /// How many maps a directional light has, from 1 to 4, each for one slice of the view. 0 suits the scene.
    int cascades = 0;
    /// The eye depth at which a directional light's shadows have faded out.
    float distance = infinity;
};

struct Light {
    LightType type = LightType::directional;
    Vector3f position = Vector3f::Zero();
    /// The way that the light travels, of any length.
    Vector3f direction = {0, -1, 0};
    Vector3f color = Vector3f::Ones();
    /// In glTF's units: lux for a directional light, candela for the others. Under pi lux, white shows as white.
    float intensity = pi;
    float range = infinity;
    /// `built_in` needs a finite range.
    Attenuation attenuation = Attenuation::gltf;
    /// A spot's cones, from its axis.
    float inner_angle = 0, outer_angle = pi / 4;
    /// Multiplies the light by its colour and alpha. It just covers a spot's outer cone, is a cube map around a point
    /// light, and under a directional light is `cookie_size` wide and centred on `position`.
    std::optional<Texture> cookie = {};
    float cookie_size = 10;
    ShadowSettings shadows = {};
    std::string name = {};
};

}  // namespace glassbox
