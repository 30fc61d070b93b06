#pragma once

#include <list>

#include "app/ui/frame/work_list.h"
#include "app/ui/picture/pane.h"
#include "export/film/video.h"
#include "export/picture/picture.h"

namespace mscope {

/// Pictures and videos that are being made in the background while the user explores.
class Exports {
 public:
  Exports(const DeviceSelector& devices, WorkList& work, Notices& notices)
      : devices_(devices), work_(work), notices_(notices) {}

  /// These throw at once when the job is invalid.
  void start(const PictureJob& job);
  void start(VideoJob job);
  /// Saves the pane's picture. One that is unfinished, or that needs more than colours, is rendered
  /// again.
  void save_pane(const Pane& pane, const std::filesystem::path& output);

  void update();
  size_t count() const { return running_.size(); }

  /// Names each unfinished file on a line of its own.
  void draw_unfinished() const;

 private:
  struct Export {
    std::filesystem::path output;
    std::string description;  ///< The job as JSON, from which a restarted window resumes it.
    BackgroundJob job;
  };

  using Save = std::function<void(StillRenderer&, const Progress&, const std::stop_token&)>;
  template <class Job>
  void start(const Job& job, const char* after_cancel, Save save);
  void remember_running() const;
  void resume_remembered();

  const DeviceSelector& devices_;
  WorkList& work_;
  Notices& notices_;
  std::list<Export> running_;
  bool resumed_ = false;
};

}  // namespace mscope
