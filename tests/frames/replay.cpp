#include "tests/conformance/random/llvmpipe.hpp"
#include "tests/conformance/random/random_frames.hpp"
#include "tests/frames/scratch.hpp"

namespace glassbox::testing {

TEST_CASE("a frame with every key draws as it does on Mesa") {
    const Frame frame = load_frame(every_key_frame);
    const auto replay = llvmpipe() != nullptr ? llvmpipe()->prepare(frame.passes) : nullptr;
    render(frame.passes);
    CHECK(frame.image("layers").read({.layer = 2, .level = 1}) == Vector4f(0.25F, 0.5F, 0.75F, 1));
    if (!replay) return;

    replay->run();
    CHECK(same_texels(replay->read_back(frame.image("layers")), frame.image("layers")));
    for (const char* name : {"resolved", "color", "depth"})
        CHECK(share_of_pixels_within(3, replay->read_back(frame.image(name)), frame.image(name)) == 1);
    const Subresource stencil = {.stencil = true};
    CHECK(same_texels(to_picture(replay->read_back(frame.image("depth")), stencil),
                      to_picture(frame.image("depth"), stencil)));
}

TEST_CASE("a viewport of negative height, and a second source for blending, draw as they do on Mesa") {
    if (llvmpipe() == nullptr) return;
    const auto convention = static_cast<Convention>(GENERATE(0, 1, 2));
    Frame frame = random_frame("two_targets", convention, 0);
    Pass& pass = frame.passes.front();
    pass.color.resize(1);
    const Image& image = pass.color[0].image;
    for (Draw& draw : pass.draws) {
        draw.state = {.viewport = Viewport{0, to_float(image.height()), to_float(image.width()), -60},
                      .cull_mode = CullMode::back,
                      .blend = {{BlendFactor::src1, BlendFactor::one_minus_src1_alpha}}};
    }
    const auto replay = llvmpipe()->prepare(frame.passes);
    replay->run();
    render(frame.passes);
    CHECK(std::ranges::count(image.words(), image.word({})) < 0.98 * image.width() * image.height());
    CHECK(share_of_pixels_within(3, replay->read_back(image), image) >= 0.998);
}

TEST_CASE("texels of every format come back from OpenGL as they went") {
    if (llvmpipe() == nullptr) return;
    const auto format = static_cast<Format>(GENERATE(range<std::size_t>(0, formats.size())));
    CAPTURE(name_of(format));
    const Image image({.format = format, .width = 4, .height = 4, .layers = 6, .cube = true, .levels = 2});
    for (int i = 0; i < 4 * 6 * 2; ++i) {
        const Texel at = {i % 2, i / 2 % 2, i / 4 % 6, i / 24};
        image.write(at, Vector4f(1, 0.7F, 0.5F, 0.3F) * (to_float(i) / 47));
        if (image.format().has_stencil()) image.word(at, stencil_word) = 5 * i;
    }
    CHECK(same_texels(llvmpipe()->prepare({})->read_back(image), image));
}

TEST_CASE("a device that does not exist is refused") {
    CHECK_THROWS_AS(gpu::open_device(gpu::Api::opengl, "no such device"), Error);
}

}  // namespace glassbox::testing
