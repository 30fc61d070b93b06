#include "device/match.h"

#include <gmock/gmock.h>

namespace mscope {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

DeviceFacts gpu(const char* id, const char* vendor, const char* name, const char* uuid = "") {
  return {.id = id,
          .name = name,
          .type = DeviceType::gpu,
          .platform_index = 0,
          .vendor = vendor,
          .uuid = uuid};
}

TEST(Match, AUuidBeatsTheDriversAnswer) {
  const DisplayFacts display{
      .vendor = "Intel", .renderer = "Mesa Intel(R) Graphics (ADL GT2)", .uuid = "aa"};
  const std::vector devices{
      gpu("arc", "Intel(R) Corporation", "Intel(R) Graphics", "bb"),
      gpu("igpu", "Intel(R) Corporation", "Intel(R) Graphics [0x46a6]", "aa")};
  const DisplayMatch match = match_display(display, devices, {"arc"});
  EXPECT_EQ(match.evidence, Evidence::identity);
  EXPECT_THAT(match.devices, ElementsAre("igpu"));
}

TEST(Match, ALuidCountsAsAUuid) {
  std::vector devices{gpu("a", "AMD", "gfx1031"), gpu("b", "AMD", "gfx1036")};
  devices[1].luid = "01";
  EXPECT_THAT(match_display({.vendor = "ATI Technologies Inc.", .luid = "01"}, devices).devices,
              ElementsAre("b"));
}

TEST(Match, TwinsAreAmbiguousUntilTheDriverAnswers) {
  const DisplayFacts display{.vendor = "ATI Technologies Inc.",
                             .renderer = "AMD Radeon HD - FirePro D500 OpenGL Engine"};
  const char* name = "AMD Radeon HD - FirePro D500 Compute Engine";
  const std::vector devices{gpu("a", "AMD", name), gpu("b", "AMD", name)};

  const DisplayMatch by_name = match_display(display, devices);
  EXPECT_EQ(by_name.evidence, Evidence::name);
  EXPECT_TRUE(by_name.ambiguous);

  const DisplayMatch answered = match_display(display, devices, {"b"});
  EXPECT_THAT(answered.devices, ElementsAre("b"));
  EXPECT_FALSE(answered.ambiguous);
}

TEST(Match, NamesMatchByWholeWordsWithoutTrademarks) {
  const std::vector devices{gpu("a", "Intel", "Intel(R) Arc(TM) A7"),
                            gpu("b", "Intel", "Intel(R) Arc(TM) A770")};
  EXPECT_THAT(
      match_display({.vendor = "Intel", .renderer = "Mesa Intel(R) Arc(tm) A770 (DG2)"}, devices)
          .devices,
      ElementsAre("b"));
}

TEST(Match, TheVendorIsTheLastResort) {
  const std::vector devices{gpu("nv", "NVIDIA Corporation", "RTX"),
                            gpu("amd", "Advanced Micro Devices, Inc.", "gfx1031")};
  const DisplayMatch match =
      match_display({.vendor = "AMD", .renderer = "AMD Radeon RX 6700 XT (navi22)"}, devices);
  EXPECT_EQ(match.evidence, Evidence::vendor);
  EXPECT_THAT(match.devices, ElementsAre("amd"));
}

TEST(Match, NoGpuDrivesASoftwareDisplayWhateverItsDriverSays) {
  const DisplayFacts display{.vendor = "Mesa/X.org",
                             .renderer = "llvmpipe (LLVM 15.0.6, 256 bits)"};
  const std::vector devices{gpu("nv", "NVIDIA Corporation", "NVIDIA H200")};
  EXPECT_TRUE(is_foreign(display, devices[0]));
  EXPECT_THAT(match_display(display, devices, {"nv"}).devices, IsEmpty());
}

TEST(Match, AProcessorDoesNotDriveItsMakersDisplay) {
  std::vector devices{gpu("cpu", "Intel", "Intel(R) Core(TM) i7")};
  devices[0].type = DeviceType::cpu;
  EXPECT_THAT(match_display({.vendor = "Intel", .renderer = "Intel Iris Pro"}, devices).devices,
              IsEmpty());
}

TEST(Match, AnotherDriversListingOfTheCardDrivesTheDisplayToo) {
  std::vector devices{gpu("rocm", "AMD", "gfx1031", "bb"), gpu("rusticl", "AMD", "Radeon", "aa")};
  devices[0].driver = "ROCm";
  devices[0].pci_address = devices[1].pci_address = "0000:03:00.0";
  const DisplayMatch match = match_display({.vendor = "AMD", .uuid = "aa"}, devices);
  EXPECT_THAT(match.devices, ElementsAre("rocm", "rusticl"));
  EXPECT_FALSE(match.ambiguous);
}

TEST(SameHardware, TwinsAndPartitionsAreDistinct) {
  EXPECT_FALSE(same_hardware(gpu("a", "AMD", "D500"), gpu("b", "AMD", "D500")));
  DeviceFacts first = gpu("a", "NVIDIA", "H100 MIG", "01");
  DeviceFacts second = gpu("b", "NVIDIA", "H100 MIG", "02");
  first.pci_address = second.pci_address = "0000:01:00.0";
  EXPECT_FALSE(same_hardware(first, second));
  second.uuid = first.uuid;
  EXPECT_TRUE(same_hardware(first, second));
}

TEST(Identity, ZerosAreNoIdentity) {
  EXPECT_EQ(identity_text(std::vector<uint8_t>{0, 0}), "");
  EXPECT_EQ(identity_text(std::vector<uint8_t>{0, 0xAB}), "00ab");
}

}  // namespace
}  // namespace mscope
