#pragma once

#include <cstdint>

namespace mscope {

/// The bytes of memory in this machine, or as many as its container or job scheduler allows.
uint64_t machine_memory();

/// The bytes that this process may still allocate under `ulimit -v`. Huge when there is no limit.
uint64_t address_space_left();

}  // namespace mscope
