#include "export/film/encodings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"

namespace mscope {

namespace {

// clang-format off
constexpr std::array containers{
    Container{".mp4", "libx264", "mp4", "mp4 -movflags +faststart", "aac -b:a 256k"},
    Container{".mov", "prores_ks", "mov", "mov", "pcm_s16le"},
    Container{".mkv", "libx265", "matroska", "matroska", "aac -b:a 256k"},
    Container{".webm", "libvpx-vp9", "webm", "webm", "libopus -b:a 192k"},
    Container{".gif", "ffv1", "nut", "gif -loop 0", nullptr, true},
};

struct Encoder {
  std::string_view name;  ///< It stands for every name that has it as a part.
  const char* options;
  const char* quality_options;  ///< With {0} for the quality. Null when it has none.
  int quality;
  int most_quality;
  double bits_per_pixel = 0.6;
  int least_bits = 8;
  int chroma_rows = 2;
};

// An encoder's output may depend on its number of threads, which must not follow the host's.
constexpr std::array encoders{
    Encoder{"libx264", "-preset fast -threads 12", "-crf {0}", 18, 51},
    Encoder{"libx265", "-preset fast -x265-params pools=12:frame-threads=3:info=0:log-level=error",
            "-crf {0}", 18, 51, 0.5, 10},
    Encoder{"libvpx", "-cpu-used 4 -row-mt 1 -threads 12", "-crf {0} -b:v 200M", 24, 63},
    Encoder{"libaom", "-cpu-used 6 -row-mt 1 -threads 12", "-crf {0} -b:v 0", 24, 63},
    Encoder{"libsvtav1", "-preset 8", "-crf {0}", 24, 63},
    Encoder{"librav1e", "-speed 8", "-qp {0}", 70, 255},
    Encoder{"prores_videotoolbox", "-profile:v 3", nullptr, 0, 0, 3.6, 10, 1},
    Encoder{"prores", "-profile:v 3 -vendor apl0", nullptr, 0, 0, 3.6, 10, 1},
    Encoder{"ffv1", "-level 3 -slices 12", nullptr, 0, 0, 6},
    Encoder{"_nvenc", "", "-rc vbr -cq {0} -b:v 0", 20, 51},
    Encoder{"_qsv", "", "-global_quality {0}", 20, 51},
    Encoder{"_amf", "", "-rc cqp -qp_i {0} -qp_p {0}", 20, 51},
    Encoder{"_vaapi", "-init_hw_device vaapi -vf format=nv12|p010,hwupload", "-global_quality {0}", 20, 255},
    Encoder{"_videotoolbox", "", "-q:v {0}", 70, 100},
    Encoder{"", "", "-q:v {0}", 2, 255, 1},
};
// clang-format on

}  // namespace

const Container& container_of(const std::filesystem::path& output) {
  return containers.at(std::ranges::find(containers, extension_of(output), &Container::ending) -
                       containers.begin());
}

Encoding encoding_for(const std::filesystem::path& output, const EncoderChoice& choice, int depth) {
  const Container& container = container_of(output);
  if (container.is_gif && (!choice.codec.empty() || choice.quality))
    throw InputError("a GIF has one encoder, so it takes neither --codec nor --quality");
  const std::string name = choice.codec.empty() ? container.encoder : choice.codec;
  // The name becomes a word of ffmpeg's command.
  if (name == "copy" || name.starts_with('-') ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") != std::string::npos) {
    throw InputError(
        fmt::format("--codec {} must be a name that `ffmpeg -encoders` lists", in_quotes(name)));
  }
  const Encoder& encoder = *std::ranges::find_if(
      encoders, [&](const Encoder& row) { return name.find(row.name) != std::string::npos; });
  Encoding encoding{name, encoder.options, {}, "rgb0", encoder.bits_per_pixel};
  if (choice.quality && encoder.quality_options == nullptr)
    throw InputError(fmt::format("--quality would change nothing: {} has one quality", name));
  if (choice.quality > encoder.most_quality)
    throw InputError(
        fmt::format("--quality must be from 0 to {} for {}", encoder.most_quality, name));
  if (encoder.quality_options != nullptr) {
    encoding.options += " " + fmt::format(fmt::runtime(encoder.quality_options),
                                          choice.quality.value_or(encoder.quality));
  }
  // Apple's players take HEVC only under this tag.
  if ((name == "libx265" || name.starts_with("hevc")) && container.muxer != std::string("matroska"))
    encoding.options += " -tag:v hvc1";
  if (container.is_gif) return encoding;
  const bool is_deep = depth > 8 || encoder.least_bits > 8;
  encoding.planes = {0.2126F, 0.0722F, is_deep ? 2 : 0, encoder.chroma_rows};
  encoding.pixel_format =
      fmt::format("yuv42{}p{}", encoder.chroma_rows == 1 ? 2 : 0, is_deep ? "10le" : "");
  return encoding;
}

}  // namespace mscope
