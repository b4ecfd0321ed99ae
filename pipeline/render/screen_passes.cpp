// The pipeline's shaders that cover the screen: the skybox, fog from depth, tone mapping, and views of depth.
#include "pipeline/render/blit.hpp"
#include "pipeline/render/recorder.hpp"
#include "pipeline/shading/mapping.hpp"
#include "raster/error.hpp"

namespace glassbox {
namespace {

struct Skybox {
    Environment environment;
    View view;

    template <class Real>
    GLASSBOX_INLINE Vec4<Real> operator()(const ScreenPoint<Real>& in) const {
        const Vec3<Real> direction = normalize(view.ray_through(in.uv));
        const Vec3<Real> radiance =
            environment.panorama
                ? Vec3<Real>(environment.panorama->sample_level(equirectangular_uv(direction)).template head<3>())
                : gradient_radiance<Real>(environment.gradient, direction, 0.0F);
        return vec4(radiance * environment.intensity, 1.0F);
    }
};

/// Gives the fog's colour, and as alpha how much of it to blend in. Like fog in a shader, it leaves the sky alone.
struct FogFromDepth {
    Texture depth;
    int sample;
    Fog fog;
    View view;

    template <class Real>
    GLASSBOX_INLINE Vec4<Real> operator()(const ScreenPoint<Real>& in) const {
        const Real raw = in.fetch(depth, sample).x();
        const Vec3<Real> position = view.world_position(in.uv, linear_eye_depth(raw, view.planes));
        return vec4(broadcast<Real>(fog.color),
                    select(raw == view.far_depth(), 0.0F, 1.0F - fog_at(fog, view, position)));
    }
};

struct ToneMap {
    Texture source;
    ToneMapping curve;
    float exposure;
    Vector4f backdrop;

    template <class Real>
    GLASSBOX_INLINE Vec4<Real> operator()(const ScreenPoint<Real>& in) const {
        const Vec4<Real> texel = in.fetch(source);
        const Vec3<Real> color = clamp(texel.template head<3>(), 0.0F, largest_half) * exposure;
        return vec4(tone_map(color, curve), texel.w()) + backdrop * (1.0F - saturate(texel.w()));
    }
};

template <class Real>
struct ShownDepth {
    Real depth;
};

/// Lays an image's layers side by side. Each shows (eye depth - from) / (to - from).
struct ShowDepth {
    Texture depth;
    DepthPlanes planes;
    float from, to;

    template <class Real>
    GLASSBOX_INLINE ShownDepth<Real> operator()(const ScreenPoint<Real>& in) const {
        const float width = to_float(depth.image.width());
        const Real layer = floor(in.position.x() / width);
        const Real raw = depth
                             .fetch(truncate_to_int(in.position.x() - layer * width), truncate_to_int(in.position.y()),
                                    truncate_to_int(layer))
                             .x();
        return {saturate<Real>((linear_eye_depth(raw, planes) - from) / (to - from))};
    }
};

Pass show_layers(const Image& depth, const DepthPlanes& planes, float from, float to, const std::string& name) {
    const Image grey({.format = Format::depth32float,
                      .width = depth.width() * depth.info().layers,
                      .height = depth.height(),
                      .name = name});
    const ShaderPointer shader = make_shader<Stage::fragment>(ShowDepth{screen_texture(depth), planes, from, to});
    return {"show " + name, scene_convention, {}, {grey}, {screen_draw(shader, {.depth_compare = Compare::always})}};
}

}  // namespace

void record_skybox(Recorder& recorder) {
    const Skybox shader{recorder.scene.environment, recorder.view()};
    recorder.scene_pass().draws.push_back(background_draw(make_shader<Stage::fragment>(shader), recorder.view()));
}

void record_fog_pass(Recorder& recorder) {
    Pass pass{.color = {recorder.take_color()}};
    for (int sample = 0; sample < recorder.settings.samples; ++sample) {
        const FogFromDepth shader{screen_texture(recorder.depth.image), sample, recorder.scene.fog, recorder.view()};
        const State state = {
            .sample_mask = static_cast<std::uint8_t>(1 << sample), .blend = blend_over, .write_mask = write_rgb};
        pass.draws.push_back(screen_draw(make_shader<Stage::fragment>(shader), state));
    }
    recorder.add(std::move(pass), "fog");
}

void record_tone_mapping(Recorder& recorder, const Image& source) {
    const PipelineSettings& settings = recorder.settings;
    const ToneMap shader{screen_texture(source), settings.tone_mapping, settings.exposure, settings.backdrop};
    recorder.add(blit(recorder.camera.target, shader), "tone mapping");
}

Pass show_depth(const Image& depth, const DepthPlanes& planes, float white_depth) {
    return show_layers(depth, planes, 0, white_depth, "depth");
}

Pass show_shadow_map(const ShadowMap& map) {
    if (!map.texture) fail("there is no shadow map to show: the light has no shadows, or nothing casts one");
    return show_layers(map.texture->image, map.planes, map.planes.near, map.planes.far, "shadow-map");
}

}  // namespace glassbox
