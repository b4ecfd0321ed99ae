// A module together with the values of one draw.
#pragma once

#include "pipeline/spirv/module.hpp"

namespace glassbox::spirv {

/// Draws that differ only in their uniforms share this.
struct BoundTextures {
    /// Those that the module uses, as they were given.
    std::vector<std::pair<std::string, Texture>> named;
    /// For each TextureUse.
    std::vector<Texture> by_use;
    bool need_quads = false;
};

class BoundShader final : public Shader, public std::enable_shared_from_this<BoundShader> {
public:
    /// `words` holds the uniforms.
    BoundShader(ModulePointer module, std::vector<std::uint32_t> words, std::shared_ptr<const BoundTextures> textures);

    const ShaderInfo& info() const override { return *info_; }
    void run(const Batch<float>& batch) const override;
    void run(const Batch<Lanes>& batch) const override;
    Bindings bindings() const override;
    ShaderPointer rebound(const Bindings& changes) const override;
    std::span<const std::pair<std::string, Texture>> textures() const override { return textures_->named; }

    const ModulePointer& module() const { return module_; }
    const std::uint32_t* uniform_words() const { return words_.data(); }
    const Texture& texture_for_use(int use) const { return textures_->by_use[use]; }

private:
    void compute_scalars(const Code& code, std::uint32_t* scalars) const;

    ModulePointer module_;
    /// The uniforms, and then the scalars.
    std::vector<std::uint32_t> words_;
    std::shared_ptr<const BoundTextures> textures_;
    const ShaderInfo* info_;
    DrawValues values_;
};

}  // namespace glassbox::spirv
