// One texture on one road, through five samplers. Nearby a texel covers many pixels; far off a pixel covers many
// texels. The last panel interpolates the coordinates without perspective correction.
#include "examples/harness/harness.hpp"

using namespace glassbox;
using namespace glassbox::props;

struct Varyings {
    Vector2f uv;
};
struct AffineVaryings {
    NoPerspective<Vector2f> uv;
};

template <class In>
struct Textured {
    Texture tiles;

    // The Quad compares uv with that of the neighbouring pixels, and so finds the mip level.
    Vector4f operator()(const In& in, Quad<float>& quad) const {
        const Vector2f uv = Vector2f(in.uv).cwiseProduct(Vector2f(4, 40));
        return quad.sample(tiles, uv);
    }
};

Vector4f tile_color(const Vector2f& uv) {
    if ((uv - Vector2f(0.5F, 0.5F)).norm() < 0.27F) return vec4(coral, 1);
    return vec4((uv.x() < 0.5F) == (uv.y() < 0.5F) ? cream : azure * 0.25F, 1);
}

// Gives each mip level a colour, to show which is read.
void paint_levels(const Image& image) {
    for (int level = 0; level < image.info().levels; ++level)
        for (int y = 0; y < image.height(level); ++y)
            for (int x = 0; x < image.width(level); ++x) image.write({x, y, 0, level}, vec4(palette(level), 1));
}

void draw(Shot& shot) {
    Texture tiles = make_texture(32, tile_color);
    tiles.sampler = {Filter::linear, Filter::linear, MipmapFilter::linear};
    if (shot.panel == "nearest") tiles.sampler = {Filter::nearest, Filter::nearest, MipmapFilter::none};
    if (shot.panel == "bilinear") tiles.sampler.mipmap_filter = MipmapFilter::none;
    if (shot.panel == "anisotropic") tiles.sampler.max_anisotropy = 16;
    if (shot.panel == "mip-levels") paint_levels(tiles.image);

    // Ten square slabs, of two triangles each.
    const Mesh road = shapes::parametric(1, 10, [](const Vector2f& uv) {
        return shapes::SurfacePoint{{4 * uv.x() - 2, 0, 40 * uv.y() - 39}, {0, 1, 0}};
    });
    const ShaderPointer vertex = shot.vertex_shader();
    const Program program = shot.panel == "affine" ? Program(vertex, Textured<AffineVaryings>{tiles})
                                                   : Program(vertex, Textured<Varyings>{tiles});
    shot.add_pass({{.mesh = road, .program = program, .name = "road"}});
}

int main(int argc, char** argv) {
    return run_example(argc, argv,
                       {.summary = "Texture filters, mipmaps and perspective correction.",
                        .panels = {"nearest", "bilinear", "trilinear", "anisotropic", "mip-levels", "affine"},
                        .eye = {0, 0.9F, 2.2F},
                        .target = {0, 0, -1},
                        .samples = 1,
                        .draw = draw});
}
