// Turns SPIR-V into a Graph by running it once on symbols in place of numbers. Calls are inlined, vectors come
// apart, and variables dissolve into the values that they hold at each point.
#pragma once

#include <set>

#include "pipeline/spirv/graph.hpp"
#include "pipeline/spirv/ports.hpp"
#include "pipeline/spirv/uniforms.hpp"

namespace glassbox::spirv {

/// What a module declares, before anything is known of what it uses.
struct Declarations {
    explicit Declarations(Source from);

    Source source;
    Binary binary;
    Ports inputs, outputs;
    int input_vertices = 0, invocations = 1, max_vertices = 0;
    Topology output_topology = Topology::point_list;
    bool early_tests = false, integer_pixel_centres = false;
};

/// The operands of each Op::emit, and the details of Op::output, count the declared outputs. One more number
/// follows those: whether the fragment is discarded.
struct Translation {
    std::unique_ptr<Graph> graph;
    std::vector<bool> written;
};

/// Adds to `uniforms.textures`. With `reports`, each assignment to a named variable becomes an Op::report.
Translation translate(const Declarations& module, Uniforms& uniforms, bool reports);

class Translator {
public:
    /// Thrown to start again, with this variable in memory.
    struct NeedsMemory {
        Id variable;
    };

    Translator(const Declarations& module, Uniforms& uniforms, const std::set<Id>& in_memory, bool reports);
    Translation run();

private:
    /// What an id stands for. A pointer has a variable, and its values are its array indices.
    struct Object {
        struct Dimension {
            int stride, count;
        };
        Values values;
        Id variable = 0;
        int offset = 0;
        std::vector<Dimension> dimensions = {};
        /// As the source would spell it; only for reports.
        std::string label = {};
    };
    /// Some lanes on their way to a block, and what the cells hold for them.
    struct Edge {
        int path = 0;
        Values cells;
    };
    /// By target: a block's label, the id of the function that they return from, or `discarded`.
    using Edges = std::map<Id, std::vector<Edge>>;
    static constexpr Id discarded = 0;

    // translator.cpp
    void run_main();
    void execute(const Instruction& instruction);
    std::optional<Values> constant_or_composite(const Instruction& instruction);
    Values emit_operands() const;
    Object object(Id id) const;
    Values operator()(Id id) const { return object(id).values; }
    void define(Id id, Object object);
    void spend(std::size_t work);
    [[noreturn]] void refuse(const std::string& feature) const;

    // control_flow.cpp
    void call(Id function, std::vector<Object> arguments);
    void run_blocks(const Function& function, int first, int end);
    void run_block(const Block& block);
    void leave(const Block& block, const Instruction& branch);
    void fork(Value condition, const std::function<void()>& if_true);
    void go(Id from, Id to);
    bool arrive(Id target);
    Edge join(Edge a, Edge b, int shared_path);
    void run_loop(const Function& function, int header);
    bool unroll(const Block& header, const std::function<void()>& round);
    bool repeat(const Block& header, const std::function<void()>& round);
    void collect_exits(std::uint32_t loop, Value again, const Edge& entry);

    // variables.cpp
    void lay_out_cells();
    int add_cells(Id id, int count);
    void declare_variable(const Instruction& declaration);
    Value input(int number);
    Object access_chain(const Instruction& instruction) const;
    struct Address;
    Address address_of(const Object& pointer);
    Values load(const Object& pointer, int size);
    void store(const Object& pointer, const Values& values);
    void report(const Object& pointer, Id type, const Values& values);
    Value pick(Value choice, const Values& options);

    // textures.cpp
    std::optional<Values> texture_instruction(const Instruction& instruction);
    Values read_texture(const Instruction& instruction, const Type& image, int image_handle, int sampler_handle);
    Values query_texture(const Instruction& instruction, const Type& image, int image_handle);
    Values for_each_handle(Value handle, const std::function<Values(int)>& read);
    int texture_number(const Type& image, int image_handle, int sampler_handle, bool compares);
    Value derivative(Derivative kind, Value value);
    std::optional<Values> derivative_instruction(const Instruction& instruction);
    /// At this offset from the pixel's centre; without one, at the centroid.
    Values interpolate(const Instruction& instruction, const Values& offset);
    Values offset_of_sample(Value sample);

    // core_arithmetic.cpp and standard_functions.cpp
    std::optional<Values> arithmetic(const Instruction& instruction);
    Values standard_function(const Instruction& instruction);

    const Declarations& module_;
    const Binary& binary_;
    Uniforms& uniforms_;
    const std::set<Id>& in_memory_;
    bool reports_;
    std::unique_ptr<Graph> owned_graph_ = std::make_unique<Graph>();
    Graph& graph_ = *owned_graph_;

    std::vector<Object> objects_;
    /// A cell holds one number of a variable, of an OpPhi, of a function's result, or of a value that outlives
    /// the loop that makes it. The outputs come first.
    Values cells_;
    std::map<Id, int> first_cell_, first_address_;
    /// The cells that mean nothing once a function has returned.
    std::map<Id, std::pair<int, int>> local_cells_;
    std::set<Id> escaping_;
    std::vector<bool> written_;

    Edges waiting_;
    /// False once every lane has left the block at hand.
    bool reachable_ = true;
    std::vector<Id> call_stack_;
    /// Targets that a constant condition has ruled out.
    std::set<Id> ruled_out_;
    /// By the header of each loop that would not unroll, the cells that change from round to round.
    std::map<Id, std::set<int>> carried_;

    int invocation_ = 0;
    Id file_ = 0;
    int line_ = 0;
    std::size_t work_ = 0;
};

// Formulas that core instructions and standard functions share.
Value dot(std::span<const Value> a, std::span<const Value> b);
Value bits_of(Value real);
/// The value of function(a[i], b[i], ...) for each i. A lone number stands for all components.
template <class Function, class... Rest>
Values componentwise(const Function& function, const Rest&... operands) {
    Values result(std::max({operands.size()...}));
    for (std::size_t i = 0; i < result.size(); ++i) result[i] = function(operands.at(operands.size() == 1 ? 0 : i)...);
    return result;
}

}  // namespace glassbox::spirv
