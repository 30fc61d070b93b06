#pragma once

#include <CL/cl.h>

#include <string>
#include <vector>

#include "probe/findings.h"

// These call drivers, so they are for a child process.

namespace mscope {

/// Every platform and device that the loader gives, with ids by position.
std::vector<ListedPlatform> list_platforms();

/// Empty on failure, with the code in `error`.
std::vector<cl_device_id> devices_of(cl_platform_id platform, cl_int* error = nullptr);

/// The 2D formats that a kernel can write, a line for each channel order: "RGBA: UNORM_INT8 FLOAT".
std::vector<std::string> image_formats(cl_device_id device);

}  // namespace mscope
