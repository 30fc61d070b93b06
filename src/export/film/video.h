#pragma once

#include <filesystem>
#include <stop_token>

#include "base/progress.h"
#include "io/formats.h"
#include "io/places/film.h"
#include "render/still_renderer.h"

namespace mscope {

/// The `index`-th of `count` shares of a video, counted from 1.
struct Shard {
  int index = 1;
  int count = 1;
};

/// The name's ending chooses .mp4, through ffmpeg, or uncompressed .y4m. The name "-" sends .y4m to
/// standard output. With .png, .jpg or .tif, each frame is a picture, and its number joins the
/// name.
struct VideoJob {
  Film film;
  /// Its sides are even, and its supersampling is on top of the keyframes' own 2 x 2.
  PictureFormat format;
  Precision precision = Precision::automatic;
  std::filesystem::path output;
  bool restart = false;  ///< Discards the parts that an earlier job left, instead of resuming.
  /// A folder that keeps the keyframes, so that other colours need no iteration. May be empty.
  std::filesystem::path keyframes;
  /// Makes only these parts, and leaves them. Shards may run at once, on hosts that share the
  /// folder.
  std::optional<Shard> shard;
};

/// The format that the output's name asks for. Throws InputError.
const Format& film_format(const std::filesystem::path& output);

/// Throws InputError for a job that cannot be done, and std::runtime_error when it needs ffmpeg and
/// there is none. Quick, and needs no device.
void validate(const VideoJob& job);

/// Makes the parts that are not yet in the folder OUTPUT.parts, joins them, and removes the folder.
/// After Cancelled or any failure the finished parts stay, and the same job resumes from them.
void save_video(StillRenderer& renderer, const VideoJob& job, const Progress& progress = {},
                const std::stop_token& stop = {});

/// The last step after all shards. Throws std::runtime_error, naming any parts that are missing.
void join_video(const std::filesystem::path& output, const Progress& progress = {},
                const std::stop_token& stop = {});

/// About how long save_video() will take, from small trials. Call it off the window's thread.
double estimate_seconds(StillRenderer& renderer, const VideoJob& job,
                        const std::stop_token& stop = {});

}  // namespace mscope
