#include "raster/parallel.hpp"

#include <algorithm>
#include <atomic>

#ifdef GLASSBOX_PLAIN_THREADS
#include <future>
#include <vector>
#else
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#endif

namespace glassbox {
namespace {

#ifdef GLASSBOX_PLAIN_THREADS
void run_workers(int workers, const std::function<void(int)>& work) {
    std::vector<std::future<void>> running;
    for (int worker = 0; worker < workers; ++worker) running.push_back(std::async(std::launch::async, work, worker));
    for (std::future<void>& worker : running) worker.get();
}
int core_count() { return static_cast<int>(std::max(1U, std::thread::hardware_concurrency())); }
#else
void run_workers(int workers, const std::function<void(int)>& work) {
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(0, workers, work, tbb::simple_partitioner{}); });
}
int core_count() { return tbb::this_task_arena::max_concurrency(); }
#endif

}  // namespace

int available_threads() { return core_count(); }

void parallel_for(int count, int threads, const std::function<void(int, int)>& body) {
    std::atomic<int> next = 0;
    const auto work = [&](int worker) {
        try {
            for (int item = next++; item < count; item = next++) body(item, worker);
        } catch (...) {
            next = count;
            throw;
        }
    };
    const int workers = count <= 1 ? 1 : std::min(count, threads > 0 ? threads : available_threads());
    if (workers == 1) return work(0);
    run_workers(workers, work);
}

}  // namespace glassbox
