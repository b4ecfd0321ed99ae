// Finds the draws behind a mismatch, from the histories of some of its bad pixels.
#include <chrono>

#include "pipeline/trace/history.hpp"
#include "tools/golden/passes.hpp"

namespace glassbox::golden {
namespace {

std::string draw_title(const trace::PixelHistory& history, const trace::FragmentRecord& fragment) {
    const auto quoted = [](const std::string& name) { return name.empty() ? "" : " '" + name + "'"; };
    return join_text("pass ", fragment.pass, quoted(history.pass_of(fragment).name), ", draw ", fragment.draw,
                     quoted(fragment.draw_name));
}

/// Where nothing should be drawn, the suspect is the last draw that should have been stopped.
std::string owner_of_pixel(const trace::PixelHistory& history) {
    if (const trace::FragmentRecord* owner = history.owner()) return draw_title(history, *owner);
    if (history.fragments.empty()) return "no draw: the background";
    const trace::FragmentRecord& last = history.fragments.back();
    return join_text(draw_title(history, last), ", which should not show there (", name_of(last.fate), ")");
}

}  // namespace

void blame(Verdict& verdict, std::span<const Pass> passes, const Image& image) {
    if (verdict.samples.empty() || !verdict.worst) return;
    const auto history_of = [&](Position at) { return trace::explain(passes, at.x, at.y, {.subject = {image}}); };
    // Each history runs all the geometry, so in a heavy frame only a few pixels are examined.
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2);
    verdict.history = to_text(history_of(*verdict.worst));

    verdict.draws.clear();
    const std::size_t count = verdict.samples.size();
    for (std::size_t i = 0; i < count && (i < 3 || std::chrono::steady_clock::now() < deadline); ++i) {
        constexpr std::size_t prime_stride = 103;  // visits each sample once, the first few far apart
        const std::string owner = owner_of_pixel(history_of(verdict.samples[i * prime_stride % count]));
        auto share = std::ranges::find(verdict.draws, owner, &DrawShare::owner);
        if (share == verdict.draws.end()) share = verdict.draws.insert(share, {owner});
        ++share->pixels;
    }
    std::ranges::stable_sort(verdict.draws, std::greater(), &DrawShare::pixels);
}

}  // namespace glassbox::golden
