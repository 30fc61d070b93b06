#pragma once

#include <map>
#include <string>

#include "engine/opencl/formula_source.h"
#include "engine/opencl/opencl.h"

namespace mscope {

/// A kernel, with a work-group shape that suits it and the device.
// NOLINTNEXTLINE(bugprone-exception-escape): the OpenCL bindings' move assignment may throw
struct ShapedKernel {
  cl::Kernel kernel;
  Size group;
  bool launched = false;
};

/// Builds the kernels for one device when they are first needed. Each variant has one program in
/// floats and one in doubles. Those of plain z^2 + c also paint and measure, and are always kept.
/// Of the other variants, only the latest is kept.
class Programs {
 public:
  explicit Programs(const ClSession& session);

  /// `group` is the shape wanted; it is shrunk to the device's limits.
  ShapedKernel& kernel(const std::string& name, bool doubles, Size group,
                       const Variant& variant = {});

  /// How many pixels a work-item of the direct kernel takes.
  int lanes() const { return lanes_; }

  std::string build_log(bool doubles);
  /// The name of each kernel requested so far, and whether it is from the program in doubles.
  std::vector<std::pair<std::string, bool>> kernels_in_use() const;

 private:
  struct Built {
    Variant variant;
    std::map<bool, cl::Program> programs;
    std::map<std::pair<std::string, bool>, ShapedKernel> kernels;
  };

  const cl::Program& program(Built& built, bool doubles);
  std::string options(const Variant& variant, bool doubles) const;
  cl::Program build_from_source(const std::string& source, const std::string& options) const;
  cl::Program build_through_cache(const std::string& source, const std::string& options) const;

  const ClSession& session_;
  bool on_cpu_;
  int lanes_;
  Built plain_, latest_;
};

}  // namespace mscope
