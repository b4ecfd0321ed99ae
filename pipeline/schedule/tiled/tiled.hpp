// The tiled schedule: the same stages as in_order.hpp, on sixteen lanes and all cores.
//
// A pass goes in waves. First the threads share out the wave's primitives, and each sets up a run of them into a Bin
// (geometry_worker.hpp). Then they share out the tiles, and each draws what the bins hold for its own, in order
// (tile_worker.hpp). No two threads ever touch one pixel, and memory is bounded by the size of a wave.
#pragma once

#include "pipeline/schedule/tiled/geometry_worker.hpp"
#include "pipeline/schedule/tiled/tile_worker.hpp"

namespace glassbox {

class TiledSchedule {
public:
    TiledSchedule(int threads, Probe* probe) : threads_(threads), probe_(probe), workers_(threads) {}

    /// The pass must be valid.
    void render(const Pass& pass);

private:
    struct Worker {
        tiled::GeometryWorker geometry;
        tiled::TileWorker pixels;
    };
    /// Some consecutive primitives of one instance of a draw.
    struct Piece {
        const Draw* draw;
        int instance;
        std::uint32_t first;
        int count;
    };
    class PieceCutter;

    Worker& worker(int index);
    void fill_bin(tiled::Bin& bin, std::span<const Piece> pieces, const TargetLayout& layout, Worker& worker);

    int threads_;
    Probe* probe_;
    std::vector<std::unique_ptr<Worker>> workers_;
    std::vector<tiled::Bin> bins_;
};

}  // namespace glassbox
