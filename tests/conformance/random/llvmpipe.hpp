// Mesa's software OpenGL driver, for tests.
#pragma once

#include <catch2/catch.hpp>

#include "raster/error.hpp"
#include "tools/gpu/gpu.hpp"

namespace glassbox::testing {

/// Null, with a warning, on a machine that lacks it.
inline gpu::Device* llvmpipe() {
    // Never closed: by the time that statics are destroyed, the driver's own may be gone.
    static gpu::Device* const device = []() -> gpu::Device* {
        try {
            return gpu::open_device(gpu::Api::opengl, "llvmpipe").release();
        } catch (const Error& error) {
            WARN("skipping the comparisons with Mesa: " << error.what());
            return nullptr;
        }
    }();
    return device;
}

}  // namespace glassbox::testing
