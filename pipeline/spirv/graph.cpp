#include "pipeline/spirv/graph.hpp"

namespace glassbox::spirv {
namespace {

bool commutes(Op op) {
    return op == Op::add || op == Op::multiply || op == Op::equal || op == Op::int_add || op == Op::int_multiply ||
           op == Op::int_equal || (op >= Op::bit_and && op <= Op::bit_xor);
}

/// Operands that commute are sorted by this: nodes, then uniforms, then constants.
std::pair<int, std::uint32_t> rank_of(Value value) {
    if (value.is_constant()) return {2, value.word};
    return {value.graph->is_uniform(value) ? 1 : 0, value.word};
}

/// x, if the value is !x.
std::optional<Value> without_not(Value value) {
    const Node* flipped = made_by(Op::bit_xor, value);
    return flipped != nullptr && flipped->operands[1] == yes ? std::optional(flipped->operands[0]) : std::nullopt;
}

/// Known to be 0 or 1, by a look at the last few steps that made it.
bool is_boolean(Value value, int depth = 4) {
    if (value.is_constant()) return value.word <= 1;
    const Node& node = value.graph->nodes[value.word];
    if (node.op >= Op::bit_and && node.op <= Op::bit_xor)
        return depth > 0 && is_boolean(node.operands[0], depth - 1) && is_boolean(node.operands[1], depth - 1);
    return (node.op >= Op::less && node.op <= Op::equal) || (node.op >= Op::int_equal && node.op <= Op::unsigned_less);
}

/// x + 0 and x * 0 are not here: they differ from x and 0 when x is -0, or infinite.
std::optional<Value> shortcut(Op op, Value a, Value b, Value c) {
    switch (op) {
        case Op::multiply:
            if (b == Value(1.0F)) return a;
            break;
        case Op::divide:
            // Only a power of two has an exact reciprocal.
            if (b.is_constant() && (b.word & 0x7fffffU) == 0 && std::isnormal(as_float(b.word)) &&
                std::isnormal(1 / as_float(b.word)))
                return a * (1 / as_float(b.word));
            break;
        case Op::bit_xor:
            if (b == yes) return without_not(a);
            [[fallthrough]];
        case Op::subtract:
        case Op::int_add:
        case Op::int_subtract:
        case Op::shift_left:
        case Op::shift_right:
        case Op::signed_shift_right:
            if (b == no) return a;
            break;
        case Op::int_multiply:
            if (b == yes) return a;
            break;
        case Op::bit_and:
            if (b == no) return no;
            if (a == b || (b == yes && is_boolean(a))) return a;
            break;
        case Op::bit_or:
            if (a == b || b == no) return a;
            if (b == yes && is_boolean(a)) return yes;
            break;
        case Op::select:
            if (a.is_constant() || b == c) return a == no ? c : b;
            if (b == yes && c == no) return a;
            if (const std::optional<Value> plain = without_not(a)) return choose(*plain, c, b);
            break;
        default: break;
    }
    return {};
}

}  // namespace

Value apply(Op op, Value a, Value b, Value c) {
    if (commutes(op) && rank_of(b) < rank_of(a)) std::swap(a, b);
    if (const std::optional<Value> known = shortcut(op, a, b, c)) return *known;
    Values operands{a, b, c};
    operands.resize(operand_count(op));
    for (const Value operand : {a, b, c})
        if (!operand.is_constant()) return operand.graph->share(op, std::move(operands));
    return integer(evaluate(op, a.word, b.word, c.word));
}

Value Graph::share(Op op, Values operands, int detail) {
    constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;
    std::uint64_t hash = (static_cast<std::uint64_t>(detail) << 8 | static_cast<std::uint64_t>(op)) * odd;
    for (const Value operand : operands)
        hash = (std::rotl(hash, 29) + operand.word * std::uint64_t{2} + (operand.is_constant() ? 1 : 0)) * odd;
    std::uint32_t& last = known_[hash];
    if (last < nodes.size()) {
        const Node& node = nodes[last];
        if (node.op == op && node.detail == detail && node.operands == operands && encloses(node.path, path))
            return {this, last};
    }
    last = static_cast<std::uint32_t>(nodes.size());
    return append(op, std::move(operands), detail);
}

Value Graph::append(Op op, Values operands, int detail) {
    const bool pure = is_formula(op) || op == Op::uniform || op == Op::uniform_at;
    const bool uniform = pure && std::all_of(operands.begin(), operands.end(), [&](Value v) { return is_uniform(v); });
    nodes.push_back({op, detail, std::move(operands), uniform || op == Op::input ? 0 : path, uniform});
    return {this, static_cast<std::uint32_t>(nodes.size() - 1)};
}

int Graph::narrowed(Value condition) {
    if (condition == yes) return path;
    const Value all_conditions = mask() == yes ? condition : mask() & condition;
    paths.push_back({path, paths[path].depth + 1, condition, all_conditions});
    return static_cast<int>(paths.size()) - 1;
}

int Graph::ancestor(int of, int depth) const {
    while (depth > 0 && paths[of].depth > depth) of = paths[of].parent;
    return depth > 0 ? of : 0;
}

}  // namespace glassbox::spirv
