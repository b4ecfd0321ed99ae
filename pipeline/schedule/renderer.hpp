// Runs passes. Whichever schedule and however many threads, the bits are the same.
#pragma once

#include "pipeline/pass.hpp"
#include "raster/probe.hpp"

namespace glassbox {

enum class Schedule : std::uint8_t {
    tiled,     ///< SIMD lanes and threads
    in_order,  ///< plain floats, one primitive at a time, on the calling thread
};

struct RenderOptions {
    Schedule schedule = Schedule::tiled;
    /// 0 is one for each core.
    int threads = 0;
    /// May nudge what the specifications leave free. To watch as well, see watcher.hpp.
    Probe* probe = nullptr;
    /// If one of a program's first pictures comes out blank, says why on standard error.
    bool diagnose = true;
};

class TiledSchedule;

/// Keeps its working memory, though no results, from pass to pass. Use one for the frames of an animation.
class Renderer {
public:
    explicit Renderer(RenderOptions options = {});
    ~Renderer();

    void render(const Pass& pass);
    void render(std::span<const Pass> passes);

private:
    RenderOptions options_;
    std::unique_ptr<TiledSchedule> tiled_;
};

inline void render(const Pass& pass, const RenderOptions& options = {}) { Renderer(options).render(pass); }
inline void render(std::span<const Pass> passes, const RenderOptions& options = {}) {
    Renderer(options).render(passes);
}

}  // namespace glassbox
