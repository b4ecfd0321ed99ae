// Runs the examples as a student does, and looks at what they save.
#pragma once

#include <catch2/catch.hpp>

#include "pipeline/io/pictures.hpp"
#include "pipeline/shading/transforms.hpp"

namespace glassbox::test {

struct Finished {
    int status;
    /// Standard output and standard error.
    std::string text;
};
/// In a folder of its own, which is scratch_folder().
Finished run_example_program(const std::string& name, const std::string& arguments);
const std::filesystem::path& scratch_folder();

inline constexpr int picture_width = 240, picture_height = 135, pixel_count = picture_width * picture_height;

/// At that size, with one sample. Reading it gives linear light.
Image picture_from(const std::string& name, const std::string& arguments = "");
/// The raw numbers of a render target.
Image target_from(const std::string& name, const std::string& image, const std::string& arguments = "");

using PixelTest = std::function<bool(int x, int y)>;
int count_pixels(const PixelTest& test);
/// By more than `codes` in some channel.
PixelTest differ(const Image& a, const Image& b, int codes = 0);
/// Not the colour of the top left corner.
PixelTest is_drawn(const Image& picture);
inline Vector3f color_at(const Image& picture, int x, int y) { return picture.read({x, y}).head<3>(); }

/// The harness's camera, whose picture is 2/3 as high as it is far.
struct Viewpoint {
    Vector3f eye, target;

    /// Where the ray through a pixel's centre meets the plane on which coordinate `axis` is 0.
    Vector3f hit(int x, int y, int axis) const;
    std::array<int, 2> pixel_of(const Vector3f& point) const;
};

}  // namespace glassbox::test
