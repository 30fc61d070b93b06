#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/ui/widgets/notices.h"
#include "app/ui/window/background_job.h"

namespace mscope {

/// All that the user may be waiting for, and the files that came of it.
class WorkList {
 public:
  struct Work {
    std::string title;
    BackgroundJob* job = nullptr;
  };

  explicit WorkList(Notices& notices) : notices_(notices) {}

  /// Lists the job whenever it runs, until forget().
  void watch(std::string title, BackgroundJob& job) {
    watched_.push_back({std::move(title), &job});
  }
  void forget(const BackgroundJob& job);
  /// Tells the user of a finished file, and keeps a way to it.
  void note_saved(const std::filesystem::path& file, const std::string& remark = {});

  std::vector<Work> running() const;
  void update();
  void draw();

 private:
  void open_in_desktop(const std::filesystem::path& path);

  Notices& notices_;
  std::vector<Work> watched_;
  std::vector<std::filesystem::path> saved_;  ///< The newest first.
  BackgroundJob opener_;
};

}  // namespace mscope
