// The geometry worker's first half: finds the vertices that its primitives need, and runs the shaders on them.
#include <numeric>

#include "pipeline/schedule/tiled/geometry_worker.hpp"

namespace glassbox::tiled {
namespace {

constexpr int batch_lanes = max_batch_packets * lane_count;

std::pair<std::uint32_t, std::uint32_t> index_range(const std::uint32_t* index, int count) {
    if (count < lane_count) return {*std::min_element(index, index + count), *std::max_element(index, index + count)};
    WordLanes low = WordLanes::load(index + count - lane_count), high = low;
    for (int i = 0; i + lane_count < count; i += lane_count) {
        low = min(low, WordLanes::load(index + i));
        high = max(high, WordLanes::load(index + i));
    }
    return {smallest_lane(low), largest_lane(high)};
}

}  // namespace

void GeometryWorker::add(Bin& bin, int instance, std::uint32_t first_primitive, int count, const Probe* probe) {
    bin_ = &bin;
    draw_ = &bin.draws.back();
    probe_.probe = probe;

    Corners corners = assemble(first_primitive, count);
    shade(corners, count, instance);
    if (draw_->call.draw.program.geometry()) return run_geometry_shader(corners, first_primitive, count);
    set_up(corners, nullptr, as_int(first_primitive), count);
}

GeometryWorker::Corners GeometryWorker::assemble(std::uint32_t first_primitive, int count) {
    const Draw& draw = draw_->call.draw;
    const TopologyShape shape = shape_of(draw.mesh.topology());
    const int per_primitive = draw.program.geometry() ? shape.vertices : shape.corners;
    assembled_.clear();

    // An unbroken list is its own assembly.
    if (shape.step == per_primitive && shape.vertices == per_primitive && draw.mesh.runs().size() == 1) {
        const std::uint32_t start = draw.mesh.runs()[0].start + first_primitive * per_primitive;
        if (draw.mesh.info().indices) return {draw.mesh.info().indices->data() + start, per_primitive};
        std::uint32_t* index = assembled_.append(count * per_primitive);
        std::iota(index, index + count * per_primitive, start);
        return {index, per_primitive};
    }
    for (int i = 0; i < count; ++i)
        std::copy_n(assemble_primitive(draw_->call, first_primitive + i).vertex.data(), per_primitive,
                    assembled_.append(per_primitive));
    return {assembled_.data(), per_primitive};
}

/// Shades each vertex once, and makes `corners` count among the shaded ones.
void GeometryWorker::shade(Corners& corners, int count, int instance) {
    const int corner_count = count * corners.per_primitive;
    const auto [lowest, highest] = index_range(corners.index, corner_count);

    // Shading a few vertices that nobody uses is cheaper than finding out which they are.
    const bool whole_range = highest - lowest < as_word(corner_count + lane_count);
    int vertices = 0;
    if (whole_range) {
        corners.base = lowest;
        vertices = as_int(highest - lowest + 1);
    } else {
        recently_seen_.resize(1 << 15);
        std::uint32_t *distinct = distinct_.room(corner_count + lane_count),
                      *renumbered = renumbered_.room(corner_count);
        for (int i = 0; i < corner_count; ++i) {
            const std::uint32_t index = corners.index[i];
            std::uint32_t& number = recently_seen_[index % recently_seen_.size()];
            if (number >= as_word(vertices) || distinct[number] != index) distinct[number = vertices++] = index;
            renumbered[i] = number;
        }
        std::fill_n(distinct + vertices, lane_count, lowest);
        corners.index = renumbered;
    }

    const Program& program = draw_->call.draw.program;
    const int per_batch = program.vertex()->info().outputs.slots * max_batch_packets;
    Lanes* outputs = vertex_outputs_.room((vertices / batch_lanes + 1) * per_batch + 1);
    begin_vertices();
    for (int first = 0; first < vertices; first += batch_lanes, outputs += per_batch) {
        const int in_batch = min(vertices - first, batch_lanes), packets = (in_batch + lane_count - 1) / lane_count;
        std::array<WordLanes, max_batch_packets> indices;
        for (int packet = 0; packet < packets; ++packet) {
            const int number = first + packet * lane_count;
            indices[packet] = whole_range ? min(as_word(lane_numbers() + number) + lowest, highest)
                                          : WordLanes::load(&distinct_[number]);
        }
        const Slots<Lanes> out{outputs, max_batch_packets};
        shade_vertices(draw_->call, indices.data(), in_batch, instance, out);
        for (int packet = 0; packet < packets && !program.geometry(); ++packet) add_vertices(out.from(0, packet));
    }
}

void GeometryWorker::run_geometry_shader(const Corners& corners, std::uint32_t first_primitive, int count) {
    const DrawCall& call = draw_->call;
    const Shader& shader = *call.draw.program.geometry();
    const ShaderInfo& info = shader.info();
    const int vertex_slots = call.draw.program.vertex()->info().outputs.slots, out_slots = geometry_output_slots(info);
    const int stride = clamp(512 / (out_slots + 1), 1, max_batch_packets);  // so that the output stays in cache
    const Slots<Lanes> in{geometry_inputs_.room((info.inputs.slots * info.input_vertices + 1) * stride), stride};
    const Slots<Lanes> out{geometry_outputs_.room((out_slots + 1) * stride), stride};
    const int output_corners = shape_of(info.output_topology).corners;

    for (int first = 0; first < count; first += stride * lane_count) {
        const Batch<Lanes> batch{in, out, min(count - first, stride * lane_count)};
        for (int packet = 0; packet < batch.packets(); ++packet) {
            const IntLanes primitive = min(lane_numbers() + (first + packet * lane_count), count - 1);
            for (int v = 0; v < corners.per_primitive; ++v) {
                const IntLanes vertex =
                    as_int(gather(corners.index + v, primitive * corners.per_primitive) - corners.base);
                const IntLanes place = (vertex & -batch_lanes) * vertex_slots + (vertex & (batch_lanes - 1));
                const auto output = [&](int slot) {
                    return gather(vertex_outputs_[slot * max_batch_packets].data(), place);
                };
                feed_geometry_shader<Lanes>(call, info.inputs, v, primitive + as_int(first_primitive), output,
                                            in.from(0, packet));
            }
        }
        shader.run(batch);

        begin_vertices();
        emitted_corners_.clear();
        emitted_ids_.clear();
        for (int packet = 0; packet < batch.packets(); ++packet) {
            const Slots<const Lanes> emitted = out.from(0, packet);
            const auto first_vertex = static_cast<std::uint32_t>(screen_.size());
            bool lanes_alike = true;
            for (int v = 0; v < info.max_vertices; ++v) {
                const IntLanes marker = as_int(emitted[marker_slot(info, v)]);
                if (all(marker == +not_emitted)) break;
                lanes_alike &= all(marker == first_lane(marker));
                add_vertices(emitted_vertex(info, emitted, v));
            }

            // Where all lanes emitted the same strips, each one's corners are those of the lane before, plus one.
            int primitives = 0;
            for (int lane = 0; lane < min(lane_count, batch.invocations - packet * lane_count); ++lane) {
                if (lane == 0 || !lanes_alike) {
                    primitives = 0;
                    for_each_emitted_primitive(call, info, {emitted[0].data() + lane, stride * lane_count},
                                               [&](const VertexList& vertices) {
                                                   std::uint32_t* corner = emitted_corners_.append(output_corners);
                                                   for (int i = 0; i < output_corners; ++i)
                                                       corner[i] = first_vertex + vertices[i] * lane_count + lane;
                                                   ++primitives;
                                               });
                } else {
                    const int length = primitives * output_corners;
                    std::uint32_t* corner = emitted_corners_.append(length);
                    for (int i = 0; i < length; ++i) corner[i] = corner[i - length] + 1;
                }
                std::fill_n(emitted_ids_.append(primitives), primitives,
                            as_int(first_primitive) + first + packet * lane_count + lane);
            }
        }
        emitted_ids_.room(lane_count);
        set_up({emitted_corners_.data(), output_corners}, emitted_ids_.data(), 0,
               static_cast<int>(emitted_ids_.size()));
    }
}

}  // namespace glassbox::tiled
