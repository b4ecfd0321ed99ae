#include "tools/inspector/inspector.hpp"

#include "pipeline/schedule/renderer.hpp"
#include "tools/inspector/window.hpp"

namespace glassbox::inspector {

void inspect(const Content& content, const Options& options) {
    render(content.frame.passes, {.threads = options.threads});
    const Image picture = content.frame.passes.back().color.at(0).image;
    animate(content.title, {picture.width(), picture.height()}, content.camera, [&](const Shot&) { return picture; });
}

}  // namespace glassbox::inspector
