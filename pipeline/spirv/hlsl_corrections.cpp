// Where glslang's SPIR-V does not mean what the HLSL did. Each correction replaces words one for one.
#include "pipeline/spirv/binary.hpp"

namespace glassbox::spirv {

void correct_hlsl(Source& source) {
    const Binary binary(source.words);
    const auto word = [&](const Instruction& instruction, int operand) -> std::uint32_t& {
        return source.words[instruction.operands.data() + operand - source.words.data()];
    };
    const auto is_output = [&](Id id) {
        return binary.definition(id).opcode == spv::OpVariable && binary.storage_of(id) == spv::StorageClassOutput;
    };
    const bool has_position = std::any_of(binary.variables.begin(), binary.variables.end(), [&](Id variable) {
        return is_output(variable) && binary.notes(variable)[spv::DecorationBuiltIn] == spv::BuiltInPosition;
    });

    for (const Instruction& instruction : binary.instructions) {
        // % and fmod take the sign of the dividend. The opcode comes before the type and the result.
        if (instruction.opcode == spv::OpSMod) word(instruction, -3) -= spv::OpSMod - spv::OpSRem;
        if (instruction.opcode == spv::OpFMod) word(instruction, -3) -= spv::OpFMod - spv::OpFRem;

        // Direct3D 9's names for outputs.
        if (instruction.opcode != spv::OpDecorate || instruction[1] != spv::DecorationLocation ||
            !is_output(instruction[0]))
            continue;
        const std::string& semantic = binary.notes(instruction[0]).semantic;
        const bool fragment = source.stage == Stage::fragment;
        if (fragment ? semantic == "DEPTH0" : semantic == "POSITION0" && !has_position) {
            word(instruction, 1) = spv::DecorationBuiltIn;
            word(instruction, 2) = fragment ? spv::BuiltInFragDepth : spv::BuiltInPosition;
        } else if (fragment && semantic.starts_with("COLOR") && semantic.size() == 6) {
            word(instruction, 2) = semantic.back() - '0';
        }
    }
}

}  // namespace glassbox::spirv
