// A particle emitter, with the settings of Unity's Emission module. It moves in fixed steps, so its particles depend
// only on the seed and the time, and never on the frame rate.
#pragma once

#include <functional>
#include <vector>

#include "raster/vector.hpp"

namespace glassbox {

struct Burst {
    /// In seconds. With an `interval` it repeats.
    float time = 0;
    int count = 0;
    float interval = 0;
};

struct EmitterSettings {
    /// Where the emitter is at a time. Particles are left behind in the world.
    std::function<Vector3f(float seconds)> path = [](float) -> Vector3f { return {0, 0, 0}; };
    /// Particles for each second, and for each unit of length that the emitter travels.
    float rate_over_time = 10, rate_over_distance = 0;
    std::vector<Burst> bursts = {};
    float lifetime = 5;
    /// While this many are alive, no more are born.
    int max_particles = 1000;

    /// Each starts with `velocity`, and a random part of up to `spread` along each axis.
    Vector3f velocity = Vector3f::UnitY();
    float spread = 0;
    Vector3f gravity = Vector3f::Zero();
    int seed = 0;
};

/// A vector of these makes a Mesh of points.
struct Particle {
    Vector3f position, velocity;
    /// 0 at birth and 1 at death.
    float age;
    /// Its own number from 0 to 1, to vary its size or colour by.
    float variation;
};

class Emitter {
public:
    static constexpr int steps_per_second = 64;

    explicit Emitter(EmitterSettings settings);

    /// Those alive at that time, oldest first. An earlier time than the last is simulated again from 0.
    const std::vector<Particle>& particles_at(float seconds);

private:
    void step();
    void emit(const Vector3f& position);

    EmitterSettings settings_;
    std::vector<Particle> alive_;
    std::int64_t steps_ = 0;
    std::uint32_t born_ = 0;
    /// The fraction of a particle that the rates have earned but not yet spent.
    float owed_ = 0;
};

}  // namespace glassbox
