// A geometry shader can make more than it is given, and of another kind. The mesh is only points; each becomes a blade
// of five triangles that bends in the wind.
#include "examples/harness/harness.hpp"

using namespace glassbox;
using namespace glassbox::props;

struct Root {
    Vector3f foot;
    float variation;
};
struct Blade {
    Vector4f position;
    Vector3f color;
};

struct PassOn {
    Root operator()(const Root& in) const { return in; }
};

struct Grow {
    Matrix4f world_to_clip;
    float time, wind;

    void operator()(const std::array<Root, 1>& in, TriangleStrips<Blade, 7>& out) const {
        const auto& [foot, variation] = in[0];
        const float lushness = value_noise(Vector3f(foot * 1.2F));
        const float height = 0.25F + 0.4F * lushness + 0.2F * variation;
        const float gust = wind * (0.5F + 0.5F * math::sin(2 * time - 1.5F * foot.x() + foot.z()));
        const Vector3f across = around(100 * variation, 0.022F),
                       lean = around(37 * variation, 0.15F) + Vector3f(gust, 0, 0);
        const Vector3f tip_color = mix(rgb(0xe0d868), rgb(0x58b848), lushness) * (0.7F + 0.5F * variation);

        // Three pairs of vertices up the blade, and one at its tip.
        for (int vertex = 0; vertex < 7; ++vertex) {
            const int rung = vertex / 2;
            const float up = to_float(rung) / 3, side = vertex % 2 == 0 ? -1 : 1;
            const Vector3f point =
                foot + Vector3f(0, height * up, 0) + lean * (up * up) + across * (side * (1 - up * up));
            out.emit({world_to_clip * vec4(point, 1), mix(rgb(0x102810), tip_color, up * up)});
        }
    }
};

struct BladeColor {
    Vector4f operator()(const Blade& in) const { return vec4(in.color, 1); }
};

Mesh scatter_roots(int count, float radius) {
    std::vector<Root> roots;
    roots.reserve(count);
    for (int i = 0; i < count; ++i)
        roots.push_back(
            {around(2 * pi * random_unit(i, 0), radius * sqrt(random_unit(i, 1)), 0.2F), random_unit(i, 2)});
    return {roots, Topology::point_list};
}

void draw(Shot& shot) {
    static const Mesh roots = scatter_roots(9000, 2.2F);
    Scene scene = outdoors();
    scene.add(pillar(), paint(rgb(0x483420), 1), translation({0, 0.1F, 0}) * scaling({4.5F, 0.2F, 4.5F}));
    scene.add(ball(), paint(coral), place({0.6F, 0.7F, 0.2F}));
    std::vector<Draw> draws = shot.draws_of(scene);
    const Grow grow{shot.view().world_to_clip, shot.time, shot.knob("wind", 0.3F)};
    draws.push_back({.mesh = roots, .program = {PassOn{}, grow, BladeColor{}}, .name = "grass"});
    shot.add_pass(draws);
}

int main(int argc, char** argv) {
    return run_example(argc, argv,
                       {.summary = "Grass grown from points by a geometry shader.",
                        .eye = {0, 2.3F, 5},
                        .target = {0, 0.2F, 0},
                        .draw = draw});
}
