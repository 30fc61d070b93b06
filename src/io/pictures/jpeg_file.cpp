#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <vector>

// This header needs <cstdio> before it.
#include <jpeglib.h>

#include "base/error.h"
#include "base/files.h"
#include "io/pictures/picture_files.h"

namespace mscope {

namespace {

/// A location is held in comments of this length, and a last one that may be shorter.
constexpr size_t longest_jpeg_comment = 65'533;

class JpegWriter final : public RgbWriter {
 public:
  JpegWriter(const std::filesystem::path& path, const PictureFormat& format,
             const std::string& location_text)
      : RgbWriter(format), name_(path.string()), file_(path), row_(size_t{3} * format.size.width) {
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
    start(format, location_text);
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

/// Feeds libjpeg from a stream, so that only the start of a large picture is read.
struct JpegSource : jpeg_source_mgr {
  JpegSource(std::istream& input, std::string_view name)
      : jpeg_source_mgr{}, stream(input), source(name) {
    init_source = term_source = [](j_decompress_ptr) {};
    resync_to_restart = jpeg_resync_to_restart;
    fill_input_buffer = [](j_decompress_ptr jpeg) -> boolean {
      auto& self = *static_cast<JpegSource*>(jpeg->client_data);
      self.next_input_byte = self.buffer.data();
      self.bytes_in_buffer =
          self.stream.read(reinterpret_cast<char*>(self.buffer.data()), std::ssize(self.buffer))
              .gcount();
      if (self.bytes_in_buffer == 0) self.fail("it is cut short");
      return TRUE;
    };
    skip_input_data = [](j_decompress_ptr jpeg, long count) {
      auto& self = *static_cast<JpegSource*>(jpeg->client_data);
      const long buffered = std::clamp(count, 0L, static_cast<long>(self.bytes_in_buffer));
      self.next_input_byte += buffered;
      self.bytes_in_buffer -= buffered;
      if (count > buffered) self.stream.ignore(count - buffered);
    };
  }

  [[noreturn]] void fail(const char* cause) const {
    throw InputError(fmt::format("{} is a damaged JPEG picture ({})", source, cause));
  }

  std::istream& stream;
  std::string_view source;
  std::array<JOCTET, 4096> buffer{};
};

}  // namespace

std::unique_ptr<PictureWriter> make_jpeg_writer(const std::filesystem::path& path,
                                                const PictureFormat& format,
                                                const std::string& location_text) {
  return std::make_unique<JpegWriter>(path, format, location_text);
}

std::optional<std::string> text_in_jpeg(std::istream& stream, std::string_view source) {
  JpegSource input(stream, source);
  jpeg_error_mgr errors{};
  jpeg_decompress_struct jpeg{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg.client_data = &input;
  errors.output_message = [](j_common_ptr) {};
  errors.error_exit = [](j_common_ptr failed) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    failed->err->format_message(failed, message.data());
    static_cast<JpegSource*>(failed->client_data)->fail(message.data());
  };
  jpeg_create_decompress(&jpeg);
  const std::unique_ptr<jpeg_decompress_struct, decltype(&jpeg_destroy_decompress)> owner(
      &jpeg, &jpeg_destroy_decompress);
  jpeg.src = &input;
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
