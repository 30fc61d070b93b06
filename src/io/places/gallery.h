#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/location.h"

namespace mscope {

struct NamedLocation {
  std::string name;  ///< For --location.
  std::string title;
  std::string credit;  ///< Where the coordinates come from; empty for common knowledge.
  Location location;
};

/// The built-in places, from the whole set downward and then those of other formulas.
/// The benchmark's scenes are among them.
const std::vector<NamedLocation>& gallery();

/// By name, in any case; null when there is none.
const NamedLocation* find_location(std::string_view name);

}  // namespace mscope
