#include "io/places/gallery.h"

#include <fmt/format.h>

#include <algorithm>

#include "embedded/gallery.h"
#include "io/options/options.h"
#include "io/places/own_format.h"

namespace mscope {

const std::vector<NamedLocation>& gallery() {
  static const std::vector<NamedLocation> places = [] {
    const Fields fields = Fields::from_toml(embedded::gallery(), "the gallery");
    std::vector<NamedLocation> list;
    for (size_t i = 0, count = fields.count("place"); i < count; ++i) {
      const std::string place = fmt::format("place.{}.", i);
      const auto text = [&](const char* key) { return fields.text(place + key).value_or(""); };
      list.push_back({text("name"),
                      text("title"),
                      text("credit"),
                      {read_options(view_options(), fields, place + "view."),
                       read_own_colouring(fields, place + "colouring.")}});
    }
    return list;
  }();
  return places;
}

const NamedLocation* find_location(std::string_view name) {
  const auto found = std::ranges::find(gallery(), lower_case(name), &NamedLocation::name);
  return found == gallery().end() ? nullptr : &*found;
}

}  // namespace mscope
