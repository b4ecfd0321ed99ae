// Turns a scene and a camera into ordinary passes, as a game engine's render pipeline does.
//
//     render(record_scene(scene, camera, {.samples = 4}).passes);
//     save_png(camera.target, "scene.png");
#pragma once

#include "pipeline/render/draw_context.hpp"
#include "pipeline/shading/tone_mapping.hpp"

namespace glassbox {

enum class RenderPath : std::uint8_t {
    /// A base pass with the main light, and an additive pass for each further light that reaches the node.
    forward,
    /// Opaque standard materials go into a G-buffer, and each light is a pass over it. The rest are drawn forward.
    deferred,
    /// All lights at each vertex, in one pass. No shadows, normal maps or occlusion maps.
    vertex_lit,
};

/// When the camera's depth texture is made. Only draws that come later can read it. A prepass draws the opaque
/// casters once more; the others copy sample 0 of the depth buffer.
enum class DepthTexture : std::uint8_t { none, prepass, after_opaques, after_transparents };

struct PipelineSettings {
    RenderPath path = RenderPath::forward;
    /// 1, 2, 4 or 8.
    int samples = 1;
    /// With any of these three the scene is drawn in half floats, and a last pass brings it to the target.
    ToneMapping tone_mapping = ToneMapping::none;
    float exposure = 1;
    /// That pass lays this under the picture, where a camera's background of alpha 0 shows. It keeps its colour
    /// exactly.
    Vector4f backdrop = Vector4f::Zero();
    ZOrder z_order = ZOrder::reversed;
    /// Looks the main light's shadow up once for each pixel, from a prepass, instead of in each opaque draw.
    bool screen_space_shadows = false;
    /// Fogs what is opaque in one pass, from its depth, instead of in each shader.
    bool fog_pass = false;

    DepthTexture depth_texture = DepthTexture::none;
    /// Implies a depth texture, after the opaques unless another time is given.
    bool depth_pyramid = false;
    bool depth_normals = false;
    bool motion_vectors = false;
};

/// The images hold their pictures once the passes have been rendered.
struct Recording {
    std::vector<Pass> passes;
    View view;
    CameraTextures textures = {};
    /// One for each of the scene's lights.
    std::vector<ShadowMap> shadow_maps = {};
    /// Every image that the pipeline made, by name, such as "depth-buffer" and "gbuffer-normal".
    std::map<std::string, Image, std::less<>> images = {};
};

/// For an animation, pass the last frame's Recording as `reuse`: its images are drawn into again, which is faster
/// than making new ones.
Recording record_scene(const Scene& scene, const Camera& camera, const PipelineSettings& settings = {},
                       const Recording* reuse = nullptr);

/// Grey pictures of what is hard to see raw. Each pass draws to a new image, its depth_stencil.image.
/// Eye depth / `white_depth`; and a shadow map's layers in a row, from 0 nearest to the light to 1 farthest or empty.
Pass show_depth(const Image& depth, const DepthPlanes& planes, float white_depth);
Pass show_shadow_map(const ShadowMap& map);

}  // namespace glassbox
