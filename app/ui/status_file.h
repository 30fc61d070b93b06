#pragma once

#include "app/ui/explorer.h"
#include "app/ui/model/fluidity.h"
#include "app/ui/model/scribe.h"

namespace mscope {

/// What only the main loop knows.
struct LoopFacts {
  Fluidity fluidity;
  uint64_t frames = 0;
  /// So that a script can tell when its input has been taken.
  uint64_t keys = 0;
  uint64_t clicks = 0;
  Point pointer;
  bool typing = false;
  size_t retiring = 0;
  double first_picture_ms = 0;
  bool done = false;
  bool idle = false;  ///< No frame follows until something happens.
};

/// The file of --status-file.
class StatusFile {
 public:
  explicit StatusFile(std::filesystem::path path) : path_(std::move(path)) {}

  /// Call after each frame. While frames keep coming, most are passed over.
  void update(const Explorer& explorer, const LoopFacts& facts);

 private:
  std::filesystem::path path_;
  Clock::time_point next_write_;
  bool written_done_ = false;
  Scribe scribe_;
};

}  // namespace mscope
