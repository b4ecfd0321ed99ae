// The only place that starts threads.
#pragma once

#include <functional>

namespace glassbox {

inline constexpr int max_threads = 1024;

/// The number of cores that this process may use.
int available_threads();

/// Calls body(item, worker) for each item below `count`, on `threads` threads (0: all cores), and waits.
/// Calls that overlap in time have different workers, numbered from 0. An exception stops the loop and is rethrown.
void parallel_for(int count, int threads, const std::function<void(int item, int worker)>& body);

}  // namespace glassbox
