#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "kernels/film/video.h"

namespace mscope {

/// A kind of file that ffmpeg writes.
struct Container {
  const char* ending;
  const char* encoder;        ///< Unless the user names another.
  const char* part_muxer;     ///< For the parts, which are joined without being encoded again.
  const char* muxer;          ///< For the whole film, with any options.
  const char* sound_encoder;  ///< With any options. Null when it has no sound.
  /// Its parts are lossless, because its palette is chosen from the whole film.
  bool is_gif = false;
};

/// The output must be one that ffmpeg writes.
const Container& container_of(const std::filesystem::path& output);

/// What a user may choose about the encoding.
struct EncoderChoice {
  std::string codec;  ///< Empty for the container's own.
  std::optional<int> quality;
};

/// How a film's parts are encoded.
struct Encoding {
  std::string encoder;
  std::string options;  ///< For ffmpeg, with spaces between the words.
  /// What the encoder is given, and ffmpeg's name for that. Without planes, it is sRGB's bytes.
  std::optional<kernel::VideoParameters> planes;
  std::string pixel_format;
  double bits_per_pixel = 0;  ///< In a typical zoom, for estimates.
};

/// A `depth` of 16 asks for 10 bits. Throws InputError.
Encoding encoding_for(const std::filesystem::path& output, const EncoderChoice& choice, int depth);

/// A .y4m has no tag for its colours. Its format defines them as BT.601's, and ffmpeg reads it so.
constexpr kernel::VideoParameters y4m_planes{0.299F, 0.114F, 0, 2};

/// A GIF counts in hundredths of a second, and browsers slow down frames that last only one.
constexpr int most_gif_fps = 50;

}  // namespace mscope
