#include "tools/inspector/inspector.hpp"

namespace glassbox::inspector {
namespace {

/// It turns about the point of its line of sight that is nearest to the middle of the scene.
OrbitCamera orbit_camera_of(const ModelSetup& setup) {
    const View view = view_of(setup.camera);
    const Eigen::AlignedBox3f bounds = setup.scene.bounds();
    const Vector3f forward = -view.view_to_world.col(2).head<3>().normalized();
    const float distance =
        bounds.isEmpty() ? 1 : max(forward.dot(bounds.center() - view.position()), bounds.diagonal().norm() / 20);
    return {view.position(), view.position() + forward * (distance > 0 ? distance : 1)};
}

}  // namespace

Content open_model(const std::filesystem::path& path, const ModelOptions& options) {
    const auto setup = std::make_shared<ModelSetup>();
    Content content{.frame = load_model_frame(path, options, setup.get()), .command = {path}};
    content.camera = orbit_camera_of(*setup);
    const float first_distance = (content.camera.eye - content.camera.target).norm();
    content.look = [setup, first_distance, half_height = setup->camera.half_height, first = content.frame,
                    image = options.image](const OrbitCamera& orbit) {
        setup->camera.world_to_view = orbit.world_to_view();
        setup->camera.half_height = half_height * (orbit.eye - orbit.target).norm() / first_distance;
        fit_depth_range(setup->camera, setup->scene);
        return record_model(*setup, image, &first);
    };
    return content;
}

Content open_file(const std::filesystem::path& path) {
    return is_model_file(path) ? open_model(path) : Content{.frame = load_frame(path), .command = {path}};
}

}  // namespace glassbox::inspector
