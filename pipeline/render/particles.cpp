#include "pipeline/render/particles.hpp"

#include "pipeline/shading/noise.hpp"
#include "raster/error.hpp"

namespace glassbox {
namespace {

constexpr float step_seconds = 1.0F / Emitter::steps_per_second, longest_run = 86400;

/// How often the burst has gone off before this time.
float bursts_before(const Burst& burst, float seconds) {
    if (seconds <= burst.time) return 0;
    return burst.interval > 0 ? ceil((seconds - burst.time) / burst.interval) : 1;
}

}  // namespace

Emitter::Emitter(EmitterSettings settings) : settings_(std::move(settings)) {
    const auto is_rate = [](float rate) { return rate >= 0 && is_finite(rate); };
    if (!is_rate(settings_.rate_over_time) || !is_rate(settings_.rate_over_distance))
        fail("an emitter's rates must be finite, and 0 or more");
    if (!(settings_.lifetime > 0)) fail("an emitter's lifetime must be above 0, not ", settings_.lifetime);
    if (!settings_.path) fail("an emitter needs a path");
}

const std::vector<Particle>& Emitter::particles_at(float seconds) {
    if (!(seconds >= 0 && seconds <= longest_run)) fail("an emitter runs from 0 to ", longest_run, " s, not ", seconds);
    const int steps = truncate_to_int(seconds * steps_per_second);
    if (steps < steps_) *this = Emitter(std::move(settings_));
    while (steps_ < steps) step();
    return alive_;
}

void Emitter::step() {
    for (Particle& particle : alive_) {
        particle.velocity += settings_.gravity * step_seconds;
        particle.position += particle.velocity * step_seconds;
        particle.age += step_seconds / settings_.lifetime;
    }
    std::erase_if(alive_, [](const Particle& particle) { return particle.age >= 1; });

    const float start = to_float(steps_++) * step_seconds, end = start + step_seconds;
    const Vector3f from = settings_.path(start), to = settings_.path(end);
    const auto room_for = [&](float wanted) {
        return truncate_to_int(clamp(wanted, 0.0F, to_float(settings_.max_particles - std::ssize(alive_))));
    };

    // These are spread along the step's way, so that a fast emitter leaves a trail and not clumps.
    owed_ += settings_.rate_over_time * step_seconds + settings_.rate_over_distance * (to - from).norm();
    const int steady = room_for(owed_);
    for (int i = 1; i <= steady; ++i) emit(mix(from, to, to_float(i) / to_float(steady)));
    owed_ = fract(owed_);

    for (const Burst& burst : settings_.bursts) {
        const float times = bursts_before(burst, end) - bursts_before(burst, start);
        for (int left = room_for(times * to_float(burst.count)); left > 0; --left) emit(to);
    }
}

void Emitter::emit(const Vector3f& position) {
    const int index = as_int(born_++ + hash_bits(as_word(settings_.seed)));
    const Vector3f scatter = make_vector<3>([&](int axis) { return random_between(-1, 1, index, axis); });
    alive_.push_back({position, settings_.velocity + scatter * settings_.spread, 0, random_unit(index, 3)});
}

}  // namespace glassbox
