// Changes that the user makes to draws. They lie over the frame, so they outlast a moved camera or a reloaded shader.
#pragma once

#include "pipeline/pass.hpp"

namespace glassbox::inspector {

struct DrawIndex {
    int pass = 0, draw = 0;

    auto operator<=>(const DrawIndex&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads it
};

/// Knows a draw again in another recording of the frame, where sorting and culling may have moved it.
struct DrawKey {
    int pass = 0;
    std::string name;
    std::uint32_t primitives = 0;
    /// How many earlier draws are alike in all of the above.
    int repeat = 0;

    auto operator<=>(const DrawKey&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads it
};

/// One for each draw of each pass.
std::vector<std::vector<DrawKey>> keys_of_draws(std::span<const Pass> passes);

struct DrawEdit {
    bool hidden = false;
    std::optional<State> state;
    decltype(Bindings::uniforms) uniforms;
    std::map<std::string, Sampler, std::less<>> samplers;
};
using Edits = std::map<DrawKey, DrawEdit>;

/// What does not fit the draw's shaders any more is left out.
void apply(const DrawEdit& edit, Draw& draw);

/// Bindings hold every number as a double, so this finds out by trying what the shader makes of a fraction.
bool takes_fractions(const Program& program, const std::string& uniform, std::size_t count);
/// A C++ shader lists the textures inside its nested structs, but keeps them as they are.
bool takes_sampler(const Program& program, const std::string& name, Texture texture);

}  // namespace glassbox::inspector
