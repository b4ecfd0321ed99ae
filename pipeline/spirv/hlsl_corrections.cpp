// Where glslang's SPIR-V does not mean what the HLSL did.
#include "pipeline/spirv/binary.hpp"

namespace glassbox::spirv {

std::map<std::string, std::string> hlsl_macros(const std::vector<Token>& tokens) {
    std::map<std::string, std::string> macros{
        {"ldexp(x, e)", "((x) * exp2(e))"},
        {"lit(l, h, m)", "float4(1, max(l, 0), (l) < 0 || (h) < 0 ? 0 : pow(h, m), 1)"},
        // glslang takes `*` between matrices for mul(). The factors of 1 tell the two apart afterwards.
        {"mul(a, b)", "mul((a) * 1, (b) * 1)"}};
    for (const std::string_view own : functions_in(tokens))
        std::erase_if(macros, [&](const auto& macro) { return macro.first.starts_with(join_text(own, "(")); });
    return macros;
}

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

    const auto from_mul = [&](Id factor) {
        const Instruction& made = binary.definition(factor);
        if (made.opcode != spv::OpMatrixTimesScalar) return made.opcode == spv::OpConstantComposite;
        return binary.definition(made[1]).opcode == spv::OpConstant && binary.definition(made[1])[0] == as_word(1.0F);
    };

    const Instruction* line = nullptr;
    for (const Instruction& instruction : binary.instructions) {
        if (instruction.opcode == spv::OpLine) line = &instruction;
        if (instruction.opcode == spv::OpMatrixTimesMatrix && line != nullptr &&
            !(from_mul(instruction[0]) && from_mul(instruction[1]))) {
            fail(binary.definition((*line)[0]).text(0), ":", (*line)[1],
                 ": `*` between matrices, which multiplies component by component, is not supported; the matrix "
                 "product is mul()");
        }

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
