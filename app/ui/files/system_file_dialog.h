#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace mscope {

struct FileRequest {
  std::string title;
  std::vector<std::string> endings;  ///< The first is added to a name that has none of them.
  std::string name;                  ///< A name to save under; empty to open a file.
  /// When this throws, the message is shown beside the path, for the user to correct.
  std::function<void(const std::filesystem::path&)> use;
};

/// Shows the system's file dialog, and waits for it. The result is empty when the user cancels, and
/// absent when the system has no dialog. The dialog asks before a file is replaced. Throws
/// Cancelled.
std::optional<std::filesystem::path> ask_system_for_file(const FileRequest& request,
                                                         const std::filesystem::path& folder,
                                                         const std::stop_token& stop);

}  // namespace mscope
