#include "pipeline/trace/reach.hpp"

#include <numeric>

#include "raster/parallel.hpp"

namespace glassbox::trace {
namespace {

/// A bit for each side of the pixel that a vertex is well clear of. Vertices that share one cannot enclose the pixel.
/// These are planes in clip space, so the test holds for a primitive that passes behind the eye too.
std::uint8_t sides_cleared(const DrawCall& call, const Vector4f& position, const Vector2f& pixel) {
    constexpr double margin = 2;  // pixels: a line's width, and snapping
    const double w = position.w();
    std::uint8_t sides = w <= 0 ? 16 : 0;
    for (int axis = 0; axis < 2; ++axis) {
        const double offset = static_cast<double>(position(axis)) * call.viewport.scale(axis) +
                              (static_cast<double>(call.viewport.offset(axis)) - pixel(axis)) * w;
        sides |= ((offset < -margin * w ? 1 : 0) | (offset > margin * w ? 2 : 0)) << (2 * axis);
    }
    return sides;
}

}  // namespace

std::vector<Vector4f> clip_positions(const DrawCall& call, int instance, std::uint32_t limit) {
    const int slot = call.draw.program.vertex()->info().outputs.slot_of(Builtin::position);
    if (slot < 0) return {};
    std::vector<Vector4f> positions(min(call.draw.mesh.vertex_count(), limit));
    const int count = static_cast<int>(positions.size()), batch_size = max_batch_packets * lane_count;

    parallel_for((count + batch_size - 1) / batch_size, 0, [&](int batch, int /*worker*/) {
        const int first = batch * batch_size, size = min(batch_size, count - first);
        std::array<WordLanes, max_batch_packets> indices;
        for (int packet = 0; packet < max_batch_packets; ++packet)
            indices[packet] = as_word(min(lane_numbers() + (first + packet * lane_count), count - 1));
        std::array<Lanes, max_slots * max_batch_packets> storage;
        const Slots<Lanes> out{storage.data(), max_batch_packets};
        shade_vertices<Lanes>(call, indices.data(), size, instance, out);
        for (int i = 0; i < size; ++i)
            positions[first + i] = make_vector<4>([&](int c) { return out(slot + c, i / lane_count)[i % lane_count]; });
    });
    return positions;
}

std::vector<std::uint32_t> primitives_near(const DrawCall& call, int instance, int x, int row) {
    const Mesh& mesh = call.draw.mesh;
    const bool draws_points = mesh.topology() == Topology::point_list || call.state.polygon_mode == PolygonMode::point;
    std::vector<std::uint32_t> near;
    if (call.draw.program.geometry() || (draws_points && call.links.vertex_out.point_size)) {
        near.resize(mesh.primitive_count());
        std::iota(near.begin(), near.end(), 0U);
        return near;
    }

    const Vector2f centre(to_float(x) + 0.5F, to_float(row) + 0.5F);
    std::vector<std::uint8_t> sides;
    for (const Vector4f& position : clip_positions(call, instance))
        sides.push_back(sides_cleared(call, position, centre));
    for (std::uint32_t id = 0; id < mesh.primitive_count(); ++id) {
        const InputPrimitive primitive = assemble_primitive(call, id);
        unsigned shared = ~0U;
        for (int v = 0; v < primitive.vertex_count; ++v) shared &= sides[primitive.vertex[v]];
        if (shared == 0) near.push_back(id);
    }
    return near;
}

Bounds<> covered_pixel(const RasterPrimitive<>& primitive, int samples, std::uint32_t seed) {
    const Edges edges = edges_of(primitive.corner, primitive.is_line);
    const auto& [a, b, c] = primitive.corner;
    const Bounds<>& bounds = primitive.bounds;
    int x = (primitive.is_line ? (a.x + b.x) / 2 : (a.x + b.x + c.x) / 3) >> subpixel_bits;
    int y = (primitive.is_line ? (a.y + b.y) / 2 : (a.y + b.y + c.y) / 3) >> subpixel_bits;
    for (std::uint64_t attempt = seed * 16, end = attempt + 16; attempt < end; ++attempt) {
        // Multiples of two irrational numbers, modulo 1, spread evenly over a square.
        const auto spread = [&](std::uint32_t step, int low, int high) {
            return low + static_cast<int>((attempt * step & 0xffffffffU) * as_word(high - low) >> 32);
        };
        if (attempt > 0)
            x = spread(0xc13fa9a9U, bounds.left, bounds.right), y = spread(0x91e10da5U, bounds.top, bounds.bottom);
        if (coverage_at(primitive, edges, x, y, samples) != 0) return one_pixel(x, y);
    }
    return {};
}

std::array<float, 6> beyond_frustum(const DrawCall& call, const Vector4f& clip_position) {
    const float x = clip_position.x(), y = clip_position.y(), z = clip_position.z(), w = clip_position.w();
    const bool depth = call.clip_volume.clips_depth;
    return {-w - x, x - w, -w - y, y - w, depth ? call.clip_volume.near * w - z : 0, depth ? z - w : 0};
}

}  // namespace glassbox::trace
