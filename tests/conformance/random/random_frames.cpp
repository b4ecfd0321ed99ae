#include "tests/conformance/random/random_frames.hpp"

#include "pipeline/io/pictures.hpp"
#include "tests/conformance/random/frame_builder.hpp"

namespace glassbox::testing {
namespace {

const std::vector<std::string> flat_shaders = {"clip.vert", "flat.frag"};

Document adding() { return {{"blend", {{"color", {{"dstFactor", "one"}}}}}, {"depthCompare", "always"}}; }

Document random_blend(FrameBuilder& f) {
    constexpr auto factors = static_cast<std::size_t>(BlendFactor::src1);
    const auto equation = [&]() -> Document {
        return {{"srcFactor", f.any<BlendFactor>(factors)},
                {"dstFactor", f.any<BlendFactor>(factors)},
                {"operation", f.any<BlendOp>()}};
    };
    return {{"color", equation()}, {"alpha", equation()}};
}

Document random_stencil(FrameBuilder& f) {
    const auto face = [&]() -> Document {
        return {{"compare", f.coin() ? "always" : f.any<Compare>()},
                {"failOp", f.any<StencilOp>()},
                {"depthFailOp", f.any<StencilOp>()},
                {"passOp", f.any<StencilOp>()}};
    };
    return {{"stencilFront", face()},
            {"stencilBack", face()},
            {"stencilReference", f.whole(0, 255)},
            {"stencilReadMask", f.pick({255, 170, 15})},
            {"stencilWriteMask", f.pick({255, 255, 60})}};
}

/// Adds a different amount of colour for each bit of the stencil.
void show_stencil(FrameBuilder& f) {
    for (int bit = 0; bit < 8; ++bit) {
        Numbers tint(4);
        tint[bit % 3] = (1 << bit / 3) * 34 / 255.0;
        Document& draw = f.draw(FrameBuilder::whole_screen(), {"screen.vert", "solid.frag"});
        draw["uniforms"]["tint"] = tint;
        draw["state"] = adding();
        draw["state"].update(
            {{"stencilFront", {{"compare", "equal"}}}, {"stencilReference", 255}, {"stencilReadMask", 1 << bit}});
    }
}

// ---- The fifteen kinds of the conformance suite ----

void blend(FrameBuilder& f) {
    f.image("color")["format"] = f.pick({"rgba8unorm", "rgba8unorm-srgb", "rgba16float"});
    f.pass()["color"][0]["clear"] = {0.3, 0.5, 0.4, 0.6};
    for (int i = 0; i < 12; ++i) {
        Document& draw = f.draw(f.triangles(2, 1.3));
        draw["state"] = {{"depthCompare", "always"},    {"viewport", f.cell(i, 4, 3)},
                         {"scissor", f.cell(i, 4, 3)},  {"blend", random_blend(f)},
                         {"blendConstant", f.reals(4)}, {"writeMask", f.pick({"rgba", "rgba", "gba", "rb"})}};
    }
}

void clipping(FrameBuilder& f) {
    for (int i = 0; i < 6; ++i) {
        Numbers corners = f.positions(3, 2.5, 0.45);
        if (i % 2 == 1) std::tie(corners[2], corners[3]) = std::pair(-2, -0.7);  // behind the eye
        f.draw(f.mesh(corners))["state"]["depthClamp"] = i == 4;
    }
}

void control_flow(FrameBuilder& f) {
    Document& draw = f.draw(f.triangles(5), {"clip.vert", "builtins.frag"});
    draw["uniforms"]["rounds"] = f.whole(3, 8);
}

void coplanar(FrameBuilder& f) {
    for (const auto& [compare, bias] :
         {std::pair("less", 0), {"less-equal", 0}, {"equal", 0}, {"less", -64}, {"less-equal", 64}}) {
        const Numbers corners = f.positions(3);
        f.draw(f.mesh(corners));
        f.draw(f.mesh(corners))["state"] = {{"depthCompare", compare}, {"depthBias", bias}};
    }
}

void cube(FrameBuilder& f) {
    Numbers faces;
    for (int face = 0; face < 6; ++face) std::ranges::copy(f.noise(16, 16, 4), std::back_inserter(faces));
    f.image("map") = {{"format", "rgba8unorm"}, {"size", {16, 16}}, {"cube", true}, {"data", faces}};
    const Numbers corners = f.positions(15);
    f.draw(f.mesh(corners, f.reals(60, -1, 1)), {"clip.vert", "cube.frag"})["textures"]["image"]["image"] = "map";
}

void depth(FrameBuilder& f) {
    f.image("depth")["format"] =
        f.pick({"depth16unorm", "depth24plus-stencil8", "depth32float", "depth32float-stencil8"});
    f.pass()["depthStencil"] = {{"image", "depth"}, {"clearDepth", 0.6}};
    for (int i = 0; i < 8; ++i) {
        Document& draw = f.draw(f.triangles(2));
        draw["state"] = {{"depthCompare", f.any<Compare>()},
                         {"depthWrite", f.coin()},
                         {"depthRange", f.pick({{0, 1}, {0.2, 0.9}, {1, 0}})},
                         {"depthBiasSlopeScale", f.pick({-8, 0, 8})}};
    }
}

void gates(FrameBuilder& f) {
    for (int i = 0; i < 8; ++i) {
        Document& draw = f.draw(f.triangles(2, 1.5));
        draw["state"] = {{"viewport", f.random_box()},
                         {"scissor", f.random_box()},
                         {"cullMode", f.any<CullMode>()},
                         {"frontFace", f.any<FrontFace>()},
                         {"alphaTest", {{"compare", f.pick({"greater", "less-equal"})}, {"reference", 0.5}}}};
    }
}

void geometry(FrameBuilder& f) { f.draw(f.triangles(8), {"shards.vert", "shards.geom", "color.frag"}); }

void multisample(FrameBuilder& f) {
    f.image("resolved") = f.image("color");
    f.image("color")["samples"] = f.image("depth")["samples"] = 4;
    f.frame["output"] = f.pass()["color"][0]["resolve"] = "resolved";
    f.draw(f.triangles(3), flat_shaders);
}

void points_lines(FrameBuilder& f) {
    f.draw(f.mesh(f.positions(24, 0.85), {}, "point-list"), {"point.vert", "color.frag"});
    f.draw(f.mesh(f.positions(8), {}, "line-list"));
    f.draw(f.mesh(f.positions(4), {}, "line-strip"));
}

void stencil(FrameBuilder& f) {
    f.pass()["color"][0]["clear"] = {0, 0, 0, 1};
    f.pass()["depthStencil"]["clearStencil"] = f.pick({0, 1, 128, 254, 255});
    for (int i = 0; i < 8; ++i) {
        Document& draw = f.draw(f.triangles(2));
        (draw["state"] = random_stencil(f))["writeMask"] = "";
    }
    show_stencil(f);
}

void texture(FrameBuilder& f) {
    f.image("map") = {{"format", f.pick({"rgba8unorm", "rgba8unorm-srgb"})},
                      {"size", {64, 32}},
                      {"mipmaps", true},
                      {"data", f.noise(64, 32, 8)}};
    for (int i = 0; i < 6; ++i) {
        const double far = f.pick({0.17, 1.47, 2.27});
        Numbers corners = f.positions(4), coordinates;
        for (int corner = 0; corner < 4; ++corner) {
            const bool right = (corner & 1) != 0, lower = (corner & 2) != 0;
            corners[4 * corner] = corners[4 * corner + 3] * (right ? 0.97 : -0.97);
            corners[4 * corner + 1] = corners[4 * corner + 3] * (lower ? 0.97 : -0.97);
            coordinates.insert(coordinates.end(), {right ? far : -0.23, lower ? far : -0.23, 0, 0});
        }
        Document& draw = f.draw(f.mesh(corners, coordinates, "triangle-strip"), {"clip.vert", "sample.frag"});
        const Document filter = f.any<Filter>();
        draw["state"]["viewport"] = f.cell(i, 3, 2);
        draw["textures"]["image"] = {{"image", "map"},
                                     {"magFilter", filter},
                                     {"minFilter", filter},
                                     {"mipmapFilter", filter == "linear" && f.coin() ? "linear" : "none"},
                                     {"addressModeU", f.any<AddressMode>()},
                                     {"addressModeV", f.any<AddressMode>()},
                                     {"borderColor", {1, 1, 1, 1}}};
    }
}

/// Every vertex is on a pixel's centre, corner or side, so that edges run exactly through samples.
void ties(FrameBuilder& f) {
    f.resize(64, 32);
    for (int i = 0; i < 12; ++i) {
        const int left = f.whole(0, 96), top = f.whole(0, 36), right = left + f.whole(4, 30),
                  bottom = top + f.whole(4, 26);
        const int apex = f.whole(left + 1, right + 2);
        Numbers corners, paint;
        for (const auto& [x, y] :
             {std::pair(left, top), {right, top}, {apex, bottom}, {left, top}, {left, bottom}, {apex, bottom}}) {
            corners.insert(corners.end(), {x / 64.0 - 1, y / 32.0 - 1, f.real(0.2, 0.8), 1});
            for (int channel = 0; channel < 4; ++channel) paint.push_back(f.whole(1, 5) / 17.0);
        }
        f.draw(f.mesh(corners, paint), flat_shaders)["state"] = adding();
    }
}

void topology(FrameBuilder& f) {
    for (const char* joined : {"triangle-strip", "triangle-fan"}) {
        Document mesh = f.mesh(f.positions(9), {}, joined);
        mesh["indices"]["data"] = {0, 1, 2, 3, 4, restart_index, 8, 7, 6, 5};
        Document& draw = f.draw(mesh, flat_shaders);
        draw["state"]["cullMode"] = f.any<CullMode>();
    }
    Numbers places;
    for (int i = 0; i < 9; ++i) places.insert(places.end(), {f.real(-0.8, 0.8), f.real(-0.8, 0.8), f.real(0.05, 0.25)});
    Document mesh = {
        {"attributes",
         {FrameBuilder::attribute(0, 2, f.reals(12, -0.25, 0.25)), FrameBuilder::attribute(1, 3, places)}}};
    mesh["attributes"][1]["stepMode"] = "instance";
    f.draw(mesh, {"instanced.vert", "flat.frag"})["instances"] = 9;
}

/// A jittered floor that reaches from behind the eye to past the sides, each fragment adding the same amount.
void watertight(FrameBuilder& f) {
    constexpr int side = 14;
    Numbers corners;
    std::vector<int> indices;
    for (int i = 0; i < side * side; ++i) {
        const int row = i / side, column = i % side;
        const double x = -40 + 6.15 * column + f.real(-1, 1), y = -7 + 1.92 * row + f.real(-0.5, 0.5),
                     w = (y + 3) / 0.7;
        corners.insert(corners.end(), {x, y, w - (f.convention == Convention::opengl ? 1 : 0.5), w});
        if (max(row, column) < side - 1)
            indices.insert(indices.end(), {i, i + 1, i + side + 1, i, i + side + 1, i + side});
    }
    Document mesh = f.mesh(corners, Numbers(corners.size(), 0.2));
    mesh["indices"]["data"] = indices;
    f.draw(mesh, flat_shaders)["state"] = adding();
}

// ---- Further kinds ----

void all_state(FrameBuilder& f) {
    f.image("color")["format"] = f.pick({"r8unorm", "rg8unorm", "rgba8unorm", "rgba8unorm-srgb", "rg16float",
                                         "rgba16float", "r32float", "rgba32float"});
    f.image("depth")["format"] = f.pick({"depth24plus-stencil8", "depth32float-stencil8"});
    for (int i = 0; i < 10; ++i) {
        const std::string joined = f.pick(
            {"triangle-list", "triangle-strip", "triangle-fan", "triangle-list-adjacency", "triangle-strip-adjacency"});
        const Document mesh = f.mesh(f.positions(8, 1.4, 0.2), {}, joined);
        Document& state = f.draw(mesh, {"clip.vert", f.coin() ? "color.frag" : "flat.frag"})["state"];
        state = {{"cullMode", f.any<CullMode>()},
                 {"frontFace", f.any<FrontFace>()},
                 {"depthClamp", f.coin()},
                 {"depthCompare", f.pick({"less", "less-equal", "greater", "always"})},
                 {"depthWrite", f.coin()}};
        if (f.coin()) state["scissor"] = f.random_box();
        if (f.coin()) state["viewport"] = f.random_box();
        if (f.coin()) state.update(random_stencil(f));
        if (f.coin()) state["blend"]["color"] = {{"srcFactor", "src-alpha"}, {"dstFactor", "one-minus-src-alpha"}};
        if (f.coin()) state["writeMask"] = f.pick({"rgb", "ra", "g"});
    }
}

void two_targets(FrameBuilder& f) {
    f.image("second") = f.image("color");
    f.image("second")["format"] = f.pick({"rgba8unorm", "rgba16float", "rg16float", "rgba32float"});
    f.pass()["color"][1] = {{"image", "second"}, {"clear", f.reals(4)}};
    f.frame["output"] = f.pick({"color", "second"});
    for (int i = 0; i < 6; ++i) {
        Document& state = f.draw(f.triangles(1), {"clip.vert", "two_colors.frag"})["state"];
        state["blendConstant"] = f.reals(4);
        for (int target = 0; target < 2; ++target)
            state["targets"][target] = {{"blend", random_blend(f)}, {"writeMask", f.pick({"rgba", "rb", "ga"})}};
    }
}

/// A depth pass, which a second pass reads through a shadow sampler.
void shadow_map(FrameBuilder& f) {
    f.image("map") = {{"format", f.pick({"depth16unorm", "depth24plus-stencil8", "depth32float"})}, {"size", {32, 32}}};
    const Document last = std::exchange(f.pass(), {{"depthStencil", {{"image", "map"}, {"clearDepth", 1}}}});
    f.draw(f.triangles(6), {"clip.vert", "depth.frag"});
    f.frame["passes"].push_back(last);
    Document& draw = f.draw(f.triangles(4), {"clip.vert", "compare.frag"});
    const Document filter = f.any<Filter>();
    draw["textures"]["map"] = {{"image", "map"},
                               {"magFilter", filter},
                               {"minFilter", filter},
                               {"compare", f.pick({"less", "less-equal", "greater", "greater-equal"})}};
}

void wireframe(FrameBuilder& f) {
    for (const char* mode : {"line", "point", "line"}) {
        Document& draw = f.draw(f.triangles(2), flat_shaders);
        draw["state"] = {{"polygonMode", mode}, {"cullMode", f.any<CullMode>()}, {"depthCompare", "always"}};
    }
}

void sample_masks(FrameBuilder& f) {
    multisample(f);
    for (int i = 0; i < 4; ++i) {
        Document& draw = f.draw(f.triangles(1), flat_shaders);
        (draw["state"] = random_stencil(f))["sampleMask"] = f.whole(1, 15);
    }
}

struct Recipe {
    FrameKind kind;
    void (*build)(FrameBuilder&);
};

constexpr std::size_t conformance_kind_count = 15;
constexpr Recipe recipes[] = {
    {{"blend", 0.998}, blend},
    {{"clipping", 0.998}, clipping},
    {{"control_flow", 0.998}, control_flow},
    {{"coplanar", 0.998}, coplanar},
    {{"cube", 0.998}, cube},
    {{"depth", 0.998}, depth},
    {{"gates", 0.995}, gates},
    {{"geometry", 0.998}, geometry},
    {{"multisample", 0.998}, multisample},
    {{"points_lines", 0.985}, points_lines},
    {{"stencil", 0.998}, stencil},
    {{"texture", 0.97}, texture},
    {{"ties", 1}, ties},
    {{"topology", 0.998}, topology},
    {{"watertight", 1}, watertight},
    {{"all_state", 0.995}, all_state},
    {{"two_targets", 0.998}, two_targets},
    {{"shadow_map", 0.998}, shadow_map},
    {{"wireframe", 0.985}, wireframe},
    {{"sample_masks", 0.998}, sample_masks},
};

constexpr auto all_kinds = [] {
    std::array<FrameKind, std::size(recipes)> kinds{};
    for (std::size_t i = 0; i < kinds.size(); ++i) kinds[i] = recipes[i].kind;
    return kinds;
}();

}  // namespace

std::span<const FrameKind> conformance_kinds() { return std::span(all_kinds).first(conformance_kind_count); }
std::span<const FrameKind> further_kinds() { return std::span(all_kinds).subspan(conformance_kind_count); }

std::filesystem::path conformance_folder() { return GLASSBOX_CONFORMANCE_DIR "/frames"; }

std::string random_frame_text(std::string_view kind, Convention convention, std::uint32_t seed) {
    for (const Recipe& recipe : recipes) {
        if (recipe.kind.name != kind) continue;
        FrameBuilder builder(kind, convention, seed);
        recipe.build(builder);
        return builder.frame.dump();
    }
    fail("there is no kind of frame called '", kind, "'");
}

Frame random_frame(std::string_view kind, Convention convention, std::uint32_t seed) {
    static ModuleCache modules;
    return parse_frame(random_frame_text(kind, convention, seed),
                       conformance_folder() / join_text(kind, "-", name_of(convention), "-", seed, ".json"),
                       {.modules = &modules});
}

double share_of_pixels_within(int codes, const Image& a, const Image& b) {
    const Image first = to_picture(a), second = to_picture(b);
    if (first.width() != second.width() || first.height() != second.height()) return 0;
    const std::size_t pixels = first.words().size();
    const auto *left = reinterpret_cast<const std::uint8_t*>(first.plane()),
               *right = reinterpret_cast<const std::uint8_t*>(second.plane());
    std::size_t close = 0;
    for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
        bool within = true;
        for (std::size_t i = 4 * pixel; i < 4 * pixel + 4; ++i) within &= std::abs(left[i] - right[i]) <= codes;
        close += within ? 1 : 0;
    }
    return static_cast<double>(close) / static_cast<double>(pixels);
}

}  // namespace glassbox::testing
