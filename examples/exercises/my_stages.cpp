// Your own stages. stages.hpp states each question; replace a `throw` with your answer, and run
//
//     make exercise STAGE=coverage
#include "examples/exercises/stages.hpp"

namespace glassbox::exercises {
namespace {

// Lesson 3.
bool my_coverage([[maybe_unused]] const CoverageCase& in) {
    // Is the sample on the inner side of all three edges?
    throw NotWrittenYet();
}

// Lesson 2.
std::vector<Vector4f> my_clipping([[maybe_unused]] const ClippingCase& in) {
    // Walk round the triangle. Keep each corner that is inside, and add one wherever an edge crosses the plane.
    throw NotWrittenYet();
}

// Lesson 4.
float my_interpolation([[maybe_unused]] const InterpolationCase& in) {
    // Find each corner's weight on the screen. Then, what is linear on the screen?
    throw NotWrittenYet();
}

// Lesson 4.
float my_filtering([[maybe_unused]] const FilteringCase& in) {
    // Find the four texels whose centres surround the point, and read them with in.texel(x, y).
    throw NotWrittenYet();
}

// Lesson 6.
StencilAnswer my_stencil([[maybe_unused]] const StencilCase& in) {
    // Compare, choose one of the three operations, and write its result.
    throw NotWrittenYet();
}

// Lesson 5.
DepthAnswer my_depth([[maybe_unused]] const DepthCase& in) {
    // Compare, and perhaps write.
    throw NotWrittenYet();
}

// Lesson 5.
Vector4f my_blending([[maybe_unused]] const BlendingCase& in) {
    // One equation is for red, green and blue, and the other for alpha.
    throw NotWrittenYet();
}

}  // namespace

Stages my_stages() {
    return {my_coverage, my_clipping, my_interpolation, my_filtering, my_stencil, my_depth, my_blending};
}

}  // namespace glassbox::exercises
