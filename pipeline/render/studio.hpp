// Sets a scene up as a model viewer does, when nothing is known about it.
#pragma once

#include "pipeline/render/camera.hpp"
#include "pipeline/render/scene.hpp"

namespace glassbox {

/// Where a camera stands as seen from the scene: turned from +Z towards +X, and raised.
struct Orbit {
    float azimuth = radians(35), elevation = radians(22);
};

/// Moves a camera, which has its target and its lens, so that the whole scene just fits. Sets its near and far too.
void frame_scene(Camera& camera, const Scene& scene, Orbit orbit = {});
/// Sets only near and far, so that they enclose the scene.
void fit_depth_range(Camera& camera, const Scene& scene);

/// A soft grey sky over a darker floor, with a soft box to the camera's right.
Environment studio_environment(const Camera& camera);
/// A sun from above the camera's left shoulder.
Light key_light(const Camera& camera);

/// Files give lights in physical units, but no exposure. This dims them all alike, until none puts more than
/// `most_lux` on the middle of the scene.
void expose_lights(Scene& scene, float most_lux);

}  // namespace glassbox
