#include "pipeline/spirv/for_gpu.hpp"

#include <cstring>

#include "pipeline/spirv/cross.hpp"

namespace glassbox::spirv {
namespace {

using Stages = std::array<const BoundShader*, 3>;

/// True if OpenGL would link these texts, and read them as glassbox does.
bool keeps_own_text(const Stages& stages) {
    const auto embedded = [](const Source& source) { return source.glsl.find(" es") < source.glsl.find('\n'); };
    return std::all_of(stages.begin(), stages.end(), [&](const BoundShader* stage) {
        if (stage == nullptr) return true;
        const Source& source = stage->module()->declared.source;
        return source.language == Language::opengl_glsl && source.glsl.find("origin_upper_left") == std::string::npos &&
               embedded(source) == embedded(stages[0]->module()->declared.source);
    });
}

std::string without_first_index(std::string name) { return name.ends_with("[0]") ? name.erase(name.size() - 3) : name; }

std::string uniform_key(const Module& module, const Uniform& uniform, bool own_text) {
    return own_text ? uniform.name : translated_name(module, uniform.origin);
}
std::string texture_key(const Module& module, const TextureUse& use, bool own_text) {
    return without_first_index(own_text ? module.uniforms.resources.at(use.image).name : translated_name(module, use));
}

std::map<std::string, int> locations_by_name(const Declarations& module, const Ports& ports) {
    std::map<std::string, int> locations;
    for (const auto& [variable, location] : ports.locations) locations[module.binary.notes(variable).name] = location;
    return locations;
}

/// Reads the layout of one stage's uniforms, and gives them the program's next bindings.
class VulkanStage {
public:
    VulkanStage(const Module& module, const std::string& glsl, bool own_text)
        : module_(module),
          own_text_(own_text),
          words_(compile_for_vulkan(glsl, module.declared.source.name + " (translated for Vulkan)",
                                    module.declared.source.stage)),
          binary_(words_) {}

    Words add_to(VulkanProgram& program) {
        Words decorations;
        for (const Id variable : binary_.variables) {
            const auto binding = static_cast<std::uint32_t>(program.buffers.size() + program.textures.size());
            if (binary_.storage_of(variable) == spv::StorageClassUniform) {
                program.buffers.push_back(buffer_for(variable, binding));
            } else if (binary_.storage_of(variable) == spv::StorageClassUniformConstant) {
                program.textures.push_back({binding, texture_keys(variable)});
            } else {
                continue;
            }
            constexpr std::uint32_t decorate = 4U << spv::WordCountShift | spv::OpDecorate;
            decorations.insert(decorations.end(), {decorate, variable, spv::DecorationDescriptorSet, 0, decorate,
                                                   variable, spv::DecorationBinding, binding});
        }
        return with_bindings(std::move(decorations));
    }

private:
    /// Appends the byte offset of each number to the list of the uniform that it belongs to.
    void find_offsets(Id type_id, const std::string& name, std::uint32_t at, int matrix_stride) {
        const Type& type = binary_.type(type_id);
        for (int i = 0; i < std::ssize(type.members); ++i) {
            const Notes& member = binary_.notes(type_id, i);
            find_offsets(type.members[i], name + (name.empty() ? "" : ".") + member.name,
                         at + member[spv::DecorationOffset], member[spv::DecorationMatrixStride]);
        }
        const bool array = type.is(spv::OpTypeArray);
        const int stride = array                        ? binary_.notes(type_id)[spv::DecorationArrayStride]
                           : type.is(spv::OpTypeMatrix) ? matrix_stride
                                                        : 4;
        const bool named_apart = array && (!type.number || binary_.type(type.element).is(spv::OpTypeArray));
        for (int i = 0; i < type.count; ++i)
            find_offsets(type.element, named_apart ? join_text(name, "[", i, "]") : name, at + i * stride,
                         matrix_stride);
        if (type.number && type.count == 0) offsets_[name].push_back(at);
    }

    VulkanProgram::UniformBuffer buffer_for(Id variable, std::uint32_t binding) {
        find_offsets(binary_.content_of(variable), "", 0, 0);
        VulkanProgram::UniformBuffer buffer{binding};
        for (const auto& [name, offsets] : offsets_) buffer.size = std::max(buffer.size, offsets.back() / 16 * 16 + 16);
        for (const Uniform& uniform : module_.uniforms.list)
            if (const auto found = offsets_.find(translated_name(module_, uniform.origin));
                uniform.used && found != offsets_.end())
                buffer.members.push_back({uniform_key(module_, uniform, own_text_), uniform.type, found->second});
        return buffer;
    }

