#include "bench/scenes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "embedded/exact_counts.h"
#include "io/places/gallery.h"

namespace mscope {

const std::vector<BenchScene>& standard_scenes() {
  static const std::vector<BenchScene> scenes = [] {
    std::vector<BenchScene> list{{"home", View{.iterations = 10'000}}};
    for (const char* name : {"seahorse-1e4", "1e14", "1e50", "5e113", "5e227", "4e533", "1e1086"}) {
      list.push_back({name, find_location(name)->location.view});
    }
    const auto stored = nlohmann::json::parse(embedded::exact_counts());
    for (BenchScene& scene : list) {
      // A new scene has no counts until make-exact-counts has been run.
      for (const auto& pixel : stored.value(scene.name, nlohmann::json::array())) {
        scene.exact_counts.push_back({pixel.at(0), pixel.at(1), pixel.at(2)});
      }
    }
    return list;
  }();
  return scenes;
}

BenchScene find_scene(const std::string& name) {
  for (const BenchScene& scene : standard_scenes()) {
    if (scene.name == name) return scene;
  }
  if (const NamedLocation* place = find_location(name)) return {place->name, place->location.view};
  if (const std::filesystem::path file(name); file.has_extension()) {
    return {file.filename().string(), load_location(file).location.view};
  }
  std::vector<std::string> names;
  for (const NamedLocation& place : gallery()) names.push_back(place.name);
  throw InputError(fmt::format("\"{}\" is not a scene; give a location file, or one of {}", name,
                               fmt::join(names, ", ")));
}

std::vector<BenchScene> default_scenes() { return {find_scene("home"), find_scene("5e113")}; }

}  // namespace mscope
