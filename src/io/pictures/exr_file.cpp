#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfIntAttribute.h>
#include <ImfOutputFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStringAttribute.h>
#include <ImfThreading.h>
#include <fmt/format.h>
#include <openexr.h>

#include <climits>
#include <optional>
#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "base/system.h"
#include "io/pictures/picture_files.h"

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

std::string exr_piece_name(size_t index) {
  return fmt::format("{}_{:05}", embedded_text_key, index);
}

class ExrWriter final : public PictureWriter {
 public:
  ExrWriter(const std::filesystem::path& path, const PictureFormat& format,
            std::string location_text)
      : stream_(path), format_(format), location_text_(std::move(location_text)) {}

  void set_limit(int64_t limit) override {
    Imf::Header header(format_.size.width, format_.size.height);
    Imf::addChromaticities(header, {});  // The default primaries are sRGB's.
    if (format_.dpi > 0) Imf::addXDensity(header, static_cast<float>(format_.dpi));
    for (const char* name : {"R", "G", "B", "NF", "T", "DEX", "DEY"})
      header.channels().insert(name, Imf::FLOAT);
    const bool wide = limit + count_bias >= UINT32_MAX - 1;
    header.channels().insert(wide ? "N0" : "N", Imf::UINT);
    if (wide) header.channels().insert("N1", Imf::UINT);
    // ffmpeg 5 cannot open a file with a longer attribute, so the text is cut into pieces.
    constexpr size_t longest_attribute = 255;
    for (size_t i = 0; i * longest_attribute < location_text_.size(); ++i) {
      header.insert(exr_piece_name(i), Imf::StringAttribute(location_text_.substr(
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

  void add_rows(const Band& rows) override {
    const size_t width = format_.size.width;
    std::vector<uint32_t> low(rows.counts.size());
    std::vector<uint32_t> high(rows.counts.size());
    for (size_t i = 0; i < rows.counts.size(); ++i) {
      const uint64_t biased = rows.counts[i] < 0 ? UINT64_MAX : rows.counts[i] + count_bias;
      low[i] = static_cast<uint32_t>(biased);
      high[i] = static_cast<uint32_t>(biased >> 32U);
    }
    const auto height = static_cast<int>(rows.counts.size() / width);
    Imf::FrameBuffer buffer;
    // The library passes over a slice whose name is not among the file's channels.
    const auto add = [&]<class T>(const char* name, const T* first, size_t stride = sizeof(float)) {
      buffer.insert(
          name, Imf::Slice::Make(std::is_integral_v<T> ? Imf::UINT : Imf::FLOAT, first,
                                 {0, exr_->currentScanLine()}, static_cast<int64_t>(width), height,
                                 stride, stride * width));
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

  void commit() override {
    exr_.reset();
    stream_.file.commit();
  }

 private:
  Stream stream_;
  PictureFormat format_;
  std::string location_text_;
  std::optional<Imf::OutputFile> exr_;
};

}  // namespace

MakePictureWriter& make_exr_writer = make_writer<ExrWriter>;

std::optional<std::string> text_in_exr(std::istream& stream, std::string_view source) {
  exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
  options.user_data = &stream;
  options.error_handler_fn = [](exr_const_context_t, exr_result_t, const char*) {};
  options.size_fn = [](exr_const_context_t, void* user_data) -> int64_t {
    return static_cast<std::istream*>(user_data)->rdbuf()->pubseekoff(0, std::ios::end,
                                                                      std::ios::in);
  };
  options.read_fn = [](exr_const_context_t, void* user_data, void* bytes, uint64_t count,
                       uint64_t offset, exr_stream_error_func_ptr_t) -> int64_t {
    std::istream& input = *static_cast<std::istream*>(user_data);
    input.clear();
    input.seekg(static_cast<std::streamoff>(offset));
    return input.read(static_cast<char*>(bytes), static_cast<std::streamsize>(count)).gcount();
  };
  exr_context_t exr = nullptr;
  const std::unique_ptr<exr_context_t, decltype(&exr_finish)> owner(&exr, &exr_finish);
  if (const exr_result_t result = exr_start_read(&exr, "picture", &options);
      result != EXR_ERR_SUCCESS) {
    throw InputError(fmt::format("{} is a damaged EXR picture ({})", source,
                                 exr_get_default_error_message(result)));
  }
  int parts = 0;
  exr_get_count(exr, &parts);
  for (int part = 0; part < parts; ++part) {
    const auto attribute = [&](const std::string& name) -> std::optional<std::string> {
      int32_t length = 0;
      const char* text = nullptr;
      if (exr_attr_get_string(exr, part, name.c_str(), &length, &text) != EXR_ERR_SUCCESS)
        return {};
      return std::string(text, length);
    };
    std::string joined;
    for (size_t i = 0; const auto piece = attribute(exr_piece_name(i)); ++i) joined += *piece;
    if (!joined.empty()) return joined;
    // Release 0.1 wrote its text whole, as the other programs do.
    for (const char* name : {embedded_text_key, "Fraktaler3", "KallesFraktaler2+", "Fractadyne"}) {
      if (auto text = attribute(name)) return text;
    }
  }
  return std::nullopt;
}

}  // namespace mscope
