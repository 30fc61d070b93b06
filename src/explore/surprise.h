#pragma once

#include <stop_token>

#include "io/location.h"

namespace mscope {

/// Searches for a place with detail, and colours it. A seed always gives the same place, which is
/// framed for a wide picture and has an automatic limit. Throws Cancelled.
Location surprise(uint32_t seed, const std::stop_token& stop = {});

}  // namespace mscope
