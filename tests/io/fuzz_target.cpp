// Any bytes must give either an InputError or a location that is unchanged by saving. fuzz_test.cpp
// runs this on damaged files from a fixed seed. For a coverage-guided run:
//
//   export CC=clang-19 CXX=clang++-19
//   cmake -B build-fuzz -DMANDELSCOPE_SANITIZE=address,undefined,fuzzer-no-link
//   cmake --build build-fuzz --target io_fuzzer
//   build-fuzz/io_fuzzer -max_total_time=600 A_FOLDER_OF_SAMPLE_FILES

#include <algorithm>
#include <deque>

#include "base/error.h"
#include "io/formats.h"

namespace mscope {
namespace {

/// The latest locations that survived saving. Most damage leaves the location as it was, and saving
/// it again would take most of the time and prove nothing more.
std::deque<Location> checked;

bool reads_and_saves(const std::string& bytes, const char* name) {
  std::vector<FileEntry> entries;
  try {
    entries = entries_from_bytes(bytes, name);
  } catch (const InputError&) {
    return false;
  }
  std::erase_if(entries, [](const FileEntry& entry) { return !entry.refusal.empty(); });
  for (const FileEntry& entry : entries) {
    const Location& location = entry.loaded.location;
    if (std::ranges::count(checked, location) > 0) continue;
    if (location_from_text(location_to_text(location), "saved").location != location) {
      throw std::logic_error("a location changed when it was saved");
    }
    checked.push_front(location);
    if (checked.size() > 256) checked.pop_back();
  }
  return !entries.empty();
}

}  // namespace

int count_readers_accepting(const std::string& bytes) {
  int count = 0;
  // Some formats are known only by the file's name.
  for (const char* name : {"input", "input.kfr", "input.toml", "input.map"})
    count += reads_and_saves(bytes, name) ? 1 : 0;
  return count;
}

}  // namespace mscope

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  mscope::count_readers_accepting({data, size});
  return 0;
}
