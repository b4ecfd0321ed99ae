// The small language that a shader is reduced to. Every value in it is one 32-bit number for each invocation.
// arithmetic.hpp says what the operations compute.
#pragma once

#include <cstdint>

namespace glassbox::spirv {

/// A boolean is the integer 0 or 1. The order matters to the functions below.
enum class Op : std::uint8_t {
    // One operand.
    copy,
    negate,
    abs,
    floor,
    ceil,
    trunc,
    round_even,
    fract,
    sqrt,
    inverse_sqrt,
    canonical,
    from_signed,
    from_unsigned,
    from_half,
    exp2,
    log2,
    exp,
    log,
    sin,
    cos,
    tan,
    asin,
    acos,
    to_signed,
    to_unsigned,
    to_half,
    bit_count,
    highest_bit,
    // Two.
    add,
    subtract,
    multiply,
    divide,
    min,
    max,
    pow,
    atan2,
    less,
    less_equal,
    equal,
    int_add,
    int_subtract,
    int_multiply,
    int_equal,
    signed_less,
    unsigned_less,
    bit_and,
    bit_or,
    bit_xor,
    shift_left,
    shift_right,
    signed_shift_right,
    signed_divide,
    unsigned_divide,
    // Three.
    select,
    clamp,
    mix,
    smoothstep,
    // Fused: each does the work of several above, with the same roundings.
    multiply_add,
    multiply_subtract,
    subtract_product,
    multiply_multiply,
    multiply_divide,
    add_multiply,
    subtract_multiply,
    add_add,
    int_multiply_add,
    int_multiply_xor,
    xor_multiply,
    shift_xor,
    square3,
    dot2,
    dot2_add,
    dot3,
    dot3_add,
    dot4,
    // The rest are more than a formula.
    uniform,     ///< number `detail` of the uniforms
    input,       ///< number `detail` of the inputs
    loop_value,  ///< its first operand as a loop starts, and after that its second as the last round left it
    may_loop,    ///< false in the lanes that pad a batch, and in helpers (the operand); see keep_helpers_out_of_loops
    pick,        ///< the first operand says which of the others
    uniform_at,  ///< the uniform number `detail` + the first operand, which is at most the second
    load,        ///< from the invocation's own memory, at the address `detail` + operand
    derivative,  ///< `detail` is a Derivative
    texture,     ///< `detail` indexes Graph::texture_reads; four results
    channel,     ///< result `detail` of a texture
    // These are done for their effect.
    store,   ///< address, mask, value
    output,  ///< number `detail` of the outputs
    emit,    ///< mask, then every output
    end_strip,
    report,  ///< mask, then what Graph::reports[detail] describes
    loop_begin,
    loop_end,  ///< goes round again if its operand is true in any lane
    skip,      ///< jumps ahead if its first operand is false in all lanes, and zeroes the others
};

enum class Derivative : std::uint8_t { x_coarse, y_coarse, x_fine, y_fine };

inline constexpr int max_operands = 8;

constexpr bool is_formula(Op op) { return op < Op::uniform; }
constexpr bool has_effect(Op op) { return op >= Op::store; }

/// For formulas.
constexpr int operand_count(Op op) {
    if (op < Op::add) return 1;
    if (op < Op::select) return 2;
    return op < Op::dot2 ? 3 : 4 + static_cast<int>(op) - static_cast<int>(Op::dot2);
}

/// True if the result is a float that arithmetic has made, so that a NaN's bits depend on the processor.
constexpr bool computes_float(Op op) {
    return (op >= Op::negate && op <= Op::acos) || (op >= Op::add && op <= Op::atan2) ||
           (op >= Op::clamp && op <= Op::add_add) || (op >= Op::square3 && op <= Op::dot4);
}

/// Roughly how long it takes, in additions.
constexpr int cost_of(Op op) {
    if (op == Op::texture) return 200;
    if (op == Op::emit) return 30;
    const bool series = (op >= Op::exp2 && op <= Op::acos) || op == Op::pow || op == Op::atan2;
    const bool lane_by_lane = op == Op::signed_divide || op == Op::unsigned_divide || op == Op::bit_count ||
                              op == Op::highest_bit || (op >= Op::pick && op <= Op::load) || op == Op::store;
    if (series || lane_by_lane) return 16;
    return op >= Op::dot2 && op <= Op::dot4 ? 3 : 1;
}

/// One formula on plain numbers, given as their bits. Constants and uniforms go through this.
std::uint32_t evaluate(Op op, std::uint32_t a, std::uint32_t b, std::uint32_t c);

}  // namespace glassbox::spirv
