#include "engine/opencl/programs.h"

#include <fmt/format.h>

#include "base/cache_files.h"
#include "colour/shading.h"
#include "embedded/frame_source.h"
#include "embedded/iteration_source.h"
#include "engine/opencl/kernel_structs.h"
#include "fractal/orbit/reference.h"

namespace mscope {

namespace {

template <class Real>
std::string struct_sizes(const Variant& variant) {
  const size_t trace_bytes = kernel::trace_bytes<Real>(variant);
  return fmt::format(
      " -DLAUNCH_BYTES={} -DNODE_BYTES={} -DPAUSED_BYTES={} -DSTATE_BYTES={}"
      " -DPIXEL_BYTES={} -DFAR_EXPONENT={}"
      " -DSHADE_PARAMETERS_BYTES={} -DSHADE_TABLES_BYTES={}",
      sizeof(kernel::Launch<Real>),
      variant.formula.is_quadratic() ? sizeof(kernel::QuadraticNode<Real>)
                                     : sizeof(kernel::GeneralNode<Real>),
      kernel::paused_bytes<Real> + trace_bytes, kernel::state_bytes,
      kernel::pixel_bytes<Real> + trace_bytes, handoff_exponent, sizeof(kernel::ShadeParameters),
      sizeof(kernel::ShadeTables));
}

}  // namespace

Programs::Programs(const ClSession& session)
    : session_(session),
      on_cpu_(session.facts.type == DeviceType::cpu),
      // A CPU gets explicit vectors of 16 pixels, unless its driver prefers scalars: such a driver,
      // rusticl for example, vectorises across work-items itself.
      lanes_(on_cpu_ && session.device.getInfo<CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT>() > 1 ? 16
                                                                                             : 1) {}

std::string Programs::options(const Variant& variant, bool doubles) const {
  const cl::Device& device = session_.device;
  const bool has_fma = doubles || (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_FMA) != 0;
  const bool has_atomics = device.getInfo<CL_DEVICE_EXTENSIONS>().find(
                               "cl_khr_global_int32_base_atomics") != std::string::npos;
  // Denormals are flushed only on CPUs, where they are slow. On NVIDIA's GPUs, flushing them would
  // cost an extra instruction for each negation.
  return fmt::format(
             "{}-DDOUBLES={:d} -DHAS_FMA={:d} -DHAS_IMAGES={:d} -DHAS_ATOMICS={:d} -DLANES={}",
             on_cpu_ ? "-cl-denorms-are-zero " : "", doubles, has_fma,
             device.getInfo<CL_DEVICE_IMAGE_SUPPORT>() != 0, has_atomics, lanes_) +
         (doubles ? struct_sizes<double>(variant) : struct_sizes<float>(variant));
}

cl::Program Programs::build_from_source(const std::string& source,
                                        const std::string& options) const {
  const cl::Program program(session_.context, source);
  cl_device_id device = session_.device();
  const cl_int code = clBuildProgram(program(), 1, &device, options.c_str(), nullptr, nullptr);
  if (code == CL_SUCCESS) return program;
  const DeviceError failure = cl_failure("clBuildProgram", code, session_.facts.name);
  const std::string log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(session_.device);
  throw DeviceError(failure.what() + (log.empty() ? "" : "\n" + log), failure.call, code,
                    failure.device);
}

cl::Program Programs::build_through_cache(const std::string& source,
                                          const std::string& options) const {
  const cl::Device& device = session_.device;
  const std::string key = fmt::format("{}\n{}\n{}\n{}\n{}", device.getInfo<CL_DEVICE_NAME>(),
                                      device.getInfo<CL_DEVICE_VERSION>(),
                                      device.getInfo<CL_DRIVER_VERSION>(), options, source);
  // If the driver refuses a binary, or gives none, the program is compiled each time.
  try {
    if (const std::optional<std::string> binary = read_cache_file("kernels", key)) {
      const cl::Program program(session_.context, {device}, {{binary->begin(), binary->end()}});
      program.build({device}, options.c_str());
      return program;
    }
  } catch (const cl::Error&) {  // NOLINT(bugprone-empty-catch)
  }
  const cl::Program program = build_from_source(source, options);
  try {
    // A context from Apple's share group may have several devices. Only the device that the program
    // was built for has a binary.
    for (const auto& bytes : program.getInfo<CL_PROGRAM_BINARIES>()) {
      if (!bytes.empty()) write_cache_file("kernels", key, std::string(bytes.begin(), bytes.end()));
    }
  } catch (const cl::Error&) {  // NOLINT(bugprone-empty-catch)
  }
  return program;
}

const cl::Program& Programs::program(Built& built, bool doubles) {
  cl::Program& program = built.programs[doubles];
  if (program() != nullptr) return program;
  std::string source = formula_source(built.variant).append(embedded::iteration_source());
  if (&built == &plain_) source.append(embedded::frame_source());
  const std::string flags = options(built.variant, doubles);
  const DriverCall call(session_.facts, DriverCall::Activity::compiling);
  // CPU drivers bypass our cache. They compile each kernel for its work-group shape at launch,
  // and cache that themselves; asking them for a binary would compile every kernel once more.
  program = on_cpu_ ? build_from_source(source, flags) : build_through_cache(source, flags);
  return program;
}

std::vector<std::pair<std::string, bool>> Programs::kernels_in_use() const {
  std::vector<std::pair<std::string, bool>> names;
  names.reserve(plain_.kernels.size());
  for (const auto& [name, kernel] : plain_.kernels) names.push_back(name);
  return names;
}

std::string Programs::build_log(bool doubles) {
  return program(plain_, doubles).getBuildInfo<CL_PROGRAM_BUILD_LOG>(session_.device);
}

ShapedKernel& Programs::kernel(const std::string& name, bool doubles, Size group,
                               const Variant& variant) {
  Built& built = variant == plain_.variant ? plain_ : latest_;
  if (variant != built.variant) built = {variant};
  const auto known = built.kernels.find({name, doubles});
  if (known != built.kernels.end()) return known->second;

  const cl::Kernel kernel(program(built, doubles), name.c_str());
  const size_t most = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(session_.device);
  const std::vector<size_t> sides = session_.device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  while (group.height > 1 &&
         (group.area() > most || static_cast<size_t>(group.height) > sides.at(1))) {
    group.height /= 2;
  }
  while (group.width > 1 &&
         (group.area() > most || static_cast<size_t>(group.width) > sides.at(0))) {
    group.width /= 2;
  }
  return built.kernels[{name, doubles}] = {kernel, group};
}

}  // namespace mscope
