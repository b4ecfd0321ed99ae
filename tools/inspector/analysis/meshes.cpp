#include "tools/inspector/analysis/meshes.hpp"

#include "pipeline/schedule/renderer.hpp"
#include "tools/inspector/gui/tint.hpp"
#include "tools/inspector/orbit_camera.hpp"

namespace glassbox::inspector {
namespace {

using Vertices = std::vector<TintedVertex<>>;

/// From clip space to the space in which it is shown, where the draw's camera looks down -Z from the origin.
struct ClipSpace {
    ClipSpace(std::span<const trace::Outline> outlines, const Pass& pass) {
        const TargetSize size = target_size(pass);
        shape = {to_float(size.width) / to_float(size.height), pass.convention == Convention::vulkan ? -1 : 1};
        const float lowest_z = pass.convention == Convention::opengl ? -1 : 0;

        Vector4f nearest = Vector4f::Constant(infinity), farthest = -nearest;
        for (const trace::Outline& outline : outlines) {
            for (const Vector4f& corner : outline.corners) {
                if (!corner.allFinite()) continue;
                if (corner.w() < nearest.w()) nearest = corner;
                if (corner.w() > farthest.w()) farthest = corner;
            }
        }
        has_perspective = nearest.w() <= farthest.w() && (nearest.w() != 1 || farthest.w() != 1);
        if (!has_perspective) {
            near = lowest_z, far = 1;
            return;
        }
        // Clip space does not tell the lens, so an ordinary one is assumed.
        shape *= math::tan(radians(22.5F));
        // A projection makes z = slope * w + offset. Its two planes are where that is the least and the most it may be.
        const float slope = (farthest.z() - nearest.z()) / (farthest.w() - nearest.w());
        const float offset = nearest.z() - slope * nearest.w(), reach = 1.2F * max(farthest.w(), -nearest.w());
        const auto plane = [&](float z) { return offset / (z - slope) > 0 ? offset / (z - slope) : infinity; };
        near = min(plane(lowest_z), plane(1)), far = max(plane(lowest_z), plane(1));
        if (near > reach) near = far < 10 * reach ? near : 0;
        if (!(far < 2 * max(reach, near))) far = max(reach, 1.2F * near), is_open = true;
    }

    Vector3f place(const Vector4f& clip) const {
        return {clip.x() * shape.x(), clip.y() * shape.y(), has_perspective ? -clip.w() : -clip.z()};
    }

    std::vector<Vector3f> frustum() const {
        const auto corner = [&](int i, float distance) {
            const float w = has_perspective ? distance : 1;
            return place({(i + 1) % 4 < 2 ? -w : w, i % 4 < 2 ? -w : w, distance, w});
        };
        std::vector<Vector3f> ends;
        for (int i = 0; i < 4; ++i) {
            ends.insert(ends.end(), {corner(i, near), corner(i + 1, near), corner(i, near), corner(i, far)});
            const int dashes = is_open ? 8 : 1;
            for (int end = 0; end < 2 * dashes; ++end)
                ends.push_back(mix(corner(i, far), corner(i + 1, far), to_float(end) / to_float(2 * dashes - 1)));
        }
        return ends;
    }

