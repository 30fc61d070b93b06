#include "base/memory.h"

#include <algorithm>
#include <fstream>

#ifdef __linux__
#include <sys/resource.h>
#include <unistd.h>
#endif
#include <uv.h>

namespace mscope {

uint64_t machine_memory() {
  const uint64_t allowed = uv_get_constrained_memory();
  return allowed == 0 ? uv_get_total_memory() : std::min(allowed, uv_get_total_memory());
}

uint64_t address_space_left() {
#ifdef __linux__
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    uint64_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    return limit.rlim_cur - std::min<uint64_t>(pages * sysconf(_SC_PAGESIZE), limit.rlim_cur);
  }
#endif
  return UINT64_MAX;
}

}  // namespace mscope
