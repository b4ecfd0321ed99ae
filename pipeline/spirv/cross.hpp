// SPIRV-Cross turns any module back into GLSL with loose uniforms and combined samplers, which both replays can use.
#pragma once

#include "pipeline/program.hpp"
#include "pipeline/spirv/bound_shader.hpp"

namespace glassbox::spirv {

/// In the order of Stage. An absent geometry shader is null, and a C++ shader is an error.
std::array<const BoundShader*, 3> stages_of(const Program& program);

/// The text of each stage, with locations that link them as glassbox does.
std::array<std::string, 3> translate_to_glsl(const Program& program);

/// The names in that text. They hold the stage, since two stages' blocks need not be alike.
std::string translated_name(const Module& module, const Origin& origin);
std::string translated_name(const Module& module, const TextureUse& use);

}  // namespace glassbox::spirv
