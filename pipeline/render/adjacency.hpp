// Lets a geometry shader see each triangle's three neighbours, and so find silhouettes.
#pragma once

#include "pipeline/render/shape.hpp"

namespace glassbox {

/// A triangle list as a triangle-list-adjacency. Of each six vertices, 0, 2 and 4 are the triangle; 1, 3 and 5 are the
/// far corners of the triangles beyond the edges between those. Edges match by position, so seams do not part them.
/// At an open edge the neighbour is the triangle's own back.
Mesh with_adjacency(const Shape& shape);

}  // namespace glassbox
