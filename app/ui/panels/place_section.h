#pragma once

#include <map>

#include "app/ui/panels/parts.h"

namespace mscope {

/// The view as numbers that can be edited.
class PlaceSection {
 public:
  void draw(Explorer& explorer);

 private:
  struct Entry {
    std::string text;
    std::string problem;  ///< While there is one, the refused text stays for the user to mend.
    bool editing = false;
  };

  void draw_field(Explorer& explorer, Field field, const char* label,
                  const std::string& explanation, const std::string& hint = {});

  std::map<Field, Entry> entries_;
  View shown_;
};

}  // namespace mscope
