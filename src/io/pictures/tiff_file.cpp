#include <fmt/format.h>
#include <tiffio.h>

#include <cerrno>
#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "io/pictures/picture_files.h"

namespace mscope {

namespace {

class TiffWriter final : public RgbWriter {
 public:
  TiffWriter(const std::filesystem::path& path, const PictureFormat& format,
             const std::string& location_text)
      : RgbWriter(format), name_(path.string()), pending_(path), row_(3 * channel_bytes_ * width_) {
    // The library would print its errors. They are thrown instead, with the system's cause.
    TIFFSetErrorHandler(nullptr);
    // Fewer programs read BigTIFF, so it is used only where the file could pass 4 GB.
    const bool is_big = row_.size() * format.size.height > 4'000'000'000;
    tiff_.reset(TIFFOpen(pending_.path().string().c_str(), is_big ? "w8" : "w"));
    check(tiff_ != nullptr);
    describe(format, location_text);
  }

  void commit() override {
    check(TIFFFlush(tiff_.get()) == 1);
    tiff_.reset();
    pending_.commit();
  }

 private:
  void check(bool succeeded) const {
    if (succeeded) return;
    const std::string cause = std::generic_category().message(errno);
    throw std::runtime_error(fmt::format("cannot write {}: {}", name_, cause));
  }

  void describe(const PictureFormat& format, const std::string& location_text) {
    const auto set = [&](uint32_t tag, auto... values) {
      check(TIFFSetField(tiff_.get(), tag, values...) == 1);
    };
    set(TIFFTAG_IMAGEWIDTH, format.size.width);
    set(TIFFTAG_IMAGELENGTH, format.size.height);
    set(TIFFTAG_BITSPERSAMPLE, format.depth);
    set(TIFFTAG_SAMPLESPERPIXEL, 3);
    set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB);
    set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    set(TIFFTAG_ROWSPERSTRIP, static_cast<uint32_t>(divide_up(size_t{1} << 20, row_.size())));
    set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    set(TIFFTAG_ZIPQUALITY, 1);
    set(TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    const std::string profile = srgb_profile();
    set(TIFFTAG_ICCPROFILE, static_cast<uint32_t>(profile.size()), profile.data());
    if (!location_text.empty()) set(TIFFTAG_IMAGEDESCRIPTION, location_text.c_str());
    if (format.dpi > 0) {
      set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
      set(TIFFTAG_XRESOLUTION, static_cast<double>(format.dpi));
      set(TIFFTAG_YRESOLUTION, static_cast<double>(format.dpi));
    }
  }

  void add_bytes(std::span<const uint8_t> pixels) override {
    const auto pack = channel_bytes_ == 1 ? drop_fourth_channel<1> : drop_fourth_channel<2>;
    for (size_t at = 0; at < pixels.size(); at += 4 * channel_bytes_ * width_) {
      pack(&pixels[at], width_, row_.data());
      check(TIFFWriteScanline(tiff_.get(), row_.data(), next_row_++, 0) == 1);
    }
  }

  std::string name_;
  PendingFile pending_;
  std::vector<uint8_t> row_;
  uint32_t next_row_ = 0;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, &TIFFClose};
};

}  // namespace

MakePictureWriter& make_tiff_writer = make_writer<TiffWriter>;

std::optional<std::string> text_in_tiff(std::istream& stream, std::string_view source) {
  const TIFFReadWriteProc read = [](thandle_t input, void* bytes, tmsize_t count) -> tmsize_t {
    return static_cast<std::istream*>(input)->rdbuf()->sgetn(static_cast<char*>(bytes), count);
  };
  const TIFFSeekProc seek = [](thandle_t input, toff_t offset, int whence) -> toff_t {
    const auto from = whence == SEEK_SET   ? std::ios::beg
                      : whence == SEEK_CUR ? std::ios::cur
                                           : std::ios::end;
    return static_cast<std::istream*>(input)->rdbuf()->pubseekoff(
        static_cast<std::streamoff>(offset), from, std::ios::in);
  };
  const TIFFSizeProc size = [](thandle_t input) -> toff_t {
    std::streambuf& bytes = *static_cast<std::istream*>(input)->rdbuf();
    const std::streampos here = bytes.pubseekoff(0, std::ios::cur, std::ios::in);
    const std::streampos end = bytes.pubseekoff(0, std::ios::end, std::ios::in);
    bytes.pubseekpos(here, std::ios::in);
    return end;
  };
  // The library would print these.
  TIFFSetErrorHandler(nullptr);
  TIFFSetWarningHandler(nullptr);
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff(
      TIFFClientOpen(
          "picture", "r", &stream, read, read, seek, [](thandle_t) { return 0; }, size, nullptr,
          nullptr),
      &TIFFClose);
  if (!tiff) throw InputError(fmt::format("{} is a damaged TIFF picture", source));
  const char* text = nullptr;
  if (TIFFGetField(tiff.get(), TIFFTAG_IMAGEDESCRIPTION, &text) != 1 || *text == '\0') return {};
  return text;
}

}  // namespace mscope
