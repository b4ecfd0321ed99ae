// The functions of GLSL.std.450, by the formulas that its specification gives.
#include <spirv/unified1/GLSL.std.450.h>

#include "pipeline/spirv/translator.hpp"

namespace glassbox::spirv {
namespace {

Value e_to_the(Value x) { return apply(Op::exp, x); }
Value sign_of(Value x) { return choose(Value(0.0F) < x, 1.0F, choose(x < 0.0F, -1.0F, 0.0F)); }
Value length_of(const Values& v) { return v.size() == 1 ? apply(Op::abs, v[0]) : apply(Op::sqrt, dot(v, v)); }
Values scaled(const Values& v, Value factor) { return componentwise(std::multiplies<>{}, v, Values{factor}); }
Values difference(const Values& a, const Values& b) { return componentwise(std::minus<>{}, a, b); }

/// Op::min and Op::max give their second operand if either is NaN. GPUs give the other number, so a constant goes
/// second. That is all that GLSL asks for, and HLSL asks for it always.
Value extreme(Op op, Value a, Value b, bool never_nan) {
    if (a.is_constant()) std::swap(a, b);
    return never_nan ? choose(apply(Op::equal, b, b), apply(op, a, b), a) : apply(op, a, b);
}

/// The exponent of frexp. Denormals count as 0.
Value exponent_of(Value x) {
    const Value biased = (bits_of(x) >> integer(23)) & integer(0xff);
    return choose(apply(Op::int_equal, biased, integer(0)), no, apply(Op::int_subtract, biased, integer(126)));
}
Value significand_of(Value x) {
    const Value sign = bits_of(x) & integer(0x80000000U);
    return choose(apply(Op::abs, x) < 0x1p-126F, sign, (bits_of(x) & integer(0x807fffffU)) | Value(0.5F));
}

/// In two steps, because 2^exponent itself may be out of range.
Value times_power_of_two(Value x, Value exponent) {
    const Value limited = signed_min(signed_max(exponent, integer(-252)), integer(254));
    const Value half = apply(Op::signed_shift_right, limited, integer(1));
    const auto power = [](Value n) { return apply(Op::int_add, n, integer(127)) << integer(23); };
    return x * power(half) * power(apply(Op::int_subtract, limited, half));
}

std::optional<Value> scalar_function(std::uint32_t function, Value x, Value y, Value z, bool hlsl) {
    switch (function) {
        case GLSLstd450Round:
        case GLSLstd450RoundEven: return apply(Op::round_even, x);
        case GLSLstd450Trunc: return apply(Op::trunc, x);
        case GLSLstd450Floor: return apply(Op::floor, x);
        case GLSLstd450Ceil: return apply(Op::ceil, x);
        case GLSLstd450Fract: return apply(Op::fract, x);
        case GLSLstd450FAbs: return apply(Op::abs, x);
        case GLSLstd450SAbs: return signed_max(x, apply(Op::int_subtract, integer(0), x));
        case GLSLstd450FSign: return sign_of(x);
        case GLSLstd450SSign: return signed_min(signed_max(x, integer(-1)), integer(1));
        case GLSLstd450Radians: return x * (pi / 180);
        case GLSLstd450Degrees: return x * (180 / pi);
        case GLSLstd450Sin: return apply(Op::sin, x);
        case GLSLstd450Cos: return apply(Op::cos, x);
        case GLSLstd450Tan: return apply(Op::tan, x);
        case GLSLstd450Asin: return apply(Op::asin, x);
        case GLSLstd450Acos: return apply(Op::acos, x);
        case GLSLstd450Atan: return apply(Op::atan2, x, 1.0F);
        case GLSLstd450Atan2: return apply(Op::atan2, x, y);
        case GLSLstd450Sinh: return (e_to_the(x) - e_to_the(-x)) * 0.5F;
        case GLSLstd450Cosh: return (e_to_the(x) + e_to_the(-x)) * 0.5F;
        case GLSLstd450Tanh: return Value(1.0F) - Value(2.0F) / (e_to_the(x * 2.0F) + 1.0F);
        case GLSLstd450Asinh: return sign_of(x) * apply(Op::log, apply(Op::abs, x) + apply(Op::sqrt, x * x + 1.0F));
        case GLSLstd450Acosh: return apply(Op::log, x + apply(Op::sqrt, x * x - 1.0F));
        case GLSLstd450Atanh: return apply(Op::log, (x + 1.0F) / (Value(1.0F) - x)) * 0.5F;
        case GLSLstd450Pow: return apply(Op::pow, x, y);
        case GLSLstd450Exp: return e_to_the(x);
        case GLSLstd450Log: return apply(Op::log, x);
        case GLSLstd450Exp2: return apply(Op::exp2, x);
        case GLSLstd450Log2: return apply(Op::log2, x);
        case GLSLstd450Sqrt: return apply(Op::sqrt, x);
        case GLSLstd450InverseSqrt: return apply(Op::inverse_sqrt, x);
        case GLSLstd450FMin: return extreme(Op::min, x, y, hlsl);
        case GLSLstd450FMax: return extreme(Op::max, x, y, hlsl);
        case GLSLstd450NMin: return extreme(Op::min, x, y, true);
        case GLSLstd450NMax: return extreme(Op::max, x, y, true);
        case GLSLstd450SMin: return signed_min(x, y);
        case GLSLstd450SMax: return signed_max(x, y);
        case GLSLstd450UMin: return unsigned_min(x, y);
        case GLSLstd450UMax: return unsigned_max(x, y);
        case GLSLstd450FClamp: return apply(Op::clamp, x, y, z);
        case GLSLstd450NClamp: return extreme(Op::min, extreme(Op::max, x, y, true), z, true);
        case GLSLstd450SClamp: return signed_min(signed_max(x, y), z);
        case GLSLstd450UClamp: return unsigned_min(unsigned_max(x, y), z);
        case GLSLstd450FMix: return apply(Op::mix, x, y, z);
        case GLSLstd450Step: return choose(y < x, 0.0F, 1.0F);
        case GLSLstd450SmoothStep: return apply(Op::smoothstep, x, y, z);
        case GLSLstd450Fma: return x * y + z;
        case GLSLstd450Ldexp: return times_power_of_two(x, y);
        case GLSLstd450FindILsb: return apply(Op::highest_bit, x & apply(Op::int_subtract, integer(0), x));
        case GLSLstd450FindSMsb: return apply(Op::highest_bit, x ^ apply(Op::signed_shift_right, x, integer(31)));
        case GLSLstd450FindUMsb: return apply(Op::highest_bit, x);
        default: return {};
    }
}

Value determinant_of(const Values& matrix, int size);

Value cofactor(const Values& matrix, int size, int column, int row) {
    Values rest;
    for (int i = 0; i < size * size; ++i)
        if (i / size != column && i % size != row) rest.push_back(matrix.at(i));
    const Value determinant = determinant_of(rest, size - 1);
    return (column + row) % 2 == 0 ? determinant : -determinant;
}

Value determinant_of(const Values& matrix, int size) {
    if (size == 1) return matrix.at(0);
    Values cofactors;
    for (int row = 0; row < size; ++row) cofactors.push_back(cofactor(matrix, size, 0, row));
    return dot(matrix, cofactors);
}

Values inverse_of(const Values& matrix, int size) {
    Values adjugate;
    for (int i = 0; i < size * size; ++i) adjugate.push_back(cofactor(matrix, size, i % size, i / size));
    return scaled(adjugate, Value(1.0F) / determinant_of(matrix, size));
}

Values refracted(const Values& incident, const Values& normal, Value eta) {
    const Value cosine = dot(normal, incident);
    const Value k = Value(1.0F) - eta * eta * (Value(1.0F) - cosine * cosine);
    const Values bent = difference(scaled(incident, eta), scaled(normal, eta * cosine + apply(Op::sqrt, k)));
    return componentwise(choose, Values{k < 0.0F}, Values{0.0F}, bent);
}

enum class Packing : std::uint8_t { unorm, snorm, half };

float largest_code(Packing packing, int bits) {
    return static_cast<float>((1 << (packing == Packing::snorm ? bits - 1 : bits)) - 1);
}

Values packed(Packing packing, const Values& v) {
    const int bits = 32 / static_cast<int>(v.size());
    Value word = integer(0);
    for (int i = 0; i < std::ssize(v); ++i) {
        const Value limited = apply(Op::clamp, v[i], packing == Packing::snorm ? -1.0F : 0.0F, 1.0F);
        const Value rounded = apply(Op::to_signed, apply(Op::round_even, limited * largest_code(packing, bits)));
        const Value code = packing == Packing::half ? apply(Op::to_half, v[i]) : rounded;
        word = word | (code & integer((1 << bits) - 1)) << integer(i * bits);
    }
    return {word};
}

Values unpacked(Packing packing, int count, Value word) {
    const int bits = 32 / count;
    Values v;
    for (int i = 0; i < count; ++i) {
        const Value code = apply(packing == Packing::snorm ? Op::signed_shift_right : Op::shift_right,
                                 word << integer(32 - bits * (i + 1)), integer(32 - bits));
        const Value share = apply(Op::max, apply(Op::from_signed, code) / largest_code(packing, bits), -1.0F);
        v.push_back(packing == Packing::half ? apply(Op::from_half, code) : share);
    }
    return v;
}

}  // namespace

Values Translator::standard_function(const Instruction& instruction) {
    const std::uint32_t function = instruction[1];
    const auto argument = [&](std::size_t i) {
        return i + 2 < instruction.operands.size() ? (*this)(instruction[i + 2]) : Values{no};
    };
    const Values x = argument(0), y = argument(1), z = argument(2);
    if (scalar_function(function, no, no, no, false))
        return componentwise([&](auto... v) { return *scalar_function(function, v..., binary_.from_hlsl); }, x, y, z);

    // These give a second result, through a pointer or as a struct's second member.
    const auto two_results = [&](Values first, const Values& second) {
        if (function == GLSLstd450Modf || function == GLSLstd450Frexp) {
            store(object(instruction[3]), second);
        } else {
            first.insert(first.end(), second.begin(), second.end());
        }
        return first;
    };
    switch (function) {
        case GLSLstd450Modf:
        case GLSLstd450ModfStruct: {
            const Values whole = componentwise([](Value v) { return apply(Op::trunc, v); }, x);
            return two_results(difference(x, whole), whole);
        }
        case GLSLstd450Frexp:
        case GLSLstd450FrexpStruct: {
            const Values exponents = componentwise(exponent_of, x);
            return two_results(componentwise(significand_of, x), exponents);
        }
        case GLSLstd450Determinant: return {determinant_of(x, binary_.type_of(instruction[2]).count)};
        case GLSLstd450MatrixInverse: return inverse_of(x, binary_.type_of(instruction[2]).count);

        case GLSLstd450Length: return {length_of(x)};
        case GLSLstd450Distance: return {length_of(difference(x, y))};
        case GLSLstd450Normalize: return scaled(x, apply(Op::inverse_sqrt, dot(x, x)));
        case GLSLstd450Cross: {
            const auto part = [&](int a, int b) { return x.at(a) * y.at(b) - x.at(b) * y.at(a); };
            return {part(1, 2), part(2, 0), part(0, 1)};
        }
        case GLSLstd450FaceForward: return scaled(x, choose(dot(z, y) < 0.0F, 1.0F, -1.0F));
        case GLSLstd450Reflect: return difference(x, scaled(y, dot(y, x) * 2.0F));
        case GLSLstd450Refract: return refracted(x, y, z.at(0));

        case GLSLstd450PackUnorm4x8:
        case GLSLstd450PackUnorm2x16: return packed(Packing::unorm, x);
        case GLSLstd450PackSnorm4x8:
        case GLSLstd450PackSnorm2x16: return packed(Packing::snorm, x);
        case GLSLstd450PackHalf2x16: return packed(Packing::half, x);
        case GLSLstd450UnpackUnorm4x8: return unpacked(Packing::unorm, 4, x.at(0));
        case GLSLstd450UnpackUnorm2x16: return unpacked(Packing::unorm, 2, x.at(0));
        case GLSLstd450UnpackSnorm4x8: return unpacked(Packing::snorm, 4, x.at(0));
        case GLSLstd450UnpackSnorm2x16: return unpacked(Packing::snorm, 2, x.at(0));
        case GLSLstd450UnpackHalf2x16: return unpacked(Packing::half, 2, x.at(0));

        case GLSLstd450InterpolateAtCentroid: return interpolate(instruction, {});
        case GLSLstd450InterpolateAtOffset: return interpolate(instruction, (*this)(instruction[3]));
        case GLSLstd450InterpolateAtSample:
            return interpolate(instruction, offset_of_sample((*this)(instruction[3]).at(0)));
        default: refuse(join_text("function ", function, " of GLSL.std.450"));
    }
}

}  // namespace glassbox::spirv
