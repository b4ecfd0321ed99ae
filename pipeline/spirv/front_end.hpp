// From a user's file to valid SPIR-V, by way of glslang and SPIRV-Tools.
#pragma once

#include <spirv/unified1/spirv.hpp>

#include "pipeline/spirv/source_text.hpp"

namespace glassbox::spirv {

using Words = std::vector<std::uint32_t>;
inline constexpr std::size_t header_words = 5;

/// The output that stands in for gl_FragColor.
inline constexpr std::string_view frag_color = "FragColor_for_every_target";

struct Source {
    std::string name;
    Stage stage = Stage::vertex;
    Language language = Language::spirv;
    /// Not optimised: `spirv-opt -O` changes results and drops names. Only explicit locations appear in GLSL's.
    Words words;
    /// GLSL's text, with no #include or outside definition left in it.
    std::string glsl;
    /// Empty if the words have only one for the stage.
    std::string entry_point;
};

Source read_source(std::string_view bytes, const std::filesystem::path& name, Stage stage,
                   const CompileOptions& options);

/// What glslang gets wrong in HLSL is put right by macros beforehand, and by changing single words afterwards.
std::map<std::string, std::string> hlsl_macros(const std::vector<Token>& tokens);
void correct_hlsl(Source& source);

/// OpenGL-style GLSL as SPIR-V that Vulkan accepts: loose uniforms gather in one block.
Words compile_for_vulkan(const std::string& glsl, const std::string& name, Stage stage);

/// Inlines functions and resolves copies of textures, as SPIRV-Cross needs for HLSL.
Words legalized(const Source& source);

}  // namespace glassbox::spirv
