#include "pipeline/render/adjacency.hpp"

#include "raster/error.hpp"

namespace glassbox {

Mesh with_adjacency(const Shape& shape) {
    if (shape.topology != Topology::triangle_list) fail("only a list of triangles can be given adjacency");
    MeshInfo info = Mesh(shape).info();  // which has checked the indices
    const std::size_t count = (info.indices ? info.indices->size() : info.vertex_count) / 3 * 3;
    const auto corner = [&](std::size_t place, std::size_t onward) {
        const std::size_t at = place / 3 * 3 + (place + onward) % 3;
        const auto index = info.indices ? (*info.indices)[at] : static_cast<std::uint32_t>(at);
        if (index == restart_index) fail("a list of triangles with a restart index cannot be given adjacency");
        return index;
    };
    using EdgeBits = std::array<std::uint32_t, 6>;
    const auto edge = [&](std::uint32_t from, std::uint32_t to) {
        EdgeBits bits;
        // Adding 0 turns -0 into 0.
        for (int i = 0; i < 6; ++i) bits[i] = as_word(shape.positions[i < 3 ? from : to](i % 3) + 0.0F);
        return bits;
    };

    std::map<EdgeBits, std::uint32_t> far_corner;
    for (std::size_t i = 0; i < count; ++i) far_corner.emplace(edge(corner(i, 0), corner(i, 1)), corner(i, 2));

    // A neighbour runs along the shared edge the other way.
    std::vector<std::uint32_t> indices;
    for (std::size_t i = 0; i < count; ++i) {
        const auto beyond = far_corner.find(edge(corner(i, 1), corner(i, 0)));
        indices.insert(indices.end(), {corner(i, 0), beyond != far_corner.end() ? beyond->second : corner(i, 2)});
    }
    info.topology = Topology::triangle_list_adjacency;
    info.indices = std::move(indices);
    return Mesh(std::move(info));
}

}  // namespace glassbox
