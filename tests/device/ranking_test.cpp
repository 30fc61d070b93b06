#include "device/ranking.h"

#include <gmock/gmock.h>

namespace mscope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

DeviceEntry entry(const char* id, const char* name, DeviceType type) {
  return {.facts = {.id = id, .name = name, .type = type, .platform_index = 0},
          .usable = true,
          .routes = {Route::copy},
          .refused_routes = {{id, "gl-sharing", "not the display's"},
                             {id, "external-memory", "nor this"}}};
}

/// A laptop whose integrated GPU draws the display.
class Laptop : public testing::Test {
 protected:
  Laptop() {
    devices[0].facts.platform_index = -1;
    pocl.facts.driver = "Portable Computing Language";
    integrated.drives_display = true;
    integrated.routes = {Route::gl_sharing, Route::external_memory, Route::copy};
    integrated.refused_routes.clear();
  }

  std::vector<std::string> order(const DeviceRequest& requested = {}) const {
    std::vector<std::string> ids;
    for (const Choice& choice : rank_devices(devices, requested, records).choices) {
      if (ids.empty() || ids.back() != choice.device.id) ids.push_back(choice.device.id);
    }
    return ids;
  }

  std::vector<std::string> team(const DeviceRequest& requested) const {
    const Choice first = rank_devices(devices, requested, records).choices.front();
    std::vector<std::string> ids{first.device.id};
    for (const DeviceFacts& helper : first.helpers) ids.push_back(helper.id);
    return ids;
  }

  void record(const DeviceEntry& device, Route route, const char* scene, double time) {
    records.push_back({record_key(device.facts), route, scene, time});
  }

  std::vector<DeviceEntry> devices{
      entry("cpu", "Core i7", DeviceType::cpu), entry("cl:0.0", "pthread CPU", DeviceType::cpu),
      entry("cl:1.0", "Iris Xe", DeviceType::gpu), entry("cl:2.0", "GeForce RTX", DeviceType::gpu)};
  DeviceEntry& pocl = devices[1];
  DeviceEntry& integrated = devices[2];
  DeviceEntry& discrete = devices[3];
  std::vector<FrameRecord> records;
};

TEST_F(Laptop, GpusLeadAndSharingBreaksATie) {
  EXPECT_THAT(order(), ElementsAre("cl:1.0", "cl:2.0", "cpu", "cl:0.0"));
  const Ranking ranking = rank_devices(devices, {});
  EXPECT_THAT(ranking.fallbacks, IsEmpty());
  EXPECT_EQ(ranking.choices[0].route, Route::external_memory);
  EXPECT_EQ(ranking.choices[1].route, Route::gl_sharing);
  EXPECT_EQ(ranking.choices[2].route, Route::copy);
  for (const Choice& choice : ranking.choices) EXPECT_NE(choice.reason, "");
}

TEST_F(Laptop, WithNoDisplayTheFastestGpuLeads) {
  for (DeviceEntry& device : devices) device.routes.clear();
  record(integrated, Route::copy, "home", 8);
  record(discrete, Route::copy, "home", 2);
  EXPECT_THAT(order(), ElementsAre("cl:2.0", "cl:1.0", "cpu", "cl:0.0"));
}

TEST_F(Laptop, AMeasuredCopyCanBeatSharing) {
  record(integrated, Route::external_memory, "home", 8);
  record(discrete, Route::copy, "home", 2);
  EXPECT_THAT(order(), ElementsAre("cl:2.0", "cl:1.0", "cpu", "cl:0.0"));
  EXPECT_THAT(rank_devices(devices, {}, records).choices[0].reason, HasSubstr("4.0 times"));
  EXPECT_THAT(rank_devices(devices, {}, records).fallbacks, IsEmpty());
}

TEST_F(Laptop, OnlyAClearLeadOnTheSameSceneAndRouteCounts) {
  record(integrated, Route::external_memory, "home", 2.1);
  record(integrated, Route::copy, "home", 50);
  record(integrated, Route::external_memory, "deep", 900);
  record(discrete, Route::copy, "home", 2);
  record(discrete, Route::copy, "easy", 0.01);
  EXPECT_EQ(order().front(), "cl:1.0");
}

TEST_F(Laptop, ALeadInsideTheSpreadIsATie) {
  record(integrated, Route::external_memory, "home", 2.4);
  record(discrete, Route::copy, "home", 2);
  EXPECT_EQ(order().front(), "cl:2.0");
  records.back().spread = 0.4;
  EXPECT_EQ(order().front(), "cl:1.0");
}

