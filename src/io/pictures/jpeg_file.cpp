#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <vector>

// This header needs <cstdio> before it.
#include <jpeglib.h>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "io/pictures/picture_files.h"

namespace mscope {

namespace {

/// A location is held in comments of this length, and a last one that may be shorter.
constexpr size_t longest_jpeg_comment = 65'533;

class JpegWriter final : public RgbWriter {
 public:
  JpegWriter(const std::filesystem::path& path, const PictureFormat& format,
             const std::string& location_text)
      : RgbWriter(format), file_(path), row_(3 * width_) {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = &file_;
    // The size has been checked, so only writing can fail.
    errors_.error_exit = [](j_common_ptr jpeg) {
      static_cast<OutputFile*>(jpeg->client_data)->fail();
    };
    jpeg_create_compress(&jpeg_);
    owner_.reset(&jpeg_);
    jpeg_stdio_dest(&jpeg_, file_.stream());
    start(format, location_text);
  }

  void commit() override {
    jpeg_finish_compress(&jpeg_);
    file_.commit();
  }

 private:
  void start(const PictureFormat& format, const std::string& text) {
    jpeg_.image_width = format.size.width;
    jpeg_.image_height = format.size.height;
    jpeg_.input_components = 3;
    jpeg_.in_color_space = JCS_RGB;
    jpeg_set_defaults(&jpeg_);
    jpeg_set_quality(&jpeg_, 95, TRUE);
    // Filaments are a pixel wide, so colour keeps the full resolution.
    jpeg_.comp_info[0].h_samp_factor = jpeg_.comp_info[0].v_samp_factor = 1;
    if (format.dpi > 0) {
      jpeg_.density_unit = 1;
      jpeg_.X_density = jpeg_.Y_density = static_cast<UINT16>(format.dpi);
    }
    jpeg_start_compress(&jpeg_, TRUE);
    const std::string profile = srgb_profile();
    jpeg_write_icc_profile(&jpeg_, reinterpret_cast<const JOCTET*>(profile.data()), profile.size());
    for (size_t at = 0; at < text.size(); at += longest_jpeg_comment) {
      jpeg_write_marker(&jpeg_, JPEG_COM, reinterpret_cast<const JOCTET*>(&text[at]),
                        std::min(longest_jpeg_comment, text.size() - at));
    }
  }

  void add_bytes(std::span<const uint8_t> pixels) override {
    for (size_t at = 0; at < pixels.size(); at += 4 * width_) {
      JSAMPROW row = row_.data();
      drop_fourth_channel<1>(&pixels[at], width_, row);
      jpeg_write_scanlines(&jpeg_, &row, 1);
    }
  }

  OutputFile file_;
  std::vector<JSAMPLE> row_;
  jpeg_error_mgr errors_{};
  jpeg_compress_struct jpeg_{};
  std::unique_ptr<jpeg_compress_struct, decltype(&jpeg_destroy_compress)> owner_{
      nullptr, &jpeg_destroy_compress};
};

}  // namespace

MakePictureWriter& make_jpeg_writer = make_writer<JpegWriter>;

std::optional<std::string> text_in_jpeg(std::istream& stream, std::string_view source) {
  // The comments come before the pixels, so only the start of a large picture is read.
  std::string start;
  for (std::array<char, 4096> block{}; stream && start.size() < 2 * max_text_bytes;)
    start.append(block.data(), stream.read(block.data(), block.size()).gcount());
  jpeg_error_mgr errors{};
  jpeg_decompress_struct jpeg{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg.client_data = &source;
  errors.output_message = [](j_common_ptr) {};
  errors.error_exit = [](j_common_ptr failed) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    failed->err->format_message(failed, message.data());
    throw InputError(fmt::format("{} is a damaged JPEG picture ({})",
                                 *static_cast<std::string_view*>(failed->client_data),
                                 message.data()));
  };
  jpeg_create_decompress(&jpeg);
  const std::unique_ptr<jpeg_decompress_struct, decltype(&jpeg_destroy_decompress)> owner(
      &jpeg, &jpeg_destroy_decompress);
  jpeg_mem_src(&jpeg, reinterpret_cast<const JOCTET*>(start.data()), start.size());
  jpeg_save_markers(&jpeg, JPEG_COM, longest_jpeg_comment);
  jpeg_read_header(&jpeg, TRUE);
  // An editor may add a comment of its own, which is shorter than any location.
  std::string longest;
  std::string text;
  for (jpeg_saved_marker_ptr comment = jpeg.marker_list; comment; comment = comment->next) {
    text.append(comment->data, comment->data + comment->data_length);
    if (comment->data_length == longest_jpeg_comment && comment->next) continue;
    if (text.size() > longest.size()) longest = text;
    text.clear();
  }
  longest.erase(longest.find_last_not_of('\0') + 1);
  return longest.empty() ? std::nullopt : std::optional(longest);
}

}  // namespace mscope
