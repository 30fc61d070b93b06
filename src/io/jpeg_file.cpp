#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <vector>

// This header needs <cstdio> before it.
#include <jpeglib.h>

#include "base/files.h"
#include "io/picture_writer.h"
#include "io/text_in_pictures.h"

namespace mscope {

namespace {

class JpegWriter final : public PictureWriter {
 public:
  JpegWriter(const std::filesystem::path& path, const PictureHeader& header)
      : name_(path.string()), file_(path), row_(size_t{3} * header.size.width) {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = this;
    errors_.error_exit = [](j_common_ptr jpeg) {
      std::array<char, JMSG_LENGTH_MAX> message{};
      jpeg->err->format_message(jpeg, message.data());
      throw std::runtime_error(fmt::format("cannot write {}: {}",
                                           static_cast<JpegWriter*>(jpeg->client_data)->name_,
                                           message.data()));
    };
    jpeg_create_compress(&jpeg_);
    owner_.reset(&jpeg_);
    send_to_file();
    start(header);
  }

  void commit() override {
    jpeg_finish_compress(&jpeg_);
    file_.commit();
  }

 private:
  void flush(size_t bytes) {
    file_.write(std::span<const JOCTET>(buffer_).first(bytes));
    destination_.next_output_byte = buffer_.data();
    destination_.free_in_buffer = buffer_.size();
  }

  static JpegWriter& writer_of(j_compress_ptr jpeg) {
    return *static_cast<JpegWriter*>(jpeg->client_data);
  }

  void send_to_file() {
    destination_.init_destination = [](j_compress_ptr jpeg) { writer_of(jpeg).flush(0); };
    destination_.empty_output_buffer = [](j_compress_ptr jpeg) -> boolean {
      writer_of(jpeg).flush(buffer_bytes);
      return TRUE;
    };
    destination_.term_destination = [](j_compress_ptr jpeg) {
      writer_of(jpeg).flush(buffer_bytes - jpeg->dest->free_in_buffer);
    };
    jpeg_.dest = &destination_;
  }

  void start(const PictureHeader& header) {
    jpeg_.image_width = header.size.width;
    jpeg_.image_height = header.size.height;
    jpeg_.input_components = 3;
    jpeg_.in_color_space = JCS_RGB;
    jpeg_set_defaults(&jpeg_);
    jpeg_set_quality(&jpeg_, 95, TRUE);
    // Filaments are a pixel wide, so colour keeps the full resolution.
    jpeg_.comp_info[0].h_samp_factor = jpeg_.comp_info[0].v_samp_factor = 1;
    if (header.dpi > 0) {
      jpeg_.density_unit = 1;
      jpeg_.X_density = jpeg_.Y_density = static_cast<UINT16>(header.dpi);
    }
    jpeg_start_compress(&jpeg_, TRUE);
    const std::string profile = srgb_profile();
    jpeg_write_icc_profile(&jpeg_, reinterpret_cast<const JOCTET*>(profile.data()), profile.size());
    const std::string& text = header.location_text;
    for (size_t at = 0; at < text.size(); at += longest_jpeg_comment) {
      jpeg_write_marker(&jpeg_, JPEG_COM, reinterpret_cast<const JOCTET*>(&text[at]),
                        std::min(longest_jpeg_comment, text.size() - at));
    }
  }

  void add_bytes(std::span<const uint8_t> pixels) override {
    const size_t width = jpeg_.image_width;
    for (size_t at = 0; at < pixels.size(); at += 4 * width) {
      JSAMPROW row = row_.data();
      drop_fourth_channel<1>(&pixels[at], width, row);
      jpeg_write_scanlines(&jpeg_, &row, 1);
    }
  }

  static constexpr size_t buffer_bytes = 1 << 16;

  std::string name_;
  OutputFile file_;
  std::vector<JSAMPLE> row_;
  std::vector<JOCTET> buffer_ = std::vector<JOCTET>(buffer_bytes);
  jpeg_error_mgr errors_{};
  jpeg_destination_mgr destination_{};
  jpeg_compress_struct jpeg_{};
  std::unique_ptr<jpeg_compress_struct, decltype(&jpeg_destroy_compress)> owner_{
      nullptr, &jpeg_destroy_compress};
};

}  // namespace

std::unique_ptr<PictureWriter> make_jpeg_writer(const std::filesystem::path& path,
                                                const PictureHeader& header) {
  return std::make_unique<JpegWriter>(path, header);
}

}  // namespace mscope
