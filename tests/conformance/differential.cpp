// Random frames, drawn by glassbox and by Mesa. notes/conformance.md lists the freedoms on which the two differ.
// GLASSBOX_SEEDS=N tries more seeds, and GLASSBOX_KEEP=FOLDER saves each frame with a pixel that differs.
#include <catch2/catch.hpp>
#include <glassbox/glassbox.hpp>

#include "pipeline/io/files.hpp"
#include "tests/conformance/random/llvmpipe.hpp"
#include "tests/conformance/random/random_frames.hpp"

namespace glassbox::testing {
namespace {

Image drawn_by_mesa(const Frame& frame) {
    const auto replay = llvmpipe()->prepare(frame.passes);
    replay->run();
    return replay->read_back(frame.image());
}

std::vector<FrameKind> every_kind() {
    std::vector<FrameKind> kinds(conformance_kinds().begin(), conformance_kinds().end());
    kinds.insert(kinds.end(), further_kinds().begin(), further_kinds().end());
    return kinds;
}

int seeds_wanted() {
    const char* given = std::getenv("GLASSBOX_SEEDS");
    return given != nullptr ? std::stoi(given) : 6;
}

}  // namespace

TEST_CASE("the OpenGL replay draws the expected pictures") {
    if (llvmpipe() == nullptr) return;
    static ModuleCache modules;
    const FrameKind kind = GENERATE(from_range(conformance_kinds().begin(), conformance_kinds().end()));
    const std::string name = join_text(kind.name, "-", GENERATE(from_range(names_of<Convention>)));
    CAPTURE(name);
    const Frame frame = load_frame(conformance_folder() / (name + ".json"), {.modules = &modules});
    const Image expected = load_picture(conformance_folder() / "expected" / (name + ".png"));
    CHECK(share_of_pixels_within(3, drawn_by_mesa(frame), expected) >= kind.agreement);
}

TEST_CASE("random frames have the same bits in both schedules") {
    const FrameKind kind = GENERATE(from_range(every_kind()));
    const int seed = GENERATE(range(0, 3 * seeds_wanted()));
    const auto convention = static_cast<Convention>(seed % 3);
    CAPTURE(kind.name, name_of(convention), seed);
    const Frame tiled = random_frame(kind.name, convention, seed), in_order = random_frame(kind.name, convention, seed);
    render(tiled.passes);
    render(in_order.passes, {Schedule::in_order});
    for (const auto& [name, image] : tiled.images) CHECK(same_texels(image, in_order.image(name)));
}

TEST_CASE("random frames agree with Mesa") {
    if (llvmpipe() == nullptr) return;
    const FrameKind kind = GENERATE(from_range(every_kind()));
    const int seed = GENERATE(range(0, seeds_wanted()));
    const auto convention = static_cast<Convention>(seed % 3);
    CAPTURE(kind.name, name_of(convention), seed);
    const Frame frame = random_frame(kind.name, convention, seed);
    const Image mesa = drawn_by_mesa(frame);
    render(frame.passes);

    const double agreement = share_of_pixels_within(3, frame.image(), mesa);
    CHECK(agreement >= kind.agreement);
    if (const char* folder = std::getenv("GLASSBOX_KEEP"); folder != nullptr && agreement < 1) {
        const std::string stem = std::filesystem::path(folder) / frame.files.front().stem();
        write_file(stem + ".json", random_frame_text(kind.name, convention, seed));
        save_png(frame.image(), stem + "-glassbox.png");
        save_png(mesa, stem + "-mesa.png");
    }
}

}  // namespace glassbox::testing
