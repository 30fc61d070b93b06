#include "export/picture/saved_bands.h"

#include <fmt/format.h>

#include <fstream>

#include "base/files.h"
#include "base/hash.h"
#include "io/location.h"

namespace mscope {

SavedBands::SavedBands(const std::filesystem::path& output, const Goal& goal)
    : folder_(std::filesystem::path(output) += ".parts"), goal_(goal) {
  const std::string job =
      fmt::format("{} {} {} {} {} {}", MANDELSCOPE_VERSION, name_of(goal.precision),
                  goal.want_pixels, goal.want_light, goal.want_escape_data,
                  location_to_text({goal.view, goal.colouring}, {{goal.size, goal.supersample}}));
  prefix_ = fmt::format("band-{}-", stable_hash(job));
}

std::filesystem::path SavedBands::path_of(int first_row) const {
  return folder_ / fmt::format("{}{:06}", prefix_, first_row);
}

void SavedBands::save(const Band& band) try {
  size_t bytes = band.pixels.size_bytes() + band.light.size_bytes();
  for_each_channel([&](auto values) { bytes += values.size_bytes(); }, band);
  // No picture's file is larger than all of its bands.
  const size_t picture_bytes = bytes / band.rows * goal_.size.height;
  if (std::filesystem::space(std::filesystem::absolute(folder_).parent_path()).available <
      bytes + picture_bytes)
    return;
  std::filesystem::create_directory(folder_);
  OutputFile file(path_of(band.first_row));
  file.write(std::span(&band.rows, 1));
  file.write(band.pixels);
  file.write(band.light);
  for_each_channel([&](auto values) { file.write(values); }, band);
  file.commit(true);
} catch (const std::runtime_error&) {
  remove();  // A quota may have run out, which the free space does not show.
}

int SavedBands::replay(int first_row, const std::function<void(const Band&)>& sink) {
  std::ifstream file(path_of(first_row), std::ios::binary);
  Band band{.first_row = first_row};
  file.read(reinterpret_cast<char*>(&band.rows), sizeof band.rows);
  if (!file || band.rows < 1 || band.rows > goal_.size.height - first_row) return 0;
  const auto read = [&]<class T>(std::span<const T>& span, std::vector<T>& values) {
    values.resize(Size{goal_.size.width, band.rows}.area());
    span = values;
    file.read(reinterpret_cast<char*>(values.data()),
              static_cast<std::streamsize>(span.size_bytes()));
  };
  std::vector<uint32_t> pixels;
  std::vector<Light> light;
  EscapeData data;
  if (goal_.want_light) {
    read(band.light, light);
  } else if (goal_.want_pixels) {
    read(band.pixels, pixels);
  }
  if (goal_.want_escape_data) {
    band.traces = goal_.traces();
    for_each_channel(read, band, data);
  }
  // A band of the wrong length is computed again.
  if (!file || file.peek() != std::ifstream::traits_type::eof()) return 0;
  sink(band);
  return band.rows;
}

void SavedBands::remove() const {
  std::error_code ignored;
  if (!std::filesystem::is_directory(folder_, ignored)) return;
  for (const auto& entry : std::filesystem::directory_iterator(folder_, ignored)) {
    if (entry.path().filename().string().starts_with("band-")) {
      std::filesystem::remove(entry.path(), ignored);
    }
  }
  std::filesystem::remove(folder_, ignored);
}

}  // namespace mscope
