#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "device/facts.h"
#include "device/ranking.h"

// What the probe learns, as plain values.

namespace mscope {

enum class Outcome { passed, absent, error, crash, hang };

/// How one test went. `absent` is for what a driver does not offer, which is no fault.
struct Verdict {
  Outcome outcome = Outcome::passed;
  std::string message;
  std::string call;
  int code = 0;

  bool passed() const { return outcome == Outcome::passed; }
};

struct Problem {
  std::string driver;
  Outcome outcome = Outcome::absent;
  std::string message;
  std::string advice;
  std::string command;  ///< What to type in order to follow the advice, where that is known.
  std::string
      idle_gpu;  ///< The name of the GPU that the problem leaves unused, if it is about one.
};

struct ListedDevice {
  DeviceFacts facts;
  bool lists_gl_sharing = false;
  bool lists_external_memory = false;
  std::vector<std::pair<std::string, std::string>> properties;  ///< For people to read.
};

struct ListedPlatform {
  std::string name;
  std::string version;
  std::string driver;  ///< The file that registers the platform's driver.
  std::string error;   ///< The error from listing the platform's devices, if any.
  std::vector<ListedDevice> devices;

  /// Identifies the platform in another process, where its index may differ.
  std::string signature() const;
};

/// A set of drivers that can be loaded into one process, and the signatures of their platforms in
/// the order in which the loader lists them.
struct DriverOrder {
  std::vector<std::string> drivers;
  std::vector<std::string> signatures;
};

struct Listing {
  DriverOrder order;
  std::vector<ListedPlatform> platforms;
  std::map<std::string, DriverOrder> alone;  ///< The order when each driver is loaded alone.
  std::vector<Problem> problems;
};

/// The results of building the kernels and running the compute test on one device.
struct Trial {
  Verdict verdict;
  double f32_rate = 0;
  double f64_rate = 0;
  std::string fp64_problem;
  bool truncates_loops = false;
  std::string clock_problem;
  std::string build_log;
  std::vector<std::string> image_formats;
};

struct DisplayFindings {
  DriverOrder order;  ///< The drivers that work with GL loaded; some fail only then.
  std::vector<Problem> problems;
  std::set<std::string> answers;  ///< The devices that drivers named as the display's.
  std::map<std::string, std::map<std::string, Verdict>> routes;  ///< By device, then by route.
};

/// All that is cached for one set of drivers. Maps are by device id unless they say otherwise.
struct Findings {
  int64_t listed_at = 0;  ///< In seconds since 1970; 0 before the first listing.
  Listing listing;
  std::map<std::string, Trial> trials;
  std::map<std::string, DisplayFindings> displays;  ///< By the GL driver's strings.
  std::vector<FrameRecord> frame_times;  ///< Of the standard frame; 0 where drawing it failed.
};

/// Which cached findings to test again.
enum class Retest { nothing, all_but_hangs, everything };

/// What `doctor` adds to a DeviceEntry.
struct DeviceDetails {
  std::string driver_file;
  std::vector<std::pair<std::string, std::string>> properties;
  std::optional<Trial> trial;
  std::map<std::string, Verdict> routes;
  std::vector<std::string> advice;
};

/// The findings that apply to this process and its display.
struct MachineReport {
  std::optional<DisplayFacts> display;
  std::string no_display_reason;
  std::vector<DeviceEntry> devices;
  std::map<std::string, DeviceDetails> details;
  std::vector<Problem> problems;
  std::vector<FrameRecord> frame_times;
};

}  // namespace mscope
