#pragma once

#include <filesystem>
#include <stop_token>

#include "base/progress.h"
#include "export/film/encodings.h"
#include "export/film/mixer/mixer.h"
#include "export/film/path/timeline.h"
#include "io/formats.h"
#include "render/still_renderer.h"

namespace mscope {

/// The `index`-th of `count` shares of a video, counted from 1.
struct Shard {
  int index = 1;
  int count = 1;
};

/// In seconds from a film's start.
struct TimeRange {
  double first = 0;
  double last = max_film_seconds;
};

/// The name's ending chooses a kind of file that ffmpeg writes, or uncompressed .y4m. The name "-"
/// sends .y4m to standard output. With .png, .jpg or .tif, each frame is a picture, and its number
/// joins the name.
struct VideoJob {
  Film film;
  /// Its sides are even, and its supersampling is on top of the keyframes' own.
  PictureFormat format;
  Precision precision = Precision::automatic;
  std::filesystem::path output = "-";
  bool restart = false;  ///< Discards the parts that an earlier job left, instead of resuming.
  /// A folder that keeps the keyframes, so that other colours need no iteration. May be empty.
  std::filesystem::path keyframes;
  /// Makes only these parts, and leaves them. Shards may run at once, on hosts that share the
  /// folder.
  std::optional<Shard> shard;
  EncoderChoice encoder;
  TimeRange range;
};

/// What the thread that makes a film's frames has spent its seconds on.
struct FilmTimes {
  double colours = 0;
  double keyframes = 0;
  double mixing = 0;
  double writing = 0;  ///< Waiting for the encoder, the disk or the pipe.
  double texels = 0;   ///< The size of all the keyframes.
};

/// The format that the output's name asks for. Throws InputError.
const Format& film_format(const std::filesystem::path& output);

/// What the job's frames are turned into. Throws InputError.
FrameFormat frame_format_of(const VideoJob& job);

/// The first frame of the job's range, and the one after its last. Throws InputError when it has
/// none.
std::pair<int, int> frames_of(const VideoJob& job, const Timeline& timeline);

/// Lowers the frame rate to the most that the output can play.
void limit_frame_rate(VideoJob& job);

/// Throws InputError for a job that cannot be done, and std::runtime_error when it needs an ffmpeg
/// or an encoder that is missing. Quick, and needs no device.
void validate(const VideoJob& job);

/// Makes the parts of a valid job that are not yet in the folder OUTPUT.parts, joins them, and
/// removes the folder. After Cancelled or any failure the finished parts stay, and the same job
/// resumes from them. A film that cannot fit in memory or on the disk is refused at once.
FilmTimes save_video(StillRenderer& renderer, const VideoJob& job, const Progress& progress = {},
                     const std::stop_token& stop = {});

/// The last step after all shards. Throws std::runtime_error, naming any parts that are missing.
void join_video(const std::filesystem::path& output, const Progress& progress = {},
                const std::stop_token& stop = {});

}  // namespace mscope
