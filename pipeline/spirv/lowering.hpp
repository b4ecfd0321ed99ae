// From a Graph to Code, in two steps: put the nodes in a list with jumps, then give each value a place.
#pragma once

#include "pipeline/spirv/code.hpp"
#include "pipeline/spirv/optimiser.hpp"

namespace glassbox::spirv {

/// A Step whose values have no places yet. Unlike a node, it may assign a value that already has been.
struct DraftStep {
    Op op = Op::copy;
    /// The node's, or the step that a jump leads to.
    int detail = 0;
    Values operands, results;
};

/// Fuses formulas, and lists the steps for all that is not the same for a whole draw. Updates `live`.
std::vector<DraftStep> list_steps(Graph& graph, NodeFlags& live);

/// The details of the graph's inputs and outputs must by now be slots of `info`.
Code assign_places(const Graph& graph, const NodeFlags& live, const std::vector<DraftStep>& steps,
                   const ShaderInfo& info);

}  // namespace glassbox::spirv
