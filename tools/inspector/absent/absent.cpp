// Takes the library's place in a build without SDL2 and Dear ImGui, so that programs which use it still link.
#include "raster/error.hpp"
#include "tools/inspector/inspector.hpp"
#include "tools/inspector/window.hpp"

namespace glassbox::inspector {
namespace {

[[noreturn]] void refuse() {
    fail(
        "cannot open a window: this glassbox was built without SDL2 and Dear ImGui; run `make deps` and build it "
        "again");
}

}  // namespace

void animate(const std::string& /*title*/, ImageSize /*size*/, const OrbitCamera& /*camera*/,
             const std::function<Image(const Shot&)>& /*draw*/) {
    refuse();
}

void inspect(const Content& /*content*/, const Options& /*options*/) { refuse(); }

}  // namespace glassbox::inspector
