// Models: glTF 2.0 (.gltf, .glb) and Wavefront OBJ (.obj). notes/models.md says what is read of each.
#pragma once

#include <filesystem>

#include "pipeline/render/camera.hpp"
#include "pipeline/render/scene.hpp"

namespace glassbox {

struct ModelCamera {
    /// It has no target yet.
    Camera camera;
    /// Width / height, if the file gives it.
    std::optional<float> aspect = {};
    std::string name = {};
};

struct Model {
    /// A node for each part, placed in the world, and the file's own lights. No environment.
    Scene scene = {};
    /// Those in the scene, in the order in which the file defines them.
    std::vector<ModelCamera> cameras = {};
    /// Every file that was read, the model first.
    std::vector<std::filesystem::path> files = {};
};

/// By its extension, in any letter case.
bool is_model_file(const std::filesystem::path& path);

/// Decodes the textures that are in use, on `threads` threads (0: one for each core).
/// An Error names the file, the place in it and the cause.
Model load_model(const std::filesystem::path& path, int threads = 0);

/// All the triangles of a model as one shape, in world space, or if it has none its lines or points. No picture is
/// decoded. As a Mesh its locations are 0 position, 1 normal, 2 uv (v = 0 at a picture's top), 3 tangent, 4 colour
/// and 5 the second uv. Those that the file lacks are left empty, but for the normals of triangles.
Shape load_shape(const std::filesystem::path& path);

}  // namespace glassbox
