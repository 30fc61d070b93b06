#include <fmt/format.h>
#include <png.h>

#include <fstream>

#include "base/text.h"
#include "io/formats.h"
#include "io/store/bookmarks.h"
#include "tests/io/samples.h"
#include "tests/io/support.h"

namespace mscope {
namespace {

using Complex = std::complex<double>;

TEST(Xaos, GrowsDownwardAndTurns) {
  const View view = view_in_file(sample_xpf, "a.xpf");
  EXPECT_EQ(view.formula.text(), "mandelbrot^3");
  EXPECT_EQ(view.julia->im.text(), "-0.25");
  EXPECT_EQ(view.iterations, 900);
  expect_at(view, {200, 300}, {0.5 + 5e-6, 0.25});
  expect_at(view, {350, 150}, {0.5, 0.25 - 5e-6});
  const std::string plain = "(initstate)(formula 'mandel)(view 0 0 1 1)";
  EXPECT_THAT(opening_file(plain + "(plane 1)", "a.xpf"), refuses("plane"));
  EXPECT_THAT(opening_file(plain + "(perturbation 0 0.1)", "a.xpf"), refuses("start at 0"));
  EXPECT_THAT(opening_file(plain + "(formula 'newton)", "a.xpf"), refuses("\"newton\""));
  EXPECT_THAT(opening_file(plain + "\n(view 0 0 1 1", "a.xpf"), refuses("line 2"));
}

TEST(RustFractal, GrowsDownwardAndHasAPalette) {
  const Location location = location_from_text(sample_rust, "a.toml").location;
  EXPECT_EQ(view_to_line(location.view),
            "--re -0.75 --im 0.125 --radius 5e-101 --iterations 7000 --rotation 90 --reflect");
  EXPECT_EQ(location.colouring.palette.stops[1].colour, (Rgb{255, 128, 7}));
  EXPECT_FALSE(entries_from_text("palette = [1, 2, 3]", "a.toml")[0].has_view);
}

TEST(Fractadyne, ReadsItsFilesAndPictures) {
  const View view = view_in_file(sample_fdn, "a.fdn");
  EXPECT_EQ(view_to_line(view),
            "--re -1.75 --im -3e-2 --radius 0.02 --iterations 800 --formula \"burning-ship\"");
  EXPECT_EQ(view_in_file("app=Fractadyne\nversion=0.1.9\ncenter_x=0\ncenter_y=0\nzoom=100", "a.fdn")
                .radius.text(),
            "0.015");
  EXPECT_THAT(opening_file("app=Fractadyne\nfractal=Phoenix", "a.fdn"), refuses("\"Phoenix\""));

  const ScratchFolder folder;
  const std::filesystem::path path = folder / "a.png";
  std::FILE* file = std::fopen(path.string().c_str(), "wb");
  png_struct* png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_info* info = png_create_info_struct(png);
  png_init_io(png, file);
  png_set_IHDR(png, info, 1, 1, 8, PNG_COLOR_TYPE_GRAY, 0, 0, 0);
  std::string key = "Fractadyne";
  std::string text = sample_fdn;
  const png_text chunk{PNG_TEXT_COMPRESSION_NONE, key.data(), text.data()};
  png_set_text(png, info, &chunk, 1);
  png_write_info(png, info);
  const png_byte pixel = 0;
  png_write_row(png, &pixel);
  png_write_end(png, nullptr);
  png_destroy_write_struct(&png, &info);
  std::fclose(file);
  EXPECT_EQ(load_location(path).location.view, view);
}

TEST(Gradients, BlendAsTheirProgramsDo) {
  const std::vector<FileEntry> entries = entries_from_text(sample_ugr, "a.ugr");
  ASSERT_EQ(entries.size(), 2);
  EXPECT_EQ(entries[0].loaded.location.colouring.palette.at(0.125), (Rgb{191, 0, 64}));
  EXPECT_EQ(entries[1].loaded.location.colouring.palette.at(0.75), (Rgb{0, 255, 0}));
  const Palette gimp = palette_from_text(sample_ggr, "a.ggr");
  EXPECT_EQ(gimp.name, "Two ways");
  EXPECT_EQ(gimp.at(0.125), (Rgb{128, 128, 128}));
  EXPECT_EQ(gimp.at(0.75), (Rgb{0, 255, 0}));
  EXPECT_THAT(opening_file("GIMP Gradient\n2\n0 .5 1 0 0 0 1 1 1 1 1 0 0", "a.ggr"),
              refuses("cut short"));
}

TEST(ColourLists, AValueIsClampedAndRemarksFollowTheColours) {
  std::string text = "256 128 0\n";
  for (int i = 1; i < 256; ++i) text += "1 2 3\n";
  const LoadedLocation loaded =
      entries_from_text(text + "Made by me in 1994\n1 2", "a.map")[0].loaded;
  EXPECT_EQ(loaded.location.colouring.palette.stops.size(), 256);
  EXPECT_EQ(loaded.location.colouring.palette.stops[0].colour, (Rgb{255, 128, 0}));
  EXPECT_THAT(loaded.notes, testing::ElementsAre(testing::HasSubstr("line 1: red 256")));
}

TEST(OtherPrograms, FilesReadAsPeopleSaveThem) {
  for (const auto& [name, clean] : sample_files) {
    std::string saved = "\xEF\xBB\xBF";
    for (const Line& line : lines_of(clean)) saved += fmt::format("\r\n {} \r\n", line.text);
    std::string upper_name = name;
    for (char& letter : upper_name)
      letter = letter == 'a' ? letter : static_cast<char>(std::toupper(letter));
    const auto first = [](const std::string& text, const std::string& source) {
      return entries_from_text(text, source)[0].loaded.location;
    };
    EXPECT_EQ(first(saved, upper_name), first(clean, name)) << name;
    EXPECT_EQ(first(clean, "the clipboard").view, first(clean, name).view) << name;
    for (char& letter : saved)
      letter = static_cast<char>(std::toupper(static_cast<uint8_t>(letter)));
    EXPECT_EQ(lower_case(view_to_line(first(saved, name).view)),
              lower_case(view_to_line(first(clean, name).view)));
  }
}

TEST(OtherPrograms, ANameInOurOwnFormatIsNeverTakenForOne) {
  for (const char* name : {"A { type=mandel }", "center-mag=1", "(initstate)", "B {gradient:"}) {
    const Location location{.colouring = {Palette::evenly_spaced(name, {{1, 2, 3}})}};
    EXPECT_EQ(location_from_text(location_to_text(location), "the clipboard").location, location);
  }
}

TEST(OtherPrograms, TheRestAreRefusedByName) {
  EXPECT_THAT(opening_file("gnofract4d parameter file\nx=0\ny=0", "a.txt"), refuses("Gnofract 4D"));
  EXPECT_THAT(opening_file("A {\nfractal:\n title=\"A\"\nmapping:\n center=0/0 magn=1\n}", "a.upr"),
              refuses("Ultra Fractal parameter"));
  EXPECT_THAT(opening_file("Fern { 0 0 0 .16 0 0 .01 }", "a.IFS"), refuses("Fractint IFS"));
  EXPECT_THAT(opening_file({"GIF89a\0\0", 8}, "a"), refuses("GIF picture"));
  EXPECT_THAT(opening_file("(initstate)(view 0 0 1 1)", "a.xaf"), refuses("XaoS animation"));
  EXPECT_THAT(opening_file("size = large", "notes"), refuses("holds no location"));
}

TEST(PaletteExport, EveryFormatReadsBackWithTheSameColours) {
  const ScratchFolder folder;
  const Palette palette{"mine {1}",
                        {{0, {0, 10, 20}}, {0.25F, {255, 128, 7}}, {0.625F, {9, 200, 90}}}};
  for (const std::string& ending : endings_for(Purpose::palette)) {
    const std::filesystem::path path = folder / ("a" + ending).c_str();
    save_palette(path, palette);
    const Palette back = load_entries(path).at(0).loaded.location.colouring.palette;
    for (int step = 0; step < 16; ++step) {
      const double at = step / 16.0;
      EXPECT_NEAR(back.at(at).r, palette.at(at).r, 1) << ending << at;
      EXPECT_NEAR(back.at(at).b, palette.at(at).b, 1) << ending << at;
    }
  }
  EXPECT_THAT([&] { save_palette(folder / "a.txt", palette); }, refuses(".ggr"));

  Bookmark kept{.location = {.colouring = {palette}}};
  save_bookmark(folder / "own", kept);
  std::ofstream(folder / "own" / "0.json") << "{";
  const LoadedBookmarks loaded = load_bookmarks(folder / "own");
  EXPECT_EQ(loaded.bookmarks.at(0).location.colouring.palette, palette);
  EXPECT_EQ(loaded.problems.size(), 1);
}

}  // namespace
}  // namespace mscope
