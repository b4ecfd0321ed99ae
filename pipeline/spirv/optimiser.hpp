// What is done to a Graph between translating and lowering. None of it changes a bit of any result.
#pragma once

#include "pipeline/spirv/graph.hpp"

namespace glassbox::spirv {

/// One for each node.
using NodeFlags = std::vector<bool>;

/// Flags these values, and all that they are computed from.
void flag_sources(const Graph& graph, Values values, NodeFlags& flags);

/// The nodes that have an effect, and those that they need.
NodeFlags find_live(const Graph& graph);

/// The nodes whose value a derivative in a branch may read from a lane that has not taken the branch. They are
/// never skipped, or the result would depend on which other quads share the batch.
NodeFlags find_shared_with_quad(const Graph& graph, const NodeFlags& live);

/// Outside its triangle a pixel has inputs that the shader was never meant to see, and a loop on those may not end.
/// So if inputs decide any loop, helpers stay out of all, or where a derivative needs the result, quads of helpers do.
void keep_helpers_out_of_loops(Graph& graph, int helper_input);

/// If a geometry shader emits at the same points in every invocation, this makes its vertices ordinary outputs.
void place_vertices(Graph& graph, const ShaderInfo& info);

/// Merges chains of formulas into fused ones, which load and store less, and clears the flags of the parts.
void fuse(Graph& graph, NodeFlags& live);

/// Bit n is set if operand n is the same for a whole draw.
unsigned scalar_pattern(const Graph& graph, const Values& operands);

}  // namespace glassbox::spirv
