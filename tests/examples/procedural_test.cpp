// The parts of the library that only the examples use so far: noise, adjacency and the particle emitter.
#include <catch2/catch.hpp>

#include "pipeline/render/adjacency.hpp"
#include "pipeline/render/particles.hpp"
#include "pipeline/render/shapes.hpp"
#include "pipeline/shading/noise.hpp"

namespace glassbox::test {

TEST_CASE("random numbers fill their range evenly") {
    std::array<int, 10> tenths{};
    for (int i = 0; i < 10000; ++i) ++tenths.at(truncate_to_int(random_unit(i, 3) * 10));
    for (const int count : tenths) CHECK(abs(count - 1000) < 120);  // four standard deviations
}

TEST_CASE("noise is continuous across cells, and the same on lanes") {
    for (int i = -20; i < 20; ++i) {
        const Vector3f point(to_float(i), to_float(i / 3), to_float(i) * 0.25F), nudge = Vector3f::Constant(1e-3F);
        CHECK(abs(value_noise<float>(point + nudge) - value_noise<float>(point - nudge)) < 0.01F);
        CHECK(first_lane(fractal_noise(broadcast<Lanes>(point))) == fractal_noise(point));
    }
}

TEST_CASE("adjacency reaches across seams, and turns back at open edges") {
    const Shape box = shapes::box();
    const Shape quad{.positions = {{0, 1, 0}, {1, 1, 0}, {0, 0, 0}, {1, 0, 0}}, .indices = {0, 2, 3, 0, 3, 1}};
    const std::vector<std::uint32_t> closed = with_adjacency(box).info().indices.value_or(std::vector<std::uint32_t>());
    REQUIRE(closed.size() == 12 * 6);
    for (std::size_t edge = 0; edge < 36; ++edge) {
        const auto at = [&](std::size_t onward) {
            return box.positions[closed[edge / 3 * 6 + (edge * 2 + onward) % 6]];
        };
        CHECK(at(1) != at(4));
        // The neighbour faces outwards too.
        CHECK((at(1) - at(0)).cross(at(2) - at(0)).dot(at(0)) > 0);
    }
    const std::vector<std::uint32_t> open = with_adjacency(quad).info().indices.value_or(std::vector<std::uint32_t>());
    CHECK(open == std::vector<std::uint32_t>{0, 3, 2, 0, 3, 1, 0, 2, 3, 0, 1, 3});
}

TEST_CASE("an emitter obeys each of its settings") {
    const auto alive = [](const EmitterSettings& settings, float seconds) {
        return Emitter(settings).particles_at(seconds).size();
    };
    const auto walk = [](float seconds) { return Vector3f(2 * seconds, 0, 0); };
    CHECK(alive({.rate_over_time = 8}, 2) == 16);
    CHECK(alive({.rate_over_time = 8, .lifetime = 1}, 3) == 8);
    CHECK(alive({.rate_over_time = 0, .rate_over_distance = 4}, 2) == 0);
    CHECK(alive({.path = walk, .rate_over_time = 0, .rate_over_distance = 4}, 2) == 16);
    CHECK(alive({.rate_over_time = 0, .bursts = {{1, 5}}}, 0.9F) == 0);
    CHECK(alive({.rate_over_time = 0, .bursts = {{0, 5}}}, 3) == 5);
    CHECK(alive({.rate_over_time = 0, .bursts = {{0.5F, 5, 1}}}, 3) == 15);
    CHECK(alive({.rate_over_time = 1e9F, .bursts = {{0, 50}}, .max_particles = 20}, 1) == 20);
    CHECK_THROWS_WITH(Emitter({.lifetime = 0}), Catch::Contains("lifetime"));
}

TEST_CASE("particles depend on the seed and the time alone") {
    const auto last_position = [](int seed, std::initializer_list<float> times) {
        Emitter emitter({.spread = 1, .seed = seed});
        Vector3f position;
        for (const float time : times) position = emitter.particles_at(time).at(0).position;
        return position;
    };
    CHECK(last_position(1, {2}) == last_position(1, {0.3F, 3, 1.1F, 2}));
    CHECK(last_position(1, {2}) != last_position(2, {2}));
}

}  // namespace glassbox::test
