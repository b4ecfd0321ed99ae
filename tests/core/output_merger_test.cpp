#include "pipeline/output_merger.hpp"
#include "tests/core/support.hpp"

namespace glassbox::test {
namespace {

/// One pixel of each kind of target, after one full-screen draw at depth 1/2.
struct OnePixel {
    Image color, depth{Format::depth24plus_stencil8, 1, 1};

    OnePixel(const State& state, const Vector4f& source, const Vector4f& before = Vector4f::Zero(),
             Format format = Format::rgba32float, std::uint8_t stencil = 0, float stored_depth = 1)
        : color(format, 1, 1) {
        render_both_ways({.color = {{color, before}},
                          .depth_stencil = {depth, stored_depth, stencil},
                          .draws = {{full_screen(source), painter(), state}}});
    }
    bool drawn() const { return color.read({}).x() != 0; }
};

}  // namespace

TEST_CASE("comparisons put the incoming value on the left") {
    const std::array<std::string, 8> expected = {"000", "100", "010", "110", "001", "101", "011", "111"};
    for (int i = 0; i < 8; ++i) {
        const auto compare = static_cast<Compare>(i);
        std::string by_depth, by_alpha, by_stencil;
        for (const int stored : {3, 2, 1}) {
            const Vector4f source(1, 1, 1, 0.5), none = Vector4f::Zero();
            const float quarters = to_float(stored) / 4;
            const State stencil{.stencil_front = {compare}, .stencil_reference = 0x12, .stencil_read_mask = 0x0f};
            by_depth +=
                OnePixel({.depth_compare = compare}, source, none, Format::r32float, 0, quarters).drawn() ? '1' : '0';
            by_alpha += OnePixel({.alpha_test = {compare, quarters}}, source).drawn() ? '1' : '0';
            by_stencil += OnePixel(stencil, source, none, Format::r32float, 0x80 + stored).drawn() ? '1' : '0';
        }
        CHECK(by_depth == expected[i]);
        CHECK(by_alpha == expected[i]);
        CHECK(by_stencil == expected[i]);
    }
}

TEST_CASE("stencil operations clamp, wrap and invert in eight bits") {
    const auto results = [](std::uint32_t stored) {
        std::vector<std::uint32_t> all(8);
        for (int i = 0; i < 8; ++i) all[i] = stencil_operation(static_cast<StencilOp>(i), stored, 7);
        return all;
    };
    CHECK(results(0) == std::vector<std::uint32_t>{0, 0, 7, 255, 1, 0, 1, 255});
    CHECK(results(255) == std::vector<std::uint32_t>{255, 0, 7, 0, 255, 254, 0, 254});
}

TEST_CASE("a failed stencil test writes through the mask and touches nothing else") {
    const State state{
        .stencil_front = {Compare::never, StencilOp::replace}, .stencil_reference = 0x0f, .stencil_write_mask = 0x03};
    const OnePixel pixel(state, Vector4f::Ones(), Vector4f::Zero(), Format::rgba8unorm, 0xf0);
    CHECK(pixel.depth.read_stencil({}) == 0xf3);
    CHECK(pixel.depth.read({}).x() == 1);
    CHECK_FALSE(pixel.drawn());
}

TEST_CASE("each side and each outcome has its own stencil operation") {
    State state{
        .stencil_front = {Compare::always, StencilOp::zero, StencilOp::decrement_wrap, StencilOp::increment_wrap},
        .stencil_back = StencilFace{.pass_op = StencilOp::invert}};
    const auto stencil_after = [&](float stored_depth) {
        return OnePixel(state, Vector4f::Ones(), Vector4f::Zero(), Format::r8unorm, 5, stored_depth)
            .depth.read_stencil({});
    };
    CHECK(stencil_after(1) == 6);
    CHECK(stencil_after(0) == 4);
    state.front_face = FrontFace::cw;
    CHECK(stencil_after(1) == 250);
    state.alpha_test.compare = Compare::never;
    CHECK(stencil_after(1) == 5);
}

TEST_CASE("depth is written only when asked") {
    CHECK(OnePixel({}, Vector4f::Ones()).depth.read({}).x() == Approx(0.5));
    CHECK(OnePixel({.depth_range = {0.5, 0}}, Vector4f::Ones()).depth.read({}).x() == Approx(0.25));
    CHECK(OnePixel({.depth_write = false}, Vector4f::Ones()).depth.read({}).x() == 1);
}

TEST_CASE("blend factors and operations follow their formulas") {
    const BlendInputs<float> in{
        {0.125, 0, 0, 0.75}, {0.375, 0, 0, 0.0625}, {0.25, 0, 0, 0.625}, {0.4375, 0, 0, 0.1875}};
    const std::array for_red = {0.0,   1.0,    0.125,  0.875,  0.75,   0.25,  0.25,  0.75,   0.625, 0.375,
                                0.375, 0.4375, 0.5625, 0.1875, 0.8125, 0.375, 0.625, 0.0625, 0.9375};
    for (std::size_t i = 0; i < for_red.size(); ++i)
        CHECK(blend_factor(static_cast<BlendFactor>(i), in, 0) == for_red[i]);
    CHECK(blend_factor(BlendFactor::src_alpha_saturated, in, 3) == 1);
    CHECK(blend_factor(BlendFactor::dst, in, 3) == 0.625);

    const std::array by_operation = {5, -1, 1, 4, 12};
    for (int i = 0; i < 5; ++i)
        CHECK(blend_operation(static_cast<BlendOp>(i), 4.0F, 0.5F, 12.0F, 0.25F) == to_float(by_operation[i]));
}

TEST_CASE("only fixed-point targets clamp what they blend") {
    const State subtract{.blend = {{BlendFactor::one, BlendFactor::one, BlendOp::subtract}}};
    const Vector4f source = Vector4f::Constant(3), before = Vector4f::Constant(0.2F);
    CHECK(OnePixel(subtract, source, before, Format::rgba8unorm).color.word({}) == 0xcccccccc);
    CHECK(OnePixel(subtract, source, before).color.read({}).x() == 3 - 0.2F);
}

TEST_CASE("an sRGB target blends and resolves in linear light") {
    CHECK(OnePixel({.blend = blend_over}, {1, 1, 1, 0.5}, Vector4f::Zero(), Format::rgba8unorm_srgb).color.word({}) ==
          0x80bcbcbc);

    const Image samples({.format = Format::rgba8unorm_srgb, .width = 1, .height = 1, .samples = 4}),
        mean(Format::rgba8unorm_srgb, 1, 1);
    render_both_ways({.color = {{samples, Vector4f::Zero(), mean}},
                      .draws = {{full_screen(Vector4f::Ones()), painter(), {.sample_mask = 5}}}});
    CHECK(mean.word({}) == 0x80bcbcbc);
}

TEST_CASE("the write mask keeps the other channels") {
    const Format format = GENERATE(Format::rgba8unorm, Format::rgba16float, Format::rgba32float);
    CHECK(
        OnePixel({.write_mask = write_green | write_blue}, Vector4f::Ones(), Vector4f::Zero(), format).color.read({}) ==
        Vector4f(0, 1, 1, 0));
}

TEST_CASE("alpha-to-coverage keeps a share of the samples") {
    CHECK(alpha_to_coverage(not_a_number, 4) == 0);
    CHECK(alpha_to_coverage(2.0F, 8) == 255);
    const Image samples({.format = Format::rgba32float, .width = 1, .height = 1, .samples = 8}),
        mean(Format::rgba32float, 1, 1);
    render_both_ways({.color = {{samples, Vector4f::Zero(), mean}},
                      .draws = {{full_screen({1, 0, 0, 0.4F}), painter(), {.alpha_to_coverage = true}}}});
    CHECK(mean.read({}).x() == 0.375);
}

}  // namespace glassbox::test
