// What the examples on basics, light, shadow and depth claim to show.
#include <set>

#include "pipeline/shading/depth.hpp"
#include "tests/examples/running.hpp"

namespace glassbox::test {
namespace {

std::size_t count_colors(const Image& picture) {
    return std::set(picture.words().begin(), picture.words().end()).size();
}

/// The sum of the squared steps from each pixel to the next in these rows.
float contrast(const Image& picture, int top, int bottom) {
    float sum = 0;
    for (int y = top; y < bottom; ++y)
        for (int x = 1; x < picture_width; ++x)
            sum += (color_at(picture, x, y) - color_at(picture, x - 1, y)).squaredNorm();
    return sum;
}

int outline_difference(const Image& a, const Image& b) {
    return count_pixels([in_a = is_drawn(a), in_b = is_drawn(b)](int x, int y) { return in_a(x, y) != in_b(x, y); });
}

}  // namespace

TEST_CASE("triangle: a pixel's colour is its barycentric weights") {
    const float x = 120.5F / picture_width * 2 - 1, y = 1 - 80.5F / picture_height * 2;
    const float blue = (y + 0.7F) / 1.5F, green = (1 - blue + x / 0.8F) / 2;
    CHECK((color_at(picture_from("triangle"), 120, 80) - Vector3f(1 - green - blue, green, blue)).norm() < 0.006F);
}

TEST_CASE("transforms: the conventions agree, and OpenGL's matrix turns Vulkan upside down") {
    const Image opengl = picture_from("transforms", "--only opengl"),
                wrong = picture_from("transforms", "--only wrong-matrix");
    // A few samples lie on edges, where the top-left rule follows the rows and not the picture.
    CHECK(count_pixels(differ(opengl, picture_from("transforms", "--only vulkan"))) < 20);
    CHECK(count_pixels(differ(opengl, picture_from("transforms", "--only direct3d"))) < 20);
    CHECK(count_pixels([&](int x, int y) {
              return opengl.word({x, y}) != wrong.word({x, picture_height - 1 - y});
          }) < 20);
    CHECK(count_pixels(differ(opengl, wrong)) > 2000);
}

TEST_CASE("texture_filtering: mipmaps calm the distance, and anisotropy brings its detail back") {
    const auto panel = [](const std::string& name) { return picture_from("texture_filtering", "--only " + name); };
    const Image trilinear = panel("trilinear"), affine = panel("affine");
    CHECK(count_colors(panel("nearest")) == 4);  // the texture's three, and the background
    CHECK(contrast(trilinear, 15, 35) < contrast(panel("bilinear"), 15, 35) / 2);
    CHECK(contrast(trilinear, 15, 35) < contrast(panel("anisotropic"), 15, 35));
    CHECK(outline_difference(trilinear, affine) == 0);
    CHECK(count_pixels(differ(trilinear, affine, 20)) > pixel_count / 5);
}

TEST_CASE("masks: the circle and the box have their areas") {
    const Image picture = picture_from("masks", "--only step");
    const float square = picture_height * picture_height;
    CHECK(count_pixels([&](int x, int y) { return color_at(picture, x, y).x() > 0.5F; }) ==
          Approx(pi / 16 * square).epsilon(0.01));
    CHECK(count_pixels([&](int x, int y) { return color_at(picture, x, y).z() > 0.5F; }) ==
          Approx(0.4 * 0.6 * square).epsilon(0.02));
}

TEST_CASE("lambert: half-Lambert is the square of half the cosine plus a half") {
    const Image whole = picture_from("lambert", "--only lambert"),
                half = picture_from("lambert", "--only half-lambert");
    const float albedo = srgb_to_linear[0xf0];
    const auto is_lit = [&](int x, int y) { return color_at(whole, x, y).x() > 0.05F; };
    CHECK(count_pixels(is_lit) > 1000);
    CHECK(count_pixels([&](int x, int y) {
              const float wrapped = color_at(whole, x, y).x() / albedo / 2 + 0.5F;
              return is_lit(x, y) && abs(wrapped * wrapped - color_at(half, x, y).x() / albedo) > 0.012F;
          }) == 0);
}

TEST_CASE("normals: they change the shading and never the outline") {
    const auto panel = [](const std::string& name) { return picture_from("normals", "--only " + name); };
    const Image face = panel("face"), smooth = panel("interpolated"), wrong = panel("scaled-wrong"),
                right = panel("scaled-right");
    CHECK(outline_difference(face, smooth) == 0);
    CHECK(count_colors(face) < 14 * 7);
    CHECK(count_colors(smooth) > 500);
    CHECK(outline_difference(wrong, right) == 0);
    // The top of a squashed sphere is nearly level, and so is lit more evenly than wrong normals make it.
    const auto spread = [](const Image& picture) {
        return abs(color_at(picture, 100, 58).z() - color_at(picture, 140, 58).z());
    };
    CHECK(spread(right) < spread(wrong) / 2);
}

TEST_CASE("normal_mapping: the light changes and the outline does not") {
    const Image plain = picture_from("normal_mapping", "--only plain"),
                mapped = picture_from("normal_mapping", "--only mapped");
    CHECK(outline_difference(plain, mapped) == 0);
    CHECK(count_pixels(differ(plain, mapped, 4)) > count_pixels(is_drawn(plain)) / 3);
}

TEST_CASE("pbr: on metal, the sun's highlight widens with roughness") {
    const PixelTest sunlit = differ(picture_from("pbr"), picture_from("pbr", "--set sunlight=0"), 25);
    const auto area = [&](int column) {
        return count_pixels([&](int x, int y) {
            return y < picture_height / 2 && abs(x - 120 - 42 * (column - 2)) < 21 && sunlit(x, y);
        });
    };
    CHECK(area(0) > 0);
    for (const int column : {1, 2, 3}) CHECK(area(column) > area(column - 1));
}

TEST_CASE("lights: they add up") {
    const auto panel = [](const std::string& name) { return picture_from("lights", "--set ambient=0 --only " + name); };
    const Image all = panel("all"), moon = panel("directional"), lamp = panel("point"), torch = panel("spot");
    for (const Image& each : {moon, lamp, torch}) CHECK(count_pixels(differ(each, all, 10)) > 2000);
    // Each of the four pictures has been rounded to 8 bits up to three times.
    CHECK(count_pixels([&](int x, int y) {
              const Vector3f sum = saturate(color_at(moon, x, y) + color_at(lamp, x, y) + color_at(torch, x, y));
              const bool is_bulb = color_at(lamp, x, y).z() > 0.65F;
              return !is_bulb && abs(sum - color_at(all, x, y)).maxCoeff() > 0.02F;
          }) == 0);
}

TEST_CASE("forward_deferred: the paths agree") {
    const Image forward = picture_from("forward_deferred", "--only forward");
    // The G-buffer rounds colours and normals, which moves a few highlights.
    CHECK(count_pixels(differ(forward, picture_from("forward_deferred", "--only deferred"), 3)) < 20);
    CHECK(count_pixels(differ(forward, picture_from("forward_deferred", "--only forward --set lights=0"), 20)) > 3000);
}

TEST_CASE("shadow_mapping: bias cures acne, and light comes through the holes") {
    const auto table_with = [](const std::string& arguments) {
        return picture_from("shadow_mapping", "--without ball --without screen --without 'ball caster' " + arguments);
    };
    const Image unshadowed = table_with("--only bias --without 'screen caster' --without 'table caster'");
    CHECK(count_pixels(differ(unshadowed, table_with("--only acne --without 'screen caster'"))) > 3000);
    CHECK(count_pixels(differ(unshadowed, table_with("--only bias --without 'screen caster'"))) == 0);
    CHECK(count_pixels(differ(unshadowed, table_with("--only filtered --without 'screen caster'"))) == 0);

    const PixelTest shadowed = differ(unshadowed, table_with("--only bias"));
    const Vector3f to_sun = normalize(Vector3f(-0.6F, 0.75F, 0.45F));
    const auto shadow_of = [&](float across, float up) {
        const Vector3f point =
            Vector3f(-1.4F, 0.9F, 0.5F) + transform_direction(rotation(-0.3F, {0, 1, 0}), Vector3f(across, up, 0));
        const auto [x, y] =
            Viewpoint{{0.6F, 3.6F, 4.8F}, {0, 0.4F, 0}}.pixel_of(point - to_sun * (point.y() / to_sun.y()));
        return shadowed(x, y);
    };
    CHECK(shadow_of(0, 0));
    CHECK(!shadow_of(0.225F, 0.225F));
}

TEST_CASE("cascades: nearby, four small maps beat one of the same texels") {
    const Image fine = picture_from("cascades", "--only cascades --set size=1024");
    const auto near_errors = [&](const std::string& panel) {
        return count_pixels([wrong = differ(fine, picture_from("cascades", "--only " + panel), 12)](int x, int y) {
            return y > 70 && wrong(x, y);
        });
    };
    CHECK(near_errors("cascades") < near_errors("one-map") / 2);
}

TEST_CASE("screen_space_shadows: they agree with those of each object") {
    const auto panel = [](const std::string& name) { return picture_from("screen_space_shadows", "--only " + name); };
    CHECK(count_pixels(differ(panel("screen-space"), panel("per-object"), 8)) < pixel_count / 500);
    const Image collected = panel("collected");
    CHECK(count_pixels([&](int x, int y) { return color_at(collected, x, y).x() == 0; }) > 1000);
}

TEST_CASE("fog: the floor fades by the formulas") {
    const Image clear = picture_from("fog", "--only exponential --set density=0");
    const Viewpoint view{{0, 2.2F, 7}, {0, 1.4F, 0}};
    for (const int y : {80, 95, 130}) {
        const float distance = -transform_point(look_at(view.eye, view.target), view.hit(120, y, 1)).z() - 0.3F;
        const auto surviving = [&](const std::string& panel) {
            return (color_at(picture_from("fog", "--only " + panel), 120, y).z() - 0.78F) /
                   (color_at(clear, 120, y).z() - 0.78F);
        };
        CHECK(surviving("linear") == Approx(saturate((20 - distance) / 16)).margin(0.015));
        CHECK(surviving("exponential") == Approx(std::exp(-0.09 * distance)).margin(0.015));
        CHECK(surviving("exponential-squared") == Approx(std::exp(-0.0081 * distance * distance)).margin(0.015));
    }
}

TEST_CASE("depth_prepass: the same picture, with each pixel shaded once") {
    const auto panel = [](const std::string& name) { return picture_from("depth_prepass", "--only " + name); };
    CHECK(same_texels(panel("plain"), panel("prepass")));
    const auto shaded_twice = [](const Image& heat) {
        return count_pixels([&](int x, int y) { return color_at(heat, x, y).x() > 0.3F; });
    };
    CHECK(shaded_twice(panel("plain-heat")) > 5000);
    CHECK(shaded_twice(panel("prepass-heat")) < 5);  // where two balls meet at exactly one depth
}

TEST_CASE("depth_normals: the floor decodes to its geometry, and has no edges") {
    const Viewpoint view{{0, 2.4F, 5.5F}, {0, 0.7F, 0}};
    const Matrix4f to_view = look_at(view.eye, view.target);
    const DepthNormal<float> floor =
        decode_depth_normal(target_from("depth_normals", "depth-normals", "--only edges").read({30, 120}));
    CHECK(floor.depth01 * 16 == Approx(-transform_point(to_view, view.hit(30, 120, 1)).z()).margin(0.002));
    CHECK(floor.normal.dot(to_view.col(1).head<3>()) > 0.999F);

    const PixelTest ink = differ(picture_from("depth_normals", "--only edges"),
                                 picture_from("depth_normals", "--only edges --without ink"));
    CHECK(count_pixels(ink) > 500);
    CHECK(count_pixels([&](int x, int y) { return ink(x, y) && (x < 40 || y > 118); }) == 0);
}

TEST_CASE("ssao: it darkens corners, and leaves the open floor alone") {
    const Image with = picture_from("ssao", "--only with"), without = picture_from("ssao", "--only without");
    CHECK(count_pixels([&](int x, int y) { return color_at(with, x, y).y() > color_at(without, x, y).y(); }) == 0);
    const PixelTest darkened = differ(with, without, 8);
    CHECK(count_pixels(darkened) > 500);
    CHECK(count_pixels([&](int x, int y) { return darkened(x, y) && x < 50 && y > 100; }) == 0);
}

TEST_CASE("depth_of_field: only what is out of focus blurs") {
    const Image pinhole = picture_from("depth_of_field", "--set aperture=0"), lens = picture_from("depth_of_field");
    CHECK(count_pixels([changed = differ(pinhole, lens)](int x, int y) {
              return abs(x - 123) < 10 && abs(y - 67) < 10 && changed(x, y);
          }) == 0);
    CHECK(contrast(lens, 0, 40) < contrast(pinhole, 0, 40) * 0.6F);
}

TEST_CASE("motion_vectors: they follow the wheel, and the floor is still") {
    const Image motion = target_from("motion_vectors", "motion", "--only vectors");
    const Viewpoint view{{0, 1.9F, 5}, {0, 1.5F, 0}};
    const auto ball_at = [&](float time) {
        return view.pixel_of({1.15F * std::cos(2 * time), 1.6F + 1.15F * std::sin(2 * time), 0});
    };
    const auto [x, y] = ball_at(1);
    const auto [old_x, old_y] = ball_at(1 - 0.09F);
    // Both places are rounded to pixels, and the ball's front is a little nearer than its centre.
    CHECK(motion.read({x, y}).x() * picture_width == Approx(x - old_x).margin(1.5));
    CHECK(motion.read({x, y}).y() * picture_height == Approx(y - old_y).margin(1.5));
    CHECK(motion.read({20, 125}).head<2>().norm() < 1e-6F);
}

}  // namespace glassbox::test
