#include "app/place_batch.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/console.h"
#include "base/error.h"
#include "base/text.h"
#include "io/json.h"
#include "supervisor/worker.h"

namespace mscope {

namespace {

constexpr std::string_view name_mark = "{name}";

/// An entry's name comes from a file, and must not lead to another folder.
std::string as_file_name(const std::string& entry) {
  const std::string name = without_marks(entry, "/\\:*?\"<>|");
  return name.empty() || name.starts_with('.') || name.starts_with('-') ? "_" + name : name;
}

}  // namespace

int for_each_place(const std::vector<GivenPlace>& places, const std::filesystem::path& output,
                   const PlaceWork& work) {
  const size_t mark = output.string().find(name_mark);
  if (places.size() > 1 && !output.empty() && mark == std::string::npos) {
    throw InputError(fmt::format("there are {} places, so -o needs {} in it, as in -o \"{}{}\"",
                                 places.size(), name_mark, name_mark, output.extension().string()));
  }
  int status = 0;
  int done = 0;
  std::set<std::string> names;
  for (const GivenPlace& place : places) {
    std::string name = as_file_name(place.name);
    for (int n = 2; !names.insert(lower_case(name)).second; ++n)
      name = fmt::format("{}-{}", as_file_name(place.name), n);
    std::string path = output.string();
    if (mark != std::string::npos) path.replace(mark, name_mark.size(), name);
    if (!place.refusal.empty()) status = 2;
    // A worker that takes over after a driver's crash goes on from where the last one stopped.
    if (done++ < outputs_already_written()) continue;
    std::string printed;
    try {
      if (!place.refusal.empty()) throw InputError(place.refusal);
      print_notes(place.loaded.notes);
      printed = work(place, path);
    } catch (const InputError& error) {
      if (places.size() == 1) throw;
      fmt::print(stderr, "mandelscope: {}\n", error.what());
      status = 2;
    }
    write_output(printed);
  }
  return status;
}

nlohmann::ordered_json place_json(const GivenPlace& place) {
  using Json = nlohmann::ordered_json;
  return {
      {"name", place.name},
      {"file", place.file.empty() ? Json() : Json(place.file)},
      {"view", view_json<Json>(place.loaded.location.view)},
      {"palette",
       place.loaded.has_colouring ? Json(place.loaded.location.colouring.palette.name) : Json()},
      {"notes", place.loaded.notes}};
}

}  // namespace mscope
