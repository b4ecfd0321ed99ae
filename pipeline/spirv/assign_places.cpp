// Gives each value a row or a scalar. Registers are used again as soon as they are free, which keeps a batch's
// work in the first-level cache.
#include "pipeline/spirv/lowering.hpp"
#include "raster/error.hpp"

namespace glassbox::spirv {
namespace {

class PlaceAssigner {
public:
    PlaceAssigner(const Graph& graph, const std::vector<DraftStep>& steps, const ShaderInfo& info)
        : graph_(graph), steps_(steps), info_(info), places_(graph.nodes.size()), last_needed_(graph.nodes.size(), -1) {
        const bool geometry = info.stage == Stage::geometry;
        code_.input_rows = info.inputs.slots * (geometry ? info.input_vertices : 1);
        code_.writes_strips = geometry && std::none_of(steps.begin(), steps.end(),
                                                       [](const DraftStep& step) { return step.op == Op::output; });
        if (!code_.writes_strips) code_.output_rows = geometry ? geometry_output_slots(info) : info.outputs.slots;
        code_.texture_reads = graph.texture_reads;
        code_.reports = graph.reports;
        code_.memory_size = graph.memory_size;
    }

    Code assign(const NodeFlags& live) {
        for (std::size_t i = 0; i < live.size(); ++i) {
            const Node& node = graph_.nodes[i];
            if (live[i] && node.uniform) places_[i] = hoist(node);
            if (live[i] && node.op == Op::input) places_[i] = {narrow(-1 - node.detail)};
        }
        // A value that ends in an output is computed there.
        for (const DraftStep& step : steps_)
            if (step.op == Op::output && !step.operands[0].is_constant() && !places_[step.operands[0].word])
                places_[step.operands[0].word] = {output_row(step.detail)};

        find_lifetimes();
        std::vector<int> numbers;  // of the steps in the code, where some outputs need none
        for (int i = 0; i < std::ssize(steps_); ++i) {
            numbers.push_back(static_cast<int>(code_.steps.size()));
            add_step(i);
        }
        numbers.push_back(static_cast<int>(code_.steps.size()));
        for (const Step& step : code_.steps)
            if (step.op == Op::skip || step.op == Op::loop_end)
                code_.specials[step.special].detail = numbers[code_.specials[step.special].detail];
        code_.steps.emplace_back();
        return std::move(code_);
    }

private:
    std::int16_t narrow(std::ptrdiff_t index) const {
        constexpr int limit = std::numeric_limits<std::int16_t>::max();
        if (index > limit) fail(info_.name, ": the shader is too large: it needs more than ", limit, " values at once");
        return static_cast<std::int16_t>(index);
    }
    std::int16_t output_row(int slot) const { return narrow(-1 - code_.input_rows - slot); }

    Operand add_scalar(std::uint32_t bits) {
        code_.scalars.push_back(bits);
        return {narrow(std::ssize(code_.scalars) - 1), true};
    }

    Operand hoist(const Node& node) {
        HoistedStep step{node.op, 0, {}, node.detail};
        for (std::size_t i = 0; i < node.operands.size(); ++i) step.operands.at(i) = place_of(node.operands[i]).index;
        const Operand result = add_scalar(0);
        step.result = result.index;
        code_.hoisted.push_back(step);
        return result;
    }

    Operand place_of(Value value) {
        if (!value.is_constant()) return places_[value.word].value();
        if (!constants_.contains(value.word)) constants_[value.word] = add_scalar(value.word);
        return constants_[value.word];
    }

    /// A value from before a loop that is needed in the loop is needed until the loop's end.
    void find_lifetimes() {
        std::map<int, int> loop_ends;  // by start; of two loops that start together, the outer
        for (int i = 0; i < std::ssize(steps_); ++i)
            if (steps_[i].op == Op::loop_end) loop_ends[steps_[i].detail] = i;
        std::vector<std::pair<int, int>> open_loops;
        std::vector<int> first_set(places_.size(), -1);
        for (int i = 0; i < std::ssize(steps_); ++i) {
            while (!open_loops.empty() && open_loops.back().second < i) open_loops.pop_back();
            if (loop_ends.contains(i)) open_loops.emplace_back(i, loop_ends[i]);
            for (const Values* values : {&steps_[i].results, &steps_[i].operands}) {
                for (const Value value : *values) {
                    if (value.is_constant()) continue;
                    if (first_set[value.word] < 0) first_set[value.word] = i;
                    const auto outermost = std::find_if(open_loops.begin(), open_loops.end(), [&](const auto& loop) {
                        return loop.first > first_set[value.word];
                    });
                    int& last = last_needed_[value.word];
                    last = std::max(last, outermost != open_loops.end() ? outermost->second : i);
                }
            }
        }
        ends_at_.resize(steps_.size());
        for (std::uint32_t node = 0; node < places_.size(); ++node)
            if (last_needed_[node] >= 0 && !places_[node]) ends_at_[last_needed_[node]].push_back(node);
    }

    void free_registers_after(int step) {
        std::erase_if(ends_at_[step], [&](std::uint32_t node) {
            if (places_[node]) free_.push_back(places_[node]->index);
            return places_[node].has_value();
        });
    }

    std::int16_t row_for(Value result) {
        if (!places_[result.word]) {
            if (free_.empty()) free_.push_back(narrow(code_.registers++));
            places_[result.word] = {free_.back()};
            free_.pop_back();
        }
        return places_[result.word]->index;
    }

    void add_step(int number) {
        const DraftStep& draft = steps_[number];
        Special special{draft.detail};
        for (const Value operand : draft.operands) special.operands.push_back(place_of(operand));
        // A formula works lane by lane, so its result can take the row of an operand.
        if (is_formula(draft.op)) free_registers_after(number);
        for (const Value result : draft.results) special.results.push_back(row_for(result));
        free_registers_after(number);

        if (draft.op == Op::output) {
            const bool in_place = !special.operands[0].scalar && special.operands[0].index == output_row(draft.detail);
            if (!in_place) add_formula(Op::copy, special.operands, output_row(draft.detail));
        } else if (is_formula(draft.op)) {
            add_formula(draft.op, special.operands, special.results[0]);
        } else {
            for (int i = draft.detail; draft.op == Op::loop_end && i <= number; ++i)
                special.cost += cost_of(steps_[i].op);
            code_.steps.push_back({.wide = special_kernel<Lanes>(draft.op),
                                   .op = draft.op,
                                   .special = static_cast<int>(code_.specials.size())});
            code_.specials.push_back(std::move(special));
        }
    }

    void add_formula(Op op, const std::vector<Operand>& operands, std::int16_t result) {
        Step step{.op = op, .result = result};
        for (std::size_t i = 0; i < operands.size(); ++i) {
            step.operands[i] = operands[i].index;
            step.scalars |= (operands[i].scalar ? 1U : 0U) << i;
        }
        step.wide = wide_kernel(op, step.scalars);
        code_.steps.push_back(step);
    }

    const Graph& graph_;
    const std::vector<DraftStep>& steps_;
    const ShaderInfo& info_;
    Code code_;
    std::vector<std::optional<Operand>> places_;
    std::map<std::uint32_t, Operand> constants_;
    std::vector<int> last_needed_;
    /// For each step, the values in registers that nothing after it needs.
    std::vector<std::vector<std::uint32_t>> ends_at_;
    std::vector<std::int16_t> free_;
};

}  // namespace

Code assign_places(const Graph& graph, const NodeFlags& live, const std::vector<DraftStep>& steps,
                   const ShaderInfo& info) {
    return PlaceAssigner(graph, steps, info).assign(live);
}

}  // namespace glassbox::spirv
