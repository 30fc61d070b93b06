#pragma once

#include "engine/engine.h"

namespace mscope {

std::unique_ptr<Engine> make_cpu_engine(const DeviceFacts& device);

}  // namespace mscope
