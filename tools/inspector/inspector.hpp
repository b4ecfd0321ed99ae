// The frame debugger. notes/inspector.md is its manual.
//
//     inspector::inspect(passes);
//
// It returns when the window is closed. With no display, or in a build without SDL2 and Dear ImGui, it is an Error.
#pragma once

#include "pipeline/io/model_frame.hpp"
#include "tools/inspector/orbit_camera.hpp"

namespace glassbox::inspector {

/// What the inspector shows. Its functions are called on a thread of the inspector's own, one at a time.
struct Content {
    /// Only `passes` is needed. Without an `output`, the last target drawn to is shown first.
    Frame frame;
    std::string title = {};
    /// If given, the mouse moves the camera from `camera`, and this records the frame from there.
    std::function<Frame(const OrbitCamera&)> look = {};
    OrbitCamera camera = {};
    /// For the gdb command: the program or file that draws this frame, and its arguments. By default, this process's.
    std::vector<std::string> command = {};
};

/// A model comes with a camera that the mouse can move.
Content open_model(const std::filesystem::path& path, const ModelOptions& options = {});
/// A frame file, or a model.
Content open_file(const std::filesystem::path& path);

struct Options {
    /// Reads a file that is dropped on the window, or `frame.files[0]` again once any of those files is saved.
    std::function<Content(const std::filesystem::path&)> open = open_file;
    /// A GPU's picture, to be judged against the frame's envelope.
    std::filesystem::path compare = {};
    /// The size of text and controls. 0 follows the screen.
    float scale = 0;
    /// For rendering the frame. 0 is one for each core.
    int threads = 0;
};

/// The passes run from their images as they are now, and those are left as they were found.
void inspect(const Content& content, const Options& options = {});

inline void inspect(std::span<const Pass> passes, const Options& options = {}) {
    inspect(Content{.frame = {.passes = {passes.begin(), passes.end()}}}, options);
}
inline void inspect(const Pass& pass, const Options& options = {}) { inspect(std::span(&pass, 1), options); }

}  // namespace glassbox::inspector
