#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "colour/shading.h"
#include "engine/engine.h"
#include "fractal/orbit/reference_cache.h"

namespace mscope {

/// The first device of each OpenCL platform. A CPU with doubles is listed a second time as a GPU,
/// so that the GPUs' kernels run too.
const std::vector<DeviceFacts>& opencl_devices();

/// The native engine, and one for each of opencl_devices(). They last for the whole program.
const std::vector<std::unique_ptr<Engine>>& engines();

/// The values of `doubles` to test: false, and also true if the device has doubles.
std::vector<bool> precisions_of(const Engine& engine);

std::string describe(const Engine& engine, bool doubles);
std::string describe(const View& view);

View view_at(const char* re, const char* im, const char* radius, int64_t limit);
View with_formula(const std::string& formula, View view);
View julia_view(const char* c_re, const char* c_im, View view);

/// The turn is one whose sine and cosine both matter.
constexpr const char* every_operation =
    "absx absy sqr add, negx store mul absx add, rot{37} negy sqr absy add";

/// Its left and right halves are the tips of two different filaments.
constexpr const char* jumping_formula =
    "j { z = 0, if (real(pixel) < 0), c = pixel + (0,1), else, c = 3*pixel + (0,-1), endif : "
    "z = z*z + c, |z| < 100 }";

/// A view of about that radius with the set's edge in it, where counts are low.
View on_the_edge(const Formula& formula, double radius);

/// Up to five phases of folds, turns and powers.
Formula random_formula(unsigned seed);

Job job_for(const View& view, Size size, bool doubles);

EscapeData read_all(Engine& engine);
std::vector<uint32_t> paint_all(Engine& engine, const Shading& shading);

}  // namespace mscope
