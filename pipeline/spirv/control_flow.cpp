// Branches, loops and calls. Lanes that take a branch wait at its target, each group with its own cells. When the
// target's turn comes the groups are joined, with a select wherever their cells differ.
#include "pipeline/spirv/translator.hpp"

namespace glassbox::spirv {

void Translator::call(Id function_id, std::vector<Object> arguments) {
    constexpr std::size_t max_call_depth = 256;
    const Function& function = binary_.functions.at(function_id);
    if (std::count(call_stack_.begin(), call_stack_.end(), function_id) > 0) refuse("recursion");
    if (call_stack_.size() > max_call_depth) refuse(join_text("a chain of more than ", max_call_depth, " calls"));
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const Id parameter = function.parameters.at(i);
        if (reports_) arguments[i].label = binary_.notes(parameter).name;
        objects_[parameter] = std::move(arguments[i]);
    }

    const std::pair caller(file_, line_);
    call_stack_.push_back(function_id);
    go(0, function.blocks.at(0).label);
    run_blocks(function, 0, static_cast<int>(function.blocks.size()));
    call_stack_.pop_back();
    std::tie(file_, line_) = caller;

    if (!arrive(function_id)) return;
    const auto result = cells_.begin() + first_cell_.at(function_id);
    const int size = binary_.type_of(function_id).size;
    objects_[function_id] = {{result, result + size}};
    std::fill_n(result, size, no);
}

void Translator::run_blocks(const Function& function, int first, int end) {
    for (int place = first; place < end;) {
        const Block& block = function.blocks.at(place);
        const bool is_loop = block.continue_target != 0;
        if (arrive(block.label)) is_loop ? run_loop(function, place) : run_block(block);
        place = is_loop ? std::max(binary_.place_of(block.merge), place + 1) : place + 1;
    }
}

void Translator::run_block(const Block& block) {
    for (const Instruction& instruction : block.code) {
        switch (instruction.opcode) {
            case spv::OpUnreachable: return;
            case spv::OpBranch:
            case spv::OpBranchConditional:
            case spv::OpSwitch:
            case spv::OpReturn:
            case spv::OpReturnValue:
            case spv::OpKill:
            case spv::OpTerminateInvocation: return leave(block, instruction);
            default: execute(instruction);
        }
        if (!reachable_) return;
    }
}

void Translator::leave(const Block& block, const Instruction& branch) {
    const auto go_if = [&](Value condition, Id target) {
        if (condition == no) ruled_out_.insert(target);
        fork(condition, [&] { go(block.label, target); });
    };
    switch (branch.opcode) {
        case spv::OpBranch: return go(block.label, branch[0]);
        case spv::OpBranchConditional:
            go_if((*this)(branch[0]).at(0), branch[1]);
            if (!reachable_) ruled_out_.insert(branch[2]);
            return go(block.label, branch[2]);
        case spv::OpSwitch:
            for (std::size_t i = 2; i + 1 < branch.operands.size() && reachable_; i += 2)
                go_if(apply(Op::int_equal, (*this)(branch[0]).at(0), integer(branch[i])), branch[i + 1]);
            return go(block.label, branch[1]);
        case spv::OpReturnValue: {
            const Values result = (*this)(branch[0]);
            if (reports_) report({.label = "return"}, binary_.definition(branch[0]).type, result);
            std::copy(result.begin(), result.end(), cells_.begin() + first_cell_.at(call_stack_.back()));
            [[fallthrough]];
        }
        case spv::OpReturn: {
            const auto [first, end] = local_cells_.at(call_stack_.back());
            std::fill(cells_.begin() + first, cells_.begin() + end, no);
            waiting_[call_stack_.back()].push_back({graph_.path, cells_});
            return;
        }
        default: waiting_[discarded].push_back({graph_.path, {}});
    }
}

