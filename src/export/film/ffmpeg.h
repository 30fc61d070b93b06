#pragma once

#include <filesystem>
#include <stop_token>

#include "base/files.h"
#include "base/process.h"
#include "export/film/video.h"

namespace mscope {

// Each of these throws std::runtime_error with ffmpeg's own message, or with how to install it.

/// Checks that ffmpeg starts, and accepts this file name.
void require_ffmpeg(const std::filesystem::path& output);

/// Tries the job's encoders, on a blank frame and on the start of its sound. Throws InputError when
/// the fault may be the user's choice.
void require_encoders(const VideoJob& job);

/// Encodes one part of a job's film. The destination changes only on commit().
class PartEncoder {
 public:
  PartEncoder(const std::filesystem::path& path, const VideoJob& job, std::stop_token stop);

  /// In the job's FrameFormat.
  void write(std::string_view frame);
  void finish();
  void commit();

 private:
  std::string task_;
  std::stop_token stop_;
  FrameFormat format_;
  PendingFile pending_;
  std::unique_ptr<Process> ffmpeg_;
};

struct Clip {
  std::filesystem::path path;
  int frames = 0;
};

struct SoundTrack {
  std::filesystem::path path;  ///< May be empty.
  double start = 0;            ///< The seconds of it that are left out.
};

/// Joins what PartEncoder wrote. The sound is cut or padded with silence to the same length.
void join_clips(const std::vector<Clip>& clips, FrameRate fps, const SoundTrack& sound,
                const std::filesystem::path& output, const std::stop_token& stop);

}  // namespace mscope
