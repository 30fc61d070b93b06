#pragma once

#include "app/ui/model/folder.h"
#include "app/ui/panels/parts.h"

namespace mscope {

/// Answers the explorer's file request.
class FileBrowser {
 public:
  /// Returns false, having drawn nothing, when there is no request.
  bool draw(Explorer& explorer);

 private:
  void enter(const FileRequest& request, const std::filesystem::path& folder);
  /// Returns whether a file was double-clicked.
  bool draw_entries(const FileRequest& request);
  /// Returns whether the request is answered.
  bool accept(const FileRequest& request, bool may_replace);

  std::optional<std::string> title_;  ///< Of the request that is open.
  std::filesystem::path folder_;
  std::vector<FolderEntry> entries_;
  std::string name_;
  std::string problem_;
  bool asks_to_replace_ = false;
  bool wants_focus_ = false;
};

}  // namespace mscope
