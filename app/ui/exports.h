#pragma once

#include <list>

#include "app/ui/redraw.h"
#include "app/ui/stage.h"
#include "export/picture.h"
#include "export/video.h"

namespace mscope {

/// Pictures and videos that are being made while the user explores.
class Exports {
 public:
  struct Job {
    explicit Job(std::filesystem::path file) : output(std::move(file)), task(wake_window) {}

    std::filesystem::path output;
    Task task;
  };

  Exports(const Stage& stage, Notices& notices) : stage_(stage), notices_(notices) {}

  /// The devices for a job, in the order to try them.
  std::vector<Choice> choices() const;

  /// These throw at once for a job that cannot be done.
  void start(const PictureJob& job);
  void start(const VideoJob& job);
  /// Saves the first pane's finished picture, or else renders the same again.
  void save_shown(const std::filesystem::path& output);

  void update();
  /// Returns whether there was anything to cancel.
  bool cancel_all();

  std::list<Job> jobs;

 private:
  using Save = std::function<void(StillRenderer&, const Progress&, const std::stop_token&)>;
  void start(const std::filesystem::path& output, Save save, const char* after_cancel);

  const Stage& stage_;
  Notices& notices_;
};

}  // namespace mscope
