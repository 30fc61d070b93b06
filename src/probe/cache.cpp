#include "probe/cache.h"

#include <mutex>

#include "base/files.h"
#include "base/hash.h"
#include "base/system.h"
#include "probe/host/host.h"
#include "probe/wire.h"

namespace mscope {

namespace fs = std::filesystem;

namespace {

constexpr size_t max_frame_records = 200;

template <class Value>
Value load(const fs::path& path) {
  Value value;
  try {
    std::error_code error;
    if (fs::exists(path, error)) decode(read_file(path, 16 << 20), value);
  } catch (const std::runtime_error&) {
    return {};
  }
  return value;
}

template <class Value>
bool save(const fs::path& path, const Value& value) {
  try {
    fs::create_directories(path.parent_path());
    write_file_atomically(path, encode(value));
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }
}

const fs::path& findings_path() {
  static const fs::path path =
      cache_folder() / "probe" / (stable_hash(drivers_fingerprint()) + ".json");
  return path;
}

/// Removes findings older than 30 days. Each update of the program or of a driver changes the
/// file's name, so old files would pile up.
void remove_old_findings() {
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::days(30);
  std::error_code error;
  for (fs::directory_iterator file(findings_path().parent_path(), error);
       !error && file != fs::directory_iterator(); file.increment(error)) {
    if (file->last_write_time(error) < long_ago && !error) fs::remove(file->path(), error);
  }
}

fs::path records_path() { return cache_folder() / "frame-times.json"; }

std::mutex records_mutex;

/// The records are read once and kept in memory, because the window ranks devices on its main
/// thread, which must not wait for the disk.
std::vector<FrameRecord>& records() {
  static auto loaded = load<std::vector<FrameRecord>>(records_path());
  return loaded;
}

}  // namespace

Findings load_findings() { return load<Findings>(findings_path()); }

void save_findings(const Findings& findings) {
  if (save(findings_path(), findings)) remove_old_findings();
}

std::vector<FrameRecord> frame_records() {
  const std::scoped_lock lock(records_mutex);
  return records();
}

void add_frame_record(const FrameRecord& record) {
  std::unique_lock lock(records_mutex);
  std::erase_if(records(), [&](const FrameRecord& old) {
    return old.device == record.device && old.route == record.route && old.scene == record.scene;
  });
  if (records().size() >= max_frame_records) records().erase(records().begin());
  records().push_back(record);
  const std::vector<FrameRecord> all = records();
  lock.unlock();
  save(records_path(), all);
}

}  // namespace mscope
