// The stages once more, from the same source, but built without optimisation and with debug information.
// Templates are this file's own because they name Guide, and the optimised library has no copy of what is
// GLASSBOX_INLINE.
#include "pipeline/trace/tour.hpp"

// The three functions that are neither are declared `static` here first, which keeps their second copies private.
#ifndef __clang_analyzer__  // to which the headers' declarations would then seem redundant
namespace glassbox {
struct ClipPolygon;
struct ClipVolume;
struct NudgeOnly;
struct ShadedPrimitive;
class PrimitiveSink;
enum class PrimitiveFate : std::uint8_t;

static ClipPolygon clip(ClipPolygon polygon, const ClipVolume& volume, std::span<const std::array<float, 3>> distances);
static ClipPolygon clip_primitive(const DrawCall& call, const ShadedPrimitive& primitive, bool crosses_a_plane);
static PrimitiveFate rasterize(const DrawCall& call, const ShadedPrimitive& primitive, const NudgeOnly& probe,
                               PrimitiveSink& sink);
}  // namespace glassbox
#endif

#include "pipeline/rasterizer_stage.cpp"
#include "pipeline/schedule/in_order.hpp"
#include "raster/clipping.cpp"

namespace glassbox::trace {
namespace {

/// Keeps to one pixel, and tells the debugger which runs of a shader are the ones to stop in.
class Guide final : public Watcher, ShaderWatcher {
public:
    Guide(const DrawCall& call, const Visit& visit) : program_(call.draw.program), visit_(visit) {}

    void assembled(const InputPrimitive& primitive, int /*instance*/) override { input_ = primitive; }

    ShaderWatcher* shading(Stage stage) override {
        const bool skipped = stage == Stage::vertex && visit_.vertex >= 0 && input_.vertex[corner_] != visit_.vertex;
        const ShaderPointer& shader = stage == Stage::vertex     ? program_.vertex()
                                      : stage == Stage::geometry ? program_.geometry()
                                                                 : program_.fragment();
        // The rest of a quad runs before the watched pixel, to find its derivatives.
        const bool in_quad = stage == Stage::fragment && shader->info().needs_quads;
        if (skipped || in_quad) tell_debugger(Event::unwatched);
        if (!skipped) tell_debugger(Event::shader_is_next, &visit_, shader.get(), static_cast<int>(stage));
        invocation = 0;
        return skipped ? nullptr : this;
    }
    void begin() override { tell_debugger(Event::watched); }

    void vertex_shaded(int corner, ShadedVertex<> /*outputs*/) override {
        corner_ = corner + 1;
        tell_debugger(Event::watched);
    }

    Bounds<> set_up(const ScreenPrimitive& /*primitive*/) override {
        return {visit_.x, visit_.row, visit_.x + 1, visit_.row + 1};
    }

private:
    const Program& program_;
    const Visit& visit_;
    InputPrimitive input_{};
    int corner_ = 0;
};

}  // namespace

[[gnu::noinline]] void tell_debugger([[maybe_unused]] Event event, [[maybe_unused]] const Visit* visit,
                                     [[maybe_unused]] const Shader* shader, [[maybe_unused]] int stage) {
    asm volatile("" ::: "memory");  // so that no optimiser drops the calls
}

void step_through(const Pass& pass, const DrawCall& call, const Visit& visit) {
    Guide guide(call, visit);
    InOrderDraw<Guide> draw(pass, call, guide);
    tell_debugger(Event::primitive_begins, &visit);
    draw.draw_primitive(visit.instance, visit.primitive);
    tell_debugger(Event::primitive_ends, &visit);
}

}  // namespace glassbox::trace
