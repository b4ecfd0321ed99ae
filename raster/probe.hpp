// The one seam for watching the pipeline, and for nudging what the specifications leave free.
// Stages take the probe's type as a template parameter, so NoProbe leaves no trace in the code.
#pragma once

#include <utility>

#include "raster/texture.hpp"

namespace glassbox {

/// A value that a legal GPU may get slightly differently.
enum class Freedom : std::uint8_t {
    window_x,      ///< of a vertex, in pixels, before it snaps to the sub-pixel grid
    window_y,      ///<
    vertex_depth,  ///< window depth of a vertex
    line_end_x,    ///< of a line's end, in pixels
    line_end_y,    ///<
    depth_slope,   ///< the m of depth bias
    lod,           ///< the level of detail that gradients give
    texel_u,       ///< in texels of the level read
    texel_v,       ///<
    filtered,      ///< a channel that a sampler returns after mixing texels
    tested_alpha,  ///< alpha on its way into the alpha test and alpha-to-coverage
    blend_source,  ///< a channel on its way into the blend equation
    output,        ///< a channel on its way into an 8-bit target
};

/// A test of the output merger.
enum class Gate : std::uint8_t { scissor, alpha, stencil, depth };

struct BlendStep {
    Vector4f source, source_factor, destination, destination_factor, result;
};

/// Override what you need. The tiled schedule calls only nudge(), and from many threads.
class Probe {
public:
    virtual ~Probe() = default;

    virtual float nudge(Freedom /*freedom*/, float value) const { return value; }
    virtual Lanes nudge(Freedom /*freedom*/, const Lanes& value) const { return value; }

    /// A texel has been read, and has this share in the result.
    virtual void texel_read(const Texture& /*texture*/, const Texel& /*at*/, float /*weight*/) {}
    /// Depths and stencil values come as stored codes, which a double holds exactly.
    virtual void tested(Gate /*gate*/, double /*incoming*/, double /*stored*/, bool /*passed*/) {}
    virtual void blended(int /*target*/, const BlendStep& /*step*/) {}
};

struct NoProbe {
    template <class Real>
    GLASSBOX_INLINE static Real nudge(Freedom /*freedom*/, const Real& value) {
        return value;
    }
    GLASSBOX_INLINE static void tested(const auto&... /*ignored*/) {}
};

/// Passes on nudges alone, if there is a probe: one predictable branch for sixteen lanes.
struct NudgeOnly : NoProbe {
    const Probe* probe = nullptr;

    template <class Real>
    GLASSBOX_INLINE Real nudge(Freedom freedom, const Real& value) const {
        if (probe == nullptr) [[likely]]
            return value;
        return probe->nudge(freedom, Real(value));
    }
};

template <class Real>
GLASSBOX_INLINE Vec4<Real> nudge_channels(auto& probe, Freedom freedom, const Vec4<Real>& value) {
    return make_vector<4>([&](int i) -> Real { return probe.nudge(freedom, value(i)); });
}

/// Samplers are called from users' shaders, which pass no probe along. So a schedule lends its probe to the
/// samplers of one thread for as long as this object lives.
class SamplerProbeScope {
public:
    explicit SamplerProbeScope(Probe* probe) : outer_(std::exchange(current_, probe)) {}
    SamplerProbeScope(const SamplerProbeScope&) = delete;
    SamplerProbeScope& operator=(const SamplerProbeScope&) = delete;
    ~SamplerProbeScope() { current_ = outer_; }

    static Probe* current() { return current_; }

private:
    static inline thread_local Probe* current_ = nullptr;
    Probe* outer_;
};

}  // namespace glassbox
