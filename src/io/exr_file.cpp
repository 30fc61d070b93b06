#include "io/exr_file.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfIntAttribute.h>
#include <ImfOutputFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStringAttribute.h>
#include <ImfThreading.h>

#include <climits>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <optional>
#include <utility>
#include <vector>

#include "base/system.h"
#include "io/output_file.h"
#include "io/text_in_pictures.h"

namespace mscope {

namespace {

constexpr int64_t count_bias = 1024;
/// Rows are written in batches of this size, which keeps every core compressing and bounds memory.
constexpr size_t pixels_per_write = 1 << 20;

struct Texel {
  Light colour{};
  uint32_t low = UINT32_MAX;
  uint32_t high = UINT32_MAX;
  float fraction = 0;
  float distance_x = 0;
  float distance_y = 0;
};

struct Row {
  std::vector<Light> pixels;
  std::vector<int64_t> counts;
  std::vector<float> fractions;

  bool escaped(size_t x) const { return x < counts.size() && counts[x] >= 0; }
};

class Stream : public Imf::OStream {
 public:
  explicit Stream(const std::filesystem::path& path)
      : Imf::OStream(path.string().c_str()), file(path) {}

  void write(const char* bytes, int count) override {
    file.write({bytes, static_cast<size_t>(count)});
  }
  uint64_t tellp() override { return file.position(); }
  void seekp(uint64_t position) override { file.seek(position); }

  OutputFile file;
};

/// The slope of count + fraction at a pixel, from whichever of two opposite neighbours escaped.
double slope(const Row& here, size_t x, const Row& before, size_t before_x, const Row& after,
             size_t after_x) {
  const auto rise = [&](const Row& row, size_t at) {
    if (!row.escaped(at)) return 0.0;
    return static_cast<double>(row.counts[at] - here.counts[x]) + row.fractions[at] -
           here.fractions[x];
  };
  const bool both = before.escaped(before_x) && after.escaped(after_x);
  return (rise(after, after_x) - rise(before, before_x)) / (both ? 2 : 1);
}

Texel texel_at(const Row& above, const Row& row, const Row& below, size_t x) {
  Texel texel{row.pixels[x]};
  if (!row.escaped(x)) return texel;
  const auto biased = static_cast<uint64_t>(row.counts[x] + count_bias);
  texel.low = static_cast<uint32_t>(biased);
  texel.high = static_cast<uint32_t>(biased >> 32);
  texel.fraction = row.fractions[x];
  // The distance to the set is about 1 / (ln 2 * |gradient|) pixels, and points down the slope.
  const double right = slope(row, x, row, x - 1, row, x + 1);
  const double down = slope(row, x, above, x, below, x);
  if (const double norm = right * right + down * down; norm > 0) {
    texel.distance_x = static_cast<float>(-right / (std::numbers::ln2 * norm));
    texel.distance_y = static_cast<float>(down / (std::numbers::ln2 * norm));
  }
  return texel;
}

struct ChannelLayout {
  const char* name;
  Imf::PixelType type;
  size_t offset;
};

std::vector<ChannelLayout> channels_for(int64_t limit) {
  const bool wide = limit + count_bias >= UINT32_MAX - 1;
  std::vector<ChannelLayout> channels{{"R", Imf::FLOAT, offsetof(Light, r)},
                                      {"G", Imf::FLOAT, offsetof(Light, g)},
                                      {"B", Imf::FLOAT, offsetof(Light, b)},
                                      {wide ? "N0" : "N", Imf::UINT, offsetof(Texel, low)},
                                      {"NF", Imf::FLOAT, offsetof(Texel, fraction)},
                                      {"DEX", Imf::FLOAT, offsetof(Texel, distance_x)},
                                      {"DEY", Imf::FLOAT, offsetof(Texel, distance_y)}};
  if (wide) channels.push_back({"N1", Imf::UINT, offsetof(Texel, high)});
  return channels;
}

}  // namespace

class ExrWriter::Impl {
 public:
  Impl(const std::filesystem::path& path, const PictureHeader& picture, int64_t limit)
      : stream_(path), width_(picture.size.width), channels_(channels_for(limit)) {
    Imf::Header header(picture.size.width, picture.size.height);
    Imf::addChromaticities(header, {});  // The default primaries are sRGB's.
    if (picture.dpi > 0) Imf::addXDensity(header, static_cast<float>(picture.dpi));
    for (const auto& channel : channels_) header.channels().insert(channel.name, channel.type);
    // ffmpeg 5 cannot open a file with a longer attribute, so the text is cut into pieces.
    constexpr size_t longest_attribute = 255;
    for (size_t i = 0; i * longest_attribute < picture.location_text.size(); ++i) {
      header.insert(exr_piece_name(i), Imf::StringAttribute(picture.location_text.substr(
                                           i * longest_attribute, longest_attribute)));
    }
    header.insert("IterationsBias", Imf::IntAttribute(count_bias));
    // The other programs expect a limit beyond an int as text.
    if (limit + count_bias < INT_MAX - 1) {
      header.insert("Iterations", Imf::IntAttribute(static_cast<int>(limit)));
    } else {
      header.insert("Iterations", Imf::StringAttribute(std::to_string(limit)));
    }
    Imf::setGlobalThreadCount(processor_threads());
    exr_.emplace(stream_, header);
  }

  /// A row's distances need the row below it, so each row is converted when the next arrives.
  void add_row(Row below) {
    for (size_t x = 0; x < row_.counts.size(); ++x)
      texels_.push_back(texel_at(above_, row_, below, x));
    above_ = std::exchange(row_, std::move(below));
    if (texels_.size() >= pixels_per_write) write_texels();
  }

  void commit() {
    add_row({});
    write_texels();
    exr_.reset();
    stream_.file.commit();
  }

  size_t width() const { return width_; }

 private:
  void write_texels() {
    if (texels_.empty()) return;
    const auto rows = static_cast<int>(texels_.size() / width_);
    Imf::FrameBuffer buffer;
    for (const auto& [name, type, offset] : channels_) {
      buffer.insert(
          name, Imf::Slice::Make(type, reinterpret_cast<char*>(texels_.data()) + offset,
                                 {0, exr_->currentScanLine()}, static_cast<int64_t>(width_), rows,
                                 sizeof(Texel), sizeof(Texel) * width_));
    }
    exr_->setFrameBuffer(buffer);
    exr_->writePixels(rows);
    texels_.clear();
  }

  Stream stream_;
  size_t width_;
  std::vector<ChannelLayout> channels_;
  std::optional<Imf::OutputFile> exr_;
  Row above_;
  Row row_;
  std::vector<Texel> texels_;
};

ExrWriter::ExrWriter(const std::filesystem::path& path, const PictureHeader& header, int64_t limit)
    : impl_(std::make_unique<Impl>(path, header, limit)) {}

ExrWriter::~ExrWriter() = default;

void ExrWriter::add_rows(std::span<const Light> pixels, std::span<const int64_t> counts,
                         std::span<const float> fractions) {
  const size_t width = impl_->width();
  for (size_t start = 0; start < counts.size(); start += width) {
    const auto row_of = [&](auto values) {
      return std::vector(&values[start], &values[start] + width);
    };
    impl_->add_row({row_of(pixels), row_of(counts), row_of(fractions)});
  }
}

void ExrWriter::commit() { impl_->commit(); }

}  // namespace mscope
