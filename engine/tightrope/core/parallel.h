#pragma once

#include <functional>

namespace tightrope {

/// Calls body(index, worker) for every index below `count`, on up to `threads` threads, the
/// caller's among them. `worker` is below `threads` and picks scratch space; results must not
/// depend on it. The first exception ends the loop and is rethrown.
void parallelFor(int count, int threads, const std::function<void(int index, int worker)>& body);

} // namespace tightrope
