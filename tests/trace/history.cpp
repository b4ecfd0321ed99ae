#include "pipeline/io/frame.hpp"
#include "pipeline/trace/counters.hpp"
#include "pipeline/trace/progress.hpp"
#include "pipeline/trace/views.hpp"
#include "tests/trace/stage_set.hpp"

namespace glassbox::test {

using Catch::Contains;
using trace::explain;
using trace::Fate;

TEST_CASE("a fragment's fate is the first thing that stops it") {
    const trace::PixelHistory history = explain(every_fate(), 2, 12);
    REQUIRE(history.fragments.size() == 8);
    for (int draw = 0; draw < 8; ++draw) {
        CHECK(history.fragments[draw].draw == draw);
        CHECK(history.fragments[draw].fate == static_cast<Fate>(draw));
        CHECK(history.fragments[draw].reason.empty() == (draw == 7));
    }
    CHECK(history.owner() == &history.fragments[7]);
    CHECK_THAT(history.fragments[0].reason, Contains("z/w is 2") && Contains("far plane"));
    CHECK_THAT(history.fragments[1].reason, Contains("signed area 128") && Contains("front_face is ccw"));
    CHECK(explain(every_fate(), 12, 2).fragments.empty());
}

TEST_CASE("y counts from the top of the saved picture in every convention") {
    Pass pass = pass_of({painted(lower_left())});
    pass.convention = GENERATE(Convention::opengl, Convention::vulkan, Convention::direct3d);
    const bool y_is_down = pass.convention == Convention::vulkan;
    CHECK(explain(pass, 8, 14).fragments.size() == (y_is_down ? 0 : 1));
    CHECK(explain(pass, 8, 1).fragments.size() == (y_is_down ? 1 : 0));
    CHECK_THROWS_WITH(explain(pass, 16, 0), Contains("outside the picture of 16x16"));
}

TEST_CASE("both sets of weights are those of the primitive's own vertices, clipped or not") {
    // The far vertex has w = 3. At z = 9 the far plane cuts the triangle, though not at this pixel.
    const float z = GENERATE(0.0F, 9.0F);
    const Pass pass = pass_of({painted({{{-1, -1, 0, 1}}, {{3, -3, z, 3}}, {{-1, 1, 0, 1}}})});
    const trace::FragmentRecord fragment = explain(pass, 3, 14).fragments.at(0);
    const Vector3f screen(11 / 16.0F, 3.5F / 16, 1.5F / 16), over_w = screen.cwiseQuotient(Vector3f(1, 3, 1));
    CHECK(fragment.fate == Fate::written);
    CHECK(fragment.cut == (z > 0));
    CHECK(fragment.screen_weights.isApprox(screen, 1e-3F));  // the cut's corners are snapped to 1/256 pixel
    CHECK(fragment.perspective_weights.isApprox(over_w / over_w.sum(), 1e-3F));
    CHECK(fragment.vertices.at(1).run.inputs.at(0).numbers == std::vector<double>{3, -3, z, 3});
    CHECK(fragment.corners.at(1).window.value_or(Vector3f::Zero()).head<2>() == Vector2f(16, 16));
    CHECK(explain(pass, 12, 15).fragments.at(0).fate == (z > 0 ? Fate::clipped : Fate::written));
}

TEST_CASE("the texels of the watched pixel alone are listed, with their levels and weights") {
    const Image image({.width = 64, .height = 64, .levels = 7});
    const Textured shader{{image, {.mipmap_filter = MipmapFilter::linear}}, 3};
    const Pass pass = pass_of({{everywhere(), {Transform{}, shader}}});
    const trace::PixelHistory history = explain(pass, 5, 6);
    std::array<float, 7> of_level{};
    for (const trace::TexelRead& texel : history.fragments.at(0).shading.texels) {
        CHECK(texel.texture == "map");
        CHECK(abs(texel.at.x - (16 >> texel.at.level)) <= 1);
        of_level.at(texel.at.level) += texel.weight;
    }
    CHECK(of_level[1] + of_level[2] == Approx(1));
    CHECK(of_level[2] == Approx(0.585).margin(0.05));  // log2(3) - 1, by the sampler's short logarithm
}

TEST_CASE("tests have both operands, and the blend its numbers") {
    const State state{.alpha_test = {Compare::greater, 0.125F},
                      .stencil_front = {Compare::not_equal},
                      .stencil_reference = 5,
                      .blend = blend_over};
    const Pass pass = pass_of({painted(everywhere(0.5F), state, {{1, 0, 0, 0.25F}})}, Format::rgba32float);
    CHECK_THAT(to_text(explain(pass, 1, 1)),
               Contains("0.25 greater reference 0.125: passed") && Contains("reference 5 not-equal stored 0: passed") &&
                   Contains("0.75 less stored 1: passed") &&
                   Contains("rgb (1, 0, 0) * 0.25 + (0, 0, 0.2) * 0.75 = (0.25, 0, 0.15)"));
}

TEST_CASE("each sample's test is told apart") {
    Pass pass = pass_of({painted(lower_left(-0.5F)), painted(everywhere())}, Format::rgba8unorm, 4);
    pass.color[0].resolve = Image(Format::rgba8unorm, 16, 16);
    const trace::PixelHistory history = explain(pass, 4, 4);
    const std::uint32_t front = history.fragments.at(0).coverage;
    REQUIRE(std::popcount(front) == 2);
    REQUIRE(history.fragments.at(1).tests.size() == 4);
    for (const trace::TestRecord& test : history.fragments[1].tests)
        CHECK(test.passed == ((front >> test.sample & 1) == 0));
    CHECK(history.result.size() == 1);
    CHECK(history.result[0].color[0].value == Vector4f::Ones());
}

TEST_CASE("a history follows a full-screen pass upstream, and leaves other images out") {
    const Pass other = pass_of({painted(everywhere())}), scene = pass_of({painted(lower_left())});
    const Pass copy = pass_of({{everywhere(), {Transform{}, Textured{{scene.color[0].image}}}}});
    const std::array passes = {other, scene, copy};
    const trace::PixelHistory history = explain(passes, 2, 12);
    REQUIRE(history.fragments.size() == 2);
    CHECK(history.pass_of(history.fragments[0]).pass == 1);
    CHECK(history.pass_of(history.fragments[0]).upstream);
    CHECK(history.owner()->pass == 2);
    CHECK(history.result[0].color[0].value == Vector4f::Ones());
}

TEST_CASE("watching changes no pixel") {
    Pass pass =
        pass_of({painted(lower_left(), {.depth_compare = Compare::always, .blend = blend_add}, {{0.2F, 0, 0, 0}})});
    pass.color[0].clear.reset();
    const std::array twice = {pass, pass};
    const Image before = pass.color[0].image.clone();
    CHECK(explain(twice, 2, 12).result[0].color[0].bytes == std::array{102, 0, 0, 0});
    trace::count(twice);
    trace::draw_view(twice, trace::View::depth);
    CHECK(same_texels(pass.color[0].image, before));
}

TEST_CASE("histories agree with the picture and the counters in every conformance frame") {
    for (const auto& file : frame_files_in(GLASSBOX_SOURCE_DIR "/tests/conformance/frames")) {
        CAPTURE(file);
        const Frame frame = load_frame(file);
        const Image& image = frame.image();
        std::vector<trace::PixelHistory> histories;
        for (int i = 1; i <= 12; ++i)
            histories.push_back(explain(frame.passes, i * 37 % image.width(), i * 59 % image.height(), {{image}}));
        for (const trace::DrawCounters& c : trace::count(frame.passes)) {
            CHECK(c.emitted == c.not_finite + c.clipped + c.culled + c.no_samples + c.rasterized);
            CHECK(c.fragments == c.scissor + c.discarded + c.alpha + c.stencil + c.depth + c.written);
        }
        render(frame.passes);
        for (const trace::PixelHistory& history : histories)
            CHECK(history.result[0].color.at(0).value == image.read({history.x, history.row}));
    }
}

TEST_CASE("counters give the loss at each gate") {
    const std::vector<trace::DrawCounters> all = trace::count(just(every_fate()));
    using C = trace::DrawCounters;
    const std::array columns = {&C::clipped, &C::culled,  &C::scissor, &C::discarded,
                                &C::alpha,   &C::stencil, &C::depth,   &C::written};
    for (std::size_t draw = 0; draw < 8; ++draw) {
        CHECK(all[draw].vertices == 3);
        for (std::size_t gate = 0; gate < 8; ++gate)
            CHECK(all[draw].*columns[gate] == (gate != draw ? 0 : draw < 2 ? 1 : 120));
    }
}

TEST_CASE("views show what the pipeline did") {
    using trace::View;
    const State stamp{.stencil_front = {.pass_op = StencilOp::replace}, .stencil_reference = 3};
    std::vector<Point> tilted = everywhere(0.5F);
    for (Point& point : tilted) point.normal = {0, 0, -1};
    const Pass pass =
        pass_of({painted(lower_left(), stamp), painted(tilted, {}, {.exponent = 0.5F}),
                 painted(everywhere(), {.stencil_front = {Compare::equal}, .depth_compare = Compare::never})});
    // What a view holds where the first triangle is, and where it is not.
    const auto pair_in = [&](View view) {
        const Image image = trace::draw_view(just(pass), view).image;
        return std::pair{image.word({4, 11}) & 0xffffffU, image.word({11, 4}) & 0xffffffU};
    };
    constexpr std::uint32_t cyan = 0xd9bf1a, green = 0x40bf33;
    CHECK(pair_in(View::overdraw) == std::pair{green, cyan});
    CHECK(pair_in(View::normals) == std::pair{0xff8080U, 0x008080U});
    CHECK(pair_in(View::depth) == std::pair{0xffffffU, 0x333333U});
    CHECK(pair_in(View::stencil) == std::pair{green, 0U});
    CHECK(pair_in(View::failed_stencil) == std::pair{0x1a8cffU, 0U});
    CHECK(pair_in(View::failed_depth) == std::pair{0x2626e6U, 0x2626e6U});
    CHECK(pair_in(View::nan) == std::pair{0U, 0xff00ffU});

    const Image wires = trace::draw_view(just(pass), View::wireframe, {.overlay = true}).image;
    CHECK(wires.read({0, 8}).w() == Approx(0.5).margin(0.01));
    CHECK(wires.read({4, 11}).w() == 0);

    const Textured shader{{Image({.width = 64, .height = 64, .levels = 7}), {.mipmap_filter = MipmapFilter::linear}},
                          4};
    const trace::ViewPicture levels =
        draw_view(just(pass_of({{everywhere(), {Transform{}, shader}}})), View::mip_level);
    CHECK((levels.image.word({7, 7}) & 0xffffffU) == green);
    CHECK_THAT(levels.legend, Contains("green 2") && Contains("here 2 to 2"));
}

TEST_CASE("a frame can be cut short at a primitive, and a mesh at a stage") {
    const std::vector<Point> strip = {{{-1, -1, 0, 1}}, {{1, -1, 0, 1}}, {{-1, 1, 0, 1}}, {{1, 1, 3, 1}}};
    const Matrix4f half = Vector4f(0.5F, 0.5F, 1, 1).asDiagonal();
    const Pass pass = pass_of({{{strip, Topology::triangle_strip}, {Transform{half}, Paint{}}}, painted(everywhere())});
    for (const std::uint32_t primitives : {0U, 1U, 2U}) {
        const std::vector<trace::DrawCounters> counters =
            trace::count(trace::passes_until(just(pass), {0, 0, primitives}));
        REQUIRE(counters.size() == 1);
        CHECK(counters[0].primitives == primitives);
    }
    const trace::MeshStages stages = trace::mesh_stages(pass, 0);
    CHECK(stages.input.at(0).corners.at(1) == Vector4f(1, -1, 0, 1));
    CHECK(stages.after_vertex.at(0).corners.at(1) == Vector4f(0.5F, -0.5F, 0, 1));
    CHECK(stages.after_clipping.at(1).corners.size() == 4);
}

}  // namespace glassbox::test
