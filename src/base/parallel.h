#pragma once

#include <cstddef>
#include <functional>

namespace mscope {

/// Calls work(item) for each item below `count`, starting them in rising order, and waits for them
/// all. The first exception ends the loop and is rethrown here. All loops share the process's one
/// pool, which has a low-priority thread for each core. Any number of threads may call it at once.
/// A single item runs on the calling thread.
void parallel_for(size_t count, const std::function<void(size_t item)>& work);

}  // namespace mscope
