#include "tests/bench/twins.hpp"

#include "raster/error.hpp"

namespace glassbox::bench {
namespace {

// ---- Vertex and geometry shaders ----

struct MeshVert {
    template <class Real>
    struct In {
        Vec3<Real> position, normal;
        Vec2<Real> texcoord;
    };
    template <class Real>
    struct Out {
        Vec4<Real> position;
        Vec3<Real> world_position, world_normal;
        Vec2<Real> uv;
    };
    Matrix4f model, view_projection;

    template <class Real>
    Out<Real> operator()(const In<Real>& in) const {
        const Vec4<Real> world = model * vec4(in.position, 1.0F);
        return {view_projection * world, world.template head<3>(), model.topLeftCorner<3, 3>() * in.normal,
                in.texcoord};
    }
};

struct ScreenVert {
    template <class Real>
    struct In {
        Vec2<Real> corner;
    };
    template <class Real>
    struct Out {
        Vec4<Real> position;
        Vec2<Real> uv;
    };

    template <class Real>
    Out<Real> operator()(const In<Real>& in) const {
        return {{in.corner.x(), in.corner.y(), Real(0.5F), Real(1.0F)}, in.corner * 0.5F + Vector2f(0.5F, 0.5F)};
    }
};

/// A position and a heading.
template <class Real>
struct Blade {
    Vec4<Real> blade;
};

struct GrassVert {
    template <class Real>
    Blade<Real> operator()(const Blade<Real>& root) const {
        return root;
    }
};

struct GrassGeom {
    template <class Real>
    struct Out {
        Vec4<Real> position, color;
    };
    Matrix4f view_projection;

    template <class Real>
    void operator()(const std::array<Blade<Real>, 1>& in, TriangleStrips<Out<Real>, 7>& strip) const {
        const Vec4<Real>& blade = in[0].blade;
        const Vec3<Real> side(math::cos(blade.w()), Real(0.0F), math::sin(blade.w()));
        const Vec3<Real> lean(-side.z(), Real(0.0F), side.x());
        for (int i = 0; i < 7; ++i) {
            const float t = to_float(i / 2) / 3.0F;
            const Vec3<Real> at = blade.template head<3>() + side * (to_float(i % 2) - 0.5F) * 0.06F * (1.0F - t) +
                                  lean * 0.25F * t * t + Vector3f(0.0F, 0.6F * t, 0.0F);
            const Vector3f green = mix(Vector3f(0.02F, 0.15F, 0.02F), Vector3f(0.5F, 0.85F, 0.2F), t);
            strip.emit({view_projection * vec4(at, 1.0F), vec4(green, 1.0F).cast<Real>()});
        }
    }
};

// ---- What the fragment shaders read ----

template <class Real>
struct Nothing {};
template <class Real>
struct Textured {
    Vec2<Real> uv;
};
template <class Real>
struct Lit {
    Vec3<Real> world_position, world_normal;
};
template <class Real>
struct LitAndTextured {
    Vec3<Real> world_position, world_normal;
    Vec2<Real> uv;
};

// ---- Fragment shaders ----

struct DepthFrag {
    template <class Real>
    void operator()(const Nothing<Real>& /*in*/) const {}
};

struct SolidFrag {
    Vector4f tint;

    template <class Real>
    Vec4<Real> operator()(const Nothing<Real>& /*in*/) const {
        return tint.cast<Real>();
    }
};

struct ColorFrag {
    template <class Real>
    struct In {
        Vec4<Real> color;
    };

    template <class Real>
    Vec4<Real> operator()(const In<Real>& in) const {
        return in.color;
    }
};

struct UnlitFrag {
    Texture albedo;
    Vector4f tint;

    template <class Real>
    Vec4<Real> operator()(const Textured<Real>& in, Quad<Real>& quad) const {
        return quad.sample(albedo, in.uv).cwiseProduct(tint);
    }
};

struct PhongFrag {
    Vector4f tint;
    Vector3f eye, to_light;

    template <class Real>
    Vec4<Real> operator()(const Lit<Real>& in) const {
        const Vec3<Real> n = normalize(in.world_normal);
        const Vec3<Real> halfway = normalize(to_light + normalize(eye - in.world_position));
        const Real specular = math::pow(max(n.dot(halfway), 0.0F), 32.0F);
        const Real diffuse = 0.15F + 0.85F * max(n.dot(to_light), 0.0F);
        return vec4(tint.head<3>() * diffuse + Vec3<Real>::Constant(0.4F * specular), tint.w());
    }
};

struct CutoutFrag {
    template <class Real>
    struct In {
        Vec3<Real> world_normal;
        Vec2<Real> uv;
        MaskOf<Real> front_facing;
    };
    template <class Real>
    struct Out {
        Vec4<Real> color;
        MaskOf<Real> discard;
    };
    Texture albedo;
    Vector4f tint;
    Vector3f to_light;

