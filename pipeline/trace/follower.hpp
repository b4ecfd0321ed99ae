// What all of trace/'s watchers share: they know which primitive is on its way, and what became of each fragment.
#pragma once

#include "pipeline/schedule/in_order.hpp"
#include "pipeline/trace/history.hpp"

namespace glassbox::trace {

/// A fragment that has been through the output merger.
struct Merged {
    const ScreenPrimitive& primitive;
    Fragment<> fragment;
    Slots<const float> in, out;
    Fate fate;
    std::uint32_t samples_written;
};

class Follower : public Watcher {
public:
    Follower(const Pass& pass, const DrawCall& call) : pass_(pass), call_(call) {}

    void draw() { InOrderDraw<Watcher>(pass_, call_, *this).draw(); }
    void draw_primitive(int instance, std::uint32_t id) {
        InOrderDraw<Watcher>(pass_, call_, *this).draw_primitive(instance, id);
    }

    void assembled(const InputPrimitive& primitive, int instance) override { input_ = primitive, instance_ = instance; }

    void merging(const ScreenPrimitive& primitive, const Fragment<>& /*fragment*/, Slots<const float> in,
                 Slots<const float> out) override {
        primitive_ = &primitive, in_ = in, out_ = out;
        failed_.reset();
    }

    /// Of samples that fail different tests, the one that gets furthest speaks for the fragment.
    void tested(Gate gate, double /*incoming*/, double /*stored*/, bool passed) override {
        if (!passed) failed_ = std::max(failed_.value_or(gate), gate);
    }

    void merged(const Fragment<>& fragment, std::uint32_t written) final {
        finished({*primitive_, fragment, in_, out_, written != 0 ? Fate::written : what_stopped(fragment), written});
    }

protected:
    virtual void finished(const Merged& merged) = 0;

    const Pass& pass_;
    const DrawCall& call_;
    InputPrimitive input_{};
    int instance_ = 0;

private:
    Fate what_stopped(const Fragment<>& fragment) const {
        constexpr Fate of_gate[] = {Fate::scissor, Fate::alpha, Fate::stencil, Fate::depth};
        if (failed_) return of_gate[static_cast<int>(*failed_)];
        const auto& builtin = call_.links.fragment_out;
        if (builtin.discard && as_int(out_[builtin.discard.first]) != 0) return Fate::discarded;
        const std::uint32_t kept = builtin.sample_mask ? as_word(out_[builtin.sample_mask.first]) : ~0U;
        return (fragment.coverage & call_.state.sample_mask & kept) == 0 ? Fate::discarded : Fate::alpha;
    }

    const ScreenPrimitive* primitive_ = nullptr;
    Slots<const float> in_, out_;
    std::optional<Gate> failed_;
};

/// A draw whose fragments meet the same fates, and leave the same depth and stencil. Unless the fragment shader has a
/// say in that, it does nothing, which saves most of the time.
Draw without_shading(const Draw& draw);

/// Whether a written fragment's colours or depth hold NaN or infinity.
bool has_non_finite_output(const DrawCall& call, Slots<const float> out);

/// A vertex's inputs.
std::vector<NamedValue> attributes_of(const DrawCall& call, std::uint32_t vertex, int instance);

/// In pixels from the picture's top left corner.
Vector2f picture_point(const DrawCall& call, SubpixelPoint<> point);

/// In square pixels, positive if counter-clockwise in the picture.
float area_in_picture(const DrawCall& call, const RasterPrimitive<>& triangle);

/// Rasterizes without culling and, unless `clipped`, without clipping either, to show what a primitive would cover.
void rasterize_regardless(const DrawCall& call, const ShadedPrimitive& primitive, bool clipped,
                          const std::function<void(const ScreenPrimitive&)>& accept);

}  // namespace glassbox::trace
