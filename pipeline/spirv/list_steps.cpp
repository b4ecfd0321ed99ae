// Puts a graph's nodes in a list, with a jump back for each loop and a jump over each long stretch that a whole
// batch may have no need of.
#include "pipeline/spirv/lowering.hpp"

namespace glassbox::spirv {
namespace {

/// Less than this is quicker to compute than to test for.
constexpr int least_cost_to_skip = 12;

class StepLister {
public:
    StepLister(Graph& graph, NodeFlags& live)
        : graph_(graph), live_(live), shared_(find_shared_with_quad(graph, live)) {
        choose_skippable_paths();
        fuse(graph, live);
        for (std::uint32_t i = 0; i < live.size(); ++i) {
            const Node& node = graph.nodes[i];
            if (live[i] && !node.uniform && node.op != Op::input) order_.push_back(i);
            if (live[i] && node.op == Op::loop_value) loop_values_[node.detail].push_back({&graph, i});
        }
        find_last_uses();
    }

    std::vector<DraftStep> list() {
        add_stretch(0, order_.size(), 0);
        for (DraftStep& step : steps_)
            for (Values* values : {&step.operands, &step.results})
                for (Value& value : *values)
                    if (!value.is_constant() && same_row_.contains(value.word)) value = same_row_[value.word];
        return std::move(steps_);
    }

private:
    void choose_skippable_paths() {
        std::vector<int> costs(graph_.paths.size());
        for (std::size_t i = 0; i < live_.size(); ++i)
            if (live_[i]) costs[graph_.nodes[i].path] += cost_of(graph_.nodes[i].op);
        skippable_.resize(costs.size());
        for (std::size_t path = costs.size() - 1; path > 0; --path) {
            costs[graph_.paths[path].parent] += costs[path];
            skippable_[path] = costs[path] >= least_cost_to_skip;
            if (skippable_[path]) flag_sources(graph_, {graph_.paths[path].mask}, live_);
        }
    }

    void find_last_uses() {
        last_use_.resize(live_.size());
        const auto use = [&](Value value, std::uint32_t user) {
            if (!value.is_constant()) last_use_[value.word] = std::max(last_use_[value.word], user);
        };
        for (const std::uint32_t user : order_) {
            const Node& node = graph_.nodes[user];
            for (const Value operand : node.operands) use(operand, user);
            if (node.op == Op::loop_end)
                for (const Value value : loop_values_[node.detail]) use(graph_.nodes[value.word].operands[1], user);
            for (int path = node.path; path != 0; path = graph_.paths[path].parent)
                if (skippable_[path]) use(graph_.paths[path].mask, user);
        }
    }

    /// All nodes from order_[first] to before order_[end] are on this path, or on one that branches from it.
    void add_stretch(std::size_t first, std::size_t end, int path) {
        const auto path_at = [&](std::size_t place) { return graph_.nodes[order_[place]].path; };
        while (first < end) {
            if (path_at(first) == path) {
                add_node(order_[first++]);
                continue;
            }
            const int branch = graph_.ancestor(path_at(first), graph_.paths[path].depth + 1);
            std::size_t after = first + 1;
            while (after < end && (path_at(after) == path_at(after - 1) || graph_.encloses(branch, path_at(after))))
                ++after;

            const std::size_t skip = steps_.size();
            const bool skipped = skippable_[branch] && add_skip(first, after, graph_.paths[branch].mask);
            add_stretch(first, after, branch);
            if (skipped) steps_[skip].detail = static_cast<int>(steps_.size());
            first = after;
        }
    }

    /// Values that are needed afterwards become 0 when skipped, which is right for masks and harmless for others.
    bool add_skip(std::size_t first, std::size_t end, Value mask) {
        DraftStep skip{Op::skip, 0, {mask}};
        int cost = 0;
        for (std::size_t place = first; place < end; ++place) {
            const std::uint32_t node = order_[place];
            cost += cost_of(graph_.nodes[node].op);
            if (last_use_[node] <= order_[end - 1]) continue;
            if (shared_[node]) return false;
            skip.results.emplace_back(&graph_, node);
        }
        if (cost < least_cost_to_skip) return false;
        steps_.push_back(std::move(skip));
        return true;
    }

