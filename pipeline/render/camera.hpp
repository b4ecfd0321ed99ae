// A camera says what is drawn, from where, and into what. A View is the camera as shaders use it.
#pragma once

#include "pipeline/shading/depth.hpp"
#include "raster/image.hpp"

namespace glassbox {

/// Scenes are drawn in this convention: row 0 and v = 0 are at the top, as in a picture file.
inline constexpr Convention scene_convention = Convention::direct3d;

enum class Projection : std::uint8_t { perspective, orthographic };

/// What lies behind the scene. `depth` keeps the target's colour; `nothing` keeps the depth target's contents too.
enum class ClearFlags : std::uint8_t { color, skybox, depth, nothing };

struct Camera {
    /// Its size gives the aspect. An sRGB format is the usual one for a picture.
    Image target = {};
    Matrix4f world_to_view = translation({0, 0, -5});
    Projection projection = Projection::perspective;
    float vertical_fov = radians(45);
    /// Half the height of what an orthographic camera sees.
    float half_height = 1;
    float near = 0.1F, far = 1000;

    ClearFlags clear = ClearFlags::color;
    Vector4f background = {0, 0, 0, 1};
    /// Bit n shows the nodes of layer n.
    std::uint32_t culling_mask = ~0U;
    /// For cameras that share a depth buffer; otherwise the pipeline makes one. It has the pipeline's sample count.
    Image depth_target = {};
    /// Where it was a frame ago, for motion vectors.
    std::optional<Matrix4f> previous_world_to_view = {};
};

struct View {
    Matrix4f world_to_view, view_to_clip;
    DepthPlanes planes;
    int width = 1, height = 1;

    Matrix4f world_to_clip = view_to_clip * world_to_view;
    Matrix4f view_to_world = world_to_view.inverse();

    GLASSBOX_INLINE Vector3f position() const { return view_to_world.topRightCorner<3, 1>(); }
    /// The raw depth of the far plane, to which the depth buffer is cleared.
    float far_depth() const { return planes.order == ZOrder::reversed ? 0 : 1; }

    template <class Real>
    GLASSBOX_INLINE Real eye_depth(const Vec3<Real>& world) const {
        return -(world.dot(world_to_view.row(2).head<3>().transpose()) + world_to_view(2, 3));
    }
    template <class Real>
    GLASSBOX_INLINE Vec3<Real> to_viewer(const Vec3<Real>& world) const {
        const Vector3f back = view_to_world.col(2).head<3>();
        return planes.orthographic ? broadcast<Real>(back) : normalize_or(position() - world, back);
    }
    template <class Real>
    GLASSBOX_INLINE Vec3<Real> world_position(const Vec2<Real>& screen_uv, const Given<Real>& depth) const {
        return transform_point(view_to_world,
                               view_position_from_depth(screen_uv, depth, view_to_clip, scene_convention));
    }
    template <class Real>
    GLASSBOX_INLINE Vec2<Real> screen_uv(const Vec3<Real>& world) const {
        return uv_from_clip<Real>(world_to_clip * vec4(world, 1.0F), scene_convention);
    }

    /// The direction in which the camera looks through a point of the picture. Not of length 1.
    template <class Real>
    GLASSBOX_INLINE Vec3<Real> ray_through(const Vec2<Real>& screen_uv) const {
        if (planes.orthographic) return broadcast<Real>(Vector3f(-view_to_world.col(2).head<3>()));
        return transform_direction(view_to_world,
                                   view_position_from_depth(screen_uv, 1.0F, view_to_clip, scene_convention));
    }

    /// False only if the box lies wholly outside one of the six planes.
    bool may_see(const Eigen::AlignedBox3f& box) const;
};

View view_of(const Camera& camera, ZOrder order = ZOrder::reversed);

}  // namespace glassbox
