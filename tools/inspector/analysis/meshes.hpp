// Pictures of a draw's mesh after each stage, beside the frustum.
#pragma once

#include "pipeline/io/frame.hpp"
#include "pipeline/trace/progress.hpp"

namespace glassbox::inspector {

enum class MeshStage : std::uint8_t { input, after_vertex, after_geometry, after_clipping };
inline constexpr std::uint32_t most_primitives_shown = 200000;

/// How the user has turned the view of a mesh: an OrbitCamera's moves, summed up.
struct MeshTurn {
    Vector2f orbit = Vector2f::Zero(), pan = Vector2f::Zero();
    float zoom = 0;

    bool operator==(const MeshTurn&) const = default;
};

/// One stage's primitives, placed in three dimensions.
struct MeshModel {
    std::vector<trace::Outline> outlines;
    /// Pairs of ends. Empty for the input, which is not in clip space.
    std::vector<Vector3f> frustum = {};

    /// Of the mesh alone.
    Vector3f middle = Vector3f::Zero();
    /// What the first view must hold.
    std::vector<Vector3f> landmarks = {};
    Mesh faces = {}, edges = {}, points = {};
};

/// One for each MeshStage. Clip space is shown as (x, y, w), where the frustum has its true shape; or, if there is no
/// perspective, as (x, y, z), where it is a box.
std::array<MeshModel, 4> model_stages(trace::MeshStages stages, const Pass& pass);

/// `marked` is a primitive of the draw's mesh.
Image draw_mesh(const MeshModel& model, ImageSize size, const MeshTurn& turn, std::optional<std::uint32_t> marked);

}  // namespace glassbox::inspector
