// Goldens of passes with C++ shaders: what they accept, what they say of the rest, and their files.
#include <catch2/catch.hpp>

#include "pipeline/io/pictures.hpp"
#include "pipeline/schedule/renderer.hpp"
#include "tools/golden/passes.hpp"
#include "tools/golden/perturbation.hpp"

namespace glassbox::golden {
namespace {

struct Painted {
    Vector4f position, color;
};
struct PassOn {
    Painted operator()(const Painted& in) const { return in; }
};
struct Paint {
    Vector4f operator()(const Painted& in) const { return in.color; }
};

constexpr int scene_width = 60, scene_height = 48;

/// Corners are in pixels, with a depth.
Draw painted(const std::string& name, const std::vector<Vector3f>& corners, const Vector4f& color,
             Topology topology = Topology::triangle_list) {
    std::vector<Painted> vertices;
    vertices.reserve(corners.size());
    for (const Vector3f& at : corners) vertices.push_back({{at.x() / 32 - 1, at.y() / 32 - 1, at.z(), 1}, color});
    return {Mesh(vertices, topology), {PassOn{}, Paint{}}, {.viewport = Viewport{0, 0, 64, 64}}, 1, name};
}

Pass pass_of(const std::vector<Draw>& draws, Format format = Format::rgba8unorm, int samples = 1) {
    const auto target = [&](Format of) {
        return Image({.format = of, .width = scene_width, .height = scene_height, .samples = samples});
    };
    return {"main",
            Convention::vulkan,
            {{target(format), Vector4f(0.1, 0.2, 0.4, 0.6)}},
            {target(Format::depth24plus_stencil8), 1.0F, 0},
            draws};
}

Pass two_triangles(Format format = Format::rgba8unorm, int samples = 1) {
    Pass pass =
        pass_of({painted("wall", {{3.3, 4.1, 0.3}, {55.7, 9.2, 0.9}, {12.4, 43.9, 0.6}}, {0.8, 0.3, 0.1, 0.5}),
                 painted("door", {{25.2, 12.6, 0.2}, {57.1, 30.3, 0.1}, {31.8, 45.4, 0.4}}, {0.2, 0.7, 0.5, 0.8})},
                format, samples);
    pass.draws[1].state.stencil_front.pass_op = StencilOp::increment_clamp;
    return pass;
}

/// Its edges run through the centres of pixels.
Pass square_on_ties() {
    return pass_of({painted("square", {{8.5, 8.5, 0.5}, {40.5, 8.5, 0.5}, {8.5, 30.5, 0.5}, {40.5, 30.5, 0.5}},
                            {1, 1, 0, 1}, Topology::triangle_strip)});
}

Golden golden_of(const Pass& pass, const ReferenceOptions& options = {}) {
    return make_golden(std::span(&pass, 1), pass.color[0].image, options);
}

Picture drawn(const Pass& pass, Probe* probe = nullptr, Schedule schedule = Schedule::tiled) {
    render(pass, {.schedule = schedule, .probe = probe});
    return picture_of(pass.color[0].image);
}

Picture remapped(Picture picture, const std::function<Pixel(const Picture&, int x, int y)>& pixel_at) {
    const Picture source = picture;
    for (int y = 0; y < picture.height; ++y)
        for (int x = 0; x < picture.width; ++x) picture.at(x, y) = pixel_at(source, x, y);
    return picture;
}

Picture recolored(Picture picture, const std::function<float(const Pixel&, int channel)>& value_of) {
    for (Pixel& pixel : picture.pixels)
        pixel = {value_of(pixel, 0), value_of(pixel, 1), value_of(pixel, 2), value_of(pixel, 3)};
    return picture;
}

std::string cause_names(const Golden& golden, const Picture& actual) {
    const Verdict verdict = judge(golden, actual);
    std::string names = verdict.match ? "a match" : "";
    for (const Cause& cause : verdict.causes) names += (names.empty() ? "" : " ") + cause.name;
    return names;
}

/// Truncates positions to 4 sub-pixel bits.
struct CoarseDevice : Probe {
    template <class Real>
    static Real coarse(Freedom freedom, const Real& value) {
        return freedom <= Freedom::window_y ? floor(value * 16.0F) / 16.0F : value;
    }
    float nudge(Freedom freedom, float value) const override { return coarse(freedom, value); }
    Lanes nudge(Freedom freedom, const Lanes& value) const override { return coarse(freedom, value); }
};

const std::filesystem::path golden_fixtures = GLASSBOX_SOURCE_DIR "/tests/golden/fixtures";

}  // namespace

TEST_CASE("a golden holds the exact picture, accepts it, and rejects one without a draw") {
    const Format format =
        GENERATE(Format::rgba8unorm, Format::rgba8unorm_srgb, Format::r8unorm, Format::rgba16float, Format::r32float);
    Pass pass = two_triangles(format, GENERATE(1, 4));
    const Golden golden = decode_golden(encode_golden(golden_of(pass)), "memory");
    CHECK(golden.exact.pixels == drawn(pass).pixels);
    CHECK(judge(golden, golden.exact).match);
    pass.draws.pop_back();
    CHECK_FALSE(judge(golden, drawn(pass)).match);
}

TEST_CASE("a golden of depth and stencil judges both, or either alone") {
    const Pass pass = two_triangles();
    const Golden golden =
        decode_golden(encode_golden(make_golden(std::span(&pass, 1), pass.depth_stencil.image)), "memory");
    CHECK(golden.exact.at(35, 28)[1] == 1);
    const auto added = [&](int channel, float amount) {
        return recolored(golden.exact, [&](const Pixel& p, int c) { return p[c] + (c == channel ? amount : 0); });
    };
    CHECK(judge(golden, added(0, 5e-6F)).match);
    CHECK_FALSE(judge(golden, added(0, 1e-3F)).match);

    Picture wrong_stencil = added(1, 1);
    CHECK_FALSE(judge(golden, wrong_stencil).match);
    wrong_stencil.channels = depth_channel;
    CHECK(judge(golden, wrong_stencil).match);
    CHECK_THAT(describe(judge(golden, wrong_stencil)), Catch::Contains("only depth was judged"));
    CHECK_FALSE(judge(golden, drawn(pass)).match);
}

TEST_CASE("a biased depth may be clamped to the depth range, or only to 0 and 1") {
    Pass pass = pass_of({painted("decal", {{0, 0, 0.75}, {200, 0, 0.75}, {0, 200, 0.75}}, Vector4f::Ones())});
    pass.draws[0].state.depth_range = {0.2, 0.6};
    pass.draws[0].state.depth_bias = 0x1p22F;  // a quarter, onto a depth of a half
    const Golden golden = make_golden(std::span(&pass, 1), pass.depth_stencil.image);
    for (const float depth : {0.55F, 0.6F, 0.75F, 0.8F}) {
        const Picture actual = recolored(golden.exact, [&](const Pixel&, int c) { return c == 0 ? depth : 0; });
        CHECK(judge(golden, actual).match == (depth == 0.6F || depth == 0.75F));
    }
}

TEST_CASE("the PNG of a float or depth image is judged by what 8 bits show, and the verdict says so") {
    Pass pass = two_triangles(Format::rgba16float);
    pass.color[0].clear = Vector4f(3, -1, 0.5, 1);
    const Image image = GENERATE(true, false) ? pass.color[0].image : pass.depth_stencil.image;
    const Golden golden = decode_golden(encode_golden(make_golden(std::span(&pass, 1), image)), "memory");
    render(pass);
    const Verdict verdict = judge(golden, picture_of(to_picture(image)));
    CHECK(verdict.match);
    CHECK(verdict.differing == 0);
    CHECK_THAT(describe(verdict), Catch::Contains("8 bits"));
    pass.draws.pop_back();
    render(pass);
    CHECK_FALSE(judge(golden, picture_of(to_picture(image))).match);
}

TEST_CASE("floats are judged to a share of their size, however small or large") {
    const float scale = GENERATE(1e-3F, 1.0F, 500.0F);
    Pass pass = pass_of({painted("lamp", {{3, 4, 0}, {55, 9, 0}, {12, 43, 0}}, Vector4f(scale, scale, scale, 1))},
                        Format::rgba32float);
    pass.color[0].clear = Vector4f::Zero();
    const Golden golden = golden_of(pass);
    CHECK(judge(golden, recolored(golden.exact, [](const Pixel& p, int c) { return p[c] * 1.002F; })).match);
    CHECK_FALSE(
        judge(golden, recolored(golden.exact, [](const Pixel& p, int c) { return p[c] * (c == 0 ? 1.01F : 1); }))
            .match);
}

TEST_CASE("geometry on the grid is judged exactly, so another fill rule fails unless the profile frees it") {
    const Pass pass = square_on_ties();
    const Golden golden = golden_of(pass);
    CHECK(judge(golden, golden.exact).unstable == 0);
    TieBreaker bottom_left(false, true);
    CHECK(cause_names(golden, drawn(pass, &bottom_left)) == "fill-rule");
    CHECK(judge(golden_of(pass, {profile_named("minimum")}), drawn(pass, &bottom_left)).match);
}

TEST_CASE("a device with 4 sub-pixel bits needs the profile for it") {
    const Pass pass = two_triangles();
    CoarseDevice device;
    CHECK_FALSE(judge(golden_of(pass), drawn(pass, &device)).match);
    CHECK(judge(golden_of(pass, {{.subpixel_bits = 4}}), drawn(pass, &device)).match);
    CHECK_THROWS_AS(golden_of(pass, {{.subpixel_bits = 31}}), Error);
}

TEST_CASE("a line may move by half a pixel, but may not be missing") {
    const auto line = [](float y) {
        return pass_of({painted("wire", {{2.2, y, 0}, {57.6, y + 9, 0}}, {1, 1, 1, 1}, Topology::line_list)});
    };
    const Golden golden = golden_of(line(20.3F));
    CHECK(judge(golden, drawn(line(20.6F))).match);
    CHECK_FALSE(judge(golden, drawn(pass_of({}))).match);
}

TEST_CASE("each render starts from what the targets held, and they hold it again afterwards") {
    Pass pass = two_triangles();
    pass.color[0].clear.reset();
    for (Draw& draw : pass.draws) draw.state.blend = blend_add;
    pass.color[0].image.write({20, 15}, {0, 0, 0.4, 0});
    const Image before = pass.color[0].image.clone();

    const Golden golden = golden_of(pass);
    CHECK(same_texels(pass.color[0].image, before));
    CHECK(golden.exact.pixels == drawn(pass).pixels);
    CHECK(judge(golden, golden.exact).wide < 20);
}

TEST_CASE("perturbed renders and goldens depend on neither the schedule nor the threads") {
    const Pass pass = two_triangles(Format::rgba16float, 4);
    for (int render = 0; render < 8; ++render) {
        Perturbation probe({.subpixel_bits = 4}, render, pass);
        CHECK(drawn(pass, &probe).pixels == drawn(pass, &probe, Schedule::in_order).pixels);
    }
    CHECK(encode_golden(golden_of(pass, {.threads = 1})) == encode_golden(golden_of(pass, {.threads = 3})));
}

TEST_CASE("a mismatch names its likely cause") {
    Pass pass = two_triangles();
    const Golden golden = GENERATE(true, false) ? golden_of(pass) : plain_golden(drawn(pass));
    const Picture& exact = golden.exact;
    const auto moved = [&](const auto& pixel_at) { return remapped(exact, pixel_at); };
    const auto colored = [&](const auto& rgb_of) {
        return recolored(exact, [&](const Pixel& p, int c) { return c < 3 ? std::round(rgb_of(p, c)) : p[3]; });
    };
    const auto flip = [](const Picture& p, int x, int y) { return p.at(x, p.height - 1 - y); };
    const Picture bgra = colored([](const Pixel& p, int c) { return p[2 - c]; });

    CHECK(cause_names(golden, moved(flip)) == "y-flip");
    CHECK(cause_names(golden, moved([](const Picture& p, int x, int y) { return p.at(p.width - 1 - x, y); })) ==
          "x-flip");
    CHECK(cause_names(golden, bgra) == "swapped-channels");
    CHECK(cause_names(golden, remapped(bgra, flip)) == "y-flip swapped-channels");
    CHECK(cause_names(golden, drawn(two_triangles(Format::rgba8unorm_srgb))) == "srgb");
    CHECK(cause_names(golden, colored([](const Pixel& p, int c) {
                          return 255 * srgb_to_linear[truncate_to_int(p[c])];
                      })) == "srgb");
    CHECK(cause_names(golden, colored([](const Pixel& p, int c) { return p[c] * p[3] / 255; })) ==
          "premultiplied-alpha");
    CHECK(cause_names(golden, recolored(exact, [](const Pixel& p, int c) { return c < 3 ? p[c] : 255; })) == "alpha");
    CHECK(cause_names(golden, recolored(exact, [](const Pixel&, int) { return 0.0F; })) == "blank");
    CHECK(cause_names(golden, moved([](const Picture& p, int x, int y) { return p.at(max(x - 2, 0), y); })) == "shift");
    CHECK(cause_names(golden, moved([](const Picture& p, int x, int y) {
                          const int offset = y * p.width + x;
                          return offset % 64 < p.width ? p.at(offset % 64, offset / 64) : Pixel{};
                      })) == "row-pitch");

    Pass without_door = pass;
    without_door.draws.pop_back();
    CHECK(cause_names(golden, drawn(without_door)).empty());
    for (Draw& draw : pass.draws) draw.state.viewport = Viewport{0.5, -0.5, 64, 64};
    CHECK_THAT(describe(judge(golden, drawn(pass))), Catch::Contains("moved right and up by part of a pixel"));
}

TEST_CASE("the passes tell which draw owns the bad pixels, and the history of the worst") {
    Pass pass = two_triangles();
    pass.convention = GENERATE(Convention::vulkan, Convention::opengl, Convention::direct3d);
    Pass faulty = pass;
    faulty.draws[1].state.write_mask = write_red;
    Verdict verdict = judge(golden_of(pass), drawn(faulty));
    blame(verdict, std::span(&pass, 1), pass.color[0].image);
    REQUIRE(verdict.draws.size() == 1);
    CHECK_THAT(verdict.draws[0].owner, Catch::Contains("door"));
    CHECK(verdict.draws[0].pixels == std::ssize(verdict.samples));
    CHECK_THAT(verdict.history, Catch::Contains("door"));
}

TEST_CASE("a golden of version 1 keeps opening") {
    const Golden golden = load_golden(golden_fixtures / "version1.golden");
    CHECK(golden.image == "color");
    CHECK(golden.pixel_revision == 1);
    CHECK(golden.profile == Profile{.subpixel_bits = 4});
    CHECK(golden.exact.pixels == read_picture(golden_fixtures / "version1.png").pixels);
    const Verdict verdict = judge(golden, golden.exact);
    CHECK(verdict.match);
    CHECK(verdict.unstable > 0);
    CHECK(verdict.unstable < verdict.pixels / 10);
}

TEST_CASE("a damaged or newer golden is an error that names the file") {
    const std::string bytes = encode_golden(golden_of(square_on_ties()));
    CHECK(bytes.size() < 1000);
    std::size_t refused = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        std::string altered = bytes;
        altered[i] ^= 4;
        for (const std::string& damaged : {altered, bytes.substr(0, i)}) {
            try {
                decode_golden(damaged, "a.golden");
            } catch (const Error& error) {
                refused += std::string_view(error.what()).starts_with("a.golden ");
            }
        }
    }
    CHECK(refused == 2 * bytes.size());
    CHECK_THROWS_WITH(decode_golden(std::string(bytes).erase(16, 1), "a"), Catch::Contains(".gitattributes"));
    CHECK_THROWS_WITH(decode_golden(std::string(bytes).replace(20, 1, "\2"), "a"), Catch::Contains("version 2"));
}

}  // namespace glassbox::golden
