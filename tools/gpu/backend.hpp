// What each API's folder gives gpu.cpp.
#pragma once

#include "tools/gpu/gpu.hpp"

namespace glassbox::gpu {

struct Backend {
    std::vector<std::string> (*device_names)();
    /// `index` is 0, or one that device_names() has. It throws an Error if there is no such device.
    std::unique_ptr<Device> (*open)(std::size_t index);
};

/// Each is defined only if its libraries were found, as GLASSBOX_HAS_OPENGL and GLASSBOX_HAS_VULKAN tell.
Backend opengl_backend();
Backend vulkan_backend();

}  // namespace glassbox::gpu
