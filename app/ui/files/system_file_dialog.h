#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace mscope {

struct SystemDialogRequest {
  std::string title;
  std::vector<std::string> endings;
  std::filesystem::path folder;
  std::string name;  ///< A name to save under; empty to open a file.
};

/// Shows the system's file dialog, and waits for it. The result is empty when the user cancels, and
/// absent when the system has no dialog. The dialog asks before a file is replaced. Throws
/// Cancelled.
std::optional<std::filesystem::path> ask_system_for_file(const SystemDialogRequest& request,
                                                         const std::stop_token& stop);

}  // namespace mscope
