// Any bytes either give an InputError, or a location that survives being saved.

#include <sstream>

#include "base/error.h"
#include "io/embedded_text.h"
#include "io/location.h"

namespace mscope {
namespace {

template <class Read>
bool check(Read read) {
  Location location;
  try {
    location = read();
  } catch (const InputError&) {
    return false;
  }
  if (location_from_text(location_to_text(location), "saved").location != location) {
    throw std::logic_error("a location changed when it was saved");
  }
  return true;
}

}  // namespace

int count_readers_accepting(const std::string& bytes) {
  const bool as_location = check([&] {
    std::istringstream stream(bytes);
    return location_from_text(embedded_text(stream, "input").value_or(bytes), "input").location;
  });
  const bool as_palette =
      check([&] { return Location{.colouring = {palette_from_text(bytes, "input.map")}}; });
  return as_location + as_palette;
}

}  // namespace mscope

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  mscope::count_readers_accepting({data, size});
  return 0;
}
