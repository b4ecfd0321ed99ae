#include "pipeline/spirv/ports.hpp"

#include <set>

namespace glassbox::spirv {
namespace {

Builtin pipeline_builtin(int builtin) {
    switch (builtin) {
        case spv::BuiltInVertexId:
        case spv::BuiltInVertexIndex: return Builtin::vertex_id;
        case spv::BuiltInInstanceId:
        case spv::BuiltInInstanceIndex: return Builtin::instance_id;
        case spv::BuiltInPosition:
        case spv::BuiltInFragCoord: return Builtin::position;
        case spv::BuiltInPointSize: return Builtin::point_size;
        case spv::BuiltInClipDistance: return Builtin::clip_distance;
        case spv::BuiltInCullDistance: return Builtin::cull_distance;
        case spv::BuiltInPrimitiveId: return Builtin::primitive_id;
        case spv::BuiltInFrontFacing: return Builtin::front_facing;
        case spv::BuiltInPointCoord: return Builtin::point_coord;
        case spv::BuiltInSampleMask: return Builtin::sample_mask;
        case spv::BuiltInHelperInvocation: return Builtin::helper;
        case spv::BuiltInFragDepth: return Builtin::depth;
        default: return Builtin::none;
    }
}

/// Splits variables into ports. Only vectors, matrices and arrays of numbers stay whole.
class PortSplitter {
public:
    PortSplitter(const Binary& binary, bool one_location_each, Ports& ports)
        : binary_(binary), one_location_each_(one_location_each), ports_(ports) {}

    void add(Id type_id, Port port, const Notes& notes) {
        inherit(port, notes);
        const Type& type = binary_.type(type_id);
        const std::string name = port.variable.name;
        const bool several_locations = type.is(spv::OpTypeArray) || type.is(spv::OpTypeMatrix);
        if (type.is(spv::OpTypeStruct)) {
            // Stages know a block by its type's name, not by its instance's.
            const Notes& block = binary_.notes(type_id);
            const std::string prefix =
                block.has(spv::DecorationBlock) && name.find('[') == std::string::npos ? block.name : name;
            for (int i = 0; i < std::ssize(type.members); ++i) {
                const Notes& member = binary_.notes(type_id, i);
                port.variable.name = member.has(spv::DecorationBuiltIn) ? member.name : prefix + "." + member.name;
                add(type.members[i], port, member);
            }
        } else if (several_locations && port.builtin < 0 && (one_location_each_ || !type.number)) {
            for (int i = 0; i < type.count; ++i) {
                port.variable.name = join_text(name, "[", i, "]");
                add(type.element, port, {});
            }
        } else {
            add_whole(type, port);
        }
    }

    /// Negative while the variable at hand has none.
    int next_location = -1;

private:
    void inherit(Port& port, const Notes& notes) {
        Variable& variable = port.variable;
        if (notes.has(spv::DecorationLocation)) next_location = notes[spv::DecorationLocation];
        if (notes.has(spv::DecorationBuiltIn)) port.builtin = notes[spv::DecorationBuiltIn];
        if (notes.has(spv::DecorationFlat)) variable.interpolation = Interpolation::flat;
        if (notes.has(spv::DecorationNoPerspective)) variable.interpolation = Interpolation::noperspective;
        variable.centroid |= notes.has(spv::DecorationCentroid);
        if (!notes.semantic.empty()) variable.semantic = notes.semantic;
        if (notes.has(spv::DecorationSample)) port.unsupported = "shading each sample (the `sample` qualifier)";
        // Dual-source blending takes its second colour from target 1, as in Direct3D.
        if (notes[spv::DecorationIndex] > 0) ++next_location;
        if (notes[spv::DecorationComponent] > 0) port.unsupported = "the `component` qualifier";
    }

    int locations_of(const Type& type) const {
        const bool several = type.is(spv::OpTypeArray) || type.is(spv::OpTypeMatrix);
        return several ? type.count * locations_of(binary_.type(type.element)) : 1;
    }

