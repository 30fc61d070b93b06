#include <thread>

#include "base/files.h"
#include "io/store/bookmarks.h"
#include "io/store/settings.h"
#include "tests/io/support.h"

namespace mscope {
namespace {

TEST(Store, AFileThatCannotBeReadStaysAndIsReported) {
  for (const char* contents :
       {R"({"format": 1, "loca)", R"({"format": 99})",
        R"({"format": 1, "location": "format = 'mandelscope-location'\nversion = 99"})"}) {
    const ScratchFolder folder;
    const std::filesystem::path path = folder / "1.json";
    write_file_atomically(path, contents);
    EXPECT_THAT(load_settings(path).problem.value(), testing::HasSubstr("left as it is"));
    EXPECT_EQ(load_bookmarks(folder / "").problems.size(), 1);
    EXPECT_THROW(save_settings(path, {.device = {"cpu"}}, {}), std::runtime_error);
    EXPECT_EQ(read_file(path, 1000), contents);
  }
}

/// A window that changes only its own setting, and opens files of its own.
struct SavingWindow {
  void change_and_save(const std::filesystem::path& path, int step) {
    const Settings before = settings;
    const std::string value = name + std::to_string(step);
    (name == "a" ? settings.device.device : settings.preferences.folder) = value;
    if (name == "b") settings.location.view.iterations = step + 1;
    settings.preferences.recent_files.insert(settings.preferences.recent_files.begin(), value);
    save_settings(path, settings, before);
  }

  std::string name;
  Settings settings;
};

void expect_both_kept(const std::filesystem::path& path, const SavingWindow& a,
                      const SavingWindow& b) {
  const Settings stored = load_settings(path).settings;
  EXPECT_EQ(stored.device, a.settings.device);
  EXPECT_EQ(stored.location, b.settings.location);
  EXPECT_EQ(stored.preferences.folder, b.settings.preferences.folder);
  EXPECT_THAT(stored.preferences.recent_files,
              testing::IsSupersetOf(a.settings.preferences.recent_files));
  EXPECT_THAT(stored.preferences.recent_files,
              testing::IsSupersetOf(b.settings.preferences.recent_files));
}

TEST(Store, NoOrderOfTwoWindowsSavesLosesAChange) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    const ScratchFolder folder;
    std::mt19937 random(seed);
    SavingWindow a{"a"};
    SavingWindow b{"b"};
    for (int step = 0; step < 8; ++step) {
      (random() % 2 == 0 ? a : b).change_and_save(folder / "settings.json", step);
      expect_both_kept(folder / "settings.json", a, b);
    }
  }
}

TEST(Store, TwoWindowsMaySaveAtOnce) {
  const ScratchFolder folder;
  SavingWindow a{"a"};
  SavingWindow b{"b"};
  const auto work = [&](SavingWindow& window) {
    for (int step = 0; step < 20; ++step) window.change_and_save(folder / "settings.json", step);
  };
  std::jthread other([&] { work(a); });
  work(b);
  other.join();
  expect_both_kept(folder / "settings.json", a, b);
}

}  // namespace
}  // namespace mscope
