#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfIntAttribute.h>
#include <ImfRgbaFile.h>
#include <ImfStringAttribute.h>
#include <png.h>

#include <numeric>

#include "base/files.h"
#include "io/pictures/picture_files.h"
#include "io/pictures/png_file.h"
#include "tests/io/support.h"

namespace mscope {
namespace {

std::vector<uint32_t> noise(Size size) {
  std::mt19937 random(size.width);
  std::vector<uint32_t> pixels(size.area());
  for (uint32_t& pixel : pixels) pixel = random() | 0xff000000;
  return pixels;
}

template <class T>
std::vector<T> channel(Imf::InputFile& file, const char* name) {
  const Imath::Box2i window = file.header().dataWindow();
  std::vector<T> values(Size{window.max.x + 1, window.max.y + 1}.area());
  Imf::FrameBuffer buffer;
  buffer.insert(name, Imf::Slice::Make(std::is_integral_v<T> ? Imf::UINT : Imf::FLOAT,
                                       values.data(), window));
  file.setFrameBuffer(buffer);
  file.readPixels(0, window.max.y);
  return values;
}

TEST(Png, LibpngReadsBackEveryPixel) {
  const ScratchFolder folder;
  for (const Size size : {Size{1, 1}, {3, 700}, {1000, 401}, {140'000, 3}}) {
    const std::vector<uint32_t> pixels = noise(size);
    const auto writer = make_png_writer(folder / "a.png", {size}, "");
    const size_t split = static_cast<size_t>(size.height / 3) * size.width;
    writer->add_rows({.pixels = std::span(pixels).first(split)});
    writer->add_rows({.pixels = std::span(pixels).subspan(split)});
    EXPECT_FALSE(size.width == 1 && std::filesystem::exists(folder / "a.png"));
    writer->commit();
    const Image image = decode_png(read_file(folder / "a.png", 1 << 30), "a.png");
    EXPECT_EQ(image.size, size);
    EXPECT_TRUE(image.pixels == pixels) << size.width;
  }
}

TEST(Png, HoldsItsLocationAndTellsOfDamage) {
  const ScratchFolder folder;
  const auto path = folder / "a.png";
  const auto loading = [&] { load_location(path); };
  save_pixels(path, {4, 4}, noise({4, 4}), location_to_text(unusual_location()));
  EXPECT_EQ(load_location(path).location, unusual_location());

  std::string bytes = read_file(path, 1 << 20);
  write_file_atomically(path, bytes.substr(0, 200));
  EXPECT_THAT(loading, refuses("cut short"));
  bytes[bytes.find("743643")] = '8';
  write_file_atomically(path, bytes);
  EXPECT_THAT(loading, refuses("CRC error"));
  save_pixels(path, {4, 4}, noise({4, 4}));
  EXPECT_THAT(loading, refuses("no location"));
}

// Picture editors compress a long text, and some move it behind the pixels.
TEST(Png, HoldsItsLocationAsAnEditorRewritesIt) {
  const ScratchFolder folder;
  std::string location = location_to_text(unusual_location());
  std::string keyword = "mandelscope";
  std::string comment = "Comment";
  for (const int compression : {PNG_TEXT_COMPRESSION_zTXt, PNG_ITXT_COMPRESSION_zTXt}) {
    std::string bytes;
    png_struct* png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_info* info = png_create_info_struct(png);
    const auto write = [](png_struct* from, png_byte* data, size_t size) {
      static_cast<std::string*>(png_get_io_ptr(from))->append(data, data + size);
    };
    png_set_write_fn(png, &bytes, write, [](png_struct*) {});
    png_set_IHDR(png, info, 9, 9, 8, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_ADAM7, 0, 0);
    const png_text before{PNG_TEXT_COMPRESSION_NONE, comment.data(), comment.data()};
    png_set_text(png, info, &before, 1);
    png_write_info(png, info);
    std::array<png_byte, 9> row{};
    std::vector<png_byte*> rows(9, row.data());
    png_write_image(png, rows.data());
    const png_text after{compression, keyword.data(), location.data()};
    png_set_text(png, info, &after, 1);
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    write_file_atomically(folder / "a.png", bytes);
    EXPECT_EQ(load_location(folder / "a.png").location, unusual_location());
  }
}

TEST(JpegAndTiff, HoldTheirLocationsAndTellOfDamage) {
  const ScratchFolder folder;
  // It is too long for one of a JPEG's comments.
  Location deep = unusual_location();
  deep.view.re = Decimal::parse("0." + std::string(140'000, '3'));
  for (const char* name : {"a.jpg", "a.tif"}) {
    const auto write = [&](const std::string& text) {
      save_pixels(folder / name, {4, 4}, noise({4, 4}), text);
    };
    const auto loading = [&] { load_location(folder / name); };
    write(location_to_text(deep));
    EXPECT_TRUE(load_location(folder / name).location == deep) << name;
    write_file_atomically(folder / name, read_file(folder / name, 1 << 20).substr(0, 40));
    EXPECT_THAT(loading, refuses("damaged"));
    write("");
    EXPECT_THAT(loading, refuses("no location"));
  }
}

TEST(Exr, HoldsCountsDistancesAndItsLocation) {
  const ScratchFolder folder;
  const Size size{4, 3};
  const std::vector<int64_t> counts{7, 7, 8, 8, 7, 7, 8, -1, 7, 7, 8, 8};
  const std::vector<float> fractions{0, .5, 0, .5, 0, .5, 0, 0, 0, .5, 0, .5};
  const std::vector<Light> pixels(size.area(), {1, 0.2159F, 0});
  std::vector<float> rising(size.area() + 2);
  std::iota(rising.begin(), rising.end(), 0.F);
  std::vector<Band> bands;
  for (size_t start = 0; start < size.area(); start += 4) {
    Band& band =
        bands.emplace_back(band_of({&pixels[start], 4}, {&counts[start], 4}, {&rising[start], 4}));
    band.fractions = {&fractions[start], 4};
    band.distances_x = {&rising[start + 1], 4};
    band.distances_y = {&rising[start + 2], 4};
  }
  write_exr(folder / "a.exr", size, location_to_text(unusual_location()), 100, bands);

  EXPECT_EQ(load_location(folder / "a.exr").location, unusual_location());
  write_file_atomically(folder / "cut.exr", read_file(folder / "a.exr", 1 << 20).substr(0, 200));
  EXPECT_THAT([&] { load_location(folder / "cut.exr"); }, refuses("damaged EXR"));
  Imf::InputFile file((folder / "a.exr").string().c_str());
  EXPECT_EQ(file.header().typedAttribute<Imf::IntAttribute>("Iterations").value(), 100);
  EXPECT_EQ(file.header().typedAttribute<Imf::IntAttribute>("IterationsBias").value(), 1024);
  EXPECT_EQ(channel<uint32_t>(file, "N")[6], 1032U);
  EXPECT_EQ(channel<uint32_t>(file, "N")[7], UINT32_MAX);
  EXPECT_EQ(channel<float>(file, "NF"), fractions);
  EXPECT_EQ(channel<float>(file, "G")[0], 0.2159F);
  EXPECT_EQ(channel<float>(file, "T")[9], 9);
  EXPECT_EQ(channel<float>(file, "DEX")[9], 10);
  EXPECT_EQ(channel<float>(file, "DEY")[9], 11);
}

TEST(Exr, SplitsCountsBeyondThirtyTwoBits) {
  const ScratchFolder folder;
  write_exr(folder / "a.exr", {1, 1}, "", int64_t{1} << 40,
            {band_of(std::vector{Light{}}, std::vector{(int64_t{3} << 32) + 5}, std::vector{0.F})});
  Imf::InputFile file((folder / "a.exr").string().c_str());
  EXPECT_EQ(channel<uint32_t>(file, "N0")[0], 1029U);
  EXPECT_EQ(channel<uint32_t>(file, "N1")[0], 3U);
}

TEST(Exr, GivesUpOtherProgramsLocations) {
  const ScratchFolder folder;
  for (const auto& [name, text] : {std::pair("KallesFraktaler2+", "Re: 0.25\r\n"),
                                   {"Fraktaler3", "location.real = \"0.25\"\n"},
                                   {"Mandelscope", "--re 0.25 --im 0 --radius 1"}}) {
    Imf::Header header(1, 1);
    header.insert(name, Imf::StringAttribute(text));
    {
      const Imf::RgbaOutputFile file((folder / "a.exr").string().c_str(), header);
    }
    EXPECT_EQ(load_location(folder / "a.exr").location.view.re.text(), "0.25");
  }
}

}  // namespace
}  // namespace mscope
