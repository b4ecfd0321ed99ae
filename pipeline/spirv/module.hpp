// A compiled shader. The way here: front_end (text to SPIR-V), translator (to a Graph), lowering (to Code).
// From here: bound_shader (values for one draw), executor (a batch at a time).
#pragma once

#include <mutex>

#include "pipeline/spirv/code.hpp"
#include "pipeline/spirv/translator.hpp"

namespace glassbox::spirv {

struct Module {
    explicit Module(Source source);

    /// The same computation, which also reports each assignment. It is made when first asked for.
    const Code& reporting_code() const;

    Declarations declared;
    Uniforms uniforms;
    /// They differ in needs_quads, which may depend on the samplers bound.
    ShaderInfo without_quads, with_quads;
    Code code;
    /// The slot for each declared number, or -1 if it is unused.
    std::vector<int> input_slots, output_slots;

private:
    void choose_outputs(const std::vector<bool>& written);
    void fit_to_stage(Graph& graph) const;
    void choose_inputs(const Graph& graph, const std::vector<bool>& live);
    void note_used_uniforms(const Graph& graph, const std::vector<bool>& live);
    void drop_reports_of_unused_values(Graph& graph) const;
    Code lower(Graph& graph) const;

    mutable std::once_flag made_reporting_code_;
    mutable Code reporting_code_;
};

}  // namespace glassbox::spirv
