#include "io/stored_json.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "base/error.h"
#include "base/files.h"

namespace mscope {

namespace {

constexpr std::uintmax_t max_bytes = 64 << 20;

std::string set_aside(const std::filesystem::path& path, std::string_view cause) {
  std::error_code error;
  std::filesystem::path aside = path.string() + ".damaged";
  for (int n = 2; std::filesystem::exists(aside, error); ++n) {
    aside = fmt::format("{}.damaged-{}", path.string(), n);
  }
  std::filesystem::rename(path, aside, error);
  return fmt::format("{} could not be read ({}). {}", path.string(), cause,
                     error ? "It could not be set aside either: " + error.message()
                           : "It was kept as " + aside.filename().string() + ".");
}

}  // namespace

std::optional<std::string> read_stored(const std::filesystem::path& path, int format,
                                       const std::function<void(const nlohmann::json&)>& read) {
  std::error_code error;
  if (!std::filesystem::exists(path, error)) return std::nullopt;
  try {
    const auto contents = nlohmann::json::parse(read_file(path, max_bytes));
    const int found = contents.at("format");
    if (found != format) {
      throw InputError(fmt::format("its format is {}, and this version reads {}", found, format));
    }
    read(contents);
    return std::nullopt;
  } catch (const nlohmann::json::parse_error& failure) {
    return set_aside(path, fmt::format("it is damaged at byte {}", failure.byte));
  } catch (const std::exception& failure) {
    return set_aside(path, failure.what());
  }
}

void write_stored(const std::filesystem::path& path, int format, nlohmann::json contents,
                  bool durable) {
  contents["format"] = format;
  std::filesystem::create_directories(path.parent_path());
  write_file_atomically(
      path, contents.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n", durable);
}

std::vector<std::filesystem::path> stored_files(const std::filesystem::path& folder,
                                                std::span<const std::string_view> endings) {
  std::vector<std::filesystem::path> files;
  std::error_code no_folder;
  for (const auto& entry : std::filesystem::directory_iterator(folder, no_folder)) {
    // A leading dot marks a file that is still being written.
    const std::filesystem::path& file = entry.path();
    if (std::ranges::count(endings, file.extension().string()) > 0 &&
        !file.filename().string().starts_with('.'))
      files.push_back(file);
  }
  std::ranges::sort(files);
  return files;
}

// A file is named by the time, so sorting the names puts the oldest first.
std::filesystem::path unused_stored_file(const std::filesystem::path& folder,
                                         std::string_view ending) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  for (auto n = std::chrono::duration_cast<std::chrono::microseconds>(now).count();; ++n) {
    std::filesystem::path file = folder / fmt::format("{:017}{}", n, ending);
    if (!std::filesystem::exists(file)) return file;
  }
}

}  // namespace mscope
