// The half of the standard shader that every path shares: from a mesh and a material to a Surface for each pixel.
// An `Output` is a struct whose operator() turns that Surface into what the pass stores.
#pragma once

#include "pipeline/render/draw_context.hpp"
#include "pipeline/shading/mapping.hpp"

namespace glassbox {

/// The uniforms of the standard vertex shaders. All find the clip position alike, so their depths are equal.
struct ObjectMatrices {
    Matrix4f to_world, to_clip;
    Matrix3f normal_to_world;
    /// -1 if the transform mirrors, which turns the bitangent round.
    float handedness;

    template <class Real>
    GLASSBOX_INLINE Vec4<Real> clip_position(const Vec3<Real>& position) const {
        return to_clip * vec4(position, 1.0F);
    }
    template <class Real>
    GLASSBOX_INLINE Vec3<Real> world_normal(const Vec3<Real>& normal) const {
        return normalize_or(normal_to_world * normal, normal);
    }
    template <class Real>
    GLASSBOX_INLINE StandardVaryings<Real> varyings(const StandardVertex<Real>& in) const {
        const Vec3<Real> along = in.tangent.template head<3>();
        const Vec4<Real> tangent =
            vec4(normalize_or(transform_direction(to_world, along), along), in.tangent.w() * handedness);
        return {clip_position(in.position),
                transform_point(to_world, in.position),
                world_normal(in.normal),
                in.uv,
                tangent,
                in.color,
                in.uv1};
    }
};
ObjectMatrices matrices_of(const DrawContext& draw);

/// Multiplies the surface by each map that the material has.
template <class Real>
void apply_maps(Surface<Real>& surface, const SurfaceInputs& inputs, const Vec2<Real>& uv, const Vec2<Real>& uv1,
                const Vec4<Real>& tangent, Quad<Real>& quad);

template <class Real>
GLASSBOX_INLINE Vec2<Real> map_uv(const TextureMap& map, const Vec2<Real>& uv, const Vec2<Real>& uv1) {
    return transform_uv(map.uv_set == 0 ? uv : uv1, map.tiling, map.offset, map.rotation);
}

/// Only what a fragment shader names is interpolated, so a draw takes the smallest of these that will do.
template <class Real>
struct PlainPoint {
    Vec3<Real> world_position, normal;
    MaskOf<Real> front_facing;
};
template <class Real>
struct ColoredPoint {
    Vec3<Real> world_position, normal;
    Vec4<Real> color;
    MaskOf<Real> front_facing;
};
template <class Real>
struct TexturedPoint {
    Vec3<Real> world_position, normal;
    Vec2<Real> uv;
    MaskOf<Real> front_facing;
};
template <class Real>
struct DetailedPoint {
    Vec3<Real> world_position, normal;
    Vec2<Real> uv, uv1;
    Vec4<Real> tangent, color;
    MaskOf<Real> front_facing;
};

/// A back face is lit as the front of a surface that faces the other way.
template <class Real, template <class> class Point>
GLASSBOX_INLINE Surface<Real> surface_without_maps(const SurfaceInputs& inputs, const Point<Real>& in) {
    Vec4<Real> color = broadcast<Real>(inputs.base_color);
    if constexpr (requires { in.color; }) color = color.cwiseProduct(max(in.color, 0.0F));
    const Vec3<Real> N = normalize_or(in.normal, Vector3f(0, 1, 0)) * select(in.front_facing, 1.0F, -1.0F);
    return {in.world_position,        N,         N,
            color.template head<3>(), color.w(), inputs.metallic,
            inputs.roughness,         1.0F,      broadcast<Real>(inputs.emission)};
}

template <class Real, template <class> class Point>
GLASSBOX_INLINE Surface<Real> surface_with_maps(const SurfaceInputs& inputs, const Point<Real>& in, Quad<Real>& quad) {
    Surface<Real> surface = surface_without_maps(inputs, in);
    if constexpr (requires { in.tangent; }) {
        apply_maps<Real>(surface, inputs, in.uv, in.uv1, in.tangent * select(in.front_facing, 1.0F, -1.0F), quad);
    } else {
        apply_maps<Real>(surface, inputs, in.uv, in.uv, Vec4<Real>::Constant(0.0F), quad);
    }
    return surface;
}

/// This one takes no Quad, so the pixels of small triangles can be packed together.
template <class Output, template <class> class Point>
struct UntexturedShader {
    SurfaceInputs surface;
    Output output;

