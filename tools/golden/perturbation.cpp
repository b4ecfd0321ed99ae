#include "tools/golden/perturbation.hpp"

#include <numbers>

namespace glassbox::golden {
namespace {

constexpr float one_code = 1.0F / 255;

/// Every bit of the result depends on every bit of `x`.
template <class Word>
Word scramble(Word x) {
    x = (x ^ (x >> 16)) * 0x9e3779b1U;
    x = (x ^ (x >> 15)) * 0x85ebca77U;
    return x ^ (x >> 16);
}

std::uint32_t seed_of(std::uint32_t pair, Freedom freedom) {
    return scramble(pair * 32 + static_cast<std::uint32_t>(freedom) + 1);
}

float power_of_two(int exponent) { return to_float(1 << exponent); }

/// A value that every device holds exactly, such as a coordinate on the sub-pixel grid, has no error to imitate.
template <class Real>
MaskOf<Real> is_on_grid(const Real& value, int fraction_bits) {
    const Real steps = value * power_of_two(fraction_bits);
    return steps == floor(steps);
}

/// The size of an 8-bit code at this value. sRGB and float formats are finer in the dark: this follows sRGB's slope.
template <class Real>
Real code_at(const Real& value, bool fine) {
    return fine ? one_code * clamp<Real>(1.4F * sqrt(abs(value)), 1 / 12.92F, 1.0F) : Real(one_code);
}

bool is_fine(const Image& image) { return image.format().encoding != Encoding::unorm8; }

bool samples_only_fine_images(const Draw& draw) {
    for (const ShaderPointer* shader : {&draw.program.vertex(), &draw.program.geometry(), &draw.program.fragment()})
        if (*shader)
            for (const auto& [name, texture] : (*shader)->textures())
                if (!is_fine(texture.image)) return false;
    return true;
}

/// Blending in 8 bits rounds each of its two products. Under "over" such errors fade, but they grow from layer to layer
/// if the equation subtracts or a factor reads the destination.
bool blend_amplifies_errors(const Draw& draw) {
    const auto amplifies = [](const BlendEquation& equation) {
        const auto reads_destination = [](BlendFactor factor) {
            return factor >= BlendFactor::dst && factor <= BlendFactor::src_alpha_saturated;
        };
        return equation.operation == BlendOp::subtract || equation.operation == BlendOp::reverse_subtract ||
               reads_destination(equation.src_factor) || reads_destination(equation.dst_factor);
    };
    for (int target = 0; target <= std::ssize(draw.state.targets); ++target)
        if (const Blend blend = draw.state.target(target).blend; amplifies(blend.color) || amplifies(blend.alpha))
            return true;
    return false;
}

bool bias_may_leave_range(const Draw& draw) {
    const State& state = draw.state;
    return (state.depth_bias != 0 || state.depth_bias_slope_scale != 0) && !state.depth_clamp &&
           abs(state.depth_range.far - state.depth_range.near) < 1;
}

}  // namespace

Perturbation::Perturbation(const Profile& profile, int render, const Pass& pass)
    : profile_(profile), pair_(render / 2), odd_(render % 2 == 1) {
    for (std::size_t i = 0; i < leans_.size(); ++i) {
        // Extremes set most bounds. One time in four the size is smaller, for values that peak in between.
        const std::uint32_t bits = seed_of(pair_, static_cast<Freedom>(i));
        const float size = (bits & 6U) != 0 ? 1 : to_float(as_int(bits >> 24)) / 256;
        leans_[i] = ((bits ^ render) & 1U) != 0 ? size : -size;
    }
    // Alpha-to-coverage may dither, which is to say that alpha may gain or lose up to a sample.
    const bool dithers = std::ranges::any_of(pass.draws, [](const Draw& draw) { return draw.state.alpha_to_coverage; });
    alpha_error_ = dithers ? 0.5F / to_float(target_size(pass).samples) : one_code;
    output_error_ = std::ranges::any_of(pass.draws, blend_amplifies_errors) ? 0.99F : 0.49F;
    fine_textures_ = std::ranges::all_of(pass.draws, samples_only_fine_images);
    fine_targets_ = std::ranges::all_of(pass.color, is_fine, &ColorTarget::image);
}

/// Direct3D and glassbox clamp a biased depth to the depth range, OpenGL only to [0, 1], and Vulkan does not say.
/// For OpenGL's way, such a draw gets the whole range and a pass of its own, and the nudge applies its real range.
void Perturbation::draw(const Pass& pass, const std::function<void(const Pass&)>& render) {
    if (pair_ / 2 % 2 == 0 || std::ranges::none_of(pass.draws, bias_may_leave_range)) return render(pass);
    Pass part = {pass.name, pass.convention, pass.color, pass.depth_stencil};
    const auto flush = [&] {
        render(part);
        part.draws.clear();
        for (ColorTarget& target : part.color) target.clear.reset();
        part.depth_stencil.clear_depth.reset();
        part.depth_stencil.clear_stencil.reset();
        depth_range_ = {};
    };
    for (const Draw& one : pass.draws) {
        const bool apart = bias_may_leave_range(one);
        if (apart) flush();
        part.draws.push_back(one);
        if (!apart) continue;
        depth_range_ = std::exchange(part.draws[0].state.depth_range, {});
        flush();
    }
    flush();
}

/// lean() with a sign that differs from value to value.
template <class Real>
Real Perturbation::scattered(Freedom freedom, const Real& value) const {
    const WordOf<Real> sign = scramble<WordOf<Real>>(as_word(value) ^ seed_of(pair_, freedom)) & 0x80000000U;
    return as_float(sign ^ as_word(lean(freedom)));
}

/// Half the renders move all values alike, which adds up over layers. The others scatter, for formulas that subtract.
template <class Real>
Real Perturbation::alike_or_scattered(Freedom freedom, const Real& value) const {
    return pair_ / 4 % 2 == 0 ? Real(lean(freedom)) : scattered(freedom, value);
}

/// A device may round a position to either neighbour on its grid. A quarter of the renders round to the nearest, half
/// scatter, and a quarter push the whole picture along one of the diagonals.
template <class Real>
Real Perturbation::snapped(Freedom freedom, const Real& position) const {
    // A device that clips at the viewport snaps the new corners too, so an edge can end up a whole step away.
    const float reach = pair_ < perturbed_renders / 4 ? 0.5F : 1;
    const bool backwards = odd_ != (freedom == Freedom::window_y && pair_ / 4 % 2 == 1);
    const Real push = pair_ % 4 == 0   ? Real(0.0F)
                      : pair_ % 4 == 1 ? Real(backwards ? -reach : reach)
                                       : 0.5F * scattered(freedom, position);
    const float steps_per_pixel = power_of_two(profile_.subpixel_bits);
    const Real rounded = round_even(position * steps_per_pixel + push) / steps_per_pixel;
    return select(is_on_grid(position, profile_.subpixel_bits), position, rounded);
}

template <class Real>
Real Perturbation::nudged(Freedom freedom, const Real& value) const {
    const float share = lean(freedom);
    const auto unless_on_grid = [&](int fraction_bits, const Real& error) -> Real {
        return select(is_on_grid(value, fraction_bits), value, value + error);
    };
    switch (freedom) {
        case Freedom::window_x:
        case Freedom::window_y: return snapped(freedom, value);
        case Freedom::vertex_depth:
            return depth_range_.near +
                   (depth_range_.far - depth_range_.near) * unless_on_grid(8, scattered(freedom, value) * 0x1p-22F);
        case Freedom::line_end_x:
        case Freedom::line_end_y: return value + 0.5F * alike_or_scattered(freedom, value);
        // Anything from the larger partial derivative to the length of the gradient.
        case Freedom::depth_slope: return value * mix(1.0F, std::numbers::sqrt2_v<float>, (share + 1) / 2);
        case Freedom::lod: return value + share * (share < 0 ? profile_.lod_below : profile_.lod_above);
        case Freedom::texel_u:
        case Freedom::texel_v: return value + share / power_of_two(profile_.subtexel_bits);
        case Freedom::filtered:
            return unless_on_grid(0, alike_or_scattered(freedom, value) * code_at(value, fine_textures_));
        case Freedom::tested_alpha: return unless_on_grid(0, Real(share * alpha_error_));
        case Freedom::blend_source:
            return unless_on_grid(
                0, alike_or_scattered(freedom, value) * profile_.blend_error * code_at(value, fine_targets_));
        case Freedom::output: break;
    }
    return value + alike_or_scattered(freedom, value) * output_error_ * code_at(value, fine_targets_);
}

float Perturbation::nudge(Freedom freedom, float value) const { return nudged(freedom, value); }
Lanes Perturbation::nudge(Freedom freedom, const Lanes& value) const { return nudged(freedom, value); }

}  // namespace glassbox::golden
