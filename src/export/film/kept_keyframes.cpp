#include "export/film/kept_keyframes.h"

#include <fmt/format.h>

#include <cstring>

#include "base/files.h"
#include "base/hash.h"
#include "io/location.h"
#include "io/pictures/escape_data_file.h"

namespace mscope {

KeptKeyframes::KeptKeyframes(std::filesystem::path folder) : folder_(std::move(folder)) {
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  if (error)
    throw std::runtime_error(fmt::format("cannot make {}: {}", folder_.string(), error.message()));
}

std::filesystem::path KeptKeyframes::stem_for(const Goal& goal) const {
  return folder_ /
         stable_hash(fmt::format("{} {} {}x{} {}", MANDELSCOPE_VERSION, name_of(goal.precision),
                                 goal.size.width, goal.size.height, view_to_line(goal.view)));
}

EscapeData KeptKeyframes::escape_data(StillRenderer& renderer, Goal goal,
                                      const std::stop_token& stop) const {
  EscapeData data;
  data.resize(goal.size, goal.traces());
  if (load_escape_data(stem_for(goal), data)) return data;
  data = {};
  goal.want_escape_data = true;
  goal.may_interpolate = false;  // They must serve any colours.
  data = renderer.escape_data(goal, stop);
  save_escape_data(stem_for(goal), data);
  return data;
}

Fit KeptKeyframes::fit(StillRenderer& renderer, const Goal& goal,
                       const std::stop_token& stop) const {
  static_assert(std::is_trivially_copyable_v<Fit>);
  const std::filesystem::path file = stem_for(goal) += ".fit";
  Fit fit;
  if (std::error_code ignored; std::filesystem::file_size(file, ignored) == sizeof fit) {
    std::memcpy(&fit, read_file(file, sizeof fit).data(), sizeof fit);
    return fit;
  }
  fit = renderer.plan(goal, {}, stop).fit;
  write_file_atomically(file, {reinterpret_cast<const char*>(&fit), sizeof fit});
  return fit;
}

}  // namespace mscope
