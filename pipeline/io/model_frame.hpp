// A model as a viewer shows it: framed, lit and shadowed. This is what `glassbox render MODEL` draws.
#pragma once

#include "pipeline/io/frame.hpp"
#include "pipeline/io/model.hpp"
#include "pipeline/render/render_pipeline.hpp"
#include "pipeline/render/studio.hpp"

namespace glassbox {

/// What is left empty is chosen to suit the model. Colours are linear, and angles in radians.
struct ModelOptions {
    /// By default 1280 on the longer side, and the shape of the file's camera or else 16:9.
    std::optional<ImageSize> size = {};
    /// "color", "depth", "depth-normals", "motion", "shadow-map", or a name in Recording::images.
    std::string image = {};

    /// The number or name of one of the file's cameras, or "auto" to frame the model. By default the first, if any.
    std::string camera = {};
    /// Either of these replaces the file's camera. The target is by default the middle of the model.
    std::optional<Orbit> orbit = {};
    std::optional<Vector3f> eye = {}, target = {};
    std::optional<float> vertical_fov = {};
    /// Where the camera was a frame ago, turned as it is now.
    std::optional<Vector3f> previous_eye = {};

    /// By default forward, unless there are many lights.
    std::optional<RenderPath> path = {};
    int samples = 4;
    ShadowFilter shadows = ShadowFilter::soft;
    bool screen_space_shadows = false;
    /// The way that the light of a sun travels. It takes the place of the file's lights.
    std::optional<Vector3f> sun = {};
    /// An equirectangular picture that lights the model and stands behind it.
    std::filesystem::path environment = {};
    std::optional<Vector4f> background = {};

    FogMode fog = FogMode::none;
    /// Fog that lies low.
    bool height_fog = false;
    /// The distance at which the fog hides half of a colour.
    std::optional<float> fog_distance = {};
    std::optional<Vector3f> fog_color = {};

    /// By default `highlights`, or none if every material is unlit.
    std::optional<ToneMapping> tone_mapping = {};
    float exposure = 1;
    int threads = 0;
};

/// The arguments of record_scene(). Move the camera and record again to look around.
struct ModelSetup {
    Scene scene;
    Camera camera;
    PipelineSettings settings;
    std::vector<std::filesystem::path> files;
};
ModelSetup set_up_model(Model model, const ModelOptions& options = {});

/// `image` is as in ModelOptions. The images of `reuse`, an earlier frame of this set-up, are drawn into again.
Frame record_model(const ModelSetup& setup, const std::string& image = {}, const Frame* reuse = nullptr);

/// Loads, sets up and records, but does not render. A viewer keeps the set-up, to record again.
Frame load_model_frame(const std::filesystem::path& path, const ModelOptions& options = {},
                       ModelSetup* kept_setup = nullptr);

}  // namespace glassbox
