// Frame files of random geometry and state. The same seed gives the same text on every machine.
#pragma once

#include "pipeline/io/frame.hpp"

namespace glassbox::testing {

struct FrameKind {
    std::string_view name;
    /// The share of pixels on which a right renderer is within 3/255 of Mesa's llvmpipe.
    double agreement;
};

/// The fifteen kinds of tests/conformance/frames.
std::span<const FrameKind> conformance_kinds();
/// Those that go beyond them: more formats and topologies, several targets, shadow maps, and all state at once.
std::span<const FrameKind> further_kinds();

/// tests/conformance/frames, where the shaders that these frames name are found.
std::filesystem::path conformance_folder();

/// About 128 pixels a side. Its textures are in the text.
std::string random_frame_text(std::string_view kind, Convention convention, std::uint32_t seed);
/// The same, loaded. Shaders are compiled once in a process, so call it from one thread.
Frame random_frame(std::string_view kind, Convention convention, std::uint32_t seed);

/// The share of pixels whose four channels, as PNGs would show them, all differ by at most `codes`.
double share_of_pixels_within(int codes, const Image& a, const Image& b);

}  // namespace glassbox::testing
