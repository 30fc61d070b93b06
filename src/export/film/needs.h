#pragma once

#include "export/film/video.h"

namespace mscope {

/// What making a video takes, apart from time.
struct FilmNeeds {
  int frames = 0;
  int keyframes = 0;
  uint64_t memory = 0;      ///< In bytes, with the encoder's.
  uint64_t own_memory = 0;  ///< The part of that which this process takes.
  uint64_t file = 0;        ///< A typical size, unless the frames are not compressed.
  uint64_t disk = 0;        ///< At the fullest, when the parts are joined.
};

FilmNeeds needs_of(const VideoJob& job);

/// Throws InputError, with what to change, when the film cannot fit in this machine's memory or on
/// the output's disk.
void require_room(const VideoJob& job);

/// About how long save_video() will take, from small trials. Call it off the window's thread.
double estimate_seconds(StillRenderer& renderer, const VideoJob& job,
                        const std::stop_token& stop = {});

/// "840 kB", "35 MB" or "2.4 GB".
std::string bytes_text(uint64_t bytes);

}  // namespace mscope
