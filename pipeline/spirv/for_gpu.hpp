// A program of compiled shaders, in the forms that a GPU's driver takes.
// Translating takes milliseconds, so do it once for all the draws that share their modules (see module_of).
#pragma once

#include "pipeline/program.hpp"
#include "pipeline/spirv/compile.hpp"

namespace glassbox::spirv {

/// OpenGL-style GLSL keeps its own text, so that the driver stays an independent judge. SPIRV-Cross translates
/// anything else. An absent geometry shader is empty.
struct OpenGlProgram {
    std::string vertex, geometry, fragment;
    /// Vertex inputs and fragment outputs by name, for glBindAttribLocation and glBindFragDataLocation.
    std::map<std::string, int> attribute_locations, output_locations;
};

/// A C++ stage is an error.
OpenGlProgram for_opengl(const Program& program);

/// A draw's values under the names that glGetActiveUniform gives, less any final "[0]". Members of uniform blocks
/// are among them. Matrices go by column. An active uniform that is not here cannot affect the picture.
Bindings opengl_bindings(const Program& program);

/// All stages share descriptor set 0, which holds only uniform buffers and combined image samplers.
/// Locations agree between the stages, and every entry point is `main`.
struct VulkanProgram {
    /// Where a uniform's numbers lie in a buffer: a byte offset for each. Booleans are 32-bit integers.
    struct Member {
        std::string name;
        NumberType type = NumberType::real;
        std::vector<std::uint32_t> offsets;
    };
    struct UniformBuffer {
        std::uint32_t binding = 0, size = 0;
        std::vector<Member> members;

        /// The buffer's content, from a draw's opengl_bindings().
        std::vector<std::byte> bytes(const Bindings& values) const;
    };
    struct TextureBinding {
        std::uint32_t binding = 0;
        /// For each descriptor of the binding, its key in a draw's opengl_bindings().textures.
        std::vector<std::string> names;
    };

    std::vector<std::uint32_t> vertex, geometry, fragment;
    std::vector<UniformBuffer> buffers;
    std::vector<TextureBinding> textures;
};

/// A C++ stage is an error.
VulkanProgram for_vulkan(const Program& program);

}  // namespace glassbox::spirv
