#include "tests/examples/running.hpp"

#include <sys/wait.h>

#include "pipeline/io/files.hpp"
#include "raster/error.hpp"

namespace glassbox::test {

const std::filesystem::path& scratch_folder() {
    static const struct Folder {
        std::filesystem::path path;
        Folder() {
            std::string name = std::filesystem::temp_directory_path() / "glassbox-examples-XXXXXX";
            if (mkdtemp(name.data()) == nullptr) fail("cannot make ", name);
            path = name;
        }
        ~Folder() { std::filesystem::remove_all(path); }
    } folder;
    return folder.path;
}

Finished run_example_program(const std::string& name, const std::string& arguments) {
    // Through the environment, so that the shell takes any path as it is.
    setenv("EXAMPLES", GLASSBOX_EXAMPLES_DIR, 1);
    setenv("SCRATCH", scratch_folder().c_str(), 1);
    const int status =
        std::system((R"(cd "$SCRATCH" && "$EXAMPLES"/)" + name + " " + arguments + " >printed 2>&1").c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(scratch_folder() / "printed")};
}

namespace {

Image saved_by(const std::string& name, const std::string& arguments, const std::string& file,
               const PictureOptions& options) {
    const Finished run = run_example_program(name, join_text("--size ", picture_width, "x", picture_height,
                                                             " --samples 1 --threads 1 -o ", file, " ", arguments));
    INFO(name << " " << arguments << ": " << run.text);
    REQUIRE(run.status == 0);
    return load_picture(scratch_folder() / file, options);
}

constexpr float focal_pixels = picture_height * 1.5F;

}  // namespace

Image picture_from(const std::string& name, const std::string& arguments) {
    return saved_by(name, arguments, "out.png", {Format::rgba8unorm_srgb});
}

Image target_from(const std::string& name, const std::string& image, const std::string& arguments) {
    return saved_by(name, "--image " + image + " " + arguments, "out.exr", {});
}

int count_pixels(const PixelTest& test) {
    int count = 0;
    for (int y = 0; y < picture_height; ++y)
        for (int x = 0; x < picture_width; ++x) count += test(x, y) ? 1 : 0;
    return count;
}

PixelTest differ(const Image& a, const Image& b, int codes) {
    return [=](int x, int y) {
        const auto code = [&](const Image& image, int shift) { return as_int((image.word({x, y}) >> shift) & 255); };
        return std::ranges::any_of(std::array{0, 8, 16, 24},
                                   [&](int shift) { return abs(code(a, shift) - code(b, shift)) > codes; });
    };
}

PixelTest is_drawn(const Image& picture) {
    return [=](int x, int y) { return picture.word({x, y}) != picture.word({0, 0}); };
}

Vector3f Viewpoint::hit(int x, int y, int axis) const {
    const Vector3f in_view(to_float(2 * x + 1 - picture_width) / 2, to_float(picture_height - 2 * y - 1) / 2,
                           -focal_pixels);
    const Vector3f ray = look_at(eye, target).topLeftCorner<3, 3>().transpose() * in_view;
    return eye - ray * (eye(axis) / ray(axis));
}

std::array<int, 2> Viewpoint::pixel_of(const Vector3f& point) const {
    const Vector3f in_view = transform_point(look_at(eye, target), point);
    const Vector3f on_screen = in_view * (focal_pixels / -in_view.z());
    return {truncate_to_int(picture_width / 2.0F + on_screen.x()),
            truncate_to_int(picture_height / 2.0F - on_screen.y())};
}

}  // namespace glassbox::test
