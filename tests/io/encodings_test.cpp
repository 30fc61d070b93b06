// Text files as Windows saves them read like the clean ones.

#include "base/files.h"
#include "io/kalles/kalles.h"
#include "io/places/film.h"
#include "io/places/shader_text.h"
#include "tests/io/samples.h"
#include "tests/io/support.h"

namespace mscope {
namespace {

/// Each takes text with one byte for each character.
std::string in_utf16(std::string_view latin, bool big_endian) {
  std::string bytes = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char letter : latin)
    bytes += big_endian ? std::string{0, letter} : std::string{letter, 0};
  return bytes;
}
std::vector<std::string> as_windows_saves(const std::string& latin) {
  return {latin, in_utf16(latin, false), in_utf16(latin, true)};
}

TEST(Encodings, EveryFormatReadsLikeTheCleanFile) {
  std::vector<std::pair<std::string, std::string>> files(std::begin(sample_files),
                                                         std::end(sample_files));
  files.insert(files.end(), {{"a.toml", location_to_text(unusual_location())},
                             {"a.f3.toml", "location.real = '0.25'\n"},
                             {"a.kfr", write_kfr({}).text},
                             {"a.kfp", "Colors: 1,2,3,\n"},
                             {"a.map", "1 2 3\n"},
                             {"a.gpl", "GIMP Palette\n1 2 3\n"},
                             {"a.txt", "-0.75 + 0.1i\n"}});
  for (const auto& [name, text] : files) {
    const Location clean = entries_from_bytes(text, name).front().loaded.location;
    const std::string remark = name.ends_with(".toml") ? "# Caf\xE9\n" : "; Caf\xE9\n";
    for (const std::string& bytes : as_windows_saves(text + remark))
      EXPECT_EQ(entries_from_bytes(bytes, name).front().loaded.location, clean) << name;
  }
}

TEST(Encodings, NamesFilmsAndShadersKeepTheirLetters) {
  for (const std::string& bytes :
       as_windows_saves(sample_par + std::string("Caf\xE9 { type=mandel }")))
    EXPECT_EQ(choose_entry(entries_from_bytes(bytes, "a.par"), "a.par", "Café").name, "Café");
  const Film film = Film::dive_to({});
  for (const std::string& bytes : as_windows_saves(film_to_text(film) + "# Caf\xE9\n"))
    EXPECT_EQ(film_from_text(bytes, "a.film.toml", {}), film);
  const ScratchFolder folder;
  for (const std::string& bytes : as_windows_saves("// Caf\xE9\r\nvec3 colour();")) {
    write_file_atomically(folder / "a.glsl", bytes);
    EXPECT_EQ(load_shader(folder / "a.glsl").source, "// Café\nvec3 colour();");
  }
}

}  // namespace
}  // namespace mscope
