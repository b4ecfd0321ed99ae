// Pictures of what the pipeline did, in place of what it drew.
#pragma once

#include "pipeline/names.hpp"
#include "pipeline/trace/history.hpp"

namespace glassbox::trace {

enum class View : std::uint8_t {
    overdraw,        ///< fragments for each pixel, before any test
    wireframe,       ///< the edges of the visible triangles
    mip_level,       ///< of the first mipmapped texture that the visible fragment reads
    normals,         ///< the varying whose name has "normal" in it, as n / 2 + 1 / 2 and not renormalised
    depth,           ///< stretched from the least to the greatest that was drawn
    stencil,         ///< a colour for each value
    failed_depth,    ///< where a fragment failed that test
    failed_stencil,  ///<
    nan,             ///< where a fragment shader gave NaN or infinity
};

struct ViewOptions {
    Subject subject = {};
    /// Leaves transparent the pixels with nothing to show, so that the view can lie over the picture.
    bool overlay = false;
    /// If given, only this draw shows, though all are drawn.
    struct OneDraw {
        int pass = 0, draw = 0;
    };
    std::optional<OneDraw> only = {};
};

struct ViewPicture {
    /// Top-down rgba8unorm, as large as the subject.
    Image image;
    /// A line that says what the colours mean.
    std::string legend;
};

/// Full-screen draws that only filter an earlier picture are looked through. The images are left as they were.
ViewPicture draw_view(std::span<const Pass> passes, View view, const ViewOptions& options = {});

}  // namespace glassbox::trace

template <>
inline constexpr auto glassbox::names_of<glassbox::trace::View> = glassbox::name_list("overdraw", "wireframe",
                                                                                      "mip-level", "normals", "depth",
                                                                                      "stencil", "failed-depth",
                                                                                      "failed-stencil", "nan");
