#include "base/hash.h"

#include <fmt/format.h>
#include <xxhash.h>

namespace mscope {

std::string stable_hash(std::string_view bytes) {
  return fmt::format("{:016x}", XXH64(bytes.data(), bytes.size(), 0));
}

}  // namespace mscope
