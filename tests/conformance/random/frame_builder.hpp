// The dice and the bookkeeping that every kind of random frame needs.
// Random values are drawn inside braces or in statements of their own, where the order is the same in every compiler.
#pragma once

#include <nlohmann/json.hpp>
#include <random>

#include "pipeline/names.hpp"
#include "raster/error.hpp"

namespace glassbox::testing {

using Document = nlohmann::json;
using Numbers = std::vector<double>;

class FrameBuilder {
public:
    FrameBuilder(std::string_view kind, Convention frame_convention, std::uint32_t seed)
        : convention(frame_convention) {
        std::vector<std::uint32_t> key(kind.begin(), kind.end());
        key.insert(key.end(), {static_cast<std::uint32_t>(convention), seed});
        std::seed_seq sequence(key.begin(), key.end());
        engine_.seed(sequence);

        frame = {{"version", 1}, {"convention", name_of(convention)}, {"output", "color"}};
        frame["images"] = {{"color", {{"format", "rgba8unorm"}}}, {"depth", {{"format", "depth24plus-stencil8"}}}};
        const int random_width = whole(96, 160);
        resize(random_width, whole(64, 128));
        frame["passes"][0] = {{"color", {{{"image", "color"}, {"clear", {0.2, 0.2, 0.2, 1}}}}},
                              {"depthStencil", {{"image", "depth"}, {"clearDepth", 1}, {"clearStencil", 0}}}};
    }

    // ---- Dice ----

    /// Both ends are included.
    int whole(int least, int greatest) { return least + static_cast<int>(engine_() % (greatest - least + 1)); }
    double real(double least, double greatest) { return least + (greatest - least) * whole(0, 10000) / 10000; }
    bool coin() { return whole(0, 1) == 1; }
    Numbers reals(int count, double least = 0, double greatest = 1) {
        Numbers numbers(count);
        for (double& number : numbers) number = real(least, greatest);
        return numbers;
    }
    Document pick(const std::vector<Document>& choices) {
        return choices[whole(0, static_cast<int>(choices.size()) - 1)];
    }
    /// One of the first `count` names of an enumeration.
    template <class Enum>
    Document any(std::size_t count = names_of<Enum>.size()) {
        return names_of<Enum>[whole(0, static_cast<int>(count) - 1)];
    }

    // ---- Geometry ----

    /// Clip z over w, for a depth from 0 to 1.
    double ndc_z(double depth) const { return convention == Convention::opengl ? 2 * depth - 1 : depth; }

    /// Clip-space positions with x and y within `reach` of the centre, and depths within `overshoot` of (0, 1).
    Numbers positions(int count, double reach = 0.95, double overshoot = -0.05) {
        Numbers all;
        for (int i = 0; i < count; ++i) {
            const double w = real(0.6, 3);
            all.insert(all.end(), {w * real(-reach, reach), w * real(-reach, reach),
                                   w * ndc_z(real(-overshoot, 1 + overshoot)), w});
        }
        return all;
    }

    static Document attribute(int location, int components, const Numbers& data) {
        return {{"location", location}, {"format", join_text("float32x", components)}, {"data", data}};
    }
    /// For clip.vert: positions, and four more numbers for each, which are random unless they are given.
    Document mesh(const Numbers& clip_positions, Numbers paint = {}, std::string_view topology = "triangle-list") {
        if (paint.empty()) paint = reals(static_cast<int>(clip_positions.size()));
        return {{"topology", topology}, {"attributes", {attribute(0, 4, clip_positions), attribute(1, 4, paint)}}};
    }
    Document triangles(int count, double reach = 0.95) { return mesh(positions(3 * count, reach)); }
    /// For screen.vert.
    static Document whole_screen() { return {{"attributes", {attribute(0, 2, {-1, -1, 3, -1, -1, 3})}}}; }

    /// Part `index` of the target, cut into a grid.
    Document cell(int index, int columns, int rows) const {
        return {index % columns * (width / columns), index / columns * (height / rows), width / columns, height / rows};
    }
    Document random_box() {
        const int x = whole(0, width / 3), y = whole(0, height / 3);
        return {x, y, whole(width / 3, width - x), whole(height / 3, height - y)};
    }

    // ---- The document ----

    void resize(int new_width, int new_height) {
        width = new_width;
        height = new_height;
        for (Document& image : frame["images"]) image["size"] = {width, height};
    }
    Document& image(const std::string& name) { return frame["images"][name]; }
    Document& pass() { return frame["passes"].back(); }

    /// Adds a draw to the last pass. `shaders` are a vertex, perhaps a geometry, and a fragment shader's files.
    Document& draw(Document geometry, const std::vector<std::string>& shaders = {"clip.vert", "color.frag"}) {
        const std::string mesh_name = join_text("m", frame["meshes"].size()),
                          program = shaders.front() + "+" + shaders.back();
        frame["meshes"][mesh_name] = std::move(geometry);
        Document& files = frame["programs"][program];
        files = {{"vertex", "shaders/" + shaders.front()}, {"fragment", "shaders/" + shaders.back()}};
        if (shaders.size() == 3) files["geometry"] = "shaders/" + shaders[1];
        pass()["draws"].push_back({{"program", program}, {"mesh", mesh_name}});
        return pass()["draws"].back();
    }

    /// Smooth noise: a coarse grid of random colours, which wraps round, interpolated up to `side` texels.
    Numbers noise(int across, int down, int texels_per_cell) {
        const int columns = across / texels_per_cell, rows = down / texels_per_cell;
        const Numbers grid = reals(4 * columns * rows);
        Numbers texels;
        for (int i = 0; i < across * down * 4; ++i) {
            const int x = i / 4 % across, y = i / 4 / across;
            const auto at = [&](int right, int below) {
                return grid[((y / texels_per_cell + below) % rows * columns + (x / texels_per_cell + right) % columns) *
                                4 +
                            i % 4];
            };
            const double u = 1.0 * (x % texels_per_cell) / texels_per_cell,
                         v = 1.0 * (y % texels_per_cell) / texels_per_cell;
            texels.push_back((at(0, 0) * (1 - u) + at(1, 0) * u) * (1 - v) + (at(0, 1) * (1 - u) + at(1, 1) * u) * v);
        }
        return texels;
    }

    const Convention convention;
    int width = 0, height = 0;
    Document frame;

private:
    std::mt19937 engine_;
};

}  // namespace glassbox::testing