    void add_node(std::uint32_t number) {
        Node node = graph_.nodes[number];
        const Value result(&graph_, number);
        switch (node.op) {
            case Op::loop_value:
            case Op::channel: return;
            case Op::loop_begin:
                for (const Value value : loop_values_[number]) add_copy(value, graph_.nodes[value.word].operands[0]);
                loop_starts_[number] = static_cast<int>(steps_.size());
                return;
            case Op::loop_end:
                advance_loop_values(node.detail);
                return steps_.push_back({node.op, loop_starts_.at(node.detail), node.operands});
            case Op::texture: {
                TextureRead read = graph_.texture_reads[node.detail];
                read.ignores_mask = shared_[number];
                graph_.texture_reads.push_back(read);
                DraftStep step{node.op, static_cast<int>(graph_.texture_reads.size()) - 1, node.operands};
                for (std::uint32_t channel = 1; channel <= 4; ++channel)
                    step.results.emplace_back(&graph_, number + channel);
                return steps_.push_back(std::move(step));
            }
            default:
                if (is_formula(node.op)) spread_scalars(node.op, node.operands);
                steps_.push_back(
                    {node.op, node.detail, node.operands, has_effect(node.op) ? Values{} : Values{result}});
        }
    }

    /// They all change at once, so one that takes another's value needs a copy of that first.
    void advance_loop_values(int loop) {
        Values next;
        for (const Value value : loop_values_[loop]) {
            const Value source = graph_.nodes[value.word].operands[1];
            next.push_back(made_by(Op::loop_value, source) != nullptr ? copy_of(source) : source);
        }

        // Where the old value is not read once the new one is computed, the two can share a row and need no copy.
        std::map<std::uint32_t, int> last_read, computed;
        for (int i = loop_starts_.at(loop); i < std::ssize(steps_); ++i) {
            const DraftStep& step = steps_[i];
            for (const Value operand : step.operands)
                if (!operand.is_constant()) last_read[operand.word] = i;
            if (is_formula(step.op)) computed[step.results[0].word] = i;
            if (step.op == Op::loop_end)
                std::erase_if(computed, [&](const auto& inner) { return inner.second >= step.detail; });
        }
        for (std::size_t i = 0; i < next.size(); ++i) {
            const Value value = loop_values_[loop][i];
            const auto step = next[i].is_constant() ? computed.end() : computed.find(next[i].word);
            if (step == computed.end() || last_read[value.word] > step->second ||
                !same_row_.emplace(next[i].word, value).second)
                add_copy(value, next[i]);
        }
    }

    /// Copies scalars to rows until there is a kernel for those that are left.
    void spread_scalars(Op op, Values& operands) {
        const unsigned scalars = scalar_pattern(graph_, operands);
        unsigned kept = scalars;
        while (wide_kernel(op, kept) == nullptr) kept = (kept - 1) & scalars;
        for (std::size_t i = 0; i < operands.size(); ++i)
            if (((scalars ^ kept) >> i & 1U) != 0) operands[i] = copy_of(operands[i]);
    }

    void add_copy(Value to, Value from) { steps_.push_back({Op::copy, 0, {from}, {to}}); }
    Value copy_of(Value value) {
        const Value copy(&graph_, static_cast<std::uint32_t>(graph_.nodes.size()));
        graph_.nodes.push_back({Op::copy, 0, {value}});
        live_.push_back(true);
        add_copy(copy, value);
        return copy;
    }

    Graph& graph_;
    NodeFlags& live_;
    NodeFlags shared_;
    std::vector<bool> skippable_;
    /// The nodes that need steps.
    std::vector<std::uint32_t> order_;
    std::vector<std::uint32_t> last_use_;
    /// By the node that begins a loop.
    std::map<std::uint32_t, Values> loop_values_;
    std::map<std::uint32_t, int> loop_starts_;
    /// A loop value, by the node that computes it for the next round.
    std::map<std::uint32_t, Value> same_row_;
    std::vector<DraftStep> steps_;
};

}  // namespace

std::vector<DraftStep> list_steps(Graph& graph, NodeFlags& live) { return StepLister(graph, live).list(); }

}  // namespace glassbox::spirv
