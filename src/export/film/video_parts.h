#pragma once

#include <filesystem>
#include <string>

#include "export/film/video.h"

namespace mscope {

/// The start of a .y4m stream, and what stands before each of its frames.
std::string y4m_header(Size size, FrameRate fps);
constexpr std::string_view y4m_frame_mark = "FRAME\n";

/// The folder OUTPUT.parts: a description of the job, and a file for each finished run of frames.
/// The runs depend on the job alone, so any mix of shards and resumed jobs makes the same ones.
class VideoParts {
 public:
  /// Makes the folder, or reopens it to resume. Throws InputError when it holds another job.
  explicit VideoParts(const VideoJob& job);
  /// Opens the folder that shards have filled.
  explicit VideoParts(const std::filesystem::path& output);

  int count() const { return divide_up(frames_, frames_per_part_); }
  int part_of(int frame) const { return (frame - first_frame_) / frames_per_part_; }
  int first_frame(int part) const {
    return first_frame_ + std::min(part * frames_per_part_, frames_);
  }
  int frames_in(int part) const { return first_frame(part + 1) - first_frame(part); }
  std::filesystem::path path(int part) const;

  /// The threads of the first run that asked. Every run chooses its engine as if it had that many.
  int first_threads() const;

  /// Writes the output, then removes the folder.
  void join(const Progress& progress, const std::stop_token& stop) const;

  /// Removes a folder that has no finished part, so that it does not block a different job.
  void remove_if_empty() const;

 private:
  void require_all() const;
  void join_y4m(const Progress& progress, const std::stop_token& stop) const;
  void remove() const;

  std::filesystem::path output_;
  std::filesystem::path folder_;
  Size size_;
  FrameRate fps_;
  std::filesystem::path sound_;
  int first_frame_ = 0;
  int frames_ = 1;
  int frames_per_part_ = 1;
};

}  // namespace mscope
