#include "pipeline/schedule/in_order.hpp"

#include "pipeline/schedule/target_planes.hpp"
#include "raster/resolve.hpp"

namespace glassbox {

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
                const TexelWords<float> mean = resolve<float>(format, size.samples, [&](int sample) {
                    TexelWords<float> stored{};
                    for (int i = 0; i < format.words; ++i)
                        stored[i] = TargetPixel{pass, x, y}.word_of(target, sample, i);
                    return stored;
                });
                for (int i = 0; i < format.words; ++i) target.resolve.word({x, y}, i) = mean[i];
            }
        }
    }
}

void render_in_order(const Pass& pass, Probe* probe) {
    const TargetLayout targets(pass);
    const SamplerProbeScope lent(probe);
    const NoProbe no_probe;
    clear_targets(pass);
    for (const Draw& draw : pass.draws) {
        const DrawCall call(draw, targets);
        if (probe != nullptr) {
            InOrderDraw(pass, call, *probe).draw();
        } else {
            InOrderDraw(pass, call, no_probe).draw();
        }
    }
    resolve_targets(pass);
}

}  // namespace glassbox