    template <class Real>
    Out<Real> operator()(const In<Real>& in, Quad<Real>& quad) const {
        const Vec4<Real> leaf = quad.sample(albedo, in.uv).cwiseProduct(tint);
        const Vec3<Real> n = normalize(select(in.front_facing, in.world_normal, -in.world_normal));
        return {vec4(leaf.template head<3>() * (n.dot(to_light) * 0.5F + 0.5F), 1.0F), leaf.w() < 0.5F};
    }
};

struct ShadowedFrag {
    Texture albedo, shadow_map;
    Matrix4f world_to_shadow;
    Vector4f tint;
    Vector3f eye, to_light;
    /// Colour and density.
    Vector4f fog;
    float shadow_texel;

    template <class Real>
    Vec4<Real> operator()(const LitAndTextured<Real>& in, Quad<Real>& quad) const {
        const Vec4<Real> at = world_to_shadow * vec4(in.world_position, 1.0F);
        Real lit = 0.0F;
        for (int i = 0; i < 4; ++i) {
            const Vector2f offset = Vector2f(to_float(i & 1) - 0.5F, to_float(i >> 1) - 0.5F) * shadow_texel;
            lit += 0.25F * shadow_map.sample_compare(at.template head<2>() + offset, at.z());
        }
        const Real diffuse = max(normalize(in.world_normal).dot(to_light), 0.0F);
        const Vec3<Real> color =
            quad.sample(albedo, in.uv).template head<3>().cwiseProduct(tint.head<3>()) * (0.3F + 0.7F * diffuse * lit);
        const Vec3<Real> to_eye = eye - in.world_position;
        const Real thickness = fog.w() * sqrt(to_eye.dot(to_eye));
        return vec4(mix(fog.head<3>(), color, math::exp(-thickness * thickness)), 1.0F);
    }
};

struct PbrFrag {
    Texture albedo, normal_map, metal_rough;
    Vector3f eye;
    std::array<Vector3f, 4> light_position, light_color;

    template <class Real>
    Vec3<Real> mapped_normal(const LitAndTextured<Real>& in, Quad<Real>& quad) const {
        const Vec3<Real> n = normalize(in.world_normal);
        const Vec3<Real> t = normalize(Vec3<Real>(n.z() + 1e-4F, Real(0.0F), -n.x()));
        const Vec3<Real> bump = quad.sample(normal_map, in.uv).template head<3>() * 2.0F - Vector3f::Ones();
        return normalize(t * bump.x() + n.cross(t) * bump.y() + n * bump.z());
    }

    template <class Real>
    Vec4<Real> operator()(const LitAndTextured<Real>& in, Quad<Real>& quad) const {
        const Vector3f one = Vector3f::Ones();
        const Vec3<Real> base = quad.sample(albedo, in.uv).template head<3>();
        const Vec4<Real> material = quad.sample(metal_rough, in.uv);
        const Real& metallic = material.z();
        const Real alpha = max(material.y() * material.y(), 0.08F), a2 = alpha * alpha;
        const Vec3<Real> n = mapped_normal(in, quad), v = normalize(eye - in.world_position);
        const Vec3<Real> f0 = mix(Vector3f::Constant(0.04F), base, metallic);
        const Real nv = max(n.dot(v), 1e-3F);

        Vec3<Real> color = 0.03F * base;
        for (int i = 0; i < 4; ++i) {
            const Vec3<Real> offset = light_position[i] - in.world_position, l = normalize(offset),
                             h = normalize(l + v);
            const Real nl = max(n.dot(l), 0.0F), nh = max(n.dot(h), 0.0F);
            const Real d = nh * nh * (a2 - 1.0F) + 1.0F;
            const Real visibility =
                1.0F / ((nl + sqrt(a2 + (1.0F - a2) * nl * nl)) * (nv + sqrt(a2 + (1.0F - a2) * nv * nv)));
            const Vec3<Real> fresnel = f0 + (one - f0) * math::pow(1.0F - saturate(v.dot(h)), 5.0F);
            const Vec3<Real> brdf = ((one - fresnel) * (1.0F - metallic)).cwiseProduct(base) / pi +
                                    fresnel * visibility * a2 / (pi * d * d);
            color += (brdf * nl).cwiseProduct(light_color[i]) / offset.dot(offset);
        }
        return vec4(color.cwiseQuotient(one + color), 1.0F);
    }
};

struct GbufferFrag {
    template <class Real>
    struct Out {
        Vec4<Real> base, depth_normal;
    };
    Matrix4f view;
    float far;
    Vector4f tint;

