#include "examples/exercises/geometry_exercises.hpp"
#include "examples/exercises/pixel_exercises.hpp"

namespace glassbox::exercises {

float FilteringCase::texel(int x, int y) const {
    if (x < 0 || x >= width || y < 0 || y >= height)
        fail("there is no texel (", x, ", ", y,
             "); wrap each index, and mind that % keeps the sign of a negative number");
    return texels[y * width + x];
}

Report check(const Stages& stages, const std::string& name) {
    const auto of_test = [](const auto& answer) {
        return Answer{answer.passed ? 1.0 : 0.0, static_cast<double>(answer.stored)};
    };
    const auto of_color = [](const Vector4f& color) { return Answer(color.begin(), color.end()); };
    if (name == "coverage")
        return coverage_exercise().check(name, [&](auto& in) { return Answer{stages.coverage(in) ? 1.0 : 0.0}; });
    if (name == "clipping")
        return clipping_exercise().check(name, [&](auto& in) { return polygon_answer(stages.clipping(in)); });
    if (name == "interpolation")
        return interpolation_exercise().check(name, [&](auto& in) { return Answer{stages.interpolation(in)}; });
    if (name == "filtering")
        return filtering_exercise().check(name, [&](auto& in) { return Answer{stages.filtering(in)}; });
    if (name == "stencil") return stencil_exercise().check(name, [&](auto& in) { return of_test(stages.stencil(in)); });
    if (name == "depth") return depth_exercise().check(name, [&](auto& in) { return of_test(stages.depth(in)); });
    if (name == "blending")
        return blending_exercise().check(name, [&](auto& in) { return of_color(stages.blending(in)); });
    fail("there is no exercise on '", name, "'");
}

}  // namespace glassbox::exercises
