// The options that all examples share.
#include "tests/examples/running.hpp"

namespace glassbox::test {

TEST_CASE("every example gives the same bits on plain floats as on lanes") {
    int examples = 0;
    for (const auto& file : std::filesystem::directory_iterator(GLASSBOX_SOURCE_DIR "/examples")) {
        if (file.path().extension() != ".cpp") continue;
        const std::string name = file.path().stem();
        CAPTURE(name);
        // The panels of `fog`, `cascades` and the like share their shaders, so a small picture of all is enough.
        REQUIRE(run_example_program(name, "--size 48x28 --at 0.7 -o wide.png").status == 0);
        REQUIRE(run_example_program(name, "--size 48x28 --at 0.7 -o plain.png --scalar").status == 0);
        CHECK(same_texels(load_picture(scratch_folder() / "wide.png"), load_picture(scratch_folder() / "plain.png")));
        ++examples;
    }
    CHECK(examples >= 34);
}

TEST_CASE("the triangle is the same through the harness as without it") {
    REQUIRE(run_example_program("triangle", "").status == 0);
    REQUIRE(run_example_program("triangle", "-o harness.png").status == 0);
    CHECK(same_texels(load_picture(scratch_folder() / "triangle.png"), load_picture(scratch_folder() / "harness.png")));
}

TEST_CASE("--explain finds the panel that holds the pixel") {
    CHECK_THAT(run_example_program("lambert", "--size 100x50 --explain 75,25").text,
               Catch::StartsWith("In the panel 'half-lambert'") && Catch::Contains("(25, 25)"));
}

TEST_CASE("--time reports a frame") {
    CHECK_THAT(run_example_program("lambert", "--size 64x32 --time --frames 2").text,
               Catch::Matches("64x32: [0-9.]+ ms a frame, over 2\n"));
}

TEST_CASE("a bad option is named, and nothing is saved") {
    const auto [arguments, cause] =
        GENERATE(table<std::string, std::string>({{"--only bais", "did you mean 'bias'"},
                                                  {"--without bal", "did you mean 'ball'"},
                                                  {"--set bais=1", "did you mean 'bias'"},
                                                  {"--set bias=", "NAME=NUMBER"},
                                                  {"--set bias=nan", "NAME=NUMBER"},
                                                  {"--image shadow", "shadow-map"},
                                                  {"--explain 64,0", "outside the picture of 64x32"},
                                                  {"--window", "for a still picture"}}));
    const Finished run = run_example_program("shadow_mapping", "--size 64x32 -o refused.png " + arguments);
    CHECK(run.status == 2);
    CHECK_THAT(run.text, Catch::Contains(cause));
    CHECK(!std::filesystem::exists(scratch_folder() / "refused.png"));
}

}  // namespace glassbox::test
