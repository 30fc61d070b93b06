#pragma once

#include "app/ui/scripting/motion_timing.h"
#include "app/ui/window/background_writer.h"
#include "app/ui/window/controls.h"

namespace mscope {

/// The part of the status that the main loop keeps.
struct LoopStatus {
  MotionTiming timing;
  uint64_t frames = 0;
  /// Shortcuts and clicks are counted so that a script can tell when its input has been handled.
  uint64_t keys = 0;
  uint64_t clicks = 0;
  Point pointer;
  bool typing = false;
  double first_picture_ms = 0;
  bool done = false;
  bool idle = false;  ///< No frame follows until something happens.
};

/// Keeps the file of --status-file up to date. It only reads the window's parts.
class StatusFile {
 public:
  explicit StatusFile(std::filesystem::path path) : path_(std::move(path)) {}

  /// Call after each frame. While frames keep coming, it writes at most 20 times a second.
  void update(const LoopStatus& loop, const Navigation& navigation, const DeviceSelector& devices,
              const PaneGrid& panes, const Controls& controls, const Notices& notices);

 private:
  std::filesystem::path path_;
  Clock::time_point next_write_;
  bool written_done_ = false;
  BackgroundWriter writer_;
};

}  // namespace mscope
