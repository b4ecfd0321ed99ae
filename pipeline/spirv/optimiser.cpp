#include "pipeline/spirv/optimiser.hpp"

#include "pipeline/spirv/code.hpp"

namespace glassbox::spirv {
namespace {

/// The operands that a node compares across the quad.
Values differentiated_by(const Graph& graph, const Node& node) {
    if (node.op == Op::derivative) return node.operands;
    if (node.op != Op::texture || graph.texture_reads[node.detail].gradients != TextureRead::Gradients::from_quad)
        return {};
    const auto coordinate = node.operands.begin() + TextureOperand::at;
    return {coordinate, coordinate + graph.texture_reads[node.detail].dimensions};
}

class Fuser {
public:
    Fuser(Graph& graph, NodeFlags& live) : graph_(graph), live_(live), uses_(graph.nodes.size()) {
        for (std::size_t i = 0; i < uses_.size(); ++i)
            for (const Value operand : graph.nodes[i].operands)
                if (live[i] && !operand.is_constant()) ++uses_[operand.word];
        // A skip may test a path's mask.
        for (const Path& path : graph.paths)
            if (!path.mask.is_constant()) ++uses_[path.mask.word];
    }

    void fuse(Node& node) {
        if (!is_formula(node.op) || operand_count(node.op) != 2) return;
        node_ = &node;
        const Value a = node.operands[0], b = node.operands[1];
        if (node.op == Op::add) {
            for (int terms = 3; terms > 0; --terms)
                if (fuse_sum(a, b, terms) || fuse_sum(b, a, terms)) return;
        }
        static constexpr struct {
            Op outer, inner, fused;
            bool inner_first, inner_second;
        } pairs[] = {{Op::subtract, Op::multiply, Op::multiply_subtract, true, false},
                     {Op::subtract, Op::multiply, Op::subtract_product, false, true},
                     {Op::divide, Op::multiply, Op::multiply_divide, true, false},
                     {Op::multiply, Op::multiply, Op::multiply_multiply, true, true},
                     {Op::multiply, Op::add, Op::add_multiply, true, true},
                     {Op::multiply, Op::subtract, Op::subtract_multiply, true, true},
                     {Op::add, Op::add, Op::add_add, true, true},
                     // These are the steps of hash functions.
                     {Op::int_add, Op::int_multiply, Op::int_multiply_add, true, true},
                     {Op::bit_xor, Op::int_multiply, Op::int_multiply_xor, true, true},
                     {Op::int_multiply, Op::bit_xor, Op::xor_multiply, true, true},
                     {Op::bit_xor, Op::shift_right, Op::shift_xor, true, true}};
        for (const auto& pair : pairs) {
            if (pair.outer != node.op) continue;
            if (pair.inner_first && fuse_pair(pair.inner, pair.fused, a, b)) return;
            if (pair.inner_second && fuse_pair(pair.inner, pair.fused, b, a)) return;
        }
    }

private:
    /// The operands of a fused formula, and the nodes that it replaces.
    struct Match {
        Values operands, parts;
    };

    /// The operands of a node that nothing else needs, or null.
    const Values* part(Op op, Value value) const {
        const Node* node = made_by(op, value);
        const bool free = node != nullptr && !node->uniform && node->path == node_->path && uses_[value.word] == 1;
        return free ? &node->operands : nullptr;
    }

    bool add_part(Op op, Value value, Match& match) const {
        const Values* operands = part(op, value);
        if (operands == nullptr) return false;
        match.operands.insert(match.operands.end(), operands->begin(), operands->end());
        match.parts.push_back(value);
        return true;
    }

    /// Matches ((a b + c d) + e f) with this many products.
    std::optional<Match> products(Value value, int terms) const {
        if (Match match; terms == 1) return add_part(Op::multiply, value, match) ? std::optional(match) : std::nullopt;
        const Values* sum = part(Op::add, value);
        for (int side = 0; side < 2 && sum != nullptr; ++side) {
            std::optional<Match> match = products((*sum)[side], terms - 1);
            if (!match || !add_part(Op::multiply, (*sum)[1 - side], *match)) continue;
            match->parts.push_back(value);
            return match;
        }
        return {};
    }

    bool fuse_sum(Value first, Value last, int terms) {
        constexpr Op with_product[] = {Op::dot2, Op::dot3, Op::dot4},
                     with_addend[] = {Op::multiply_add, Op::dot2_add, Op::dot3_add};
        std::optional<Match> match = products(first, terms);
        if (!match) return false;
        if (Match longer = *match; add_part(Op::multiply, last, longer)) {
            const Values& v = longer.operands;
            const bool squares = terms == 2 && v[0] == v[1] && v[2] == v[3] && v[4] == v[5];
            if (squares ? replace(Op::square3, {{v[0], v[2], v[4]}, longer.parts})
                        : replace(with_product[terms - 1], longer))
                return true;
        }
        match->operands.push_back(last);
        return replace(with_addend[terms - 1], *match);
    }

