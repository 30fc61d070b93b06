#include "engine/opencl/programs.h"

#include <fmt/format.h>

#include "base/cache_files.h"

namespace mscope {

namespace {

// Denormals are flushed only on CPUs, where they are slow. On NVIDIA's GPUs, flushing them would
// cost an extra instruction for each negation. PoCL would count its warnings on standard error.
const char* options_for(const ClSession& session) {
  return session.facts.type == DeviceType::cpu ? "-w -cl-denorms-are-zero" : "-w";
}

std::string identity_of(const ClSession& session, const std::string& source) {
  const cl::Device& device = session.device;
  return fmt::format("{}\n{}\n{}\n{}\n{}", device.getInfo<CL_DEVICE_NAME>(),
                     device.getInfo<CL_DEVICE_VERSION>(), device.getInfo<CL_DRIVER_VERSION>(),
                     options_for(session), source);
}

cl::Program build_from_source(const ClSession& session, const std::string& source) {
  const cl::Program program(session.context, source);
  cl_device_id device = session.device();
  const cl_int code = clBuildProgram(program(), 1, &device, options_for(session), nullptr, nullptr);
  if (code == CL_SUCCESS) return program;
  const DeviceError failure = cl_failure("clBuildProgram", code, session.facts.name);
  const std::string log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(session.device);
  throw DeviceError(failure.what() + (log.empty() ? "" : "\n" + log), failure.call, code,
                    failure.device);
}

cl::Program build_through_cache(const ClSession& session, const std::string& source) {
  const cl::Device& device = session.device;
  const std::string key = identity_of(session, source);
  // If the driver refuses a binary, or gives none, the program is compiled each time.
  try {
    if (const std::optional<std::string> binary = read_cache_file("kernels", key)) {
      const cl::Program program(session.context, {device}, {{binary->begin(), binary->end()}});
      program.build({device}, options_for(session));
      return program;
    }
  } catch (const cl::Error&) {  // NOLINT(bugprone-empty-catch)
  }
  const cl::Program program = build_from_source(session, source);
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

}  // namespace

cl::Program build_program(const ClSession& session, const std::string& source) {
  const DriverCall call(session.facts, DriverCall::Activity::compiling);
  // CPU drivers bypass our cache. They compile each kernel for its work-group shape at launch,
  // and cache that themselves; asking them for a binary would compile every kernel once more.
  return session.facts.type == DeviceType::cpu ? build_from_source(session, source)
                                               : build_through_cache(session, source);
}

Programs::Programs(const ClSession& session)
    : session_(session), on_cpu_(session.facts.type == DeviceType::cpu) {
  const cl::Device& device = session.device;
  abilities_ = {
      .float_fma = (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_FMA) != 0,
      .images = device.getInfo<CL_DEVICE_IMAGE_SUPPORT>() != 0,
      .atomics = device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_khr_global_int32_base_atomics") !=
                 std::string::npos,
      .mesa = session.facts.driver == "rusticl",
      // A CPU gets explicit vectors of 16 pixels, unless its driver prefers scalars: such a driver,
      // rusticl for example, vectorises across work-items itself.
      .lanes = on_cpu_ && device.getInfo<CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT>() > 1 ? 16 : 1};
  if (on_cpu_) abilities_.group = {32, 1};
}

std::string Programs::identity(const Variant& variant) const {
  return identity_of(session_, program_source(variant, abilities_));
}

Programs::Built& Programs::built(const Variant& variant) {
  const auto known = std::ranges::find(built_, variant, &Built::variant);
  if (known != built_.end()) return *known;
  if (!variant.is_plain()) {
    built_.remove_if([&](const Built& old) {
      return !old.variant.is_plain() && old.variant.formula != variant.formula;
    });
  }
  constexpr size_t most_programs = 12;
  if (built_.size() >= most_programs)
    built_.erase(
        std::ranges::find_if(built_, [](const Built& old) { return !old.variant.is_plain(); }));
  built_.push_back({variant, build_program(session_, program_source(variant, abilities_))});
  return built_.back();
}

std::string Programs::build_log(const Variant& variant) {
  return built(variant).program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(session_.device);
}

ShapedKernel& Programs::kernel(const std::string& name, Size group, const Variant& variant) {
  Built& from = built(variant);
  const auto known = from.kernels.find(name);
  if (known != from.kernels.end()) return known->second;

  // Apple's driver leaves most of the compiling until now.
  const DriverCall call(session_.facts, DriverCall::Activity::compiling);
  const cl::Kernel kernel(from.program, name.c_str());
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
  return from.kernels[name] = {kernel, group};
}

}  // namespace mscope
