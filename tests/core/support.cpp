#include "tests/core/support.hpp"

namespace glassbox::test {
namespace {

struct PassThrough {
    template <class Real>
    PaintedVertexOf<Real> operator()(const PaintedVertexOf<Real>& in) const {
        return in;
    }
};
struct ShowColor {
    template <class Real>
    Vec4<Real> operator()(const PaintedVertexOf<Real>& in) const {
        return in.color;
    }
};
struct FlatVertex {
    Vector4f position;
    Flat<Vector4f> color;
};

}  // namespace

Program painter() { return {PassThrough{}, ShowColor{}}; }

Program flat_painter() {
    return {[](const PaintedVertex& in) {
                return FlatVertex{in.position, in.color};
            },
            [](const FlatVertex& in) -> Vector4f { return in.color.value; }};
}

Mesh white_mesh(const std::vector<Vector4f>& positions, Topology topology) {
    std::vector<PaintedVertex> vertices(positions.size());
    std::ranges::transform(positions, vertices.begin(), [](const Vector4f& at) {
        return PaintedVertex{at, Vector4f::Ones()};
    });
    return {vertices, topology};
}

Mesh full_screen(const Vector4f& color, float z) {
    return std::vector<PaintedVertex>{{{-1, -1, z, 1}, color}, {{3, -1, z, 1}, color}, {{-1, 3, z, 1}, color}};
}

void render_both_ways(const Pass& pass, int threads) {
    Pass twin = pass;
    std::vector<std::pair<Image, Image>> pairs;
    const auto separate = [&](Image& image) {
        if (image) image = pairs.emplace_back(image, image.clone()).second;
    };
    for (ColorTarget& target : twin.color) separate(target.image), separate(target.resolve);
    separate(twin.depth_stencil.image);

    render(pass, {.schedule = Schedule::in_order});
    render(twin, {.threads = threads});
    for (const auto& [in_order, tiled] : pairs) {
        const auto first_difference =
            std::ranges::mismatch(in_order.words(), tiled.words()).in1 - in_order.words().begin();
        CAPTURE(in_order.format().name, first_difference % in_order.width(), first_difference / in_order.width());
        REQUIRE(same_texels(in_order, tiled));
    }
}

Image draw_floats(int width, int height, std::vector<Draw> draws, Convention convention, int samples) {
    Image image({.format = Format::rgba32float, .width = width, .height = height, .samples = samples});
    render_both_ways({.convention = convention, .color = {{image, Vector4f::Zero()}}, .draws = std::move(draws)});
    return image;
}

Rows digits_of(const Image& image) {
    Rows rows(image.height());
    for (int y = 0; y < image.height(); ++y)
        for (int x = 0; x < image.width(); ++x)
            rows[y] += static_cast<char>('0' + round_to_int(image.read({x, y}).x()));
    return rows;
}

Rows count_fragments(int width, int height, const Mesh& mesh, State state, Convention convention) {
    state.blend = blend_add;
    return digits_of(draw_floats(width, height, {{mesh, painter(), state}}, convention));
}

}  // namespace glassbox::test
