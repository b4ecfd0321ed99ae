// Runs one shader alone, on inputs given by name.
#pragma once

#include <catch2/catch.hpp>

#include "pipeline/spirv/compile.hpp"

namespace glassbox::test {

using Numbers = std::vector<double>;
/// The numbers of one invocation, by the names of its inputs or outputs.
using Record = std::map<std::string, Numbers>;

/// Runs it as floats and as lanes, with garbage in the padding, and requires the same bits from both.
/// A discarded fragment has only the output "discard".
std::vector<Record> run(const Shader& shader, const std::vector<Record>& invocations, ShaderWatcher* watcher = nullptr);

ShaderPointer shader_from(std::string_view source, Stage stage, const Bindings& bindings = {},
                          const std::filesystem::path& name = "test.glsl");

/// A GLSL 4.5 fragment shader with the inputs `vec4 a` and `ivec4 n`, and the output `vec4 r`. Line 1 is `code`'s.
ShaderPointer fragment_shader(std::string_view code, const Bindings& bindings = {});
/// Its `r` for one invocation.
Numbers result_of(std::string_view code, const Record& inputs = {}, const Bindings& bindings = {});

/// The bytes of a .spv file.
std::string bytes_of(const std::vector<std::uint32_t>& words);
std::string assembled(const std::string& assembly);

/// Texel (x, y) of level n is (x, y, n, layer).
Image coordinate_image(ImageInfo info);

/// Seeded, and the same with every standard library.
class Dice {
public:
    explicit Dice(int seed) : state_(0x9e3779b97f4a7c15U * static_cast<std::uint64_t>(seed + 1)) {}

    std::uint32_t word() {
        state_ = state_ * 6364136223846793005U + 1442695040888963407U;
        return static_cast<std::uint32_t>(state_ >> 32);
    }
    int below(int limit) { return static_cast<int>((word() >> 8) % static_cast<std::uint32_t>(limit)); }
    float between(float low, float high) { return low + (high - low) * static_cast<float>(word() >> 8) * 0x1p-24F; }

private:
    std::uint64_t state_;
};

}  // namespace glassbox::test
