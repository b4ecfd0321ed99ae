#include "pipeline/spirv/cross.hpp"

#include <spirv_cross/spirv_glsl.hpp>

#include "pipeline/names.hpp"

namespace glassbox::spirv {
namespace {

/// By SPIR-V variable.
using Locations = std::map<Id, int>;

std::string variable_name(const Module& module, Id variable) {
    return join_text(name_of(module.declared.source.stage), variable);
}

/// Numbers a stage's outputs in turn, and gives each input of the next stage the number of its source.
void link_locations(const Module& writer, const Module& reader, const std::vector<Varying>& varyings,
                    Locations& written, Locations& read) {
    int next = 0;
    std::map<int, int> by_output_slot, by_input_slot;
    for (const Port& port : writer.declared.outputs.list) {
        if (port.builtin >= 0) continue;
        written.emplace(port.owner, next);
        by_output_slot[writer.output_slots[port.variable.slot]] = std::exchange(next, next + port.locations);
    }
    for (const Varying& varying : varyings)
        if (by_output_slot.contains(varying.from)) by_input_slot[varying.to] = by_output_slot[varying.from];

    const Ports& inputs = reader.declared.inputs;
    std::map<Id, int> sizes;  // of the ports so far in each variable
    for (const Port& port : inputs.list) {
        if (port.builtin >= 0 || port.owner == 0) continue;
        for (const int number : {port.variable.slot, port.variable.slot + inputs.numbers})
            if (const auto source = by_input_slot.find(reader.input_slots[number]); source != by_input_slot.end())
                read.emplace(port.owner, source->second - sizes[port.owner]);
        sizes[port.owner] += port.locations;
    }
    for (const auto& [variable, size] : sizes)
        if (!read.contains(variable)) read[variable] = std::exchange(next, next + size);
}

void replace_all(std::string& text, const std::string& from, const std::string& to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
}

/// "[2].m0" as part of an identifier.
std::string flattened(std::string path) {
    std::erase(path, ']');
    std::replace_if(
        path.begin(), path.end(), [](char sign) { return sign == '.' || sign == '['; }, '_');
    return path;
}
bool is_in_struct(const Origin& origin) { return origin.path.find('.') != std::string::npos; }

class GlslWriter : spirv_cross::CompilerGLSL {
public:
    explicit GlslWriter(const Module& module) : CompilerGLSL(legalized(module.declared.source)), module_(module) {
        const Instruction& entry = module.declared.binary.entry_point(module.declared.source);
        set_entry_point(entry.text(2), static_cast<spv::ExecutionModel>(entry[0]));
        unset_execution_mode(spv::ExecutionModeOriginUpperLeft);
        options.version = 450;
        options.es = false;
        options.emit_uniform_buffer_as_plain_uniforms = true;
        options.vertex.support_nonzero_base_instance = false;
        options.force_zero_initialized_variables = true;
        // When SPIRV-Cross tidies a loop that has a `break` into `for (; condition;)`, it loses the values that leave
        // the loop by way of the condition.
        ir.for_each_typed_id<spirv_cross::SPIRBlock>(
            [](Id, spirv_cross::SPIRBlock& block) { block.disable_block_optimization = true; });
    }

    std::string write(const Locations& locations) {
        name_members();
        for (const auto& [variable, first_word] : module_.uniforms.starts) {
            if (!survives(variable)) continue;
            set_name(variable, variable_name(module_, variable));
            for (const auto decoration : {spv::DecorationBinding, spv::DecorationLocation})
                unset_decoration(variable, decoration);
        }
        for (const auto& [variable, location] : locations)
            if (survives(variable)) place_varying(variable, location);

        const Id no_sampler = build_dummy_sampler_for_combined_images();
        build_combined_image_samplers();
        for (const auto& [combined, image, sampler] : get_combined_image_samplers()) {
            set_name(combined,
                     join_text(variable_name(module_, image), "_", Id{sampler} == no_sampler ? 0 : Id{sampler}));
            unset_decoration(combined, spv::DecorationBinding);
        }
        return without_samplers_in_structs(compile());
    }

private:
    /// Legalising removes variables that are not used.
    bool survives(Id variable) const {
        return variable < ir.ids.size() && ir.ids[variable].get_type() == spirv_cross::TypeVariable;
    }

