#include "app/place_batch.h"

#include <fmt/format.h>

#include <set>

#include "app/console.h"
#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "io/formats.h"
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

std::vector<std::filesystem::path> outputs_of(const std::vector<GivenPlace>& places,
                                              const std::filesystem::path& output) {
  const size_t mark = output.string().find(name_mark);
  if (places.size() > 1 && !output.empty() && mark == std::string::npos) {
    throw InputError(fmt::format("there are {} places, so -o needs {} in it, as in -o \"{}{}\"",
                                 places.size(), name_mark, name_mark, output.extension().string()));
  }
  std::vector<std::filesystem::path> paths;
  std::set<std::string> names;
  for (const GivenPlace& place : places) {
    std::string name = as_file_name(place.name);
    for (int n = 2; !names.insert(lower_case(name)).second; ++n)
      name = fmt::format("{}-{}", as_file_name(place.name), n);
    paths.emplace_back(mark == std::string::npos
                           ? output.string()
                           : output.string().replace(mark, name_mark.size(), name));
  }
  return paths;
}

/// One of our own locations or pictures may be changed in place.
bool may_replace_its_file(const GivenPlace& place, const std::filesystem::path& output) {
  if (!place.loaded.is_whole_text || place.loaded.offered_shader ||
      extension_of(place.file) != extension_of(output))
    return false;
  return is_named_for(Purpose::picture, output) ||
         (is_named_for(Purpose::location, output) &&
          format_for(Purpose::location, output).holds_whole_location);
}

}  // namespace

int for_each_place(const std::vector<GivenPlace>& places, const std::vector<std::string>& inputs,
                   const std::filesystem::path& output, const PlaceWork& work) {
  const std::vector<std::filesystem::path> paths = outputs_of(places, output);
  for (size_t i = 0; i < places.size(); ++i) {
    if (std::error_code ignored; !std::filesystem::exists(paths[i], ignored)) continue;
    for (const std::string& input : inputs) {
      if (input != places[i].file || !may_replace_its_file(places[i], paths[i]))
        refuse_to_replace(input, paths[i]);
    }
  }
  int status = 0;
  int done = 0;
  for (const GivenPlace& place : places) {
    const std::filesystem::path& path = paths[done];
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
