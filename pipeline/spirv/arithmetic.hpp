// What each formula computes, written once over the number type. Every one has a result for any operands,
// since lanes that a branch has switched off run it too.
#pragma once

#include "pipeline/spirv/operations.hpp"
#include "raster/format.hpp"

namespace glassbox::spirv {

/// For the few integer operations that SIMD instructions lack.
template <class Word, class Function>
GLASSBOX_INLINE Word lane_by_lane(const Word& a, const Word& b, const Function& function) {
    if constexpr (Laned<Word>) {
        Word result = 0U;
        for (int lane = 0; lane < lane_count; ++lane) result.data()[lane] = function(a[lane], b[lane]);
        return result;
    } else {
        return function(a, b);
    }
}

/// As in Direct3D, NaN gives 0 and a float out of range gives the nearest integer.
template <class Real>
GLASSBOX_INLINE IntOf<Real> to_signed(const Real& x) {
    const IntOf<Real> whole = truncate_to_int(clamp<Real>(select(is_nan(x), 0.0F, x), -0x1p31F, 0x1.fffffep30F));
    return select(x >= 0x1p31F, std::numeric_limits<std::int32_t>::max(), whole);
}
template <class Real>
GLASSBOX_INLINE WordOf<Real> to_unsigned(const Real& x) {
    const MaskOf<Real> high = x >= 0x1p31F;
    return as_word(to_signed<Real>(select(high, x - 0x1p31F, max(x, 0.0F)))) + select(high, 0x80000000U, 0U);
}

// The doubles hold these quotients well enough to truncate, and compilers turn them into SIMD instructions.
// As in Direct3D, dividing by zero sets every bit.
inline std::uint32_t signed_quotient(std::uint32_t a, std::uint32_t b) {
    const double quotient = static_cast<double>(as_int(a)) / as_int(b + (b == 0 ? 1U : 0U));
    return b == 0 ? ~0U : static_cast<std::uint32_t>(static_cast<std::int64_t>(quotient));
}
inline std::uint32_t unsigned_quotient(std::uint32_t a, std::uint32_t b) {
    const double quotient = static_cast<double>(a) / (b + (b == 0 ? 1U : 0U));
    return b == 0 ? ~0U : static_cast<std::uint32_t>(quotient);
}

// A chain of `if constexpr`, one to a line, reads best as a table.
// clang-format off
#define GLASSBOX_WHEN(name) if constexpr (op == Op::name)

template <Op op, class Real>
GLASSBOX_INLINE Real compute(const Real& x) {
    const WordOf<Real> bits = as_word(x);
    GLASSBOX_WHEN(copy) return x;
    GLASSBOX_WHEN(negate) return -x;
    GLASSBOX_WHEN(abs) return abs(x);
    GLASSBOX_WHEN(floor) return floor(x);
    GLASSBOX_WHEN(ceil) return ceil(x);
    GLASSBOX_WHEN(trunc) return trunc(x);
    GLASSBOX_WHEN(round_even) return round_even(x);
    GLASSBOX_WHEN(fract) return fract(x);
    GLASSBOX_WHEN(sqrt) return sqrt(x);
    GLASSBOX_WHEN(inverse_sqrt) return 1.0F / sqrt(x);
    GLASSBOX_WHEN(canonical) return canonical(x);
    GLASSBOX_WHEN(from_signed) return to_float(as_int(x));
    GLASSBOX_WHEN(from_unsigned) return to_float(as_int(bits >> 16)) * 65536.0F + to_float(as_int(bits & 0xffffU));
    GLASSBOX_WHEN(from_half) return from_half(bits);
    GLASSBOX_WHEN(exp2) return math::exp2(x);
    GLASSBOX_WHEN(log2) return math::log2(x);
    GLASSBOX_WHEN(exp) return math::exp(x);
    GLASSBOX_WHEN(log) return math::log(x);
    GLASSBOX_WHEN(sin) return math::sin(x);
    GLASSBOX_WHEN(cos) return math::cos(x);
    GLASSBOX_WHEN(tan) return math::tan(x);
    GLASSBOX_WHEN(asin) return math::asin(x);
    GLASSBOX_WHEN(acos) return math::acos(x);
    GLASSBOX_WHEN(to_signed) return as_float(to_signed(x));
    GLASSBOX_WHEN(to_unsigned) return as_float(to_unsigned(x));
    GLASSBOX_WHEN(to_half) return as_float(to_half(x));
    GLASSBOX_WHEN(bit_count)
        return as_float(lane_by_lane(bits, bits, [](std::uint32_t n, std::uint32_t) { return std::popcount(n); }));
    GLASSBOX_WHEN(highest_bit)
        return as_float(lane_by_lane(bits, bits, [](std::uint32_t n, std::uint32_t) { return 31 - std::countl_zero(n); }));
}

template <Op op, class Real>
GLASSBOX_INLINE Real compute(const Real& x, const Real& y) {
    const WordOf<Real> a = as_word(x), b = as_word(y);
    GLASSBOX_WHEN(add) return x + y;
    GLASSBOX_WHEN(subtract) return x - y;
    GLASSBOX_WHEN(multiply) return x * y;
    GLASSBOX_WHEN(divide) return x / y;
    GLASSBOX_WHEN(min) return min(x, y);
    GLASSBOX_WHEN(max) return max(x, y);
    GLASSBOX_WHEN(pow) return math::pow(x, y);
    GLASSBOX_WHEN(atan2) return math::atan2(x, y);
    GLASSBOX_WHEN(less) return as_float(select(x < y, 1, 0));
    GLASSBOX_WHEN(less_equal) return as_float(select(x <= y, 1, 0));
    GLASSBOX_WHEN(equal) return as_float(select(x == y, 1, 0));
    GLASSBOX_WHEN(int_add) return as_float(a + b);
    GLASSBOX_WHEN(int_subtract) return as_float(a - b);
    GLASSBOX_WHEN(int_multiply) return as_float(a * b);
    GLASSBOX_WHEN(int_equal) return as_float(select(a == b, 1, 0));
    GLASSBOX_WHEN(signed_less) return as_float(select(as_int(x) < as_int(y), 1, 0));
    GLASSBOX_WHEN(unsigned_less) return as_float(select(a < b, 1, 0));
    GLASSBOX_WHEN(bit_and) return as_float(a & b);
    GLASSBOX_WHEN(bit_or) return as_float(a | b);
    GLASSBOX_WHEN(bit_xor) return as_float(a ^ b);
    GLASSBOX_WHEN(shift_left) return as_float(a << (b & 31U));
    GLASSBOX_WHEN(shift_right) return as_float(a >> (b & 31U));
    GLASSBOX_WHEN(signed_shift_right) return as_float(as_int(x) >> as_int(b & 31U));
    GLASSBOX_WHEN(signed_divide) return as_float(lane_by_lane(a, b, signed_quotient));
    GLASSBOX_WHEN(unsigned_divide) return as_float(lane_by_lane(a, b, unsigned_quotient));
}

template <Op op, class Real>
GLASSBOX_INLINE Real compute(const Real& a, const Real& b, const Real& c) {
    GLASSBOX_WHEN(select) return select(as_int(a) == 0, c, b);
    GLASSBOX_WHEN(clamp) return clamp(a, b, c);
    GLASSBOX_WHEN(mix) return mix(a, b, c);
    GLASSBOX_WHEN(smoothstep) return smoothstep(a, b, c);
    GLASSBOX_WHEN(multiply_add) return a * b + c;
    GLASSBOX_WHEN(multiply_subtract) return a * b - c;
    GLASSBOX_WHEN(subtract_product) return c - a * b;
    GLASSBOX_WHEN(multiply_multiply) return a * b * c;
    GLASSBOX_WHEN(multiply_divide) return a * b / c;
    GLASSBOX_WHEN(add_multiply) return (a + b) * c;
    GLASSBOX_WHEN(subtract_multiply) return (a - b) * c;
    GLASSBOX_WHEN(add_add) return a + b + c;
    GLASSBOX_WHEN(int_multiply_add) return as_float(as_word(a) * as_word(b) + as_word(c));
    GLASSBOX_WHEN(int_multiply_xor) return as_float(as_word(a) * as_word(b) ^ as_word(c));
    GLASSBOX_WHEN(xor_multiply) return as_float((as_word(a) ^ as_word(b)) * as_word(c));
    GLASSBOX_WHEN(shift_xor) return as_float(as_word(a) >> (as_word(b) & 31U) ^ as_word(c));
    GLASSBOX_WHEN(square3) return a * a + b * b + c * c;
}

#undef GLASSBOX_WHEN
// clang-format on

/// The dot products: a b + c d + ..., summed from the left. An odd operand at the end is added last.
template <Op op, class Real, class... Rest>
GLASSBOX_INLINE Real compute(const Real& a, const Real& b, const Real& c, const Real& d, const Rest&... rest) {
    const std::array<const Real*, sizeof...(rest)> more{&rest...};
    Real sum = a * b + c * d;
    if constexpr (sizeof...(rest) >= 2) sum = sum + *more[0] * *more[1];
    if constexpr (sizeof...(rest) == 4) sum = sum + *more[2] * *more[3];
    if constexpr (sizeof...(rest) % 2 == 1) sum = sum + *more.back();
    return sum;
}

}  // namespace glassbox::spirv