    template <class Real>
    Out<Real> operator()(const Lit<Real>& in) const {
        const Vec3<Real> n = normalize(view.topLeftCorner<3, 3>() * in.world_normal);
        const Vec4<Real> seen = view * vec4(in.world_position, 1.0F);
        const Vec2<Real> depth = fract(Vector2f(1.0F, 255.0F) * -seen.z() / far);
        const Vec2<Real> plane = n.template head<2>() / (n.z() + 1.0F) / 1.7777F * 0.5F + Vector2f(0.5F, 0.5F);
        return {tint.cast<Real>(), {plane.x(), plane.y(), depth.x() - depth.y() / 255.0F, depth.y()}};
    }
};

struct OutlineFrag {
    Texture base, depth_normal;
    Vector2f texel;

    template <class Real>
    Vec4<Real> operator()(const Textured<Real>& in, Quad<Real>& quad) const {
        const auto decode = [&](float x, float y) -> Vec4<Real> {
            const Vec4<Real> code = quad.sample(depth_normal, in.uv + Vector2f(x, y).cwiseProduct(texel));
            const Vec2<Real> plane = (code.template head<2>() * 2.0F - Vector2f::Ones()) * 1.7777F;
            const Real g = 2.0F / (plane.dot(plane) + 1.0F);
            return {g * plane.x(), g * plane.y(), g - 1.0F, code.z() + code.w() / 255.0F};
        };
        const Vec4<Real> here = decode(0, 0);
        const Vec4<Real> change = abs(decode(1, 1) - decode(-1, -1)) + abs(decode(1, -1) - decode(-1, 1));
        const Real edge = smoothstep(0.3F, 0.9F, change.dot(Vector4f(1, 1, 1, 20)));
        const Real light = 0.6F + 0.4F * here.template head<3>().dot(Vector3f(0.5F, 0.7F, 0.5F));
        const Vec3<Real> color = quad.sample(base, in.uv).template head<3>() * light * (1.0F - edge);
        return vec4(mix(Vector3f(0.8F, 0.85F, 0.9F), color, saturate((1.0F - here.w()) * 1.5F)), 1.0F);
    }
};

struct BlurFrag {
    Texture source;
    Vector2f stride;

    template <class Real>
    Vec4<Real> operator()(const Textured<Real>& in, Quad<Real>& quad) const {
        const auto pair = [&](float distance) -> Vec4<Real> {
            return quad.sample(source, in.uv + distance * stride) + quad.sample(source, in.uv - distance * stride);
        };
        Vec4<Real> result = 0.227027F * quad.sample(source, in.uv);
        result += 0.316216F * pair(1.384615F);
        result += 0.070270F * pair(3.230769F);
        return result;
    }
};

ShaderPointer twin_of(const ShaderFile& file) {
    using enum Stage;
    static const std::map<std::filesystem::path, ShaderPointer> twins = {
        {"mesh.vert", make_shader<vertex>(MeshVert{})},
        {"screen.vert", make_shader<vertex>(ScreenVert{})},
        {"grass.vert", make_shader<vertex>(GrassVert{})},
        {"grass.geom", make_shader<geometry>(GrassGeom{})},
        {"depth.frag", make_shader<fragment>(DepthFrag{})},
        {"solid.frag", make_shader<fragment>(SolidFrag{})},
        {"color.frag", make_shader<fragment>(ColorFrag{})},
        {"unlit.frag", make_shader<fragment>(UnlitFrag{})},
        {"phong.frag", make_shader<fragment>(PhongFrag{})},
        {"cutout.frag", make_shader<fragment>(CutoutFrag{})},
        {"shadowed.frag", make_shader<fragment>(ShadowedFrag{})},
        {"pbr.frag", make_shader<fragment>(PbrFrag{})},
        {"gbuffer.frag", make_shader<fragment>(GbufferFrag{})},
        {"outline.frag", make_shader<fragment>(OutlineFrag{})},
        {"blur.frag", make_shader<fragment>(BlurFrag{})},
    };
    if (!file) return nullptr;
    const auto found = twins.find(file.path.filename());
    if (found == twins.end()) fail(file.path.string(), " has no C++ twin; use --shaders glsl");
    return found->second;
}

}  // namespace

Program twin_program(const std::string& /*name*/, const ProgramFiles& files) {
    return Program{twin_of(files.vertex), twin_of(files.geometry), twin_of(files.fragment)};
}

}  // namespace glassbox::bench
