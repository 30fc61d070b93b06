#pragma once

#include "app/command.h"
#include "present/gl_context.h"
#include "probe/machine.h"

namespace mscope {

class ConsoleJob;
class StillRenderer;

/// --device, --route, --gl-api, --precision and --keep-display-free.
struct DeviceOptions {
  void add_to(std::vector<Option>& options);

  /// For `render` and `video`. The console, which must outlive it, is told what was passed over.
  std::unique_ptr<StillRenderer> renderer_without_display(ConsoleJob& console) const;

  DeviceRequest requested;
  GlApi gl_api = GlApi::automatic;
  Precision precision = Precision::automatic;
};

}  // namespace mscope
