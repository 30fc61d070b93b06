#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <random>

#include "base/error.h"
#include "io/formats.h"

namespace mscope {

/// A folder whose name has a space and an accent, removed at the end.
class ScratchFolder {
 public:
  ScratchFolder() { std::filesystem::create_directory(path_); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::filesystem::path operator/(const char* name) const { return path_ / name; }

 private:
  std::filesystem::path path_ = std::filesystem::temp_directory_path() /
                                ("mandelscope café " + std::to_string(std::random_device()()));
};

/// Matches a function that throws an InputError with this in its message.
inline auto refuses(const std::string& words) {
  return testing::ThrowsMessage<InputError>(testing::HasSubstr(words));
}

inline View view_in_file(const std::string& text, const char* name) {
  return location_from_text(text, name).location.view;
}
inline auto opening_file(const std::string& text, const char* name) {
  return [=] { choose_entry(entries_from_bytes(text, name), name); };
}

/// Expects a point of a 400 x 300 picture to lie at `c`.
inline void expect_at(const View& view, Point point, std::complex<double> c) {
  const std::complex<double> centre(view.re.approximate().to_double(),
                                    view.im.approximate().to_double());
  EXPECT_LT(std::abs(centre + offset_of(view, {400, 300}, point).to_double() - c), 1e-9)
      << point.x << ", " << point.y;
}

inline Palette palette_from_text(std::string_view bytes, std::string_view name) {
  return choose_entry(entries_from_text(bytes, name), name).loaded.location.colouring.palette;
}

inline void write_exr(const std::filesystem::path& path, Size size, const std::string& text,
                      int64_t limit, const std::vector<Band>& bands) {
  const auto writer = format_for(Purpose::picture, path).write_picture(path, {size}, text);
  writer->set_limit(limit);
  for (const Band& band : bands) writer->add_rows(band);
  writer->commit();
}

/// A band whose other channels all have the values of `rest`.
inline Band band_of(std::span<const Light> light, std::span<const int64_t> counts,
                    std::span<const float> rest) {
  Band band{.light = light};
  band.counts = counts;
  band.fractions = band.angles = band.distances_x = band.distances_y = rest;
  return band;
}

/// A location in which every field differs from its default.
inline Location unusual_location() {
  Location location{{Decimal::parse("-0.74364388703715870475219150611477070"),
                     Decimal::parse("1.31825904205311970493132056385139e-1"),
                     Decimal::parse("1.5e-1086"), -33.1, true, int64_t{1} << 61,
                     Julia{Decimal::parse("-0.8"), Decimal::parse("0.156")}}};
  Fit fit{1234567.891, 0.1 + 0.2};
  for (size_t i = 0; i < fit.share_below.size(); ++i)
    fit.share_below[i] = static_cast<float>(i) / 33;
  const Palette palette{"a \"b\"\\\n\tç", {{0.1F, {1, 2, 3}}, {2 / 3.F, {255, 128, 0}}}};
  location.colouring = {palette, Mapping::histogram, 1.7F, -0.3F, 0.1F, 0.9F, 12, {9, 8, 7}, fit};
  return location;
}

}  // namespace mscope