/// Runs `if_true` on the lanes where the condition holds, and goes on with the others.
void Translator::fork(Value condition, const std::function<void()>& if_true) {
    constexpr int max_depth = 2048;
    if (condition.is_constant()) {
        if (condition != no) if_true();
        reachable_ = condition == no;
        return;
    }
    if (graph_.paths[graph_.path].depth > max_depth)
        refuse(join_text("code behind more than ", max_depth, " conditions"));
    const int taken = graph_.narrowed(condition), other = graph_.narrowed(!condition);
    graph_.paths[taken].opposite = other;
    graph_.paths[other].opposite = taken;
    graph_.path = taken;
    if_true();
    graph_.path = other;
}

void Translator::go(Id from, Id to) {
    if (!reachable_) return;
    spend(cells_.size() / 64);
    Edge edge{graph_.path, cells_};
    for (const Instruction& phi : binary_.functions.at(call_stack_.back()).blocks.at(binary_.place_of(to)).code) {
        if (phi.opcode != spv::OpPhi) continue;
        for (std::size_t i = 0; i + 1 < phi.operands.size(); i += 2) {
            if (phi[i + 1] != from) continue;
            const Values values = (*this)(phi[i]);
            std::copy(values.begin(), values.end(), edge.cells.begin() + first_cell_.at(phi.result));
        }
    }
    waiting_[to].push_back(std::move(edge));
}

/// Makes the lanes that wait for this target the current ones, if there are any.
bool Translator::arrive(Id target) {
    auto entry = waiting_.extract(target);
    reachable_ = !entry.empty();
    if (!reachable_) return false;
    const auto depth = [&](int path) { return graph_.paths[path].depth; };
    const auto shared_path = [&](int a, int b) {
        while (a != b) depth(a) > depth(b) ? a = graph_.paths[a].parent : b = graph_.paths[b].parent;
        return a;
    };

    // The deepest group joins its closest relative, which undoes the forks in the reverse of their order.
    std::vector<Edge>& edges = entry.mapped();
    const auto take_best = [&](const auto& merit) {
        const auto best = std::max_element(edges.begin(), edges.end(),
                                           [&](const Edge& a, const Edge& b) { return merit(a) < merit(b); });
        Edge taken = std::move(*best);
        edges.erase(best);
        return taken;
    };
    while (edges.size() > 1) {
        Edge deepest = take_best([&](const Edge& edge) { return depth(edge.path); });
        const int opposite = graph_.paths[deepest.path].opposite;
        const bool has_opposite =
            std::any_of(edges.begin(), edges.end(), [&](const Edge& edge) { return edge.path == opposite; });
        Edge relative = take_best([&](const Edge& edge) {
            return has_opposite ? static_cast<int>(edge.path == opposite) : depth(shared_path(edge.path, deepest.path));
        });
        spend(edges.size() / 16);
        const int shared = shared_path(deepest.path, relative.path);
        edges.push_back(join(std::move(relative), std::move(deepest), shared));
    }
    graph_.path = edges[0].path;
    cells_ = std::move(edges[0].cells);
    return true;
}

Translator::Edge Translator::join(Edge a, Edge b, int shared_path) {
    graph_.path = shared_path;
    const auto conditions_beyond = [&](int path) {
        Value all = yes;
        for (; path != shared_path; path = graph_.paths[path].parent)
            all = all == yes ? graph_.paths[path].condition : all & graph_.paths[path].condition;
        return all;
    };
    // The select ignores the shared conditions. So a lane that was discarded earlier still gets the value of the
    // branch that it would have taken, and its neighbours' derivatives stay right.
    const Value in_a = conditions_beyond(a.path);
    for (std::size_t i = 0; i < a.cells.size(); ++i)
        if (a.cells[i] != b.cells[i]) a.cells[i] = choose(in_a, a.cells[i], b.cells[i]);
    a.path = graph_.paths[a.path].opposite == b.path ? shared_path : graph_.narrowed(in_a | conditions_beyond(b.path));
    return a;
}

