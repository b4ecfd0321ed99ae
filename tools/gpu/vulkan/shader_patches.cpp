#include "tools/gpu/vulkan/shader_patches.hpp"

#include <algorithm>

#include "pipeline/spirv/binary.hpp"

namespace glassbox::gpu {
namespace {

using spirv::Id;
using spirv::Instruction;

/// Collects insertions into a module and replacements of its instructions, and then writes the new module.
class ModuleEditor {
public:
    explicit ModuleEditor(const SpirvWords& words) : module(words), words_(words), bound_(module.bound) {}

    const spirv::Binary module;

    const Instruction& first(spv::Op opcode) const {
        return *std::ranges::find(module.instructions, opcode, &Instruction::opcode);
    }
    Id new_id() { return bound_++; }

    void insert_before(const Instruction& at, spv::Op opcode, const SpirvWords& operands) {
        SpirvWords& words = inserted_[&at];
        words.push_back(static_cast<std::uint32_t>(operands.size() + 1) << spv::WordCountShift | opcode);
        words.insert(words.end(), operands.begin(), operands.end());
    }
    /// An instruction with a type and a new result.
    Id compute_before(const Instruction& at, spv::Op opcode, Id type, SpirvWords operands) {
        const Id result = new_id();
        operands.insert(operands.begin(), {type, result});
        insert_before(at, opcode, operands);
        return result;
    }
    void replace(const Instruction& old, spv::Op opcode, const SpirvWords& operands) {
        insert_before(old, opcode, operands);
        removed_.push_back(&old);
    }

    /// The module's own, or else a new one, since a type may be declared only once.
    Id type(spv::Op opcode, SpirvWords operands = {}) {
        for (const Instruction& instruction : module.instructions)
            if (instruction.opcode == opcode && std::ranges::equal(instruction.operands, operands))
                return instruction.result;
        const Id result = new_id();
        operands.insert(operands.begin(), result);
        insert_before(first(spv::OpFunction), opcode, operands);
        return result;
    }
    Id declare(spv::Op opcode, Id type, std::uint32_t operand) {
        return compute_before(first(spv::OpFunction), opcode, type, {operand});
    }

    /// Each place where the entry point ends.
    std::vector<const Instruction*> returns() const {
        std::vector<const Instruction*> found;
        for (const spirv::Block& block : module.functions.at(first(spv::OpEntryPoint)[1]).blocks)
            if (block.code.back().opcode == spv::OpReturn) found.push_back(&block.code.back());
        return found;
    }

