// SPIR-V's own arithmetic instructions, in the terms of operations.hpp.
#include "pipeline/spirv/translator.hpp"

namespace glassbox::spirv {
namespace {

Value plus(Value a, Value b) { return apply(Op::int_add, a, b); }
Value minus(Value a, Value b) { return apply(Op::int_subtract, a, b); }
Value times(Value a, Value b) { return apply(Op::int_multiply, a, b); }
Value is_zero(Value a) { return apply(Op::int_equal, a, integer(0)); }
Value is_negative(Value a) { return apply(Op::signed_less, a, integer(0)); }

bool is_power_of_two(Value value) { return value.is_constant() && std::has_single_bit(value.word); }

Value unsigned_quotient_of(Value a, Value b) {
    return is_power_of_two(b) ? a >> integer(std::countr_zero(b.word)) : apply(Op::unsigned_divide, a, b);
}
Value signed_remainder(Value a, Value b) { return minus(a, times(apply(Op::signed_divide, a, b), b)); }

/// It has the sign of b.
Value signed_modulo(Value a, Value b) {
    if (is_power_of_two(b) && as_int(b.word) > 0) return a & integer(b.word - 1);
    const Value rest = signed_remainder(a, b);
    return choose(is_negative(rest ^ b) & !is_zero(rest), plus(rest, b), rest);
}

/// The upper half of a 64-bit product, from the products of 16-bit halves.
Value unsigned_high_product(Value a, Value b) {
    const Value half = integer(16), low = integer(0xffff);
    const Value first = plus(times(a >> half, b & low), times(a & low, b & low) >> half);
    const Value second = plus(times(a & low, b >> half), first & low);
    return plus(plus(times(a >> half, b >> half), first >> half), second >> half);
}
Value signed_high_product(Value a, Value b) {
    return minus(minus(unsigned_high_product(a, b), choose(is_negative(a), b, no)), choose(is_negative(b), a, no));
}

Value reversed_bits(Value x) {
    int distance = 1;
    for (const std::uint32_t lower : {0x55555555U, 0x33333333U, 0x0f0f0f0fU, 0x00ff00ffU, 0x0000ffffU}) {
        x = ((x & integer(lower)) << integer(distance)) | ((x >> integer(distance)) & integer(lower));
        distance *= 2;
    }
    return x;
}

/// Shifts the field to the top of the word and back down.
Value bit_field(Op shift_right, Value x, Value offset, Value count) {
    const Value spare = minus(integer(32), count);
    return choose(is_zero(count), no, apply(shift_right, x << minus(spare, offset), spare));
}
Value with_bit_field(Value base, Value field, Value offset, Value count) {
    const Value mask = bit_field(Op::shift_right, integer(~0U), integer(0), count) << offset;
    return base ^ ((base ^ (field << offset)) & mask);
}

std::optional<Value> unary(spv::Op opcode, Value x) {
    switch (opcode) {
        case spv::OpFNegate: return -x;
        case spv::OpSNegate: return minus(integer(0), x);
        case spv::OpNot: return x ^ integer(~0U);
        case spv::OpLogicalNot: return !x;
        case spv::OpConvertFToS: return apply(Op::to_signed, x);
        case spv::OpConvertFToU: return apply(Op::to_unsigned, x);
        case spv::OpConvertSToF: return apply(Op::from_signed, x);
        case spv::OpConvertUToF: {
            // The signed conversion is quicker, and serves once a shift has cleared the top bit.
            const Node* shift = made_by(Op::shift_right, x);
            const bool small =
                shift != nullptr && shift->operands[1].is_constant() && shift->operands[1].word % 32 != 0;
            return apply(small ? Op::from_signed : Op::from_unsigned, x);
        }
        case spv::OpQuantizeToF16: {
            const Value rounded = apply(Op::from_half, apply(Op::to_half, x));
            return choose(apply(Op::abs, rounded) < 0x1p-14F, rounded * 0.0F, rounded);
        }
        case spv::OpIsNan: return !apply(Op::equal, x, x);
        case spv::OpIsInf: return apply(Op::equal, apply(Op::abs, x), infinity);
        case spv::OpBitReverse: return reversed_bits(x);
        case spv::OpBitCount: return apply(Op::bit_count, x);
        default: return {};
    }
}

std::optional<Value> binary(spv::Op opcode, Value a, Value b) {
    switch (opcode) {
        case spv::OpFAdd: return a + b;
        case spv::OpFSub: return a - b;
        case spv::OpFMul:
        case spv::OpVectorTimesScalar:
        case spv::OpMatrixTimesScalar: return a * b;
        case spv::OpFDiv: return a / b;
        case spv::OpFMod: return a - b * apply(Op::floor, a / b);
        case spv::OpFRem: return a - b * apply(Op::trunc, a / b);
        case spv::OpIAdd: return plus(a, b);
        case spv::OpISub: return minus(a, b);
        case spv::OpIMul: return times(a, b);
        case spv::OpSDiv: return apply(Op::signed_divide, a, b);
        case spv::OpUDiv: return unsigned_quotient_of(a, b);
        case spv::OpSRem: return signed_remainder(a, b);
        case spv::OpSMod: return signed_modulo(a, b);
        case spv::OpUMod: return minus(a, times(unsigned_quotient_of(a, b), b));
        case spv::OpShiftLeftLogical: return a << b;
        case spv::OpShiftRightLogical: return a >> b;
        case spv::OpShiftRightArithmetic: return apply(Op::signed_shift_right, a, b);
        case spv::OpBitwiseAnd:
        case spv::OpLogicalAnd: return a & b;
        case spv::OpBitwiseOr:
        case spv::OpLogicalOr: return a | b;
        case spv::OpBitwiseXor:
        case spv::OpLogicalNotEqual: return a ^ b;

        case spv::OpIEqual:
        case spv::OpLogicalEqual: return apply(Op::int_equal, a, b);
        case spv::OpINotEqual: return !apply(Op::int_equal, a, b);
        case spv::OpSLessThan: return apply(Op::signed_less, a, b);
        case spv::OpSGreaterThan: return apply(Op::signed_less, b, a);
        case spv::OpSLessThanEqual: return !apply(Op::signed_less, b, a);
        case spv::OpSGreaterThanEqual: return !apply(Op::signed_less, a, b);
        case spv::OpULessThan: return apply(Op::unsigned_less, a, b);
        case spv::OpUGreaterThan: return apply(Op::unsigned_less, b, a);
        case spv::OpULessThanEqual: return !apply(Op::unsigned_less, b, a);
        case spv::OpUGreaterThanEqual: return !apply(Op::unsigned_less, a, b);
        // With a NaN, an ordered comparison is false and an unordered one true.
        case spv::OpFOrdEqual: return apply(Op::equal, a, b);
        case spv::OpFOrdNotEqual: return (a < b) | (b < a);
        case spv::OpFOrdLessThan: return a < b;
        case spv::OpFOrdGreaterThan: return b < a;
        case spv::OpFOrdLessThanEqual: return apply(Op::less_equal, a, b);
        case spv::OpFOrdGreaterThanEqual: return apply(Op::less_equal, b, a);
        case spv::OpFUnordEqual: return !((a < b) | (b < a));
        case spv::OpFUnordNotEqual: return !apply(Op::equal, a, b);
        case spv::OpFUnordLessThan: return !apply(Op::less_equal, b, a);
        case spv::OpFUnordGreaterThan: return !apply(Op::less_equal, a, b);
        case spv::OpFUnordLessThanEqual: return !(b < a);
        case spv::OpFUnordGreaterThanEqual: return !(a < b);
        default: return {};
    }
}

Values transposed(const Values& matrix, std::size_t columns) {
    const std::size_t rows = matrix.size() / columns;
    Values result;
    for (std::size_t i = 0; i < matrix.size(); ++i) result.push_back(matrix[i % columns * rows + i / columns]);
    return result;
}

/// The product of two matrices, given the length that they share. A vector is a matrix of one row or column.
Values matrix_product(const Values& left, const Values& right, std::size_t shared) {
    const Values rows = transposed(left, shared);
    Values result;
    for (std::size_t column = 0; column + shared <= right.size(); column += shared)
        for (std::size_t row = 0; row + shared <= rows.size(); row += shared)
            result.push_back(dot({&rows[row], shared}, {&right[column], shared}));
    return result;
}

}  // namespace

Value dot(std::span<const Value> a, std::span<const Value> b) {
    Value sum = a[0] * b[0];
    for (std::size_t i = 1; i < std::min(a.size(), b.size()); ++i) sum = sum + a[i] * b[i];
    return sum;
}

Value bits_of(Value real) {
    // Bits that only pass through a float keep their pattern, even if it is a NaN's.
    const Op op = real.is_constant() ? Op::copy : real.graph->nodes[real.word].op;
    const bool untouched =
        op == Op::uniform || op == Op::uniform_at || (is_formula(op) && op != Op::select && !computes_float(op));
    return untouched ? real : apply(Op::canonical, real);
}

std::optional<Values> Translator::arithmetic(const Instruction& instruction) {
    const auto operand = [&](std::size_t i) { return (*this)(instruction[i]); };
    const auto columns = [&](std::size_t i) { return static_cast<std::size_t>(binary_.type_of(instruction[i]).count); };
    const auto two_parts = [&](const auto& first, const auto& second) {
        Values result = componentwise(first, operand(0), operand(1));
        for (const Value value : componentwise(second, operand(0), operand(1))) result.push_back(value);
        return result;
    };
    const spv::Op opcode = instruction.opcode;
    if (unary(opcode, no)) return componentwise([&](Value x) { return *unary(opcode, x); }, operand(0));
    if (binary(opcode, no, no))
        return componentwise([&](Value a, Value b) { return *binary(opcode, a, b); }, operand(0), operand(1));

    switch (opcode) {
        case spv::OpBitcast:
            return binary_.type_of(instruction[0]).number == NumberType::real ? componentwise(bits_of, operand(0))
                                                                              : operand(0);
        case spv::OpSelect: return componentwise(choose, operand(0), operand(1), operand(2));
        case spv::OpAny:
        case spv::OpAll: {
            const Values parts = operand(0);
            Value result = parts.at(0);
            for (const Value part : parts) result = opcode == spv::OpAny ? result | part : result & part;
            return Values{result};
        }
        case spv::OpTranspose: return transposed(operand(0), columns(0));
        case spv::OpDot:
        case spv::OpVectorTimesMatrix:
        case spv::OpMatrixTimesVector:
        case spv::OpMatrixTimesMatrix: return matrix_product(operand(0), operand(1), columns(0));
        case spv::OpOuterProduct: return matrix_product(operand(0), operand(1), 1);

        case spv::OpIAddCarry:
            return two_parts(plus, [](Value a, Value b) { return apply(Op::unsigned_less, plus(a, b), a); });
        case spv::OpISubBorrow:
            return two_parts(minus, [](Value a, Value b) { return apply(Op::unsigned_less, a, b); });
        case spv::OpUMulExtended: return two_parts(times, unsigned_high_product);
        case spv::OpSMulExtended: return two_parts(times, signed_high_product);
        case spv::OpBitFieldInsert:
            return componentwise(with_bit_field, operand(0), operand(1), operand(2), operand(3));
        case spv::OpBitFieldSExtract:
        case spv::OpBitFieldUExtract: {
            const Op shift = opcode == spv::OpBitFieldSExtract ? Op::signed_shift_right : Op::shift_right;
            return componentwise([&](auto... x) { return bit_field(shift, x...); }, operand(0), operand(1), operand(2));
        }
        default: return {};
    }
}

}  // namespace glassbox::spirv
