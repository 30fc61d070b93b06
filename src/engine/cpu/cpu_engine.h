#pragma once

#include "engine/cpu/paint.h"
#include "engine/engine.h"

namespace mscope {

std::unique_ptr<Engine> make_cpu_engine(const DeviceFacts& device);

/// The engine's picture where it lies, until the next call to the engine. Absent for a device's.
std::optional<cpu::FrameView> native_picture(Engine& engine);

}  // namespace mscope