TEST_F(Laptop, AMeasuredRouteLeadsUnlessAnotherIsNamed) {
  record(integrated, Route::external_memory, "home", 3);
  record(integrated, Route::gl_sharing, "home", 2.9);
  EXPECT_EQ(rank_devices(devices, {}, records).choices[0].route, Route::external_memory);

  record(integrated, Route::gl_sharing, "home", 1);
  record(discrete, Route::copy, "home", 2);
  const Ranking ranking = rank_devices(devices, {}, records);
  EXPECT_EQ(ranking.choices[0].device.id, "cl:1.0");
  EXPECT_EQ(ranking.choices[0].route, Route::gl_sharing);
  EXPECT_THAT(ranking.choices[0].reason, HasSubstr("3.0 times as fast as external-memory"));
  EXPECT_EQ(ranking.choices[1].route, Route::external_memory);
  EXPECT_THAT(ranking.fallbacks, IsEmpty());
  EXPECT_EQ(rank_devices(devices, {.route = Route::external_memory}, records).choices[0].route,
            Route::external_memory);
}

TEST_F(Laptop, ANewDriverInheritsNoTimes) {
  record(integrated, Route::external_memory, "home", 8);
  record(discrete, Route::copy, "home", 2);
  integrated.facts.driver_version = "2";
  EXPECT_EQ(order().front(), "cl:1.0");
}

TEST_F(Laptop, TheNativeEngineCanBeMeasuredAheadOfAGpu) {
  record(integrated, Route::external_memory, "home", 8);
  record(discrete, Route::copy, "home", 6);
  record(devices[0], Route::copy, "home", 1);
  EXPECT_THAT(order(), ElementsAre("cpu", "cl:2.0", "cl:1.0", "cl:0.0"));
}

TEST_F(Laptop, DevicesAnswerToIdsAndPartsOfNames) {
  EXPECT_EQ(order({.device = "geforce"}).front(), "cl:2.0");
  EXPECT_EQ(order({.device = "CL:0.0"}).front(), "cl:0.0");
  EXPECT_EQ(order({.device = "PoCL"}).front(), "cl:0.0");
  EXPECT_EQ(order({.device = "CPU"}).front(), "cpu");
  EXPECT_FALSE(rank_devices(devices, {.device = "cl:0"}).request_granted);
  EXPECT_FALSE(rank_devices(devices, {.device = ""}).request_granted);
}

TEST_F(Laptop, ABrokenGpuIsPassedOverWithItsReason) {
  integrated.usable = false;
  integrated.reason = "it crashed";
  for (const char* name : {"auto", "iris"}) {
    const Ranking ranking = rank_devices(devices, {.device = name});
    EXPECT_EQ(ranking.choices.front().device.id, "cl:2.0");
    EXPECT_EQ(ranking.fallbacks.front(), (Fallback{"cl:1.0", "auto", "it crashed"}));
    EXPECT_EQ(ranking.request_granted, name == std::string("auto"));
  }
}

TEST_F(Laptop, ANamedRouteComesFirst) {
  const Ranking ranking = rank_devices(devices, {.route = Route::external_memory});
  EXPECT_TRUE(ranking.request_granted);
  EXPECT_EQ(ranking.choices.front().route, Route::external_memory);
  EXPECT_THAT(ranking.fallbacks, IsEmpty());
}

TEST_F(Laptop, ANamedDeviceIsKeptWhenItsNamedRouteIsRefused) {
  const Ranking ranking = rank_devices(devices, {.device = "cpu", .route = Route::gl_sharing});
  EXPECT_FALSE(ranking.request_granted);
  EXPECT_EQ(ranking.choices.front().device.id, "cpu");
  EXPECT_THAT(ranking.fallbacks, ElementsAre(Fallback{"cpu", "gl-sharing", "not the display's"}));
}

TEST_F(Laptop, AllUsesEachPieceOfHardwareOnceAndTheFastestLeads) {
  discrete.facts.uuid = "aa";
  DeviceEntry alias = discrete;
  alias.facts.id = "cl:3.0";
  record(integrated, Route::external_memory, "home", 8);
  record(discrete, Route::copy, "home", 2);
  devices.push_back(alias);
  EXPECT_THAT(team({.device = "all"}), ElementsAre("cl:2.0", "cl:1.0", "cpu"));
}

TEST_F(Laptop, ABrokenDriverIsNoLossWhileAnotherServesTheCard) {
  integrated.facts.pci_address = "0000:00:02.0";
  DeviceEntry broken = integrated;
  broken.facts.id = "cl:3.0";
  broken.usable = false;
  devices.push_back(broken);
  EXPECT_THAT(rank_devices(devices, {}).fallbacks, IsEmpty());
}

TEST_F(Laptop, TheDisplayGpuCanBeKeptFree) {
  EXPECT_THAT(team({.device = "all", .keep_display_free = true}), ElementsAre("cl:2.0", "cpu"));
  EXPECT_THAT(order({.keep_display_free = true}), ElementsAre("cl:2.0", "cpu", "cl:0.0", "cl:1.0"));
  EXPECT_EQ(order({.device = "iris", .keep_display_free = true}).front(), "cl:1.0");
}

}  // namespace
}  // namespace mscope
