// Users' own shaders: GLSL, HLSL or SPIR-V, compiled once to a module and then bound to values for each draw.
// notes/shaders.md says what they may use.
#pragma once

#include <filesystem>
#include <functional>

#include "pipeline/shader.hpp"

namespace glassbox::spirv {

struct CompileOptions {
    /// For HLSL and SPIR-V. If empty: `main`, or else the one function that suits the stage, such as VSMain.
    std::string entry_point = {};
    std::map<std::string, std::string> defines = {};
    /// Where #include looks after the including file's own folder.
    std::vector<std::filesystem::path> include_folders = {};
    /// Told of each file that an #include reads, perhaps more than once.
    std::function<void(const std::filesystem::path&)> on_include = {};
};

/// One stage's code, without values. It never changes, and threads may share it.
struct Module;
using ModulePointer = std::shared_ptr<const Module>;

/// SPIR-V is known by its content, GLSL by its #version line, and HLSL by its extension (.hlsl, .fx) or semantics.
/// An error names the file, the line and the cause. Any thread may call these.
ModulePointer compile_file(const std::filesystem::path& file, Stage stage, const CompileOptions& options = {});
/// `name` stands in for the file's path.
ModulePointer compile_source(std::string_view source, const std::filesystem::path& name, Stage stage,
                             const CompileOptions& options = {});

/// Values that the module does not use are ignored. It is an error if one that it uses is missing (unless it has an
/// initialiser) or does not fit. To change a few values of a bound shader, Shader::rebound is quicker.
ShaderPointer bind(const ModulePointer& module, const Bindings& bindings = {});

/// The module behind a shader, or null for a C++ shader.
ModulePointer module_of(const Shader& shader);

}  // namespace glassbox::spirv
