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
#include <optional>
#include <vector>

#include "base/files.h"
#include "base/system.h"
#include "io/text_in_pictures.h"

namespace mscope {

namespace {

constexpr int64_t count_bias = 1024;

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

}  // namespace

class ExrWriter::Impl {
 public:
  Impl(const std::filesystem::path& path, const PictureHeader& picture, int64_t limit)
      : stream_(path), width_(picture.size.width) {
    Imf::Header header(picture.size.width, picture.size.height);
    Imf::addChromaticities(header, {});  // The default primaries are sRGB's.
    if (picture.dpi > 0) Imf::addXDensity(header, static_cast<float>(picture.dpi));
    for (const char* name : {"R", "G", "B", "NF", "T", "DEX", "DEY"})
      header.channels().insert(name, Imf::FLOAT);
    const bool wide = limit + count_bias >= UINT32_MAX - 1;
    header.channels().insert(wide ? "N0" : "N", Imf::UINT);
    if (wide) header.channels().insert("N1", Imf::UINT);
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

  void add_rows(const Rows& rows) {
    std::vector<uint32_t> low(rows.counts.size());
    std::vector<uint32_t> high(rows.counts.size());
    for (size_t i = 0; i < rows.counts.size(); ++i) {
      const uint64_t biased = rows.counts[i] < 0 ? UINT64_MAX : rows.counts[i] + count_bias;
      low[i] = static_cast<uint32_t>(biased);
      high[i] = static_cast<uint32_t>(biased >> 32U);
    }
    const auto height = static_cast<int>(rows.counts.size() / width_);
    Imf::FrameBuffer buffer;
    // The library passes over a slice whose name is not among the file's channels.
    const auto add = [&]<class T>(const char* name, const T* first, size_t stride = sizeof(float)) {
      buffer.insert(
          name, Imf::Slice::Make(std::is_integral_v<T> ? Imf::UINT : Imf::FLOAT, first,
                                 {0, exr_->currentScanLine()}, static_cast<int64_t>(width_), height,
                                 stride, stride * width_));
    };
    add("R", &rows.light[0].r, sizeof(Light));
    add("G", &rows.light[0].g, sizeof(Light));
    add("B", &rows.light[0].b, sizeof(Light));
    add("N", low.data());
    add("N0", low.data());
    add("N1", high.data());
    add("NF", rows.fractions.data());
    add("T", rows.angles.data());
    // Fraktaler 3 has y upward, but writes the vector's conjugate, so the signs agree.
    add("DEX", rows.distances_x.data());
    add("DEY", rows.distances_y.data());
    exr_->setFrameBuffer(buffer);
    exr_->writePixels(height);
  }

  void commit() {
    exr_.reset();
    stream_.file.commit();
  }

 private:
  Stream stream_;
  size_t width_;
  std::optional<Imf::OutputFile> exr_;
};

ExrWriter::ExrWriter(const std::filesystem::path& path, const PictureHeader& header, int64_t limit)
    : impl_(std::make_unique<Impl>(path, header, limit)) {}

ExrWriter::~ExrWriter() = default;

void ExrWriter::add_rows(const Rows& rows) { impl_->add_rows(rows); }

void ExrWriter::commit() { impl_->commit(); }

}  // namespace mscope
