#include "io/text_in_pictures.h"

#include <fmt/format.h>
#include <openexr.h>
#include <png.h>
#include <tiffio.h>

#include <array>
#include <csetjmp>
#include <cstdio>
#include <memory>
#include <span>

// This header needs <cstdio> before it.
#include <jpeglib.h>

#include "base/error.h"
#include "io/text.h"

namespace mscope {

namespace {

class PngTextReader {
 public:
  PngTextReader() = default;
  PngTextReader(const PngTextReader&) = delete;
  PngTextReader& operator=(const PngTextReader&) = delete;
  ~PngTextReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  /// Returns false, with the cause in `error`, when the file is damaged. libpng reports that by a
  /// longjmp to here, so no function in between may hold an object that has a destructor.
  bool read(std::istream& stream) {
    if (info_ == nullptr) throw std::bad_alloc();
    if (setjmp(png_jmpbuf(png_)) != 0) return false;
    png_set_read_fn(png_, &stream, read_bytes);
    png_set_user_limits(png_, max_picture_side, max_picture_side);
    png_set_chunk_malloc_max(png_, max_text_bytes);
    // Damage to a text chunk is an error, and the other optional chunks are not interpreted.
    png_set_benign_errors(png_, 0);
    png_set_crc_action(png_, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_AS_DEFAULT,
                                reinterpret_cast<png_const_bytep>("tEXt\0zTXt\0iTXt"), 3);
    png_read_info(png_, info_);
    if (text(embedded_text_key)) return true;
    // Some programs put the text after the pixels, which libpng must decode to get there.
    const size_t rows =
        size_t{png_get_image_height(png_, info_)} * png_set_interlace_handling(png_);
    for (size_t row = 0; row < rows; ++row) png_read_row(png_, nullptr, nullptr);
    png_read_end(png_, info_);
    return true;
  }

  std::optional<std::string> text(std::string_view keyword) const {
    png_text* chunks = nullptr;
    const int count = png_get_text(png_, info_, &chunks, nullptr);
    for (const png_text& chunk : std::span(chunks, count)) {
      if (lower_case(chunk.key) == lower_case(keyword)) return chunk.text;
    }
    return std::nullopt;
  }

  std::string error;

 private:
  static void read_bytes(png_struct* png, png_byte* bytes, size_t count) {
    auto& stream = *static_cast<std::istream*>(png_get_io_ptr(png));
    if (!stream.read(reinterpret_cast<char*>(bytes), static_cast<std::streamsize>(count))) {
      png_error(png, "it is cut short");
    }
  }

  static void fail(png_struct* png, const char* message) {
    *static_cast<std::string*>(png_get_error_ptr(png)) = message;
    png_longjmp(png, 1);
  }

  png_struct* png_ =
      png_create_read_struct(PNG_LIBPNG_VER_STRING, &error, fail, [](png_struct*, const char*) {});
  png_info* info_ = png_create_info_struct(png_);
};

std::optional<std::string> text_in_png(std::istream& stream, std::string_view source) {
  PngTextReader reader;
  if (!reader.read(stream)) {
    throw InputError(fmt::format("{} is a damaged PNG picture ({})", source, reader.error));
  }
  // Kalles Fraktaler and Fraktaler 3 store their locations as the comment.
  for (const char* keyword : {embedded_text_key, "Fractadyne", "Comment"}) {
    if (std::optional<std::string> text = reader.text(keyword)) return text;
  }
  return std::nullopt;
}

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
    for (const char* name : {embedded_text_key, "Fraktaler3", "KallesFraktaler2+", "Fractadyne"}) {
      if (auto text = attribute(name)) return text;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string exr_piece_name(size_t index) {
  return fmt::format("{}_{:05}", embedded_text_key, index);
}

std::optional<std::string> embedded_text(std::istream& stream, std::string_view source) {
  using namespace std::string_view_literals;
  constexpr std::pair<std::string_view, decltype(&text_in_png)> readers[]{
      {png_signature, text_in_png},   {"\x76\x2F\x31\x01", text_in_exr},
      {"\xFF\xD8\xFF", text_in_jpeg}, {"II*\0"sv, text_in_tiff},
      {"MM\0*"sv, text_in_tiff},      {"II+\0"sv, text_in_tiff},
      {"MM\0+"sv, text_in_tiff}};
  std::string start(png_signature.size(), '\0');
  if (!stream.read(start.data(), std::ssize(start))) return {};
  for (const auto& [signature, read] : readers) {
    if (!start.starts_with(signature)) continue;
    stream.seekg(0);
    if (auto text = read(stream, source)) return text;
    throw InputError(fmt::format(
        "{} is a picture with no location in it; editors and web sites remove them", source));
  }
  return {};
}

}  // namespace mscope
