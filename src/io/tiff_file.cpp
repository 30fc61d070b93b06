#include <fmt/format.h>
#include <tiffio.h>

#include <cerrno>
#include <vector>

#include "base/files.h"
#include "io/picture_writer.h"

namespace mscope {

namespace {

class TiffWriter final : public PictureWriter {
 public:
  TiffWriter(const std::filesystem::path& path, const PictureHeader& header)
      : name_(path.string()),
        pending_(path),
        width_(header.size.width),
        channel_bytes_(header.depth / 8),
        row_(3 * channel_bytes_ * width_) {
    // The library would print its errors. They are thrown instead, with the system's cause.
    TIFFSetErrorHandler(nullptr);
    // Fewer programs read BigTIFF, so it is used only where the file could pass 4 GB.
    const bool is_big = row_.size() * header.size.height > 4'000'000'000;
    tiff_.reset(TIFFOpen(pending_.path().string().c_str(), is_big ? "w8" : "w"));
    check(tiff_ != nullptr);
    describe(header);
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

  void describe(const PictureHeader& header) {
    const auto set = [&](uint32_t tag, auto... values) {
      check(TIFFSetField(tiff_.get(), tag, values...) == 1);
    };
    set(TIFFTAG_IMAGEWIDTH, header.size.width);
    set(TIFFTAG_IMAGELENGTH, header.size.height);
    set(TIFFTAG_BITSPERSAMPLE, header.depth);
    set(TIFFTAG_SAMPLESPERPIXEL, 3);
    set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB);
    set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    set(TIFFTAG_ROWSPERSTRIP, static_cast<uint32_t>(divide_up(size_t{1} << 20, row_.size())));
    set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    set(TIFFTAG_ZIPQUALITY, 1);
    set(TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    const std::string profile = srgb_profile();
    set(TIFFTAG_ICCPROFILE, static_cast<uint32_t>(profile.size()), profile.data());
    if (!header.location_text.empty()) set(TIFFTAG_IMAGEDESCRIPTION, header.location_text.c_str());
    if (header.dpi > 0) {
      set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
      set(TIFFTAG_XRESOLUTION, static_cast<double>(header.dpi));
      set(TIFFTAG_YRESOLUTION, static_cast<double>(header.dpi));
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
  size_t width_;
  size_t channel_bytes_;
  std::vector<uint8_t> row_;
  uint32_t next_row_ = 0;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, &TIFFClose};
};

}  // namespace

std::unique_ptr<PictureWriter> make_tiff_writer(const std::filesystem::path& path,
                                                const PictureHeader& header) {
  return std::make_unique<TiffWriter>(path, header);
}

}  // namespace mscope
