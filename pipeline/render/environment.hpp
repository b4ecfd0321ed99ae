// The light that reaches a scene from all around, and the sky behind it.
#pragma once

#include "pipeline/schedule/renderer.hpp"
#include "pipeline/shading/ambient.hpp"

namespace glassbox {

/// Three colours, black by default, or a panorama: see make_environment().
struct Environment {
    SkyGradient gradient = {};
    float intensity = 1;

    /// What the skybox shows.
    std::optional<Texture> panorama = {};
    /// A cube map whose levels are the panorama as surfaces reflect it, from roughness 0 to 1.
    std::optional<Texture> reflections = {};
    Harmonics diffuse = {};
};

/// From an equirectangular picture in linear light, such as an .hdr file. This blurs it at once, with passes of its
/// own, so keep the result.
Environment make_environment(const Image& panorama, const RenderOptions& options = {});

}  // namespace glassbox
