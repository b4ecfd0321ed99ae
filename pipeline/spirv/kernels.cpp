// A kernel applies one formula to whole rows, so the cost of choosing it is shared by up to 128 invocations.
#include "pipeline/spirv/arithmetic.hpp"
#include "pipeline/spirv/code.hpp"

namespace glassbox::spirv {
namespace {

constexpr int formula_count = static_cast<int>(Op::uniform);

/// An operand as a kernel sees it. A scalar is spread over the lanes once, and then stays in a register.
template <bool scalar>
struct Reader {
    GLASSBOX_INLINE Reader(const Machine<Lanes>& machine, int index) : row(machine.rows[index]) {}
    GLASSBOX_INLINE const Lanes& operator[](int packet) const { return row[packet]; }
    const Lanes* row;
};
template <>
struct Reader<true> {
    GLASSBOX_INLINE Reader(const Machine<Lanes>& machine, int index) : value(as_float(machine.scalars[index])) {}
    GLASSBOX_INLINE const Lanes& operator[](int /*packet*/) const { return value; }
    Lanes value;
};

template <Op op, class... Readers>
GLASSBOX_INLINE void fill_row(Lanes* result, int packets, const Readers&... operands) {
    if constexpr (cost_of(op) < cost_of(Op::sin)) {
        _Pragma("GCC unroll 8") for (int packet = 0; packet < max_batch_packets; ++packet) {
            result[packet] = compute<op, Lanes>(operands[packet]...);
            if (packet + 1 == packets) break;
        }
    } else {
        for (int packet = 0; packet < packets; ++packet) result[packet] = compute<op, Lanes>(operands[packet]...);
    }
}

template <Op op, unsigned scalars, int... i>
const Step* run_wide(const Step* step, Machine<Lanes>& machine) {
    // A vector's components make a run of like steps, which need not go back to be dispatched.
    const int packets = machine.packets;
    do {
        fill_row<op>(machine.rows[step->result], packets,
                     Reader<(scalars >> i & 1U) != 0>(machine, step->operands[i])...);
    } while ((++step)->wide == run_wide<op, scalars, i...>);
    return step;
}

template <Op op, int... i>
const Step* run_plain(const Step* step, Machine<float>& machine) {
    const auto operand = [&](int n, int packet) {
        const int index = step->operands[n];
        return (step->scalars >> n & 1U) != 0 ? as_float(machine.scalars[index]) : machine.rows[index][packet];
    };
    for (int packet = 0; packet < machine.packets; ++packet)
        machine.rows[step->result][packet] = compute<op, float>(operand(i, packet)...);
    return step + 1;
}

/// The patterns of scalar operands that shaders often have. For any other, a step before copies the scalar to a
/// row. Of two operands that commute, a scalar is always the second.
constexpr bool is_built(Op op, unsigned scalars) {
    const auto among = [&](auto... patterns) { return scalars == 0 || ((scalars == patterns) || ...); };
    switch (op) {
        case Op::copy: return among(0b1U);
        case Op::subtract:
        case Op::divide:
        case Op::less:
        case Op::less_equal:
        case Op::signed_less:
        case Op::int_subtract: return among(0b01U, 0b10U);
        case Op::atan2: return among();
        case Op::select: return among(0b010U, 0b100U, 0b110U);
        case Op::clamp: return among(0b110U);
        case Op::mix: return among(0b001U, 0b010U, 0b011U, 0b100U);
        case Op::smoothstep: return among(0b011U);
        case Op::subtract_multiply: return among(0b001U, 0b010U, 0b100U, 0b101U, 0b110U);
        case Op::square3: return among();
        case Op::dot2: return among(0b1010U, 0b0010U, 0b1000U);
        case Op::dot2_add: return among(0b01010U, 0b11010U);
        case Op::dot3: return among(0b101010U);
        case Op::dot3_add: return among(0b0101010U, 0b1101010U);
        case Op::dot4: return among(0b10101010U);
        default:
            return operand_count(op) == 1   ? among()
                   : operand_count(op) == 2 ? among(0b10U)
                                            : among(0b010U, 0b100U, 0b110U);
    }
}

struct Variant {
    Op op = Op::copy;
    unsigned scalars = 0;

    bool operator<(const Variant& other) const { return std::pair(op, scalars) < std::pair(other.op, other.scalars); }
};

struct Variants {
    std::array<Variant, 256> list{};
    int count = 0;
};
constexpr Variants variants = [] {
    Variants all;
    for (int op = 0; op < formula_count; ++op)
        for (unsigned scalars = 0; scalars < 1U << operand_count(Op(op)); ++scalars)
            if (is_built(Op(op), scalars)) all.list[all.count++] = {Op(op), scalars};
    return all;
}();

template <int count>
using Indices = std::make_integer_sequence<int, count>;

template <Op op, unsigned scalars, int... i>
constexpr Kernel<Lanes> wide_for(std::integer_sequence<int, i...> /*operands*/) {
    return run_wide<op, scalars, i...>;
}
template <int... n>
constexpr auto wide_table(std::integer_sequence<int, n...> /*variants*/) {
    return std::array{
        wide_for<variants.list[n].op, variants.list[n].scalars>(Indices<operand_count(variants.list[n].op)>{})...};
}

template <Op op, int... i>
constexpr Kernel<float> plain_for(std::integer_sequence<int, i...> /*operands*/) {
    return run_plain<op, i...>;
}
template <int... op>
constexpr auto plain_table(std::integer_sequence<int, op...> /*formulas*/) {
    return std::array{plain_for<Op(op)>(Indices<operand_count(Op(op))>{})...};
}

template <Op op>
float evaluate_one(float a, float b, float c) {
    if constexpr (operand_count(op) == 1) return compute<op, float>(a);
    if constexpr (operand_count(op) == 2) return compute<op, float>(a, b);
    if constexpr (operand_count(op) == 3) return compute<op, float>(a, b, c);
}
template <int... op>
constexpr auto evaluation_table(std::integer_sequence<int, op...> /*formulas*/) {
    return std::array{evaluate_one<Op(op)>...};
}

}  // namespace

Kernel<Lanes> wide_kernel(Op op, unsigned scalars) {
    static constexpr auto kernels = wide_table(Indices<variants.count>{});
    if (!is_built(op, scalars)) return nullptr;
    const Variant* first = variants.list.data();
    return kernels[std::lower_bound(first, first + variants.count, Variant{op, scalars}) - first];
}

Kernel<float> plain_kernel(Op op) {
    static constexpr auto kernels = plain_table(Indices<formula_count>{});
    return is_formula(op) ? kernels[static_cast<int>(op)] : special_kernel<float>(op);
}

std::uint32_t evaluate(Op op, std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    // Fusing comes after folding and hoisting.
    static constexpr auto formulas = evaluation_table(Indices<static_cast<int>(Op::multiply_add)>{});
    const float result = formulas.at(static_cast<int>(op))(as_float(a), as_float(b), as_float(c));
    return as_word(computes_float(op) ? canonical(result) : result);
}

}  // namespace glassbox::spirv
