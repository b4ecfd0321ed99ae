#include "pipeline/trace/progress.hpp"

#include "pipeline/trace/follower.hpp"
#include "pipeline/trace/words.hpp"

namespace glassbox::trace {
namespace {

Mesh first_primitives(const Mesh& mesh, std::uint32_t count) {
    if (count >= mesh.primitive_count()) return mesh;
    std::uint32_t length = 0;
    if (count > 0) {
        const Run& run = *std::prev(std::ranges::upper_bound(mesh.runs(), count - 1, {}, &Run::first_primitive));
        const TopologyShape shape = shape_of(mesh.topology());
        length = run.start + (count - 1 - run.first_primitive) * shape.step + shape.vertices;
    }
    MeshInfo info = mesh.info();
    if (info.indices) {
        info.indices->resize(length);
    } else {
        info.vertex_count = length;
        for (Attribute& attribute : info.attributes)
            if (attribute.step_mode == StepMode::vertex)
                attribute.words.resize(std::size_t{length} * attribute.components);
    }
    return Mesh(std::move(info));
}

const Variable* position_attribute(const Signature& inputs) {
    const Variable* first = nullptr;
    for (const Variable& input : inputs.variables) {
        if (input.builtin != Builtin::none || input.type != NumberType::real || input.components > 4) continue;
        if (mentions(input.name, "pos")) return &input;
        if (first == nullptr) first = &input;
    }
    return first;
}

class Outliner final : public Follower {
public:
    using Follower::Follower;

    MeshStages stages;

private:
    void assembled(const InputPrimitive& primitive, int instance) override {
        Follower::assembled(primitive, instance);
        if (position_in_ != nullptr) stages.input.push_back({primitive.id, {}});
        if (position_out_ >= 0) stages.after_vertex.push_back({primitive.id, {}});
    }

    void vertex_shaded(int corner, ShadedVertex<> outputs) override {
        const bool is_adjacent =
            input_.vertex_count == 6 ? corner % 2 == 1 : input_.vertex_count == 4 && corner % 3 == 0;
        if (is_adjacent) return;
        if (position_out_ >= 0)
            stages.after_vertex.back().corners.push_back(
                make_vector<4>([&](int i) { return outputs[position_out_ + i]; }));
        if (position_in_ == nullptr) return;
        std::array<float, max_slots> inputs{};
        fetch_vertex<float>(call_.draw.mesh, shader_.inputs, input_.vertex[corner], instance_, {inputs.data()});
        Vector4f& position = stages.input.back().corners.emplace_back(Vector4f::UnitW());
        std::copy_n(&inputs[position_in_->slot], position_in_->components, position.data());
    }

    Bounds<> set_up(const ScreenPrimitive& /*primitive*/) override { return {}; }

    void rasterized(const ShadedPrimitive& primitive, PrimitiveFate fate) override {
        const auto outline = [&](bool clipped) {
            Outline result{input_.id, {}};
            const ClipPolygon polygon = clip_primitive(call_, primitive, clipped);
            for (int i = 0; i < polygon.count; ++i)
                result.corners.emplace_back(Eigen::Vector4d(polygon.corner[i].position.data()).cast<float>());
            return result;
        };
        if (call_.draw.program.geometry()) stages.after_geometry.push_back(outline(false));
        if (fate != PrimitiveFate::not_finite && fate != PrimitiveFate::clipped)
            stages.after_clipping.push_back(outline(true));
    }

    void finished(const Merged& /*merged*/) override {}

    const ShaderInfo& shader_ = call_.draw.program.vertex()->info();
    const Variable* position_in_ = position_attribute(shader_.inputs);
    int position_out_ = shader_.outputs.slot_of(Builtin::position);
};

void check_index(std::string_view thing, int index, std::ptrdiff_t count) {
    if (index < 0 || index >= count)
        fail("there is no ", thing, " ", index, ": they number ", count, ", counted from 0");
}

}  // namespace

std::vector<Pass> passes_until(std::span<const Pass> passes, const Moment& moment) {
    check_index("pass", moment.pass, std::ssize(passes));
    if (moment.draw != -1) check_index("draw", moment.draw, std::ssize(passes[moment.pass].draws));
    std::vector<Pass> begun(passes.begin(), passes.begin() + moment.pass + 1);
    std::vector<Draw>& draws = begun.back().draws;
    draws.resize(moment.draw + 1);
    if (moment.primitives && !draws.empty() && draws.back().mesh)
        draws.back().mesh = first_primitives(draws.back().mesh, *moment.primitives);
    return begun;
}

MeshStages mesh_stages(const Pass& pass, int draw, int instance, std::uint32_t limit) {
    validate(pass);
    check_index("draw", draw, std::ssize(pass.draws));
    if (pass.draws[draw].instances == 0) return {};
    check_index("instance", instance, pass.draws[draw].instances);
    const TargetLayout targets(pass);
    const DrawCall call(pass.draws[draw], targets);
    Outliner outliner(pass, call);
    for (std::uint32_t id = 0; id < min(call.draw.mesh.primitive_count(), limit); ++id)
        outliner.draw_primitive(instance, id);
    return std::move(outliner.stages);
}

}  // namespace glassbox::trace
