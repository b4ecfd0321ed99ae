#include "tools/inspector/gui/tint.hpp"

namespace glassbox::inspector {
namespace {

template <class Real>
struct TintVaryings {
    Vec4<Real> position, color;
    Vec2<Real> uv;
};

template <class Real>
struct TintAlone {
    Vec4<Real> color;
};

template <class Real>
struct TintAndPlace {
    Vec4<Real> color;
    Vec2<Real> uv;
};

struct PlaceVertex {
    Matrix4f to_clip;

    template <class Real>
    GLASSBOX_INLINE TintVaryings<Real> operator()(const TintedVertex<Real>& in) const {
        return {to_clip * vec4(in.position, 1.0F), in.color, in.uv};
    }
};

struct PlainTint {
    template <class Real>
    GLASSBOX_INLINE Vec4<Real> operator()(const TintAlone<Real>& in) const {
        return in.color;
    }
};

struct TintedTexture {
    Texture texture;

    template <class Real>
    GLASSBOX_INLINE Vec4<Real> operator()(const TintAndPlace<Real>& in) const {
        return texture.sample_level(in.uv).cwiseProduct(in.color);
    }
};

}  // namespace

Program tint_program(const Matrix4f& to_clip, const Texture* texture) {
    if (texture == nullptr) return {PlaceVertex{to_clip}, PlainTint{}};
    return {PlaceVertex{to_clip}, TintedTexture{*texture}};
}

}  // namespace glassbox::inspector
