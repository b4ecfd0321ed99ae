#include "tools/inspector/analysis/edits.hpp"

#include "raster/error.hpp"

namespace glassbox::inspector {

std::vector<std::vector<DrawKey>> keys_of_draws(std::span<const Pass> passes) {
    std::vector<std::vector<DrawKey>> keys(passes.size());
    for (int pass = 0; pass < std::ssize(passes); ++pass) {
        std::map<DrawKey, int> seen;
        for (const Draw& draw : passes[pass].draws) {
            DrawKey key{pass, draw.name, draw.mesh.primitive_count()};
            key.repeat = seen[key]++;
            keys[pass].push_back(std::move(key));
        }
    }
    return keys;
}

void apply(const DrawEdit& edit, Draw& draw) {
    if (edit.hidden) draw.instances = 0;
    if (edit.state) draw.state = *edit.state;

    const Bindings own = draw.program.bindings();
    Bindings changes;
    for (const auto& [name, numbers] : edit.uniforms)
        if (const auto old = own.uniforms.find(name); old != own.uniforms.end() && old->second.size() == numbers.size())
            changes.uniforms[name] = numbers;
    for (const auto& [name, sampler] : edit.samplers)
        if (const auto old = own.textures.find(name); old != own.textures.end())
            changes.textures[name] = {old->second.image, sampler};
    draw.program = draw.program.rebound(changes);
}

bool takes_fractions(const Program& program, const std::string& uniform, std::size_t count) {
    const std::vector<double> halves(count, 0.5);
    try {
        return program.rebound({.uniforms = {{uniform, halves}}}).bindings().uniforms[uniform] == halves;
    } catch (const Error&) {
        return false;
    }
}

bool takes_sampler(const Program& program, const std::string& name, Texture texture) {
    const float other_bias = texture.sampler.lod_bias = texture.sampler.lod_bias == 0 ? 1 : 0;
    return program.rebound({.textures = {{name, texture}}}).bindings().textures[name].sampler.lod_bias == other_bias;
}

}  // namespace glassbox::inspector