    Vector2f shape;
    bool has_perspective = false;
    float near = 0, far = 1;
    /// The far plane is too far off to be shown, so the sides stop at a dashed line behind the mesh.
    bool is_open = false;
};

TintedVertex<> tinted(const Vector3f& position, const Vector4f& color) { return {position, color, Vector2f::Zero()}; }

void add_faces(Vertices& faces, const trace::Outline& outline, const Vector4f& color) {
    for (std::size_t i = 2; i < outline.corners.size(); ++i)
        for (const std::size_t corner : {std::size_t{0}, i - 1, i})
            faces.push_back(tinted(outline.corners[corner].head<3>(), color));
}

void add_edges(Vertices& edges, const trace::Outline& outline, const Vector4f& color) {
    const std::size_t count = outline.corners.size();
    for (std::size_t i = 0; i < (count > 2 ? count : count / 2); ++i)
        for (const std::size_t corner : {i, (i + 1) % count})
            edges.push_back(tinted(outline.corners[corner].head<3>(), color));
}

/// Lit alike from both sides, so that the winding hides nothing.
Vector4f face_color(const trace::Outline& outline) {
    const auto side = [&](int i) -> Vector3f { return (outline.corners[i] - outline.corners[0]).head<3>(); };
    const Vector3f normal = normalize_or(side(1).cross(side(2)), Vector3f::UnitZ());
    return vec4(Vector3f(0.36F, 0.52F, 0.74F) * (0.45F + 0.65F * abs(normal.dot(Vector3f(0.36F, 0.8F, 0.48F)))), 1);
}

MeshModel make_model(std::vector<trace::Outline> outlines, const ClipSpace* clip) {
    MeshModel model{std::move(outlines)};
    for (trace::Outline& outline : model.outlines)
        for (Vector4f& corner : outline.corners)
            if (clip != nullptr) corner = vec4(clip->place(corner), 1);
    std::erase_if(model.outlines, [](const trace::Outline& outline) {
        return !std::ranges::all_of(outline.corners,
                                    [](const Vector4f& at) { return (abs(at).array() < 1e15F).all(); });
    });

    // The edges of very many triangles would hide their shape.
    const bool with_edges = model.outlines.size() <= 5000;
    const Vector4f edge_color(0.75F, 0.86F, 1, 1);
    Vertices faces, edges, points;
    Eigen::AlignedBox3f bounds;
    for (const trace::Outline& outline : model.outlines) {
        for (const Vector4f& corner : outline.corners) bounds.extend(corner.head<3>());
        const std::size_t count = outline.corners.size();
        if (count == 1) points.push_back(tinted(outline.corners[0].head<3>(), edge_color));
        if (count == 2 || with_edges)
            add_edges(edges, outline, count == 2 ? edge_color : vec4(edge_color.head<3>(), 0.4F));
        if (count > 2) add_faces(faces, outline, face_color(outline));
    }
    model.faces = Mesh(faces);
    model.edges = Mesh(edges, Topology::line_list);
    model.points = Mesh(points, Topology::point_list);
    if (clip != nullptr) model.frustum = clip->frustum();
    if (!bounds.isEmpty()) model.middle = bounds.center();
    model.landmarks = model.frustum;
    for (std::size_t i = 0; i < model.outlines.size(); i += model.outlines.size() / 2000 + 1)
        for (const Vector4f& corner : model.outlines[i].corners) model.landmarks.emplace_back(corner.head<3>());
    return model;
}

Matrix4f mesh_to_clip(const MeshModel& model, ImageSize size, const MeshTurn& turn) {
    constexpr float lens = radians(25);
    const float aspect = to_float(size.width) / to_float(size.height);
    const Vector3f side = normalize(model.frustum.empty() ? Vector3f(0.5F, 0.4F, 0.77F) : Vector3f(0.8F, 0.4F, 0.45F));
    const Matrix4f facing = look_at(Vector3f::Zero(), -side);
    Eigen::AlignedBox3f seen;
    for (const Vector3f& point : model.landmarks) seen.extend(transform_direction(facing, point));
    const Vector2f slope = Vector2f(aspect, 1) * 0.92F * math::tan(lens / 2);
    float distance = max(1e-4F * seen.center().norm(), 1e-6F);
    for (const Vector3f& point : model.landmarks) {
        const Vector3f off_centre = transform_direction(facing, point) - seen.center();
        distance = max(distance, abs(Vector2f(off_centre.head<2>())).cwiseQuotient(slope).maxCoeff() + off_centre.z());
    }

    // Coming closer shifts the attention from the whole frustum to the mesh.
    const Vector3f target =
        mix(transform_direction(facing.transpose(), seen.center()), model.middle, saturate(turn.zoom / 6));
    OrbitCamera camera{target + side * distance, target};
    camera.orbit(turn.orbit);
    camera.zoom(turn.zoom);
    camera.pan(turn.pan * (lens / radians(45)));
    const float near = (camera.eye - camera.target).norm() / 100;
    return perspective(lens, aspect, near, infinity, Convention::direct3d, ZOrder::reversed) * camera.world_to_view();
}

}  // namespace

std::array<MeshModel, 4> model_stages(trace::MeshStages stages, const Pass& pass) {
    const ClipSpace clip(stages.after_geometry.empty() ? stages.after_vertex : stages.after_geometry, pass);
    // Before a geometry shader, a position may be in any space.
    const ClipSpace vertex_clip(stages.after_vertex, pass);
    std::array models = {
        make_model(std::move(stages.input), nullptr), make_model(std::move(stages.after_vertex), &vertex_clip),
        make_model(std::move(stages.after_geometry), &clip), make_model(std::move(stages.after_clipping), &clip)};
    // Seen from the same place as the stage before, it shows what was cut.
    models[3].landmarks = models[models[2].outlines.empty() ? 1 : 2].landmarks;
    return models;
}

Image draw_mesh(const MeshModel& model, ImageSize size, const MeshTurn& turn, std::optional<std::uint32_t> marked) {
    Image picture(Format::rgba8unorm, size.width, size.height);
    const auto target = [&](Format format) { return Image({format, size.width, size.height, 1, false, 1, 4}); };
    Pass pass{.convention = Convention::direct3d,
              .color = {{target(Format::rgba8unorm), Vector4f(0.07F, 0.075F, 0.09F, 1), picture}},
              .depth_stencil = {target(Format::depth32float), 0.0F}};

    if (!model.landmarks.empty()) {
        const Vector4f orange(1, 0.6F, 0.15F, 1);
        Vertices frustum, marked_faces, marked_edges;
        for (const Vector3f& end : model.frustum) frustum.push_back(tinted(end, {0.95F, 0.85F, 0.45F, 1}));
        for (const trace::Outline& outline : model.outlines) {
            if (outline.primitive != marked) continue;
            add_faces(marked_faces, outline, vec4(orange.head<3>(), 0.6F));
            add_edges(marked_edges, outline, orange);
        }
        const Program program = tint_program(mesh_to_clip(model, size, turn));
        const State behind_edges{.depth_bias = -64, .depth_bias_slope_scale = -1, .depth_compare = Compare::greater};
        const State lines{.depth_compare = Compare::greater_equal, .depth_write = false, .blend = blend_over};
        const State on_top{.depth_compare = Compare::always, .blend = blend_over};
        pass.draws = {
            {model.faces, program, behind_edges},  {model.edges, program, lines},
            {model.points, program, lines},        {Mesh(frustum, Topology::line_list), program, lines},
            {Mesh(marked_faces), program, on_top}, {Mesh(marked_edges, Topology::line_list), program, on_top}};
    }
    render(pass, {.diagnose = false});
    return picture;
}

}  // namespace glassbox::inspector