void Translator::run_loop(const Function& function, int header) {
    const Block& first = function.blocks[header];
    const auto round = [&] {
        run_block(first);
        run_blocks(function, header + 1, binary_.place_of(first.merge));
    };
    // With the others set aside, whatever waits after a round is either going round again or leaving the loop.
    Edges outside = std::exchange(waiting_, {});
    const Edge entry{graph_.path, cells_};
    const std::size_t nodes = graph_.nodes.size(), paths = graph_.paths.size(), reports = graph_.reports.size();
    while (!(carried_.contains(first.label) ? repeat(first, round) : unroll(first, round))) {
        graph_.nodes.resize(nodes);
        graph_.paths.resize(paths);
        graph_.reports.resize(reports);
        graph_.path = entry.path;
        cells_ = entry.cells;
        waiting_.clear();
        reachable_ = true;
    }
    for (auto& [target, edges] : waiting_) std::move(edges.begin(), edges.end(), std::back_inserter(outside[target]));
    waiting_ = std::move(outside);
}

/// Lays the rounds end to end. This fails unless constants end the loop, and soon.
bool Translator::unroll(const Block& header, const std::function<void()>& round) {
    constexpr std::size_t max_rounds = 64, max_nodes = 4000, max_early_exits = 8;
    const auto size = [&] { return graph_.nodes.size() - graph_.reports.size(); };
    const std::size_t start = size();
    for (std::size_t rounds = 0; rounds <= max_rounds && size() - start <= max_nodes; ++rounds) {
        ruled_out_.erase(header.merge);
        round();
        if (!arrive(header.label)) return true;
        std::size_t exits = 0;
        for (const auto& [target, edges] : waiting_) exits += edges.size();
        if (!ruled_out_.contains(header.merge) || exits > max_early_exits) break;
    }
    carried_[header.label] = {};
    return false;
}

/// Makes a real loop. This fails, having learnt better, if a round changes a cell that was not expected to change.
bool Translator::repeat(const Block& header, const std::function<void()>& round) {
    const Edge entry{graph_.path, cells_};
    const Value may_loop = graph_.append(Op::may_loop, {no});
    const Value entering = graph_.mask() == yes ? may_loop : graph_.mask() & may_loop;
    const std::uint32_t loop = graph_.append(Op::loop_begin, {}).word;
    const Value running = graph_.append(Op::loop_value, {entering}, static_cast<int>(loop));
    std::set<int>& carried = carried_[header.label];
    for (const int cell : carried) cells_[cell] = graph_.append(Op::loop_value, {cells_[cell]}, static_cast<int>(loop));
    const Values at_top = cells_;

    graph_.path = graph_.narrowed(running);
    round();
    const Value again = arrive(header.label) ? graph_.mask() : no;
    if (!reachable_) cells_ = at_top;

    const std::size_t expected = carried.size();
    for (int cell = 0; cell < std::ssize(cells_); ++cell)
        if (cells_[cell] != at_top[cell]) carried.insert(cell);
    if (carried.size() > expected) return false;
    graph_.nodes[running.word].operands.push_back(again);
    for (const int cell : carried) graph_.nodes[at_top[cell].word].operands.push_back(cells_[cell]);
    collect_exits(loop, again, entry);
    return true;
}

/// Ends a real loop. Lanes leave it in different rounds, so each keeps the cells that it had at that moment.
void Translator::collect_exits(std::uint32_t loop, Value again, const Edge& entry) {
    struct Exit {
        Id target;
        Value taken;
        Values cells;
    };
    std::vector<Exit> exits;
    while (!waiting_.empty()) {
        const Id target = waiting_.begin()->first;
        arrive(target);
        exits.push_back({target, graph_.mask(), cells_});
    }

    graph_.path = entry.path;
    for (Exit& exit : exits) {
        const Value leaving = exit.taken;
        const auto keep = [&](Value value) {
            const Value before = graph_.append(Op::loop_value, {no}, static_cast<int>(loop));
            const Value after = graph_.append(Op::select, {leaving, value, before});
            graph_.nodes[before.word].operands.push_back(after);
            return after;
        };
        exit.taken = &exit == &exits.back() ? yes : keep(yes);
        for (Value& cell : exit.cells)
            if (!graph_.is_uniform(cell) && cell.word > loop && made_by(Op::input, cell) == nullptr) cell = keep(cell);
    }
    graph_.append(Op::loop_end, {again}, static_cast<int>(loop));
    for (Exit& exit : exits) fork(exit.taken, [&] { waiting_[exit.target].push_back({graph_.path, exit.cells}); });
}

}  // namespace glassbox::spirv
