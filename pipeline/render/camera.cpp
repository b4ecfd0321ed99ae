#include "pipeline/render/camera.hpp"

#include "raster/error.hpp"

namespace glassbox {

bool View::may_see(const Eigen::AlignedBox3f& box) const {
    if (box.isEmpty()) return false;
    // Each bound on clip space is a plane in the world, made from rows of the matrix (Gribb and Hartmann 2001).
    const Vector4f x = world_to_clip.row(0), y = world_to_clip.row(1), z = world_to_clip.row(2),
                   w = world_to_clip.row(3);
    const std::array<Vector4f, 6> sides = {w + x, w - x, w + y, w - y, z, w - z};
    return std::ranges::none_of(sides, [&](const Vector4f& side) {
        return side.dot(vec4(box.center(), 1)) + side.head<3>().cwiseAbs().dot(box.sizes() / 2) < 0;
    });
}

View view_of(const Camera& camera, ZOrder order) {
    if (!camera.target) fail("the camera has no target: give it an Image to draw into");
    const int width = camera.target.width(), height = camera.target.height();
    const float aspect = to_float(width) / to_float(height), top = camera.half_height, right = top * aspect;
    const bool flat = camera.projection == Projection::orthographic;
    const Matrix4f view_to_clip =
        flat ? orthographic(-right, right, -top, top, camera.near, camera.far, scene_convention, order)
             : perspective(camera.vertical_fov, aspect, camera.near, camera.far, scene_convention, order);
    View view{camera.world_to_view, view_to_clip, {camera.near, camera.far, order, flat}, width, height};
    if (!view.view_to_world.allFinite())
        fail("the camera's world_to_view matrix has no inverse; make it with look_at()");
    return view;
}

}  // namespace glassbox