    bool fuse_pair(Op inner, Op fused, Value first, Value last) {
        Match match;
        if (!add_part(inner, first, match)) return false;
        match.operands.push_back(last);
        return replace(fused, match);
    }

    bool replace(Op fused, const Match& match) {
        if (wide_kernel(fused, scalar_pattern(graph_, match.operands)) == nullptr) return false;
        node_->op = fused;
        node_->operands = match.operands;
        for (const Value replaced : match.parts) live_[replaced.word] = false;
        return true;
    }

    Graph& graph_;
    NodeFlags& live_;
    std::vector<int> uses_;
    Node* node_ = nullptr;
};

}  // namespace

void flag_sources(const Graph& graph, Values values, NodeFlags& flags) {
    while (!values.empty()) {
        const Value value = values.back();
        values.pop_back();
        if (value.is_constant() || flags[value.word]) continue;
        flags[value.word] = true;
        const Values& operands = graph.nodes[value.word].operands;
        values.insert(values.end(), operands.begin(), operands.end());
    }
}

NodeFlags find_live(const Graph& graph) {
    NodeFlags live(graph.nodes.size());
    for (std::size_t i = 0; i < live.size(); ++i) {
        if (!has_effect(graph.nodes[i].op)) continue;
        live[i] = true;
        flag_sources(graph, graph.nodes[i].operands, live);
    }
    return live;
}

NodeFlags find_shared_with_quad(const Graph& graph, const NodeFlags& live) {
    NodeFlags shared(graph.nodes.size());
    for (std::size_t i = 0; i < shared.size(); ++i)
        if (live[i] && graph.nodes[i].path != 0) flag_sources(graph, differentiated_by(graph, graph.nodes[i]), shared);
    return shared;
}

void keep_helpers_out_of_loops(Graph& graph, int helper_input) {
    const Value helper = graph.share(Op::input, {}, helper_input);
    const NodeFlags live = find_live(graph);
    NodeFlags deciding(live.size()), differentiated(live.size());
    for (std::size_t i = 0; i < live.size(); ++i) {
        if (graph.nodes[i].op == Op::loop_end) flag_sources(graph, graph.nodes[i].operands, deciding);
        // What is stored may be loaded for a derivative.
        if (graph.nodes[i].op == Op::store) flag_sources(graph, graph.nodes[i].operands, differentiated);
        if (live[i]) flag_sources(graph, differentiated_by(graph, graph.nodes[i]), differentiated);
    }
    bool inputs_decide = false;
    for (std::size_t i = 0; i < live.size(); ++i)
        inputs_decide |= deciding[i] && (graph.nodes[i].op == Op::input || graph.nodes[i].op == Op::load);
    for (std::size_t i = 0; i < live.size() && inputs_decide; ++i) {
        if (graph.nodes[i].op != Op::may_loop) continue;
        graph.nodes[i].operands = {helper};
        graph.nodes[i].detail = static_cast<int>(differentiated[i]);
    }
}

void place_vertices(Graph& graph, const ShaderInfo& info) {
    const auto writes = [](const Node& node) { return node.op == Op::emit || node.op == Op::end_strip; };
    const auto varies = [&](const Node& node) { return writes(node) && node.path != 0; };
    const int slots = geometry_output_slots(info);
    if (slots + info.input_vertices * info.inputs.slots > max_slot_rows ||
        std::any_of(graph.nodes.begin(), graph.nodes.end(), varies))
        return;

    // A StripWriter is given the nodes' numbers in place of their values, and so shows where each one lands.
    std::vector<float> layout(slots);
    StripWriter<float> writer(info, {layout.data()});
    for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
        if (graph.nodes[i].op == Op::end_strip) writer.end_strip(true);
        if (graph.nodes[i].op == Op::emit)
            writer.emit({std::vector(info.outputs.slots, static_cast<float>(i)).data()}, true);
    }
    for (int vertex = 0; vertex < info.max_vertices; ++vertex) {
        const int marker = marker_slot(info, vertex);
        graph.append(Op::output, {layout[marker]}, marker);
        for (int slot = 1; slot <= info.outputs.slots && as_int(layout[marker]) != not_emitted; ++slot)
            graph.append(Op::output, {graph.nodes[static_cast<std::size_t>(layout[marker + slot])].operands[slot]},
                         marker + slot);
    }
    for (Node& node : graph.nodes)
        if (writes(node)) node.remove();
}

unsigned scalar_pattern(const Graph& graph, const Values& operands) {
    unsigned pattern = 0;
    for (std::size_t i = 0; i < operands.size(); ++i) pattern |= (graph.is_uniform(operands[i]) ? 1U : 0U) << i;
    return pattern;
}

void fuse(Graph& graph, NodeFlags& live) {
    // From the end, so that each chain is met at its last link, and is taken whole.
    Fuser fuser(graph, live);
    for (std::size_t i = live.size(); i-- > 0;)
        if (live[i] && !graph.nodes[i].uniform) fuser.fuse(graph.nodes[i]);
}

}  // namespace glassbox::spirv
