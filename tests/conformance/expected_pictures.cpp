// frames/expected holds what Mesa llvmpipe 22.3 draws for each frame.
#include <catch2/catch.hpp>
#include <glassbox/glassbox.hpp>

#include "tests/conformance/random/random_frames.hpp"

namespace glassbox::testing {

TEST_CASE("each conformance frame agrees with its expected picture, and has the same bits in both schedules") {
    static ModuleCache modules;
    const FrameKind kind = GENERATE(from_range(conformance_kinds().begin(), conformance_kinds().end()));
    const std::string name = join_text(kind.name, "-", GENERATE(from_range(names_of<Convention>)));
    CAPTURE(name);
    const Frame tiled = load_frame(conformance_folder() / (name + ".json"), {.modules = &modules});
    const Frame in_order = load_frame(conformance_folder() / (name + ".json"), {.modules = &modules});
    render(tiled.passes);
    render(in_order.passes, {Schedule::in_order});

    const Image expected = load_picture(conformance_folder() / "expected" / (name + ".png"));
    CHECK(share_of_pixels_within(3, tiled.image(), expected) >= kind.agreement);
    for (const auto& [image_name, image] : tiled.images) CHECK(same_texels(image, in_order.image(image_name)));
}

TEST_CASE("the suite leaves out none of the frames in its folder") {
    CHECK(frame_files_in(conformance_folder()).size() == conformance_kinds().size() * names_of<Convention>.size());
}

}  // namespace glassbox::testing