    void name_members() {
        ir.for_each_typed_id<spirv_cross::SPIRType>([&](Id id, const spirv_cross::SPIRType& type) {
            for (std::uint32_t i = 0; i < type.member_types.size() && id == type.self; ++i) {
                if (has_member_decoration(id, i, spv::DecorationBuiltIn)) continue;
                set_member_name(id, i, join_text("m", i));
                for (const auto decoration : {spv::DecorationRowMajor, spv::DecorationLocation})
                    unset_member_decoration(id, i, decoration);
            }
        });
    }

    /// OpenGL matches blocks and structs by their type's name as well.
    void place_varying(Id variable, int location) {
        set_name(variable, variable_name(module_, variable));
        set_decoration(variable, spv::DecorationLocation, location);
        const spirv_cross::SPIRType& type = get_type_from_variable(variable);
        if (!type.member_types.empty()) set_name(type.self, join_text("Varyings", location));
    }

    /// Vulkan allows none there, so each becomes a uniform of its own and leaves an unused int behind.
    std::string without_samplers_in_structs(std::string text) {
        std::string declarations;
        for (const auto& [handle, resource] : module_.uniforms.resources) {
            const std::string variable = variable_name(module_, resource.origin.variable);
            if (!is_in_struct(resource.origin) || text.find(variable + resource.origin.path) == std::string::npos)
                continue;
            const std::string name = variable + flattened(resource.origin.path);
            for (const char* after : {",", ")"})
                replace_all(text, variable + resource.origin.path + after, name + after);
            declarations += join_text("uniform ", type_to_glsl(get_type(resource.type)), " ", name, ";\n");
        }
        const std::string member = "\n    sampler";
        for (std::size_t at = text.find(member); at != std::string::npos; at = text.find(member, at + 1))
            text.replace(at, text.find(' ', at + member.size()) - at, "\n    int");
        return text.insert(text.rfind("void main()"), declarations);
    }

    const Module& module_;
};

}  // namespace

std::array<const BoundShader*, 3> stages_of(const Program& program) {
    std::array<const BoundShader*, 3> stages{};
    for (const Shader* shader : {program.vertex().get(), program.geometry().get(), program.fragment().get()}) {
        if (shader == nullptr) continue;
        const ShaderInfo& info = shader->info();
        if ((stages[static_cast<int>(info.stage)] = dynamic_cast<const BoundShader*>(shader)) == nullptr)
            fail("the ", name_of(info.stage), " shader ", info.name, " is C++, which a GPU cannot run");
    }
    return stages;
}

std::array<std::string, 3> translate_to_glsl(const Program& program) {
    const auto stages = stages_of(program);
    const auto module = [&](int stage) -> const Module& { return *stages[stage]->module(); };
    const int last = stages[1] != nullptr ? 1 : 0;
    std::array<Locations, 3> locations{module(0).declared.inputs.locations, {}, module(2).declared.outputs.locations};
    if (last == 1) link_locations(module(0), module(1), program.linkage().to_geometry, locations[0], locations[1]);
    link_locations(module(last), module(2), program.linkage().to_fragment, locations[last], locations[2]);

    std::array<std::string, 3> texts;
    for (int stage = 0; stage < 3; ++stage) {
        try {
            if (stages[stage] != nullptr) texts[stage] = GlslWriter(module(stage)).write(locations[stage]);
        } catch (const spirv_cross::CompilerError& error) {
            fail(module(stage).declared.source.name, ": cannot be translated for a GPU: ", error.what());
        }
    }
    return texts;
}

std::string translated_name(const Module& module, const Origin& origin) {
    return variable_name(module, origin.variable) + origin.path;
}

std::string translated_name(const Module& module, const TextureUse& use) {
    const Resource& image = module.uniforms.resources.at(use.image);
    std::string name = variable_name(module, image.origin.variable);
    if (!module.declared.binary.type(image.type).is(spv::OpTypeSampledImage))
        name += join_text("_", use.sampler < 0 ? 0 : module.uniforms.resources.at(use.sampler).origin.variable);
    return name + (is_in_struct(image.origin) ? flattened(image.origin.path) : image.origin.path);
}

}  // namespace glassbox::spirv
