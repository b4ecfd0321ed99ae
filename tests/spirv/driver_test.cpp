// The machine's OpenGL and Vulkan drivers (Mesa's, where there is no GPU) run the same shaders, and must agree.
#include <fstream>

#include "pipeline/names.hpp"
#include "pipeline/schedule/renderer.hpp"
#include "pipeline/spirv/source_text.hpp"
#include "raster/error.hpp"
#include "tests/spirv/random_program.hpp"
#include "tools/gpu/gpu.hpp"

namespace glassbox::test {
namespace {

const std::filesystem::path shader_folder = GLASSBOX_SOURCE_DIR "/tests/spirv/shaders";

/// Null if there is none, and then the test is skipped.
std::unique_ptr<gpu::Device> driver_for(gpu::Api api) {
    if (!gpu::device_names(api).empty()) return gpu::open_device(api);
    WARN("skipped: there is no " << (api == gpu::Api::opengl ? "OpenGL" : "Vulkan") << " driver");
    return nullptr;
}

Image random_image(Dice& dice, const ImageInfo& info, float least = 0) {
    Image image(info);
    for (Texel at; at.sample < info.samples; ++at.sample)
        for (at.layer = 0; at.layer < info.layers; ++at.layer)
            for (at.y = 0; at.y < info.height; ++at.y)
                for (at.x = 0; at.x < info.width; ++at.x) {
                    Vector4f texel;
                    for (float& channel : texel) channel = dice.between(least, 1);
                    image.write(at, texel);
                }
    if (info.levels > 1) generate_mipmaps(image);
    return image;
}

struct Disagreement {
    int pixels = 0;
    std::string example;
};

Disagreement compare_images(const Image& ours, const Image& theirs, float tolerance) {
    Disagreement found;
    for (Texel at; at.y < ours.height(); ++at.y) {
        for (at.x = 0; at.x < ours.width(); ++at.x) {
            const Vector4f a = ours.read(at), b = theirs.read(at);
            if (((a - b).array().abs() <= tolerance * b.array().abs().max(1.0F)).all()) continue;
            found = {found.pixels + 1,
                     join_text("at ", at.x, ",", at.y, " ours is ", a.transpose(), " and theirs ", b.transpose())};
        }
    }
    return found;
}

/// Draws a pass on the driver and both schedules, which must give the same bits.
Disagreement draw_on_both(gpu::Device& driver, const Pass& pass, float tolerance) {
    const Image& picture = pass.color[0].resolve ? pass.color[0].resolve : pass.color[0].image;
    const auto replay = driver.prepare({&pass, 1});
    replay->run();
    render(pass, {Schedule::in_order});
    const Image in_order = picture.clone();
    render(pass);
    CHECK(same_texels(picture, in_order));
    return compare_images(picture, replay->read_back(picture), tolerance);
}

constexpr int screen_size = 16;

Pass screen_pass(const std::string& fragment, const Bindings& bindings) {
    static const ShaderPointer vertex = shader_from(
        "#version 450\nin vec2 at; out vec2 uv; void main() { uv = at * 0.5 + 0.5; gl_Position = vec4(at, 0.5, 1); }",
        Stage::vertex);
    const Mesh triangle(MeshInfo{.attributes = {make_attribute<Vector2f>(0, {{-1, -1}, {3, -1}, {-1, 3}})}});
    return {.color = {{Image(Format::rgba32float, screen_size, screen_size), Vector4f::Constant(-7)}},
            .draws = {{triangle, Program(vertex, shader_from(fragment, Stage::fragment, bindings))}}};
}

Bindings random_textures(Dice& dice) {
    const auto color = [&](int layers, bool cube) {
        return Texture{random_image(dice, {Format::rgba32float, 16, 16, layers, cube, 5}),
                       {.mipmap_filter = MipmapFilter::linear}};
    };
    const auto depth = [&](int layers, bool cube) {
        return Texture{random_image(dice, {Format::depth32float, 16, 16, layers, cube}), {.compare = Compare::less}};
    };
    return {{},
            {{"operands", {random_image(dice, {Format::rgba32float, screen_size, 8 * screen_size}, -1)}},
             {"plain", color(1, false)},
             {"layers", color(3, false)},
             {"cube", color(6, true)},
             {"cubes", color(12, true)},
             {"samples", {Image({.format = Format::rgba8unorm, .width = 4, .height = 6, .samples = 4})}},
             {"shadow", depth(1, false)},
             {"shadow_layers", depth(3, false)},
             {"shadow_cube", depth(6, true)}}};
}

/// Triangles in perspective, some of them through the sides and the near plane.
Mesh random_mesh(Dice& dice) {
    std::vector<Vector4f> positions(18), paints(18);
    for (Vector4f& position : positions) {
        const float w = dice.between(0.6F, 2);
        position =
            Vector4f{
                std::array{dice.between(-1.3F, 1.3F), dice.between(-1.3F, 1.3F), dice.between(-0.1F, 1), 1.0F}.data()} *
            w;
    }
    for (Vector4f& paint : paints)
        for (float& channel : paint) channel = dice.between(0, 1);
    const Topology topology = dice.below(2) == 0 ? Topology::triangle_list : Topology::triangle_strip;
    return Mesh(MeshInfo{topology, {make_attribute(0, positions), make_attribute(1, paints)}});
}

State random_state(Dice& dice) {
    State state;
    state.cull_mode = static_cast<CullMode>(dice.below(3));
    state.front_face = static_cast<FrontFace>(dice.below(2));
    if (dice.below(3) == 0) state.scissor = Rect{dice.below(20), dice.below(20), 44, 40};
    state.depth_compare = std::array{Compare::less, Compare::greater, Compare::always}[dice.below(3)];
    state.depth_write = dice.below(4) > 0;
    state.stencil_front = {dice.below(2) == 0 ? Compare::always : Compare::greater_equal,
                           static_cast<StencilOp>(dice.below(8)), static_cast<StencilOp>(dice.below(8)),
                           static_cast<StencilOp>(dice.below(8))};
    state.stencil_reference = static_cast<std::uint8_t>(dice.below(3));
    if (dice.below(2) == 0) state.blend = blend_over;
    if (dice.below(4) == 0) state.write_mask = static_cast<std::uint8_t>(dice.below(16));
    return state;
}

}  // namespace

TEST_CASE("every instruction agrees with the OpenGL driver") {
    const auto driver = driver_for(gpu::Api::opengl);
    if (!driver) return;
    Dice dice(Catch::rngSeed());
    const Bindings bindings = random_textures(dice);
    const std::string frame = spirv::read_shader_file(shader_folder / "instructions.frag");
    std::ifstream lines(shader_folder / "instructions.txt");
    int cases = 0;
    for (std::string line; std::getline(lines, line);) {
        if (line.empty() || line.starts_with("//")) continue;
        const std::string source = std::string(frame).replace(frame.rfind("CASES"), 5, line.substr(line.find(' ')));
        const auto [pixels, example] = draw_on_both(*driver, screen_pass(source, bindings), std::stof(line));
        CAPTURE(line, example);
        CHECK(pixels == 0);
        ++cases;
    }
    CHECK(cases > 70);
}

TEST_CASE("random programs agree with the OpenGL driver") {
    const auto driver = driver_for(gpu::Api::opengl);
    for (int seed = 1000; driver && seed < 1008; ++seed) {
        const std::string source =
            "#version 450\nout vec4 r;\n" + random_program(seed).glsl +
            "void main() { r = vec4(program(uvec4(gl_FragCoord.xyxy) * uvec4(7, 11, 13, 1)) % 65521u); }";
        const auto [pixels, example] = draw_on_both(*driver, screen_pass(source, {}), 0);
        CAPTURE(source, example);
        CHECK(pixels == 0);
    }
}

TEST_CASE("random scenes in every language agree with the drivers") {
    const gpu::Api api = GENERATE(gpu::Api::opengl, gpu::Api::vulkan);
    const auto driver = driver_for(api);
    const std::vector<std::array<std::string, 3>> programs{{"opengl.vert", "", "opengl.frag"},
                                                           {"embedded.vert", "", "embedded.frag"},
                                                           {"vulkan.vert", "vulkan.geom", "vulkan.frag"},
                                                           {"scene.hlsl", "scene.hlsl", "scene.hlsl"}};
    for (int seed = 0; driver && seed < 12; ++seed) {
        Dice dice(seed);
        const Texture picture{random_image(dice, {Format::rgba8unorm, 4, 4})};
        const Bindings bindings{{{"transform", {0.9, 0.2, 0, 0, -0.1, 0.8, 0, 0.1, 0, 0, 1, 0, 0.05, 0, 0, 1}},
                                 {"gains", {1, 0.7, 0.9}},
                                 {"skew", {1, 0.2, 0.3, 0.9, -0.5, 0.1}},
                                 {"tint", {1, 0.8, 0.6, 0.9}},
                                 {"material.shine", {0.3}},
                                 {"material.dull", {0}}},
                                {{"picture", picture}, {"material.picture", picture}}};
        const auto& files = programs[seed % programs.size()];
        const auto shader = [&](Stage stage) {
            const std::string& file = files[static_cast<int>(stage)];
            return file.empty() ? nullptr : spirv::bind(spirv::compile_file(shader_folder / file, stage), bindings);
        };
        const Program program(shader(Stage::vertex), shader(Stage::geometry), shader(Stage::fragment));
        constexpr int size = 64;
        Pass pass{.convention = static_cast<Convention>(seed % 3),
                  .color = {{Image(Format::rgba8unorm, size, size), Vector4f(0.1F, 0.2F, 0.3F, 1)}},
                  .depth_stencil = {Image(Format::depth32float_stencil8, size, size), 0.7F, 0}};
        for (int draw = 0; draw < 3; ++draw)
            pass.draws.push_back({random_mesh(dice), program, draw == 0 ? State{} : random_state(dice)});

        // Drivers may snap clipped corners, and round depth, in their own way, which moves a few pixels on edges.
        const auto [pixels, example] = draw_on_both(*driver, pass, 3.01F / 255);
        CAPTURE(driver->name(), seed, files[2], example);
        CHECK(pixels <= size * size / 200);
        const Image blank(Format::rgba8unorm, size, size);
        render(Pass{.color = {{blank, pass.color[0].clear}}});
        CHECK(compare_images(pass.color[0].image, blank, 0).pixels > size * size / 10);
    }
}

}  // namespace glassbox::test
