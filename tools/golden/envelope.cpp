// Makes a golden: one exact render, many perturbed ones, and the bounds of them all.
#include "pipeline/io/frame.hpp"
#include "pipeline/schedule/renderer.hpp"
#include "raster/revision.hpp"
#include "tools/golden/passes.hpp"
#include "tools/golden/perturbation.hpp"
#include "tools/golden/rule.hpp"

namespace glassbox::golden {
namespace {

void check_profile(const Profile& profile) {
    for (const int bits : {profile.subpixel_bits, profile.subtexel_bits})
        if (bits < 4 || bits > 8) fail("a profile has 4 to 8 sub-pixel and sub-texel bits, not ", bits);
    for (const float error : {profile.lod_below, profile.lod_above, profile.blend_error})
        if (!(error >= 0 && error <= 16)) fail("a profile's errors are from 0 to 16, not ", error);
}

/// A step is a code in 8 bits. Floats get the same share of their value, or of the brightest one up to 1. Depth gets
/// about the 1 part in 10^5 that Vulkan asks of fixed-function arithmetic. Stencil is exact.
std::array<Step, 4> steps_for(const Picture& exact, Format format) {
    if (exact.kind == Kind::unorm8) return {{{1, 0}, {1, 0}, {1, 0}, {1, 0}}};
    const bool depth = exact.kind == Kind::depth_stencil;
    float largest = 0;
    for (const Pixel& pixel : exact.pixels)
        for (int c = 0; c < (depth ? 1 : 3); ++c) largest = max(min(1.0F, abs(pixel[c])), largest);

    if (!depth) {
        const Step color = {largest / 255, 1 / 255.0F}, alpha = {1 / 255.0F, 1 / 255.0F};
        return {color, color, color, alpha};
    }
    // A little over a 16-bit code, so that two neighbouring codes, each rounded to a float, are within it.
    return {{{(format == Format::depth16unorm ? 1 : largest) / 65000, 0}}};
}

void widen(Golden& golden, const Picture& legal) {
    widen(golden.pixels, legal.pixels);
    widen(golden.tiles, tile_means(legal));
    if (legal.kind != Kind::unorm8) widen(golden.png_tiles, tile_means(as_png_shows(legal)));
}

void mark_ties(Golden& golden, const Picture& other_fill_rule) {
    const Comparison comparison(golden, other_fill_rule);
    for (std::size_t i = 0; i < golden.on_tie.size(); ++i)
        if (other_fill_rule.pixels[i] != golden.exact.pixels[i] && comparison.standing(i).outlier) golden.on_tie[i] = 1;
}

/// Renders the same passes again and again, each time from the same start, under a probe that may change.
class Repeater final : public Probe {
public:
    Repeater(std::span<const Pass> passes, Image image, int threads)
        : passes_(passes), image_(std::move(image)), start_(passes), renderer_({.threads = threads, .probe = this}) {}
    ~Repeater() override { start_.restore(); }

    /// probe_for(pass) makes the probe of each pass.
    Picture render(const auto& probe_for) {
        start_.restore();
        for (const Pass& pass : passes_) {
            auto probe = probe_for(pass);
            probe_ = &probe;
            if constexpr (std::same_as<decltype(probe), Perturbation>) {
                probe.draw(pass, [&](const Pass& part) { renderer_.render(part); });
            } else {
                renderer_.render(pass);
            }
        }
        return picture_of(image_);
    }

    float nudge(Freedom freedom, float value) const override { return probe_->nudge(freedom, value); }
    Lanes nudge(Freedom freedom, const Lanes& value) const override { return probe_->nudge(freedom, value); }

private:
    std::span<const Pass> passes_;
    Image image_;
    TargetSnapshot start_;
    Renderer renderer_;
    const Probe* probe_ = nullptr;
};

}  // namespace

Golden make_golden(std::span<const Pass> passes, const Image& image, const ReferenceOptions& options) {
    check_profile(options.profile);
    if (!image) fail("a golden needs an image, and this one is empty");
    const std::array tie_breakers = {TieBreaker(true, false), TieBreaker(false, true), TieBreaker(true, true)};
    auto tick = [&, done = 0]() mutable {
        if (options.progress) options.progress(++done, 1 + perturbed_renders + static_cast<int>(tie_breakers.size()));
    };

    Repeater repeater(passes, image, options.threads);
    Golden golden{.exact = repeater.render([](const Pass&) { return Probe(); }),
                  .srgb = image.format().encoding == Encoding::srgb8,
                  .profile = options.profile,
                  .image = image.info().name,
                  .pixel_revision = pixel_revision};
    tick();
    golden.steps = steps_for(golden.exact, image.info().format);
    widen(golden, golden.exact);

    for (int render = 0; render < perturbed_renders; ++render) {
        widen(golden, repeater.render([&](const Pass& pass) { return Perturbation(options.profile, render, pass); }));
        tick();
    }
    golden.on_tie.resize(golden.exact.pixels.size());
    for (const TieBreaker& tie_breaker : tie_breakers) {
        const Picture picture = repeater.render([&](const Pass&) { return tie_breaker; });
        options.profile.any_fill_rule ? widen(golden, picture) : mark_ties(golden, picture);
        tick();
    }
    return golden;
}

}  // namespace glassbox::golden