    template <class Real>
    GLASSBOX_INLINE auto operator()(const Point<Real>& in) const {
        return output(surface_without_maps(surface, in));
    }
};

template <class Output, template <class> class Point>
struct TexturedShader {
    SurfaceInputs surface;
    Output output;

    template <class Real>
    GLASSBOX_INLINE auto operator()(const Point<Real>& in, Quad<Real>& quad) const {
        return output(surface_with_maps(surface, in, quad));
    }
};

template <class Real>
struct CutoutColor {
    Vec4<Real> color;
    MaskOf<Real> discard;
};
template <class Real>
GLASSBOX_INLINE CutoutColor<Real> with_discard(const Vec4<Real>& color, const MaskOf<Real>& discard) {
    return {color, discard};
}

/// Only this one discards, which keeps the depth test from running before it.
template <class Output>
struct CutoutShader {
    SurfaceInputs surface;
    Output output;

    template <class Real>
    GLASSBOX_INLINE auto operator()(const DetailedPoint<Real>& in, Quad<Real>& quad) const {
        const Surface<Real> point = surface_with_maps(surface, in, quad);
        return with_discard<Real>(output(point), point.alpha < surface.alpha_cutoff);
    }
};

/// Which of the shaders above a material needs.
enum class SurfaceDetail : std::uint8_t { plain, colored, textured, detailed, cutout };
SurfaceDetail detail_of(const SurfaceInputs& inputs, bool has_colors);
bool has_vertex_colors(const Mesh& mesh);

/// The standard vertex shader, or a shorter one if the fragment shader needs only position, normal and uv.
ShaderPointer vertex_shader_for(const DrawContext& draw, SurfaceDetail detail);

template <class Output>
ShaderPointer surface_shader(SurfaceDetail detail, const SurfaceInputs& inputs, const Output& output) {
    const auto made = [](const auto& code) { return make_shader<Stage::fragment>(code); };
    switch (detail) {
        case SurfaceDetail::plain: return made(UntexturedShader<Output, PlainPoint>{inputs, output});
        case SurfaceDetail::colored: return made(UntexturedShader<Output, ColoredPoint>{inputs, output});
        case SurfaceDetail::textured: return made(TexturedShader<Output, TexturedPoint>{inputs, output});
        case SurfaceDetail::detailed: return made(TexturedShader<Output, DetailedPoint>{inputs, output});
        default: return made(CutoutShader<Output>{inputs, output});
    }
}

template <class Output>
Program surface_program(const DrawContext& draw, const SurfaceInputs& inputs, const Output& output) {
    const SurfaceDetail detail = detail_of(inputs, has_vertex_colors(draw.node.mesh));
    return {vertex_shader_for(draw, detail), surface_shader(detail, inputs, output)};
}

/// These two are for an Output that needs only the mesh's position and normal. They read no map but a cutout's alpha.
template <class Output>
Program cutout_program(const DrawContext& draw, const SurfaceInputs& inputs, const Output& output) {
    const SurfaceInputs alpha_only = {
        .base_color = inputs.base_color, .base_color_map = inputs.base_color_map, .alpha_cutoff = inputs.alpha_cutoff};
    return {standard_vertex_shader(draw), make_shader<Stage::fragment>(CutoutShader<Output>{alpha_only, output})};
}
template <class Output>
Program geometry_program(const DrawContext& draw, const SurfaceInputs& inputs, const Output& output) {
    if (inputs.alpha_mode == AlphaMode::mask) return cutout_program(draw, inputs, output);
    return {vertex_shader_for(draw, SurfaceDetail::plain),
            make_shader<Stage::fragment>(UntexturedShader<Output, PlainPoint>{{}, output})};
}

}  // namespace glassbox
