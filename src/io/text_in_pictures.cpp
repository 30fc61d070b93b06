#include "io/text_in_pictures.h"

#include <fmt/format.h>
#include <openexr.h>
#include <png.h>

#include <csetjmp>
#include <memory>
#include <span>

#include "base/error.h"
#include "io/text.h"

namespace mscope {

namespace {

constexpr std::string_view exr_signature = "\x76\x2F\x31\x01";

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
  std::string start(png_signature.size(), '\0');
  if (!stream.read(start.data(), std::ssize(start))) return {};
  if (start.starts_with("\xFF\xD8\xFF")) {
    throw InputError(
        fmt::format("{} is a JPEG picture; locations are read from PNG and EXR pictures", source));
  }
  if (start != png_signature && !start.starts_with(exr_signature)) return {};
  stream.seekg(0);
  auto text = start == png_signature ? text_in_png(stream, source) : text_in_exr(stream, source);
  if (text) return text;
  throw InputError(fmt::format(
      "{} is a picture with no location in it; editors and web sites remove them", source));
}

}  // namespace mscope
