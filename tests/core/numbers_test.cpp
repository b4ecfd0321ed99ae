// Lanes against floats, our maths against the C library's in double precision, and the texel formats.
#include "tests/core/support.hpp"

namespace glassbox::test {
namespace {

std::vector<float> awkward_floats() {
    std::vector<float> values = {0,      0.5F,       1,    1.5F,    2.5F,     0.3F,        1e-45F,
                                 1e-38F, 8388607.5F, 3e9F, 3.4e38F, infinity, not_a_number};
    for (std::size_t i = 0, count = values.size(); i < count; ++i) values.push_back(-values[i]);
    for (Random random(1); values.size() < 2048;)
        values.push_back(random.one_in(2) ? as_float(random.bits()) : random.between(-9, 9));
    return values;
}

/// Calls function(x, y) on every pair of the first few values, and on many others, at both widths.
template <class Function>
void check_lanes_match(const char* name, const Function& function) {
    const std::vector<float> values = awkward_floats();
    int different = 0;
    for (std::size_t first = 0; first < values.size(); first += lane_count) {
        for (std::size_t other = 0; other < 32; ++other) {
            const Lanes wide = function(Lanes::load(&values[first]), Lanes(values[other]));
            for (int lane = 0; lane < lane_count; ++lane)
                different +=
                    as_word(canonical(wide[lane])) != as_word(canonical(function(values[first + lane], values[other])))
                        ? 1
                        : 0;
        }
    }
    CAPTURE(name);
    CHECK(different == 0);
}

double worst_error(float (*ours)(float), double (*exact)(double), float low, float high, bool relative) {
    double worst = 0;
    Random random(2);
    for (int i = 0; i < 20000; ++i) {
        const float x = random.between(low, high);
        worst = max(worst, abs(ours(x) - exact(x)) / (relative ? abs(exact(x)) : max(1.0, abs(exact(x)))));
    }
    return worst;
}

}  // namespace

TEST_CASE("lanes give the bits that floats give") {
#define GLASSBOX_SAME(expression)  \
    check_lanes_match(#expression, \
                      []<class Real>(const Real& x, [[maybe_unused]] const Real& y) -> Real { return expression; })
    GLASSBOX_SAME(x * y + x / y - sqrt(abs(x)));
    GLASSBOX_SAME(min(x, y));
    GLASSBOX_SAME(max(x, y));
    GLASSBOX_SAME(floor(x));
    GLASSBOX_SAME(ceil(x));
    GLASSBOX_SAME(trunc(x));
    GLASSBOX_SAME(round_even(x));
    GLASSBOX_SAME(select(x <= y, 1.0F, 0.0F) + select(x != y, 2.0F, 0.0F));
    GLASSBOX_SAME(math::pow(x, y));
    GLASSBOX_SAME(math::sin(x) + math::cos(y));
    GLASSBOX_SAME(math::atan2(x, y));
    GLASSBOX_SAME(from_half(to_half(x)));
    GLASSBOX_SAME(decode<Real>(formats[3], encode(formats[3], Vec4<Real>(x, y, x, y))).sum());
    GLASSBOX_SAME(normalize(Matrix4f::Constant(0.3F) * Vec4<Real>(x, y, x * y, Real(1))).dot(Vector4f(1, 2, 3, 4)));
    GLASSBOX_SAME(as_float(lerp_byte_pairs(as_word(x) & 0xff00ffU, as_word(y) & 0xff00ffU, (as_int(x) >> 8) & 255)));
#undef GLASSBOX_SAME
}

TEST_CASE("shader maths is as accurate as its comments say") {
    CHECK(worst_error([](float x) { return math::exp2(x); }, std::exp2, -120, 120, true) < 3e-7);
    CHECK(worst_error([](float x) { return math::log2(x); }, std::log2, 1e-3F, 4, false) < 3e-7);
    CHECK(worst_error([](float x) { return math::log2(x); }, std::log2, 4, 1e30F, true) < 3e-7);
    CHECK(worst_error([](float x) { return math::sin(x); }, std::sin, -8000, 8000, false) < 3e-7);
    CHECK(worst_error([](float x) { return math::cos(x); }, std::cos, -8000, 8000, false) < 3e-7);
    CHECK(worst_error([](float x) { return math::atan(x); }, std::atan, -20, 20, false) < 4e-7);
    CHECK(worst_error([](float x) { return math::acos(x); }, std::acos, -1, 1, false) < 4e-7);

    CHECK(math::exp2(10.0F) == 1024);
    CHECK(math::exp2(200.0F) == infinity);
    CHECK(math::exp2(-200.0F) == 0);
    CHECK(math::pow(0.0F, 32) == 0);
    CHECK(math::pow(1.0F, 32) == 1);
    CHECK(math::cos(0.0F) == 1);
    CHECK(is_nan(math::pow(-1.0F, 0.5F)));
}

TEST_CASE("8-bit codes decode exactly and encode back") {
    for (std::uint32_t code = 0; code < 256; ++code) {
        CAPTURE(code);
        const double encoded = code / 255.0;
        CHECK(from_unorm8(code) == static_cast<float>(code) / 255);
        CHECK(srgb_to_linear[code] ==
              static_cast<float>(encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4)));
        CHECK(to_unorm8(from_unorm8(code)) == code);
        CHECK(to_unorm8(linear_to_srgb(srgb_to_linear[code])) == code);
    }
    CHECK(to_unorm8(linear_to_srgb(0.5F)) == 188);
    CHECK(to_unorm8(not_a_number) == 0);
    CHECK(to_unorm8(infinity) == 255);
}

TEST_CASE("halves round to nearest even, and every one survives a round trip") {
    CHECK(to_half(1.0F) == 0x3c00);
    CHECK(to_half(-0.0F) == 0x8000);
    CHECK(to_half(65519.0F) == 0x7bff);
    CHECK(to_half(65520.0F) == 0x7c00);
    CHECK(to_half(0x1p-24F) == 1);
    CHECK(to_half(0x1p-25F) == 0);
    CHECK(to_half(1 + 0x1p-11F) == 0x3c00);
    CHECK(to_half(1 + 0x3p-11F) == 0x3c02);
    int lost = 0;
    for (std::uint32_t half = 0; half < 0x10000; ++half)
        lost += to_half(from_half(half)) != ((half & 0x7fffU) > 0x7c00 ? 0x7e00 : half) ? 1 : 0;
    CHECK(lost == 0);
}

}  // namespace glassbox::test
