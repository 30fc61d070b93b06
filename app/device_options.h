#pragma once

#include "app/command.h"
#include "present/gl_context.h"
#include "probe/machine.h"

namespace mscope {

/// --device, --route, --gl-api, --precision and --keep-display-free.
struct DeviceOptions {
  void add_to(std::vector<Option>& options);

  /// For `render` and `video`: the devices to try, in order. Prints what was passed over.
  std::vector<Choice> choices_without_display() const;

  DeviceRequest requested;
  GlApi gl_api = GlApi::automatic;
  Precision precision = Precision::automatic;
};

}  // namespace mscope