    void add_whole(const Type& type, Port port) {
        Variable& variable = port.variable;
        variable.builtin = pipeline_builtin(port.builtin);
        variable.type = type.number.value_or(NumberType::real);
        variable.components = type.size;
        variable.slot = ports_.numbers;
        port.locations = locations_of(type);
        if (port.builtin < 0 && next_location >= 0)
            variable.location = std::exchange(next_location, next_location + port.locations);
        if (variable.name.empty()) variable.name = join_text("location ", variable.location);
        if (port.builtin < 0 && !variable.semantic.empty()) variable.name += " : " + variable.semantic;
        if (port.builtin >= 0 && variable.builtin == Builtin::none)
            port.unsupported =
                join_text("the built-in ", variable.semantic.empty() ? variable.name : variable.semantic);
        ports_.numbers += type.size;
        ports_.list.push_back(std::move(port));
    }

    const Binary& binary_;
    bool one_location_each_;
    Ports& ports_;
};

/// GLSL leaves the choice to the linker. Users expect the order of the declarations, which SPIR-V does not keep.
void choose_missing_locations(const Binary& binary, const Source& source, std::vector<Port>& ports) {
    std::set<int> taken;
    std::vector<Port*> missing;
    for (Port& port : ports) {
        taken.insert(port.variable.location);
        if (port.builtin < 0 && port.variable.location < 0) missing.push_back(&port);
    }
    std::map<std::string_view, std::size_t> first_mention;
    if (missing.size() > 1)
        for (const Token& token : tokens_of(source.glsl))
            if (token.depth == 0) first_mention.emplace(token.text, first_mention.size());
    std::stable_sort(missing.begin(), missing.end(), [&](const Port* a, const Port* b) {
        return first_mention[binary.notes(a->owner).name] < first_mention[binary.notes(b->owner).name];
    });
    int next = 0;
    for (Port* port : missing) {
        while (taken.contains(next)) ++next;
        port->variable.location = next++;
    }
}

}  // namespace

bool is_per_vertex(const Binary& binary, Stage stage, Id variable) {
    return stage == Stage::geometry && binary.storage_of(variable) == spv::StorageClassInput &&
           binary.type(binary.content_of(variable)).is(spv::OpTypeArray);
}

Ports::Ports(const Binary& binary, const Source& source, spv::StorageClass side) {
    const bool input = side == spv::StorageClassInput;
    const bool attributes_or_targets = source.stage == (input ? Stage::vertex : Stage::fragment);
    PortSplitter splitter(binary, attributes_or_targets, *this);
    const Instruction& entry = binary.entry_point(source);
    for (const Id variable : entry.operands.subspan(2 + entry.text(2).size() / sizeof(Id) + 1)) {
        if (binary.storage_of(variable) != side || !starts.emplace(variable, numbers).second) continue;
        const Id content = binary.content_of(variable);
        const Notes& notes = binary.notes(variable);
        if (const std::string& missing = binary.type(content).unsupported; !missing.empty())
            fail(source.name, ": '", notes.name, "': ", missing, " is not supported");
        // glslang's name for what an HLSL entry point returns.
        const std::string_view result = "@entryPointOutput";
        const std::string name =
            notes.name.starts_with(result) ? "result" + notes.name.substr(result.size()) : notes.name;
        splitter.next_location = -1;
        splitter.add(is_per_vertex(binary, source.stage, variable) ? binary.type(content).element : content,
                     {{name}, variable}, notes);
        if (numbers > max_numbers)
            fail(source.name, ": the inputs or outputs have more than ", max_numbers, " numbers");
    }
    if (attributes_or_targets) {
        choose_missing_locations(binary, source, list);
        for (const Port& port : list)
            if (port.builtin < 0)
                locations.emplace(port.owner,
                                  port.variable.location - std::max(binary.notes(port.owner)[spv::DecorationIndex], 0));
    }
    if (!input || source.stage != Stage::fragment) return;
    for (Variable implied : {Variable{"gl_FragCoord", Builtin::position, NumberType::real, 4},
                             Variable{"gl_HelperInvocation", Builtin::helper, NumberType::boolean},
                             Variable{"gl_NumSamples", Builtin::sample_count, NumberType::signed_int}}) {
        if (number_of(implied.builtin) >= 0) continue;
        implied.slot = std::exchange(numbers, numbers + implied.components);
        list.push_back({implied});
    }
}

const Port& Ports::at(int number) const {
    const auto after = [](int n, const Port& port) { return n < port.variable.slot; };
    return *std::prev(std::upper_bound(list.begin(), list.end(), number % numbers, after));
}

int Ports::number_of(Builtin builtin) const {
    for (const Port& port : list)
        if (port.variable.builtin == builtin) return port.variable.slot;
    return -1;
}

}  // namespace glassbox::spirv
