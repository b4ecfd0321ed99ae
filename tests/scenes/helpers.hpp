#pragma once

#include <catch2/catch.hpp>
#include <filesystem>
#include <random>

#include "glassbox/glassbox.hpp"
#include "pipeline/io/files.hpp"

namespace glassbox::test {

/// The largest difference between two vectors' components.
template <class A, class B>
float gap(const A& a, const B& b) {
    return (a - b).cwiseAbs().template maxCoeff<Eigen::PropagateNaN>();
}

inline Image float_target(int width = 64, int height = 64) { return {Format::rgba32float, width, height}; }

inline Vector3f rgb_at(const Image& image, int x, int y) { return image.read({x, y}).head<3>(); }

/// The pixel in which a point of the world appears.
inline Texel pixel_of(const Camera& camera, const Vector3f& world) {
    const Vector2f uv = view_of(camera).screen_uv(world);
    return {static_cast<int>(uv.x() * camera.target.width()), static_cast<int>(uv.y() * camera.target.height())};
}
inline Vector3f color_at(const Camera& camera, const Vector3f& world) {
    return camera.target.read(pixel_of(camera, world)).head<3>();
}

inline Recording draw(const Scene& scene, const Camera& camera, const PipelineSettings& settings = {}) {
    Recording recording = record_scene(scene, camera, settings);
    render(recording.passes);
    return recording;
}

/// The share of the pixels in which some channel differs by more than `tolerance`.
inline float share_that_differs(const Image& a, const Image& b, float tolerance) {
    int count = 0;
    for (int y = 0; y < a.height(); ++y)
        for (int x = 0; x < a.width(); ++x) count += gap(a.read({x, y}), b.read({x, y})) <= tolerance ? 0 : 1;
    return to_float(count) / to_float(a.width() * a.height());
}

inline Material unlit(const Vector4f& color) { return {{.model = ShadingModel::unlit, .base_color = color}}; }
inline Material matt() { return {{.model = ShadingModel::lambert}}; }

/// A row of texels, read without filtering.
inline Texture row_texture(const std::vector<Vector4f>& texels) {
    const Image image(Format::rgba8unorm, static_cast<int>(texels.size()), 1);
    for (int x = 0; x < image.width(); ++x) image.write({x, 0}, texels[x]);
    return {image, {Filter::nearest, Filter::nearest}};
}

/// A new folder that lasts as long as this does.
class Scratch {
public:
    Scratch() { create_directories(folder_); }
    Scratch(const Scratch&) = delete;
    ~Scratch() {
        std::error_code unused;
        remove_all(folder_, unused);
    }

    std::filesystem::path write(const std::string& name, std::string_view bytes) const {
        create_directories((folder_ / name).parent_path());
        write_file(folder_ / name, bytes);
        return folder_ / name;
    }

private:
    std::filesystem::path folder_ =
        std::filesystem::temp_directory_path() / join_text("glassbox-scenes-", std::random_device()());
};

}  // namespace glassbox::test
