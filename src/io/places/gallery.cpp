#include "io/places/gallery.h"

#include <fmt/format.h>

#include <map>
#include <mutex>

#include "embedded/gallery.h"
#include "io/options/options.h"
#include "io/places/own_format.h"

namespace mscope {

namespace {

const Fields& gallery_fields() {
  static const Fields fields = Fields::from_toml(embedded::gallery(), "the gallery");
  return fields;
}

std::string text_of_place(size_t number, const char* key) {
  return gallery_fields().text(fmt::format("place.{}.{}", number, key)).value_or("");
}

/// Each is read when it is first wanted, since reading them all takes as long as a small picture.
const NamedLocation& gallery_place(size_t number) {
  static std::mutex mutex;
  static std::map<size_t, NamedLocation> places;
  const std::scoped_lock lock(mutex);
  if (places.contains(number)) return places.at(number);
  const std::string place = fmt::format("place.{}.", number);
  return places[number] = {text_of_place(number, "name"),
                           text_of_place(number, "title"),
                           text_of_place(number, "credit"),
                           {read_options(view_options(), gallery_fields(), place + "view."),
                            read_own_colouring(gallery_fields(), place + "colouring.")}};
}

}  // namespace

const std::vector<NamedLocation>& gallery() {
  static const std::vector<NamedLocation> places = [] {
    std::vector<NamedLocation> list(gallery_fields().count("place"));
    for (size_t i = 0; i < list.size(); ++i) list[i] = gallery_place(i);
    return list;
  }();
  return places;
}

const NamedLocation* find_location(std::string_view name) {
  for (size_t i = 0, count = gallery_fields().count("place"); i < count; ++i) {
    if (text_of_place(i, "name") == lower_case(name)) return &gallery_place(i);
  }
  return nullptr;
}

}  // namespace mscope
