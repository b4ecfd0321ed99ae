// The inputs and outputs that a shader declares. Those that it really uses become its Signature.
#pragma once

#include "pipeline/spirv/binary.hpp"

namespace glassbox::spirv {

/// A variable or one member of it. `variable.slot` is its place among all the declared numbers.
struct Port {
    Variable variable;
    /// The SPIR-V variable that it belongs to.
    Id owner = 0;
    /// A spv::BuiltIn, or -1.
    int builtin = -1;
    /// Why the shader is refused if it uses this port.
    std::string unsupported = {};
    /// How many locations it takes up.
    int locations = 1;
};

/// Input number n of a geometry shader's vertex v is number n + v * numbers. In a fragment shader the same rule
/// gives a second "vertex": the inputs as interpolateAtCentroid sees them.
struct Ports {
    Ports() = default;
    Ports(const Binary& binary, const Source& source, spv::StorageClass side);

    const Port& at(int number) const;
    /// A fragment shader's inputs always include the position, the helper flag and the number of samples.
    int number_of(Builtin builtin) const;

    std::vector<Port> list;
    int numbers = 0;
    /// Where each variable's numbers start.
    std::map<Id, int> starts;
    /// Of each attribute or target, as a driver must be told it.
    std::map<Id, int> locations;
};

/// True for a geometry shader's input that is an array with an element for each vertex.
bool is_per_vertex(const Binary& binary, Stage stage, Id variable);

}  // namespace glassbox::spirv
