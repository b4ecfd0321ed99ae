// A pass's targets as a flat list of planes: one 32-bit word for each pixel, row after row.
#pragma once

#include "pipeline/pass.hpp"

namespace glassbox {

enum Aspect : std::uint8_t { color_aspect = 1, depth_aspect = 2, stencil_aspect = 4 };

struct TargetPlane {
    std::uint32_t* words;
    Aspect aspect;
    std::optional<std::uint32_t> clear;
};

struct TargetPlanes {
    std::vector<TargetPlane> all;
    /// Where each target starts in `all`. A colour target goes sample by sample, and within that word by word.
    std::array<int, max_color_targets> first_color{};
    int first_depth = 0, first_stencil = 0;

    explicit TargetPlanes(const Pass& pass) {
        const int samples = target_size(pass).samples;
        const auto add = [&](const auto& target, int sample, int word, Aspect aspect, bool clears,
                             std::uint32_t value) {
            all.push_back({&target.image.word({0, 0, target.layer, target.level, sample}, word), aspect,
                           clears ? std::optional(value) : std::nullopt});
        };
        for (int index = 0; const ColorTarget& target : pass.color) {
            first_color[index++] = static_cast<int>(all.size());
            const FormatInfo& format = target.image.format();
            const TexelWords<float> clear = encode<float>(format, target.clear.value_or(Vector4f::Zero()));
            for (int sample = 0; sample < samples; ++sample)
                for (int i = 0; i < format.words; ++i)
                    add(target, sample, i, color_aspect, target.clear.has_value(), clear[i]);
        }

        const DepthStencilTarget& target = pass.depth_stencil;
        if (!target.image) return;
        first_depth = first_stencil = static_cast<int>(all.size());
        const std::uint32_t clear =
            as_word(encode_depth(target.image.format(), saturate(target.clear_depth.value_or(0))));
        for (int sample = 0; sample < samples; ++sample)
            add(target, sample, depth_word, depth_aspect, target.clear_depth.has_value(), clear);

        if (!target.image.format().has_stencil()) return;
        first_stencil = static_cast<int>(all.size());
        for (int sample = 0; sample < samples; ++sample)
            add(target, sample, stencil_word, stencil_aspect, target.clear_stencil.has_value(),
                target.clear_stencil.value_or(0));
    }
};

}  // namespace glassbox
