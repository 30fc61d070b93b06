#include <array>

#include "base/files.h"
#include "tests/io/samples.h"
#include "tests/io/support.h"

namespace mscope {

int count_readers_accepting(const std::string& bytes);

namespace {

std::vector<std::string> seeds() {
  const ScratchFolder folder;
  const std::string own = location_to_text(unusual_location(), {{{64, 48}, 2}});
  save_pixels(folder / "a.png", {1, 1}, std::vector{0U}, own);
  write_exr(folder / "a.exr", {1, 1}, own, 100,
            {band_of(std::vector{Light{}}, std::vector{int64_t{1}}, std::vector{0.F})});
  Location shaded;
  shaded.colouring.shader = {"a", "uniform vec2 v;\nvec3 colour();", {{"v", {1, 2}}}};
  for (const char* name : {"a.jpg", "a.tif"}) {
    save_pixels(folder / name, {1, 1}, std::vector{0U}, location_to_text(shaded));
  }
  const std::string kalles =
      "Re: -0.75\r\nIm: 0.1\r\nZoom: 1.00e050\r\nIterations: 500\r\nRotateAngle: 3\r\n"
      "IterDiv: 0.5\r\nColorMethod: 3\r\nColorOffset: 7\r\nColors: 1,2,3,4,5,6,\r\nPower: 2\r\n";
  const std::string fraktaler =
      "location.real = \"\"\"\n0.\\\n25\"\"\"\nlocation.zoom = \"1e9\"\nimage.width = 64\n"
      "bailout.iterations = 99\ntransform.rotate = 3.0\n[[formula]]\npower = 2\n";
  const std::string blocks =
      "transform.stretch_amount = 50.0\ntransform.stretch_angle = 9.0\n[[formula]]\n"
      "[[formula]]\nabs_x = true\npower = 3\n[[formula]]\nopcodes = \"sqr rot{-1} add\"\n";
  const std::string term = "0,0,0,0,2,1,0";
  return {own,
          location_to_text({{.formula = Formula::parse("celtic^3, store absx rot{5} mul add"),
                             .stretch = {2.5, 30}}}),
          "FractalType: 4\nPower: 3\nStretchAmount: 1.5\nStretchAngle: 20\nImagPointsUp: 1\n",
          "Re: 0\nUseHybridFormula: 1\nHybridFormula: 1/1|" + term + ";0,0,0,0,0,0,0;0/2|" + term +
              ";1,1,0,1,1,-1,0;2|1,0,0,0,1,1,0;0,0,0,0,0,1,0;3/3|" + term + ";" + term + ";2\n",
          blocks,
          read_file(folder / "a.png", 1 << 20),
          read_file(folder / "a.exr", 1 << 20),
          read_file(folder / "a.jpg", 1 << 20),
          read_file(folder / "a.tif", 1 << 20),
          kalles,
          fraktaler,
          "GIMP Palette\nName: two\n#\n0 10 20 dark\n255 128 7\n"};
}

void mutate(std::string& bytes, std::mt19937& random) {
  constexpr std::array pieces{
      "\n",   "\r",   "\"", "[",   "]",   "{",        ".",  ",",     "-",
      ":",    "=",    "#",  "\\",  "0",   "/",        "|",  ";",     "^",
      " sqr", " mul", "9",  "nan", "inf", "\xff\xff", "e9", "e-400", "99999999999999999999"};
  const size_t at = random() % (bytes.size() + 1);
  const size_t length = random() % 24;
  switch (random() % 5) {
    case 0:
      bytes.erase(at, length);
      break;
    case 1:
      bytes.insert(at, pieces[random() % pieces.size()]);
      break;
    case 2:
      bytes.insert(random() % (bytes.size() + 1), bytes.substr(at, length));
      break;
    case 3:
      bytes.replace(at, 1, 1, static_cast<char>(random()));
      break;
    default:
      bytes.resize(at);
  }
}

TEST(Fuzz, DamagedFilesAreReadOrRefused) {
  std::mt19937 random(1);
  std::vector<std::string> all = seeds();
  for (const auto& [name, text] : sample_files) all.emplace_back(text);
  all.insert(all.end(), std::begin(written_places), std::end(written_places));
  for (const std::string& seed : all) {
    ASSERT_GT(count_readers_accepting(seed), 0) << seed;
    for (int run = 0; run < 1000; ++run) {
      std::string bytes = seed;
      for (int change = 0; change <= run % 3; ++change) mutate(bytes, random);
      ASSERT_NO_THROW(count_readers_accepting(bytes)) << testing::PrintToString(bytes);
    }
  }
}

TEST(Fuzz, DeepNestingIsRefused) {
  std::string dotted;
  for (int i = 0; i < 200'000; ++i) dotted += "a.";
  EXPECT_EQ(count_readers_accepting(dotted + "a = 1"), 0);
  EXPECT_EQ(count_readers_accepting("a = " + std::string(200'000, '[')), 0);
}

}  // namespace
}  // namespace mscope
