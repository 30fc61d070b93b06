#pragma once

#include <list>
#include <map>
#include <string>

#include "engine/opencl/opencl.h"
#include "engine/opencl/program_source.h"

namespace mscope {

/// A kernel, with a work-group shape that suits it and the device.
// NOLINTNEXTLINE(bugprone-exception-escape): the OpenCL bindings' move assignment may throw
struct ShapedKernel {
  cl::Kernel kernel;
  Size group;
  bool launched = false;
};

/// Takes a GPU's program from the disk cache if it can. Call it with_driver().
cl::Program build_program(const ClSession& session, const std::string& source);

/// Builds the kernels for one device when they are first needed, a program for each variant. It
/// keeps the plain ones, and the others of the latest formula or of the latest few typed ones.
class Programs {
 public:
  explicit Programs(const ClSession& session);

  /// `group` is the shape wanted; it is shrunk to the device's limits.
  ShapedKernel& kernel(const std::string& name, Size group, const Variant& variant = {});

  const Abilities& abilities() const { return abilities_; }

  /// Changes whenever the variant's compiled code could, so it can name what is cached about that.
  std::string identity(const Variant& variant) const;

  std::string build_log(const Variant& variant);

 private:
  struct Built {
    Variant variant;
    cl::Program program;
    std::map<std::string, ShapedKernel> kernels;
  };

  Built& built(const Variant& variant);

  const ClSession& session_;
  bool on_cpu_;
  Abilities abilities_;
  std::list<Built> built_;
};

}  // namespace mscope