    std::vector<std::string> texture_keys(Id variable) const {
        const Type& type = binary_.type(binary_.content_of(variable));
        const bool array = type.is(spv::OpTypeArray);
        std::vector<std::string> keys(array ? type.count : 1);
        for (std::size_t i = 0; i < keys.size(); ++i)
            for (const TextureUse& use : module_.uniforms.textures)
                if (translated_name(module_, use) ==
                    binary_.notes(variable).name + (array ? join_text("[", i, "]") : ""))
                    keys[i] = texture_key(module_, use, own_text_);
        return keys;
    }

    /// The module's words, with these decorations in the place of its own sets and bindings.
    Words with_bindings(Words decorations) const {
        const std::uint32_t* next = words_.data() + header_words;
        Words result(words_.data(), next);
        for (const Instruction& instruction : binary_.instructions) {
            const std::uint32_t* first = std::exchange(next, instruction.operands.data() + instruction.operands.size());
            const bool decorates = instruction.opcode == spv::OpDecorate;
            if (decorates) result.insert(result.end(), decorations.begin(), decorations.end());
            if (decorates) decorations.clear();
            if (!decorates ||
                (instruction[1] != spv::DecorationBinding && instruction[1] != spv::DecorationDescriptorSet))
                result.insert(result.end(), first, next);
        }
        return result;
    }

    const Module& module_;
    bool own_text_;
    Words words_;
    Binary binary_;
    std::map<std::string, std::vector<std::uint32_t>> offsets_;
};

}  // namespace

OpenGlProgram for_opengl(const Program& program) {
    const Stages stages = stages_of(program);
    if (!keeps_own_text(stages)) {
        auto [vertex, geometry, fragment] = translate_to_glsl(program);
        return {std::move(vertex), std::move(geometry), std::move(fragment)};
    }
    const auto text_of = [](const BoundShader* stage) {
        std::string text = stage != nullptr ? stage->module()->declared.source.glsl : "";
        // llvmpipe stops at 4.5, and little in 4.6 concerns a frame file.
        const std::string_view newest = "#version 460";
        return text.starts_with(newest) ? text.replace(0, newest.size(), "#version 450") : text;
    };
    const Declarations &vertex = stages[0]->module()->declared, &fragment = stages[2]->module()->declared;
    return {text_of(stages[0]), text_of(stages[1]), text_of(stages[2]), locations_by_name(vertex, vertex.inputs),
            locations_by_name(fragment, fragment.outputs)};
}

Bindings opengl_bindings(const Program& program) {
    const Stages stages = stages_of(program);
    const bool own_text = keeps_own_text(stages);
    Bindings bindings;
    for (const BoundShader* stage : stages) {
        if (stage == nullptr) continue;
        const Module& module = *stage->module();
        const Uniforms& uniforms = module.uniforms;
        for (const Uniform& uniform : uniforms.list)
            if (uniform.used)
                bindings.uniforms[uniform_key(module, uniform, own_text)] =
                    uniforms.values_of(uniform, stage->uniform_words(), false);
        for (int i = 0; i < std::ssize(uniforms.textures); ++i) {
            // A read of the size says nothing of the sampler, so it gives way to any other.
            const std::string key = texture_key(module, uniforms.textures[i], own_text);
            if (uniforms.texture_used[i] && (uniforms.textures[i].sampler >= 0 || !bindings.textures.contains(key)))
                bindings.textures[key] = stage->texture_for_use(i);
        }
    }
    return bindings;
}

std::vector<std::byte> VulkanProgram::UniformBuffer::bytes(const Bindings& values) const {
    std::vector<std::byte> content(size);
    for (const Member& member : members) {
        const std::vector<double>& numbers = values.uniforms.at(member.name);
        for (std::size_t i = 0; i < member.offsets.size(); ++i) {
            const std::uint32_t word = word_for(numbers.at(i), member.type).value();
            std::memcpy(&content.at(member.offsets[i]), &word, sizeof word);
        }
    }
    return content;
}

VulkanProgram for_vulkan(const Program& program) {
    const Stages stages = stages_of(program);
    const std::array<std::string, 3> texts = translate_to_glsl(program);
    VulkanProgram result;
    Words* const words[] = {&result.vertex, &result.geometry, &result.fragment};
    for (std::size_t i = 0; i < stages.size(); ++i)
        if (stages[i] != nullptr)
            *words[i] = VulkanStage(*stages[i]->module(), texts[i], keeps_own_text(stages)).add_to(result);
    return result;
}

}  // namespace glassbox::spirv
