// What the in-order schedule tells of each primitive's way through the stages, in the order in which it happens.
#pragma once

#include "pipeline/fragment_stage.hpp"

namespace glassbox {

/// Override what you need. The Probe that this extends hears of texels, tests and blending.
class Watcher : public Probe {
public:
    virtual void assembled(const InputPrimitive& /*primitive*/, int /*instance*/) {}
    /// A shader is about to run. What this returns follows one invocation: of a quad, the first pixel that is drawn.
    virtual ShaderWatcher* shading(Stage /*stage*/) { return nullptr; }
    /// `corner` counts within the assembled primitive.
    virtual void vertex_shaded(int /*corner*/, ShadedVertex<> /*outputs*/) {}

    /// These bracket all that follows, for the primitive or for each one that the geometry shader emits.
    virtual void rasterizing(const ShadedPrimitive& /*primitive*/) {}
    virtual void rasterized(const ShadedPrimitive& /*primitive*/, PrimitiveFate /*fate*/) {}
    /// Returns the pixels to draw. Those around them are still shaded, where derivatives need it.
    virtual Bounds<> set_up(const ScreenPrimitive& primitive) { return primitive.raster.bounds; }

    /// These bracket the output merger. `in` and `out` are the fragment shader's; `written` has a bit for each sample.
    virtual void merging(const ScreenPrimitive& /*primitive*/, const Fragment<>& /*fragment*/,
                         Slots<const float> /*in*/, Slots<const float> /*out*/) {}
    virtual void merged(const Fragment<>& /*fragment*/, std::uint32_t /*written*/) {}
};

/// Stands in for a Watcher, and leaves no trace in the code.
struct NoWatcher : NoProbe {
    static void assembled(const auto&... /*ignored*/) {}
    static ShaderWatcher* shading(Stage /*stage*/) { return nullptr; }
    static void vertex_shaded(const auto&... /*ignored*/) {}
    static void rasterizing(const auto&... /*ignored*/) {}
    static void rasterized(const auto&... /*ignored*/) {}
    static Bounds<> set_up(const ScreenPrimitive& primitive) { return primitive.raster.bounds; }
    static void merging(const auto&... /*ignored*/) {}
    static void merged(const auto&... /*ignored*/) {}
};

}  // namespace glassbox
