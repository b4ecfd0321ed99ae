// A geometry shader has all three corners, so it can work out the normal of the face, and send the face flying along
// it.
#include "examples/harness/harness.hpp"

using namespace glassbox;
using namespace glassbox::props;

struct WorldVertex {
    Vector3f world_position;
    int primitive_id;
};
struct Shard {
    Vector4f position;
    Vector3f normal;
};

struct Explode {
    Matrix4f world_to_clip;
    float distance;

    void operator()(const std::array<WorldVertex, 3>& in, TriangleStrips<Shard, 3>& out) const {
        const Vector3f &a = in[0].world_position, &b = in[1].world_position, &c = in[2].world_position;
        const Vector3f face_normal = normalize((b - a).cross(c - a));
        const Vector3f flight = face_normal * distance * random_between(0.4F, 1, in[0].primitive_id);
        for (const WorldVertex& corner : in)
            out.emit({world_to_clip * vec4(corner.world_position + flight, 1), face_normal});
    }
};

struct ShardPoint {
    Vector3f normal;
    bool front_facing;
};

struct ShellAndLining {
    Vector4f operator()(const ShardPoint& in) const {
        return in.front_facing ? in_daylight(azure, in.normal) : in_daylight(coral, -in.normal);
    }
};

void draw(Shot& shot) {
    static const Mesh shell = shapes::sphere(1, 28);
    const Explode explode{shot.view().world_to_clip, shot.knob("distance", 0.5F - 0.5F * math::cos(1.5F * shot.time))};
    const Matrix4f to_world = rotation(0.5F, {1, 0, 1}) * rotation(0.3F * shot.time, {0, 1, 0});
    shot.add_pass(
        {{.mesh = ball(), .program = {shot.vertex_shader(scaling(1.3F)), matt_color(gold * 1.5F)}, .name = "core"},
         {.mesh = shell, .program = {shot.vertex_shader(to_world), explode, ShellAndLining{}}, .name = "shell"}});
}

int main(int argc, char** argv) {
    return run_example(argc, argv,
                       {.summary = "Faces moved along their normals by a geometry shader.",
                        .eye = {0, 0, 5.6F},
                        .target = {0, 0, 0},
                        .time = 1.2F,
                        .draw = draw});
}
