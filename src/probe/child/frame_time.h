#pragma once

#include "present/gl_context.h"

namespace mscope {

/// The time for each pixel of a standard frame, from the first launch until the pixels are in a
/// texture, or without `context` in ordinary memory. It takes a few tenths of a second.
double time_standard_frame(const DeviceFacts& device, Route route, GlContext* context);

}  // namespace mscope
