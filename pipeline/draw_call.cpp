#include "pipeline/draw_call.hpp"

namespace glassbox {

TargetLayout::TargetLayout(const Pass& pass)
    : TargetSize(target_size(pass)), convention(pass.convention), color_count(static_cast<int>(pass.color.size())) {
    for (int i = 0; i < color_count; ++i) color_format[i] = &pass.color[i].image.format();
    if (pass.depth_stencil.image) depth_format = &pass.depth_stencil.image.format();
}

DrawCall::DrawCall(const Draw& of, const TargetLayout& into)
    : draw(of), state(of.state), links(of.program.linkage()), targets(into) {
    const bool opengl = targets.convention == Convention::opengl;
    const Viewport view = state.viewport.value_or(Viewport{0, 0, to_float(targets.width), to_float(targets.height)});
    const auto [near, far] = state.depth_range;

    // NDC -1..1 spans the viewport. Depth starts from -1 in OpenGL and from 0 elsewhere.
    const float y_sign = targets.convention == Convention::direct3d ? -1 : 1;
    viewport.scale = {view.width / 2, y_sign * view.height / 2, opengl ? (far - near) / 2 : far - near};
    viewport.offset = {view.x + view.width / 2, view.y + view.height / 2, opengl ? (near + far) / 2 : near};
    clip_volume = ClipVolume(viewport, opengl ? -1 : 0, !state.depth_clamp);
    min_depth = min(near, far);
    max_depth = max(near, far);
    clockwise_is_front = (state.front_face == FrontFace::cw) != opengl;  // OpenGL's picture is upside down

    const auto first_pixel_from = [](float edge) { return truncate_to_int(ceil(edge - 0.5F)); };
    const Bounds<> target{0, 0, targets.width, targets.height};
    drawable = Bounds<>{first_pixel_from(view.x), first_pixel_from(min(view.y, view.y + view.height)),
                        first_pixel_from(view.x + view.width), first_pixel_from(max(view.y, view.y + view.height))}
                   .within(target);

    const auto far_side = [](std::int64_t start, std::int64_t size) {
        return static_cast<int>(min(start + size, max_image_size));
    };
    const Rect cut = state.scissor.value_or(Rect{0, 0, targets.width, targets.height});
    scissor = {cut.x, cut.y, far_side(cut.x, cut.width), far_side(cut.y, cut.height)};
}

}  // namespace glassbox
