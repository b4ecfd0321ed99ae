// The checker must accept right stages, and name the slip in wrong ones.
#include <catch2/catch.hpp>

#include "tests/examples/solutions.hpp"

namespace glassbox::test {

TEST_CASE("right stages pass") {
    const exercises::Report report =
        exercises::check(Solutions{}.stages(), GENERATE(from_range(exercises::stage_names)));
    INFO(report.text);
    CHECK(report.outcome == exercises::Report::right);
}

TEST_CASE("a slip is named") {
    const auto [stage, slip, advice] = GENERATE(table<std::string, std::string, std::string>({
        {"coverage", "32 bits", "overflows"},
        {"coverage", "all ties", "draw it twice"},
        {"coverage", "no ties", "cracks"},
        {"coverage", "y up", "the wrong edges"},
        {"coverage", "one winding", "only clockwise"},
        {"clipping", "z = 0", "z = -w"},
        {"clipping", "no crossings", "corners are missing"},
        {"interpolation", "affine", "linear on the screen"},
        {"interpolation", "times w", "multiplied by w"},
        {"filtering", "corners", "half a texel"},
        {"filtering", "clamp", "clamps at the edges"},
        {"filtering", "plain %", "keeps the sign"},
        {"stencil", "sides", "back to front"},
        {"stencil", "read mask", "read mask applies"},
        {"stencil", "write mask", "outside the write mask"},
        {"stencil", "depth fail", "depth_fail_op"},
        {"depth", "sides", "back to front"},
        {"depth", "failures write", "leave the depth"},
        {"blending", "one equation", "equation of its own"},
        {"blending", "scaled min", "ignore the factors"},
    }));
    CAPTURE(stage, slip);
    const exercises::Report report = exercises::check(Solutions{slip}.stages(), stage);
    CHECK(report.outcome == exercises::Report::wrong);
    CHECK_THAT(report.text, Catch::Contains(advice));
}

TEST_CASE("neither NaN nor an unwritten stage passes") {
    CHECK(exercises::check({.filtering = [](const auto&) { return not_a_number; }}, "filtering").outcome ==
          exercises::Report::wrong);
    CHECK(exercises::check({.coverage = [](const auto&) -> bool { throw exercises::NotWrittenYet(); }}, "coverage")
              .outcome == exercises::Report::not_written);
}

}  // namespace glassbox::test
