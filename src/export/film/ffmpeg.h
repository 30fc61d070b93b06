#pragma once

#include <filesystem>
#include <stop_token>

#include "base/files.h"
#include "base/geometry.h"
#include "base/process.h"
#include "io/places/film.h"

namespace mscope {

// Each of these throws std::runtime_error with ffmpeg's own message, or with how to install it.

/// Checks, before any frame is made, that ffmpeg starts and accepts this file name.
void require_ffmpeg(const std::filesystem::path& output);

/// Throws InputError unless ffmpeg can read sound from the file.
void require_sound(const std::filesystem::path& path);

/// Encodes 4:2:0 frames to H.264. The destination changes only on commit().
class Mp4Encoder {
 public:
  Mp4Encoder(const std::filesystem::path& path, Size size, FrameRate fps, std::stop_token stop);

  void write(std::string_view frame);
  void commit();

 private:
  std::filesystem::path path_;
  std::stop_token stop_;
  PendingFile pending_;
  std::unique_ptr<Process> ffmpeg_;
};

struct Clip {
  std::filesystem::path path;
  int frames = 0;
};

/// Joins what Mp4Encoder wrote, without encoding it again. `sound`, unless empty, is cut or padded
/// with silence to the same length.
void join_mp4(const std::vector<Clip>& clips, FrameRate fps, const std::filesystem::path& sound,
              const std::filesystem::path& output, const std::stop_token& stop);

}  // namespace mscope
