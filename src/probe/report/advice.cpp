#include "probe/report/advice.h"

#include <fmt/format.h>

#include "device/match.h"

namespace mscope {

namespace {

#if defined(__linux__)
constexpr bool on_linux = true;
#else
constexpr bool on_linux = false;
#endif

constexpr const char* graphics_driver_hint =
    "OpenCL comes with the graphics driver: install the newest from the GPU's maker, or on a Mac, "
    "update the system.";

constexpr const char* retry_hint =
    " What hung is not tried again until a driver changes, or until `mandelscope doctor --retry`.";

const char* hint_for(Outcome outcome) { return outcome == Outcome::hang ? retry_hint : ""; }

std::string advice_for_trial(const Verdict& verdict) {
  if (verdict.call == "clBuildProgram") {
    return "The driver's compiler failed: see the build log. If the log blames the compiler and "
           "not a line of the kernel, restart the machine or update the driver.";
  }
  // CL_DEVICE_NOT_AVAILABLE, CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_RESOURCES and
  // CL_OUT_OF_HOST_MEMORY.
  if (verdict.code == -2 || (verdict.code <= -4 && verdict.code >= -6)) {
    return "The device is busy or out of memory. Close other programs that use it, and run "
           "`mandelscope doctor` again.";
  }
  return fmt::format("Update the device's driver; if that does not help, report this text.{}",
                     hint_for(verdict.outcome));
}

std::string advice_for_route(const std::string& route, const Verdict& verdict,
                             const DeviceEntry& entry, const DisplayFacts& display) {
  const bool copies = entry.routes.empty() || entry.routes.front() == Route::copy;
  if (verdict.call == "pattern test") {
    return fmt::format(
        "By {} the driver draws a wrong picture, so that route is not used. Update "
        "the driver, and report this text to its maker.",
        route);
  }
  if (verdict.outcome == Outcome::crash || verdict.outcome == Outcome::hang) {
    return fmt::format("The driver fails on {}, so that route is not used. Update the driver.{}",
                       route, hint_for(verdict.outcome));
  }
  if (!copies || !entry.drives_display || entry.facts.type != DeviceType::gpu) return "";
  if (verdict.message.find("Vulkan") != std::string::npos || verdict.call.starts_with("vk")) {
    return "For external-memory, install the Vulkan loader and the GPU's Vulkan driver.";
  }
  if (route != name_of(Route::gl_sharing)) return "";
  if (verdict.outcome == Outcome::absent) return "A newer driver may be able to share textures.";
  if (display.binding == "GLX") return "Try --gl-api egl: some drivers share only through EGL.";
  if (display.binding == "EGL") return "Try --gl-api glx: NVIDIA's driver shares only through GLX.";
  return "Update the driver, which refused to share textures.";
}

std::string advice_for_foreign_display(const DeviceFacts& device, const DisplayFacts& display) {
  if (maker_of(display) == Maker::software) {
    return "OpenGL is drawn in software, so this GPU's pictures are copied. Install the GPU's "
           "OpenGL driver, or run on a display that the GPU drives.";
  }
  const char* how = maker_of(device) == Maker::nvidia
                        ? "__NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia"
                        : "DRI_PRIME=1";
  return fmt::format(
      "Another GPU draws the display, so this one's pictures are copied. For it to share them, {}.",
      on_linux ? fmt::format("start the program with {}", how)
               : "choose it for this program in the system's graphics settings");
}

}  // namespace

std::string advice_for_no_driver() {
  return std::string("The processor needs none. ") +
         (on_linux ? "Each GPU that lacks one is named in this report." : graphics_driver_hint);
}

std::string advice_for_left_out(const std::string& driver, Outcome outcome) {
  return fmt::format(
      "Update or remove the package that owns {}, which will trouble other OpenCL "
      "programs too.{}",
      driver, hint_for(outcome));
}

std::string advice_for_unloadable_driver() {
  if (!on_linux) return graphics_driver_hint;
  return "Reinstall the driver and what it needs, or remove its .icd file if the hardware is gone.";
}

std::string advice_for_empty_driver() {
  if (!on_linux) return graphics_driver_hint;
  return "Nothing, unless this report names a GPU that no driver serves.";
}

std::vector<std::string> advice_for_device(const DeviceEntry& entry, const DeviceDetails& details,
                                           const std::optional<DisplayFacts>& display) {
  if (details.trial && !details.trial->verdict.passed()) {
    return {advice_for_trial(details.trial->verdict)};
  }
  std::vector<std::string> advice;
  if (!display) return advice;
  for (const auto& [route, verdict] : details.routes) {
    if (!verdict.passed()) advice.push_back(advice_for_route(route, verdict, entry, *display));
  }
  if (entry.usable && entry.facts.type == DeviceType::gpu && !entry.drives_display) {
    advice.push_back(advice_for_foreign_display(entry.facts, *display));
  }
  std::erase(advice, "");
  return advice;
}

}  // namespace mscope
