#include <gtest/gtest.h>
#include <zlib.h>

#include <algorithm>
#include <random>

#include "io/pictures/quick_deflate.h"

namespace mscope {
namespace {

/// Deflates the bytes twice over, as two pieces of one stream, which zlib must read.
void expect_inflates(const std::vector<uint8_t>& bytes) {
  std::string packed = quick_deflate(bytes);
  packed += packed + std::string("\x03\0", 2);
  std::vector<uint8_t> found(2 * bytes.size() + 1);
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(packed.data()),
                  .avail_in = static_cast<uInt>(packed.size())};
  stream.next_out = found.data();
  stream.avail_out = found.size();
  ASSERT_EQ(inflateInit2(&stream, -15), Z_OK);
  EXPECT_EQ(inflate(&stream, Z_FINISH), Z_STREAM_END);
  found.resize(stream.total_out);
  inflateEnd(&stream);
  std::vector<uint8_t> twice = bytes;
  twice.insert(twice.end(), bytes.begin(), bytes.end());
  EXPECT_TRUE(found == twice) << bytes.size() << " bytes";
}

TEST(QuickDeflate, RunsOfEveryLengthComeBack) {
  for (size_t length = 0; length < 540; ++length) {
    std::vector<uint8_t> bytes(length, 7);
    expect_inflates(bytes);
    bytes.insert(bytes.begin(), length % 9, 1);
    bytes.push_back(2);
    expect_inflates(bytes);
  }
  EXPECT_LT(quick_deflate(std::vector<uint8_t>(100'000)).size(), 300);
}

TEST(QuickDeflate, NoiseAndVeryUnevenCountsComeBack) {
  std::mt19937 random(1);
  std::vector<uint8_t> noise(70'000);
  for (uint8_t& byte : noise) byte = static_cast<uint8_t>(random());
  expect_inflates(noise);
  // Counts that double make the deepest tree, far beyond the longest code.
  std::vector<uint8_t> uneven;
  for (uint8_t byte = 0; byte < 20; ++byte) uneven.insert(uneven.end(), size_t{1} << byte, byte);
  std::ranges::shuffle(uneven, random);
  expect_inflates(uneven);
}

}  // namespace
}  // namespace mscope
