// What the examples on the output merger, the stencil, the geometry stage and render targets claim to show.
#include "tests/examples/running.hpp"

namespace glassbox::test {

TEST_CASE("scissor_alpha: the scissor keeps its rectangle exactly, and the alpha test cuts the cards") {
    const auto panel = [](const std::string& name) { return picture_from("scissor_alpha", "--only " + name); };
    const Image tested = panel("alpha-test"), cut = panel("scissor");
    CHECK(count_pixels([&](int x, int y) {
              const bool inside = x >= 60 && x < 180 && y >= 33 && y < 100;
              return cut.word({x, y}) != (inside ? tested.word({x, y}) : cut.word({0, 0}));
          }) == 0);
    CHECK(count_pixels(is_drawn(tested)) < count_pixels(is_drawn(panel("no-test"))) * 3 / 4);
}

TEST_CASE("blending: only `over` depends on the order") {
    const std::string panel = GENERATE("over", "add", "soft-add", "multiply", "subtract", "max");
    CAPTURE(panel);
    // Each disc's result is rounded to 8 bits, and subtraction takes that error down to where codes are finest.
    const Image forwards = picture_from("blending", "--only " + panel),
                backwards = picture_from("blending", "--set reversed=1 --only " + panel);
    const int changed = count_pixels(
        [&](int x, int y) { return abs(color_at(forwards, x, y) - color_at(backwards, x, y)).maxCoeff() > 0.015F; });
    CHECK((panel == "over" ? changed > 1000 : changed == 0));
}

TEST_CASE("render_queues: early glass is painted over, and sorted glass goes back to front") {
    const std::string no_glass = " --without 'glass 0' --without 'glass 1' --without 'glass 2'";
    CHECK(same_texels(picture_from("render_queues", "--only too-early"),
                      picture_from("render_queues", "--only too-early" + no_glass)));
    CHECK(count_pixels(differ(picture_from("render_queues", "--only sorted"),
                              picture_from("render_queues", "--only sorted" + no_glass))) > 3000);
    const std::string table = run_example_program("render_queues", "--only sorted --size 64x36 --stats").text;
    const std::array order = {table.rfind("knot"),    table.rfind("background"), table.rfind("glass 2"),
                              table.rfind("glass 1"), table.rfind("glass 0"),    table.rfind("marker")};
    CHECK(std::ranges::is_sorted(order));
    CHECK(order.back() != std::string::npos);
}

TEST_CASE("dissolve: more goes as the threshold rises, until the shadow has gone too") {
    const Image empty = picture_from("dissolve", "--without globe");
    const auto left_at = [&](const std::string& threshold) {
        return count_pixels(differ(empty, picture_from("dissolve", "--set threshold=" + threshold)));
    };
    CHECK(left_at("0") > left_at("0.5"));
    CHECK(left_at("0.5") > left_at("0.65"));
    CHECK(left_at("1") == 0);
}

TEST_CASE("portal: nothing of the other world shows outside the portal") {
    const PixelTest other_world = differ(picture_from("portal"), picture_from("portal", "--without portal"));
    const auto from_centre = [](int x, int y) {
        return (Viewpoint{{1.6F, 1.7F, 5}, {0, 1.1F, 0}}.hit(x, y, 2) - Vector3f(0, 1.2F, 0)).norm();
    };
    CHECK(count_pixels([&](int x, int y) { return other_world(x, y) && from_centre(x, y) > 1.21F; }) == 0);
    CHECK(count_pixels([&](int x, int y) { return !other_world(x, y) && from_centre(x, y) < 0.6F; }) == 0);
    const auto [x, y] = Viewpoint{{1.6F, 1.7F, 5}, {0, 1.1F, 0}}.pixel_of({0.8F, 0.8F, 0.9F});
    CHECK(from_centre(x, y) < 1.1F);
    CHECK(!other_world(x, y));  // the ball in front
}

TEST_CASE("impossible_box: each inside shows only through its own side") {
    const Image all = picture_from("impossible_box");
    std::vector<PixelTest> insides;
    for (const std::string side : {"1", "2", "3", "4"}) {
        const Image without_inside = picture_from("impossible_box", "--without 'inside " + side + "'");
        CHECK(same_texels(without_inside, picture_from("impossible_box", "--without 'side " + side + "'")));
        insides.push_back(differ(all, without_inside));
    }
    CHECK(count_pixels(insides[0]) > 2000);
    CHECK(count_pixels(insides[1]) > 2000);
    CHECK(count_pixels(insides[2]) + count_pixels(insides[3]) == 0);
    CHECK(count_pixels([&](int x, int y) { return insides[0](x, y) && insides[1](x, y); }) == 0);
}

TEST_CASE("outline: the rim never covers the object, and all else is grey") {
    const Image outlined = picture_from("outline"), bare = picture_from("outline", "--without rim");
    const auto has_color = [](const Image& picture, int x, int y) {
        return color_at(picture, x, y).x() != color_at(picture, x, y).z();
    };
    const PixelTest rim = differ(outlined, bare);
    CHECK(count_pixels(rim) > 300);
    CHECK(count_pixels([&](int x, int y) { return rim(x, y) && has_color(bare, x, y); }) == 0);
    const Image nothing_selected = picture_from("outline", "--without rim --without knot");
    CHECK(count_pixels([&](int x, int y) { return has_color(nothing_selected, x, y); }) == 0);
}

TEST_CASE("polygon_fill: the filled pixels are those inside the curve") {
    const PixelTest filled = is_drawn(picture_from("polygon_fill", "--only filled"));
    CHECK(count_pixels([&](int x, int y) {
              const double across = (2 * x + 1.0 - picture_width) / picture_height,
                           up = (picture_height - 2 * y - 1.0) / picture_height;
              const double radius = std::hypot(across, up), edge = 0.62 + 0.28 * std::cos(7 * std::atan2(up, across));
              // The polygon's straight sides stray this far from the curve.
              const bool close_call = min(abs(radius - edge), abs(radius - 0.16)) < 0.004;
              return !close_call && filled(x, y) != (radius > 0.16 && radius < edge);
          }) == 0);
}

TEST_CASE("mirror: the reflection stays in the mirror, and lies as far below as the object is above") {
    const Viewpoint view{{0, 2.4F, 6.4F}, {0, 0.3F, 0}};
    const Image picture = picture_from("mirror", "--set tint=0");
    const PixelTest reflection = differ(picture, picture_from("mirror", "--without mirror"));
    CHECK(count_pixels([&](int x, int y) {
              return reflection(x, y) && (view.hit(x, y, 1) - Vector3f(0, 0, 0.5F)).norm() > 2.32F;
          }) == 0);
    const auto [x, y] = view.pixel_of({-0.3F, -0.6F, 0.9F});
    CHECK(reflection(x, y));
    CHECK(color_at(picture, x, y).x() > 3 * color_at(picture, x, y).z());  // the red ball
}

TEST_CASE("shadow_volumes: they agree with a shadow map") {
    const Image by_volumes = picture_from("shadow_volumes", "--only shadows");
    const int shadowed =
        count_pixels(differ(by_volumes, picture_from("shadow_volumes", "--only shadows --without volume"), 20));
    CHECK(shadowed > 700);
    // The map's edges are soft.
    CHECK(count_pixels(differ(by_volumes, picture_from("shadow_volumes", "--only shadow-map"), 30)) < shadowed / 5);
}

TEST_CASE("wireframe: the wires widen, and stay within the mesh") {
    const Image bare = picture_from("wireframe", "--set width=-1"), thin = picture_from("wireframe", "--set width=0.3");
    CHECK(count_pixels(is_drawn(thin)) == count_pixels(is_drawn(bare)));
    CHECK(count_pixels(differ(bare, thin)) > 1000);
    CHECK(count_pixels(differ(bare, thin)) < count_pixels(differ(bare, picture_from("wireframe", "--set width=1"))));
}

TEST_CASE("explode: faces fly outwards, and no further than the distance") {
    const float distance = GENERATE(0.0F, 0.5F);
    const PixelTest drawn = is_drawn(picture_from("explode", "--set distance=" + std::to_string(distance)));
    const auto drawn_beyond = [&](float radius) {
        const float outline = radius * 5.6F / std::sqrt(5.6F * 5.6F - radius * radius);
        return count_pixels([&](int x, int y) {
            return drawn(x, y) && Viewpoint{{0, 0, 5.6F}, {0, 0, 0}}.hit(x, y, 2).norm() > outline;
        });
    };
    CHECK(drawn_beyond(1.001F + distance) == 0);
    CHECK(drawn_beyond(0.9F + 0.8F * distance) > 20);
}

TEST_CASE("grass: each point becomes five triangles") {
    CHECK_THAT(run_example_program("grass", "--size 64x36 --stats").text,
               Catch::Matches(R"([^]* 9000 +9000 +45000 [ 0-9]+ grass\n[^]*)"));
}

TEST_CASE("soft_particles: they only add light, and softness only takes some of that away") {
    const Image none = picture_from("soft_particles", "--only soft --without particles");
    const Image soft = picture_from("soft_particles", "--only soft"),
                hard = picture_from("soft_particles", "--only hard");
    const auto brighter = [](const Image& a, const Image& b) {
        return count_pixels([&](int x, int y) { return color_at(a, x, y).x() > color_at(b, x, y).x() + 0.01F; });
    };
    CHECK(brighter(none, soft) == 0);
    CHECK(brighter(soft, hard) == 0);
    CHECK(brighter(soft, none) > 1000);
    CHECK(brighter(hard, soft) > 1000);
}

TEST_CASE("footprints: the target remembers, and the overhead camera sees only brushes") {
    const Image at_once = target_from("footprints", "trail", "--at 4");
    CHECK(same_texels(at_once, target_from("footprints", "trail", "--at 4 --frames 5")));
    const auto is_blank = [](const Image& trail) {
        return std::ranges::all_of(std::span(trail.plane(), 512 * 512), [](std::uint32_t red) { return red == 0; });
    };
    CHECK(!is_blank(at_once));
    CHECK(is_blank(target_from("footprints", "trail", "--at 0.2")));
}

}  // namespace glassbox::test
