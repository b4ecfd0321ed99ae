#include "pipeline/spirv/bound_shader.hpp"

namespace glassbox::spirv {
namespace {

using TextureMap = decltype(Bindings::textures);

/// An array's first element also goes by the array's name.
TextureMap::const_iterator find_texture(const TextureMap& textures, std::string_view name) {
    const auto found = textures.find(name);
    return found == textures.end() && name.ends_with("[0]") ? textures.find(name.substr(0, name.size() - 3)) : found;
}

void check_kind(const std::string& file, const std::string& name, const TextureUse& use, const Texture& texture) {
    const auto refuse = [&](std::string_view wanted, std::string_view given) {
        fail(file, ": the shader reads texture '", name, "' ", wanted, ", but ", given);
    };
    if (!texture.image) fail(file, ": texture '", name, "' has no image");
    const ImageInfo& image = texture.image.info();
    if (use.cube && !image.cube) refuse("as a cube", "its image is not one");
    if (!use.cube && image.cube) refuse("as a flat image", "its image is a cube");
    if (!use.arrayed && image.layers > (use.cube ? 6 : 1)) refuse("as a single image", "its image is an array");
    if (!use.multisampled && image.samples > 1) refuse("with one sample a pixel", "its image is multisampled");
    if (use.compares && !texture.sampler.compare) refuse("with a shadow sampler", "it has no `compare`");
    if (use.sampler == use.image && !use.compares && texture.sampler.compare)
        refuse("without a shadow sampler", "it has a `compare`");
}

/// A separate texture and sampler each take their part from the entry of their own name, or else from the other's.
std::shared_ptr<const BoundTextures> bind_textures(const Module& module, const TextureMap& given) {
    const Uniforms& uniforms = module.uniforms;
    static const auto none = std::make_shared<const BoundTextures>();
    if (uniforms.textures.empty()) return none;

    const auto bound = std::make_shared<BoundTextures>();
    bound->by_use.resize(uniforms.textures.size());
    for (std::size_t i = 0; i < uniforms.textures.size(); ++i) {
        if (!uniforms.texture_used[i]) continue;
        const TextureUse& use = uniforms.textures[i];
        const std::string& name = uniforms.resources.at(use.image).name;
        const std::string& sampler_name = use.sampler >= 0 ? uniforms.resources.at(use.sampler).name : name;
        auto image = find_texture(given, name), sampler = find_texture(given, sampler_name);
        const bool sampler_is_shared = std::any_of(
            uniforms.textures.begin(), uniforms.textures.end(),
            [&](const TextureUse& other) { return other.sampler == use.sampler && other.image != use.image; });
        if (image == given.end() && !sampler_is_shared) image = sampler;
        if (image == given.end())
            fail(module.with_quads.name, ": the shader uses the texture '", name, "', which is not given");
        if (sampler == given.end()) sampler = image;

        Texture& texture = bound->by_use[i] = {image->second.image, sampler->second.sampler};
        check_kind(module.with_quads.name, name, use, texture);
        if (!use.compares) texture.sampler.compare.reset();
        for (const auto& entry : {image, sampler}) {
            const auto same = [&](const auto& other) { return other.first == entry->first; };
            if (std::none_of(bound->named.begin(), bound->named.end(), same)) bound->named.emplace_back(*entry);
        }
    }
    for (const TextureRead& read : module.code.texture_reads)
        if (read.gradients == TextureRead::Gradients::from_quad && uniforms.texture_used[read.texture])
            bound->need_quads |= bound->by_use[read.texture].needs_gradients();
    return bound;
}

std::vector<std::uint32_t> with_room_for_scalars(const Module& module, const std::uint32_t* uniforms) {
    std::vector<std::uint32_t> words;
    words.reserve(module.uniforms.defaults.size() + module.code.scalars.size());
    words.assign(uniforms, uniforms + module.uniforms.words());
    return words;
}

}  // namespace

BoundShader::BoundShader(ModulePointer module, std::vector<std::uint32_t> words,
                         std::shared_ptr<const BoundTextures> textures)
    : module_(std::move(module)),
      words_(std::move(words)),
      textures_(std::move(textures)),
      info_(textures_->need_quads ? &module_->with_quads : &module_->without_quads) {
    words_.insert(words_.end(), module_->code.scalars.begin(), module_->code.scalars.end());
    std::uint32_t* scalars = words_.data() + module_->uniforms.words();
    compute_scalars(module_->code, scalars);
    values_ = {words_.data(), scalars, textures_->by_use.data()};
}

void BoundShader::compute_scalars(const Code& code, std::uint32_t* scalars) const {
    const Uniforms& uniforms = module_->uniforms;
    const auto uniform = [&](int word) -> std::uint32_t {
        if (word < uniforms.words()) return words_[word];
        const int use = uniforms.texture_of(word);
        const ImageInfo& image = textures_->by_use[use].image.info();
        const int facts[] = {image.width, image.height, image.layers / (image.cube ? 6 : 1), image.levels,
                             image.samples};
        return facts[word - uniforms.word_of(use, ImageFact::width)];
    };
    for (const auto& [op, result, operands, detail] : code.hoisted) {
        const std::uint32_t a = scalars[operands[0]], b = scalars[operands[1]], c = scalars[operands[2]];
        scalars[result] =
            is_formula(op) ? evaluate(op, a, b, c) : uniform(detail + (op == Op::uniform_at ? as_int(min(a, b)) : 0));
    }
}

void BoundShader::run(const Batch<Lanes>& batch) const { run_code(module_->code, *info_, values_, batch); }

void BoundShader::run(const Batch<float>& batch) const {
    if (batch.watcher == nullptr || !batch.watcher->wants_lines())
        return run_code(module_->code, *info_, values_, batch);
    const Code& code = module_->reporting_code();
    std::vector<std::uint32_t> scalars = code.scalars;
    compute_scalars(code, scalars.data());
    run_code(code, *info_, {values_.uniforms, scalars.data(), values_.textures}, batch);
}

Bindings BoundShader::bindings() const {
    Bindings bindings{{}, {textures_->named.begin(), textures_->named.end()}};
    for (const Uniform& uniform : module_->uniforms.list)
        if (uniform.used) bindings.uniforms[uniform.name] = module_->uniforms.values_of(uniform, words_.data(), true);
    return bindings;
}

ShaderPointer BoundShader::rebound(const Bindings& changes) const {
    const bool same_textures = changes.textures.empty() || textures_->named.empty();
    if (same_textures && !module_->uniforms.concerns(changes)) return shared_from_this();
    std::vector<std::uint32_t> words = with_room_for_scalars(*module_, words_.data());
    module_->uniforms.assign(changes, words.data(), nullptr);
    if (same_textures) return std::make_shared<BoundShader>(module_, std::move(words), textures_);
    TextureMap textures = changes.textures;
    textures.insert(textures_->named.begin(), textures_->named.end());
    return std::make_shared<BoundShader>(module_, std::move(words), bind_textures(*module_, textures));
}

ShaderPointer bind(const ModulePointer& module, const Bindings& bindings) {
    if (!module) fail("there is no shader module to bind");
    const Uniforms& uniforms = module->uniforms;
    std::vector<std::uint32_t> words = with_room_for_scalars(*module, uniforms.defaults.data());
    std::vector<std::uint8_t> given(words.size());
    uniforms.assign(bindings, words.data(), given.data());
    for (const int word : uniforms.required) {
        if (given[word] != 0) continue;
        const Uniform& uniform = uniforms.at(word);
        const int element = (word - uniform.first) / uniform.element_size;
        fail(module->with_quads.name, ": the shader uses the uniform '", uniform.name,
             element > 0 ? join_text("[", element, "]") : "", "', which is not given");
    }
    return std::make_shared<BoundShader>(module, std::move(words), bind_textures(*module, bindings.textures));
}

ModulePointer module_of(const Shader& shader) {
    const auto* bound = dynamic_cast<const BoundShader*>(&shader);
    return bound != nullptr ? bound->module() : nullptr;
}

}  // namespace glassbox::spirv
