#include "pipeline/schedule/in_order.hpp"

#include "pipeline/schedule/target_planes.hpp"
#include "raster/resolve.hpp"

namespace glassbox {
namespace {

/// Passes on what concerns a Probe.
class ProbeWatcher final : public Watcher {
public:
    explicit ProbeWatcher(Probe& probe) : probe_(probe) {}

    float nudge(Freedom freedom, float value) const override { return probe_.nudge(freedom, value); }
    Lanes nudge(Freedom freedom, const Lanes& value) const override { return probe_.nudge(freedom, value); }
    void tested(Gate gate, double incoming, double stored, bool passed) override {
        probe_.tested(gate, incoming, stored, passed);
    }
    void blended(int target, const BlendStep& step) override { probe_.blended(target, step); }

private:
    Probe& probe_;
};

}  // namespace

template class InOrderDraw<Watcher>;

void clear_targets(const Pass& pass) {
    const TargetSize size = target_size(pass);
    for (const TargetPlane& plane : TargetPlanes(pass).all)
        if (plane.clear) std::fill_n(plane.words, size.width * size.height, *plane.clear);
}

void resolve_targets(const Pass& pass) {
    const TargetSize size = target_size(pass);
    for (const ColorTarget& target : pass.color) {
        const FormatInfo& format = target.image.format();
        for (int y = 0; target.resolve && y < size.height; ++y) {
            for (int x = 0; x < size.width; ++x) {
                const TexelWords<float> mean = resolve<float>(format, size.samples, [&](int sample, int word) {
                    return TargetPixel{pass, x, y}.word_of(target, sample, word);
                });
                for (int i = 0; i < format.words; ++i) target.resolve.word({x, y}, i) = mean[i];
            }
        }
    }
}

void render_in_order(const Pass& pass, Probe* probe) {
    const TargetLayout targets(pass);
    const SamplerProbeScope lent(probe);
    const NoWatcher nobody;
    clear_targets(pass);
    for (const Draw& draw : pass.draws) {
        const DrawCall call(draw, targets);
        if (probe != nullptr) {
            ProbeWatcher watcher(*probe);
            InOrderDraw<Watcher>(pass, call, watcher).draw();
        } else {
            InOrderDraw(pass, call, nobody).draw();
        }
    }
    resolve_targets(pass);
}

}  // namespace glassbox
