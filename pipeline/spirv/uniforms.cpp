#include "pipeline/spirv/uniforms.hpp"

#include <charconv>

#include "pipeline/names.hpp"

namespace glassbox::spirv {
namespace {

std::vector<std::string> with_suffix(std::vector<std::string> names, const std::string& suffix) {
    for (std::string& name : names) name += name.empty() && suffix.starts_with('.') ? suffix.substr(1) : suffix;
    return names;
}

/// For a module whose names have been stripped.
std::string name_by_binding(const Notes& variable) {
    if (!variable.has(spv::DecorationBinding)) return "push";
    return join_text("set", std::max(variable[spv::DecorationDescriptorSet], 0), "_binding",
                     variable[spv::DecorationBinding]);
}

/// A block's members go by "Block.member" and "instance.member", and by "member" if that is unambiguous.
std::vector<std::string> names_of(const Binary& binary, Id variable) {
    const std::string& own = binary.notes(variable).name;
    Id type = binary.content_of(variable);
    const bool array = binary.type(type).is(spv::OpTypeArray);
    if (array) type = binary.type(type).element;
    const Notes& block = binary.notes(type);
    if (!block.has(spv::DecorationBlock) || block.name.empty())
        return {own.empty() ? name_by_binding(binary.notes(variable)) : own};
    if (own.empty()) return {"", block.name};
    std::vector names{block.name};
    if (own != block.name) names.push_back(own);
    if (!array) names.emplace_back();
    return names;
}

}  // namespace

std::optional<std::uint32_t> word_for(double value, NumberType type) {
    if (type == NumberType::real) return as_word(static_cast<float>(value));
    if (type == NumberType::boolean) return value != 0 ? 1U : 0U;
    const double least = type == NumberType::signed_int ? -0x1p31 : 0;
    if (!(value >= least && value < least + 0x1p32) || value != trunc(value)) return {};
    return static_cast<std::uint32_t>(static_cast<std::int64_t>(value));
}

bool is_storage_buffer(const Binary& binary, Id variable) {
    Id type = binary.content_of(variable);
    while (binary.type(type).is(spv::OpTypeArray)) type = binary.type(type).element;
    return binary.storage_of(variable) == spv::StorageClassStorageBuffer ||
           binary.notes(type).has(spv::DecorationBufferBlock);
}

double number_in(std::uint32_t word, NumberType type) {
    if (type == NumberType::real) return as_float(word);
    return type == NumberType::signed_int ? static_cast<double>(as_int(word)) : word;
}

int Uniform::word_of(int n) const {
    if (hlsl_rows == 0) return first + n;
    const int within = n % element_size, row = within % hlsl_rows, column = within / hlsl_rows;
    return first + n - within + row * (element_size / hlsl_rows) + column;
}

Uniforms::Uniforms(const Binary& binary, const Source& source) : file_(source.name) {
    for (const Id variable : binary.variables) {
        const Id content = binary.content_of(variable);
        const spv::StorageClass storage = binary.storage_of(variable);
        const bool uniform = storage == spv::StorageClassUniform || storage == spv::StorageClassUniformConstant ||
                             storage == spv::StorageClassPushConstant;
        if (!uniform || is_storage_buffer(binary, variable) || !binary.type(content).unsupported.empty()) continue;
        const int first = starts[variable] = words();
        declare(binary, content, names_of(binary, variable), {variable, ""});
        if (words() > max_numbers) fail(file_, ": the uniforms have more than ", max_numbers, " numbers");
        has_default.resize(defaults.size());
        if (const Instruction& declaration = binary.definition(variable); declaration.operands.size() > 1)
            initialise(binary, declaration[1], first);
    }
    // A uniform's own name beats another's short one, and a short name that two share stands for neither.
    std::multimap<std::string, Target, std::less<>> clear;
    for (const auto& [name, target] : targets_) {
        const bool own = target.end == target.first + 1 && list[target.first].name == name;
        if (own || targets_.count(name) == 1) clear.emplace(name, target);
    }
    targets_ = std::move(clear);
}

void Uniforms::declare(const Binary& binary, Id type_id, const std::vector<std::string>& names, const Origin& origin) {
    const Type& type = binary.type(type_id);
    const int first = static_cast<int>(list.size());
    const Type& element = type.is(spv::OpTypeArray) ? binary.type(type.element) : type;
    if (type.number && !element.is(spv::OpTypeArray)) {
        const int hlsl_rows = binary.from_hlsl && element.is(spv::OpTypeMatrix) ? element.count : 0;
        list.push_back({names[0], origin, *type.number, words(), type.size, element.size, hlsl_rows});
        defaults.resize(defaults.size() + type.size);
    } else if (type.is(spv::OpTypeStruct)) {
        for (int i = 0; i < std::ssize(type.members); ++i) {
            const std::string numbered = join_text(".m", i), &member = binary.notes(type_id, i).name;
            declare(binary, type.members[i], with_suffix(names, member.empty() ? numbered : "." + member),
                    {origin.variable, origin.path + numbered});
        }
    } else if (type.is(spv::OpTypeArray)) {
        for (int i = 0; i < type.count; ++i) {
            const std::string index = "[" + std::to_string(i) + "]";
            declare(binary, type.element, with_suffix(names, index), {origin.variable, origin.path + index});
        }
    } else {
        resources[words()] = {names[0], origin, type_id};
        defaults.resize(defaults.size() + type.size);
    }
    if (first == std::ssize(list)) return;
    for (const std::string& name : names) {
        const bool short_name = names[0].ends_with("." + name);
        has_short_names_ |= short_name;
        if (!name.empty()) targets_.emplace(name, Target{first, static_cast<int>(list.size()), 0, short_name});
    }
}

void Uniforms::initialise(const Binary& binary, Id constant, int first) {
    const Instruction& value = binary.definition(constant);
    std::fill_n(has_default.begin() + first, binary.type_of(constant).size, true);
    if (value.opcode == spv::OpConstant) defaults.at(first) = value[0];
    if (value.opcode == spv::OpConstantTrue) defaults.at(first) = 1;
    if (value.opcode != spv::OpConstantComposite) return;
    for (const Id part : value.operands)
        initialise(binary, part, std::exchange(first, first + binary.type_of(part).size));
}

std::optional<Uniforms::Target> Uniforms::find(std::string_view name) const {
    if (const auto found = targets_.find(name); found != targets_.end()) return found->second;
    // "weights[2]" is an array of numbers, from that element on.
    if (!name.ends_with(']')) return {};
    const std::size_t bracket = name.rfind('[');
    const auto array = targets_.find(name.substr(0, bracket));
    if (array == targets_.end() || array->second.end != array->second.first + 1) return {};
    const Uniform& uniform = list[array->second.first];
    int index = -1;
    std::from_chars(name.data() + bracket + 1, name.data() + name.size(), index);
    if (index < 0 || index >= uniform.size / uniform.element_size) return {};
    return Target{array->second.first, array->second.end, index * uniform.element_size, array->second.short_name};
}

bool Uniforms::concerns(const Bindings& bindings) const {
    return std::any_of(bindings.uniforms.begin(), bindings.uniforms.end(),
                       [&](const auto& entry) { return find(entry.first).has_value(); });
}

void Uniforms::assign(const Bindings& bindings, std::uint32_t* to, std::uint8_t* given) const {
    for (const bool short_names : {true, false}) {
        if (short_names && !has_short_names_) continue;
        for (const auto& [name, values] : bindings.uniforms)
            if (const std::optional<Target> target = find(name); target && target->short_name == short_names)
                assign(name, values, *target, to, given);
    }
}

void Uniforms::assign(const std::string& name, const std::vector<double>& values, const Target& target,
                      std::uint32_t* to, std::uint8_t* given) const {
    const std::span uniforms(list.data() + target.first, list.data() + target.end);
    if (std::none_of(uniforms.begin(), uniforms.end(), [](const Uniform& each) { return each.used; })) return;

    // A list may stop after any whole element or member.
    std::size_t next = 0, room = 0;
    bool whole = true;
    for (const Uniform& uniform : uniforms) {
        room += uniform.size - target.skipped;
        int n = target.skipped;
        for (; n < uniform.size && next < values.size(); ++n, ++next) {
            const std::optional<std::uint32_t> word = word_for(values[next], uniform.type);
            if (!word)
                fail(file_, ": uniform '", name, "' is of type ", name_of(uniform.type), ", but was given ",
                     values[next]);
            to[uniform.word_of(n)] = *word;
            if (given != nullptr) given[uniform.word_of(n)] = 1;
        }
        whole &= n == uniform.size || n % uniform.element_size == 0;
    }
    if (!whole || values.empty() || values.size() > room)
        fail(file_, ": uniform '", name, "' takes ", room, room == 1 ? " number" : " numbers", ", but was given ",
             values.size());
}

std::vector<double> Uniforms::values_of(const Uniform& uniform, const std::uint32_t* from, bool as_given) const {
    std::vector<double> values(uniform.size);
    for (int n = 0; n < uniform.size; ++n)
        values[n] = number_in(from[as_given ? uniform.word_of(n) : uniform.first + n], uniform.type);
    return values;
}

const Uniform& Uniforms::at(int word) const {
    const auto after = [](int w, const Uniform& uniform) { return w < uniform.first; };
    return *std::prev(std::upper_bound(list.begin(), list.end(), word, after));
}

}  // namespace glassbox::spirv