    SpirvWords finish() const {
        constexpr int header_words = 5, bound_word = 3;
        SpirvWords edited(words_.begin(), words_.begin() + header_words);
        edited[bound_word] = bound_;
        const std::uint32_t* copied = words_.data() + header_words;
        for (const auto& [at, words] : inserted_) {
            const std::uint32_t* start = at->operands.data() - 1 - (at->type != 0) - (at->result != 0);
            edited.insert(edited.end(), copied, start);
            edited.insert(edited.end(), words.begin(), words.end());
            copied = std::ranges::count(removed_, at) > 0 ? at->operands.data() + at->operands.size() : start;
        }
        edited.insert(edited.end(), copied, words_.data() + words_.size());
        return edited;
    }

private:
    const SpirvWords& words_;
    Id bound_;
    /// The instructions lie in one array, so this is in the module's order.
    std::map<const Instruction*, SpirvWords> inserted_;
    std::vector<const Instruction*> removed_;
};

/// The variable at location 0, or 0 if there is none.
Id first_color_output(const spirv::Binary& module) {
    for (const Id variable : module.variables) {
        const spirv::Notes& notes = module.notes(variable);
        if (module.storage_of(variable) == spv::StorageClassOutput && notes[spv::DecorationLocation] == 0 &&
            notes[spv::DecorationIndex] <= 0)
            return variable;
    }
    return 0;
}

/// An output variable, and the member of it that is the point size: -1 for the whole.
std::pair<Id, int> point_size_output(ModuleEditor& editor, Id pointer_to_float) {
    const spirv::Binary& module = editor.module;
    const Instruction& entry = editor.first(spv::OpEntryPoint);
    std::pair<Id, int> found = {0, -1};
    for (const Id variable : module.variables) {
        if (module.storage_of(variable) != spv::StorageClassOutput) continue;
        const Id content = module.content_of(variable);
        if (module.notes(variable)[spv::DecorationBuiltIn] == spv::BuiltInPointSize) found = {variable, -1};
        for (int member = 0; member < std::ssize(module.type(content).members); ++member)
            if (module.notes(content, member)[spv::DecorationBuiltIn] == spv::BuiltInPointSize)
                found = {variable, member};
    }
    if (found.first == 0) {
        found.first = editor.declare(spv::OpVariable, pointer_to_float, spv::StorageClassOutput);
        editor.insert_before(editor.first(spv::OpDecorate), spv::OpDecorate,
                             {found.first, spv::DecorationBuiltIn, spv::BuiltInPointSize});
    }
    constexpr int first_variable = 4;  // after the stage, the function and the two words of "main"
    SpirvWords operands(entry.operands.begin(), entry.operands.end());
    if (std::count(operands.begin() + first_variable, operands.end(), found.first) == 0)
        operands.push_back(found.first);
    editor.replace(entry, spv::OpEntryPoint, operands);
    return found;
}

}  // namespace

SpirvWords with_alpha_test(const SpirvWords& fragment, const AlphaTest& test) {
    // In the order of Compare. Only `never` and `always` have no comparison.
    constexpr std::array opcodes = {spv::OpNop,
                                    spv::OpFOrdLessThan,
                                    spv::OpFOrdEqual,
                                    spv::OpFOrdLessThanEqual,
                                    spv::OpFOrdGreaterThan,
                                    spv::OpFUnordNotEqual,
                                    spv::OpFOrdGreaterThanEqual,
                                    spv::OpNop};
    ModuleEditor editor(fragment);
    const Id real = editor.type(spv::OpTypeFloat, {32}), boolean = editor.type(spv::OpTypeBool);
    const Id reference = editor.declare(spv::OpConstant, real, as_word(test.reference));

    const Id color = first_color_output(editor.module), content = color != 0 ? editor.module.content_of(color) : 0;
    const bool is_array = color != 0 && editor.module.type(content).is(spv::OpTypeArray);
    const bool has_alpha =
        color != 0 && editor.module.type(is_array ? editor.module.type(content).element : content).size == 4;

    for (const Instruction* end : editor.returns()) {
        Id passed = 0;
        if (const spv::Op opcode = opcodes[static_cast<std::size_t>(test.compare)]; has_alpha && opcode != spv::OpNop) {
            const Id value = editor.compute_before(*end, spv::OpLoad, content, {color});
            const Id alpha = editor.compute_before(*end, spv::OpCompositeExtract, real,
                                                   is_array ? SpirvWords{value, 0, 3} : SpirvWords{value, 3});
            passed = editor.compute_before(*end, opcode, boolean, {alpha, reference});
        } else {
            const spv::Op outcome =
                passes(test.compare, 1.0F, test.reference) ? spv::OpConstantTrue : spv::OpConstantFalse;
            passed = editor.compute_before(editor.first(spv::OpFunction), outcome, boolean, {});
        }
        const Id discard = editor.new_id(), keep = editor.new_id();
        editor.insert_before(*end, spv::OpSelectionMerge, {keep, spv::SelectionControlMaskNone});
        editor.insert_before(*end, spv::OpBranchConditional, {passed, keep, discard});
        editor.insert_before(*end, spv::OpLabel, {discard});
        editor.insert_before(*end, spv::OpKill, {});
        editor.insert_before(*end, spv::OpLabel, {keep});
    }
    return editor.finish();
}

SpirvWords with_unit_point_size(const SpirvWords& shader) {
    ModuleEditor editor(shader);
    const Id real = editor.type(spv::OpTypeFloat, {32}), one = editor.declare(spv::OpConstant, real, as_word(1.0F));
    const Id pointer = editor.type(spv::OpTypePointer, {spv::StorageClassOutput, real});
    const auto [variable, member] = point_size_output(editor, pointer);
    const Id index = member < 0 ? 0 : editor.declare(spv::OpConstant, editor.type(spv::OpTypeInt, {32, 1}), member);

    std::vector<const Instruction*> places = editor.returns();
    if (editor.first(spv::OpEntryPoint)[0] == spv::ExecutionModelGeometry) {
        editor.insert_before(editor.first(spv::OpCapability), spv::OpCapability, {spv::CapabilityGeometryPointSize});
        places.clear();
        for (const Instruction& instruction : editor.module.instructions)
            if (instruction.opcode == spv::OpEmitVertex) places.push_back(&instruction);
    }
    for (const Instruction* at : places) {
        const Id size =
            member < 0 ? variable : editor.compute_before(*at, spv::OpAccessChain, pointer, {variable, index});
        editor.insert_before(*at, spv::OpStore, {size, one});
    }
    return editor.finish();
}

SpirvWords with_flipped_point_coord(const SpirvWords& fragment) {
    ModuleEditor editor(fragment);
    const spirv::Binary& module = editor.module;
    const Id real = editor.type(spv::OpTypeFloat, {32}), one = editor.declare(spv::OpConstant, real, as_word(1.0F));

    for (const Instruction& load : module.instructions) {
        if (load.opcode != spv::OpLoad) continue;
        const Instruction& pointer = module.definition(load[0]);
        const bool one_component = pointer.opcode == spv::OpAccessChain || pointer.opcode == spv::OpInBoundsAccessChain;
        const Id variable = one_component ? pointer[0] : load[0];
        if (module.notes(variable)[spv::DecorationBuiltIn] != spv::BuiltInPointCoord) continue;

        const Id vector = module.content_of(variable);
        const Id given = editor.compute_before(load, spv::OpLoad, vector, {variable});
        const Id y = editor.compute_before(load, spv::OpCompositeExtract, real, {given, 1});
        const Id flipped_y = editor.compute_before(load, spv::OpFSub, real, {one, y});
        const Id flipped = editor.compute_before(load, spv::OpCompositeInsert, vector, {flipped_y, given, 1});
        if (one_component) {
            editor.replace(load, spv::OpVectorExtractDynamic, {load.type, load.result, flipped, pointer[1]});
        } else {
            editor.replace(load, spv::OpCopyObject, {load.type, load.result, flipped});
        }
    }
    return editor.finish();
}

}  // namespace glassbox::gpu
