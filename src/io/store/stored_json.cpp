#include "io/store/stored_json.h"

#include <fmt/format.h>

#include "base/files.h"
#include "io/json.h"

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

std::optional<std::string> read_stored(const std::filesystem::path& path,
                                       const std::function<void(nlohmann::json&)>& read) {
  std::error_code error;
  if (!std::filesystem::exists(path, error)) return std::nullopt;
  try {
    auto contents = nlohmann::json::parse(read_file(path, max_bytes));
    read(contents);
    return std::nullopt;
  } catch (const nlohmann::json::parse_error& failure) {
    return set_aside(path, fmt::format("it is damaged at byte {}", failure.byte));
  } catch (const std::exception& failure) {
    return set_aside(path, failure.what());
  }
}

void write_stored(const std::filesystem::path& path, const nlohmann::json& contents, bool durable) {
  std::filesystem::create_directories(path.parent_path());
  write_file_atomically(path, json_text(contents, 1), durable);
}

}  // namespace mscope
