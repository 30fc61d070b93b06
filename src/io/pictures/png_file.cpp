// libpng compresses on one core, which takes longer than a GPU needs to render. So the writer cuts
// the rows into pieces, deflates each apart, and joins them into one zlib stream.

#include "io/pictures/png_file.h"

#include <fmt/format.h>
#include <png.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/files.h"
#include "base/parallel.h"
#include "io/pictures/picture_files.h"
#include "io/pictures/quick_deflate.h"
#include "io/values.h"

namespace mscope {

namespace {

using namespace std::string_view_literals;

constexpr size_t pixels_per_piece = 1 << 15;
constexpr size_t max_read_area = 100'000'000;

std::string chunk(std::string_view type, std::string_view data) {
  std::string bytes = big_endian(static_cast<uint32_t>(data.size()));
  bytes.append(type).append(data);
  const auto* checked = reinterpret_cast<const Bytef*>(bytes.data()) + 4;
  return bytes += big_endian(crc32_z(0, checked, bytes.size() - 4));
}

/// One row as the file holds it: three channels, each with its highest byte first.
template <size_t channel_bytes>
void pack_row(const uint8_t* pixels, size_t count, uint8_t* bytes) {
  drop_fourth_channel<channel_bytes>(pixels, count, bytes);
  if constexpr (channel_bytes == 2) {
    for (size_t i = 0; i < 3 * count; ++i) std::swap(bytes[2 * i], bytes[2 * i + 1]);
  }
}

/// The Paeth filter. Both rows have a pixel of zeros before them.
template <ptrdiff_t pixel_bytes>
void filter_row(const uint8_t* __restrict row, const uint8_t* __restrict above, ptrdiff_t count,
                uint8_t* __restrict out) {
  for (ptrdiff_t i = 0; i < count; ++i) {
    const int16_t left = row[i - pixel_bytes];
    const int16_t up = above[i];
    const int16_t corner = above[i - pixel_bytes];
    const auto size = [](int value) {
      return std::max(static_cast<int16_t>(value), static_cast<int16_t>(-value));
    };
    const int16_t to_left = size(up - corner);
    const int16_t to_up = size(left - corner);
    const int16_t to_corner = size(left + up - 2 * corner);
    const int16_t other = to_up <= to_corner ? up : corner;
    out[i] = static_cast<uint8_t>(row[i] - (to_left <= std::min(to_up, to_corner) ? left : other));
  }
}

template <size_t channel_bytes>
std::vector<uint8_t> filtered(std::span<const uint8_t> rows, const uint8_t* first_above,
                              size_t width) {
  constexpr size_t pixel_bytes = 3 * channel_bytes;
  const size_t source_stride = 4 * channel_bytes * width;
  const size_t stride = pixel_bytes * width + 1;
  std::vector<uint8_t> bytes(rows.size() / source_stride * stride);
  std::vector<uint8_t> above(pixel_bytes * (width + 1));
  std::vector<uint8_t> row(above.size());
  pack_row<channel_bytes>(first_above, width, &above[pixel_bytes]);
  for (size_t y = 0; y < rows.size() / source_stride; ++y, row.swap(above)) {
    pack_row<channel_bytes>(&rows[y * source_stride], width, &row[pixel_bytes]);
    bytes[y * stride] = PNG_FILTER_VALUE_PAETH;
    filter_row<pixel_bytes>(&row[pixel_bytes], &above[pixel_bytes],
                            static_cast<ptrdiff_t>(stride - 1), &bytes[y * stride + 1]);
  }
  return bytes;
}

class PngWriter final : public RgbWriter {
 public:
  PngWriter(const std::filesystem::path& path, const PictureFormat& format,
            const std::string& location_text)
      : RgbWriter(format),
        file_(path),
        filter_(format.depth == 8 ? filtered<1> : filtered<2>),
        row_above_(width_ * format.depth / 2) {
    constexpr auto rgb_not_interlaced = "\x02\0\0\0"sv;
    constexpr auto uncompressed_and_untranslated = "\0\0\0\0\0"sv;
    file_.write(png_signature);
    file_.write(chunk("IHDR", (big_endian(format.size.width) + big_endian(format.size.height) +
                               static_cast<char>(format.depth))
                                  .append(rgb_not_interlaced)));
    file_.write(chunk("sRGB", "\0"sv));
    if (format.dpi > 0) {
      const std::string per_metre = big_endian(std::lround(format.dpi / 0.0254));
      file_.write(chunk("pHYs", per_metre + per_metre + char{PNG_RESOLUTION_METER}));
    }
    if (!location_text.empty()) {
      file_.write(chunk("iTXt", std::string(embedded_text_key)
                                    .append(uncompressed_and_untranslated)
                                    .append(location_text)));
    }
    file_.write(chunk("IDAT", "\x78\x01"));  // The zlib header.
  }

  void commit() override {
    constexpr auto empty_last_block = "\x03\0"sv;
    file_.write(chunk("IDAT", std::string(empty_last_block) + big_endian(checksum_)));
    file_.write(chunk("IEND", ""));
    file_.commit();
  }

 private:
  void add_bytes(std::span<const uint8_t> pixels) override {
    struct Piece {
      std::string chunk;
      uLong checksum = 0;
      size_t raw_size = 0;
    };
    const size_t stride = row_above_.size();
    const size_t step = divide_up(pixels_per_piece, width_) * stride;
    std::vector<Piece> pieces(divide_up(pixels.size(), step));
    parallel_for(pieces.size(), [&](size_t i) {
      const auto rows = pixels.subspan(i * step, std::min(step, pixels.size() - i * step));
      const auto bytes = filter_(rows, i == 0 ? row_above_.data() : rows.data() - stride, width_);
      pieces[i] = {chunk("IDAT", quick_deflate(bytes)), adler32_z(1, bytes.data(), bytes.size()),
                   bytes.size()};
    });
    for (const Piece& piece : pieces) {
      file_.write(piece.chunk);
      checksum_ = adler32_combine(checksum_, piece.checksum, static_cast<z_off_t>(piece.raw_size));
    }
    if (!pixels.empty()) std::ranges::copy(pixels.last(stride), row_above_.begin());
  }

  OutputFile file_;
  decltype(&filtered<1>) filter_;
  std::vector<uint8_t> row_above_;
  uint32_t checksum_ = 1;
};

struct PngReader {
  ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }

  std::optional<std::string> text(std::string_view keyword) const {
    png_text* chunks = nullptr;
    const int count = png_get_text(png, info, &chunks, nullptr);
    for (const png_text& chunk : std::span(chunks, count)) {
      if (lower_case(chunk.key) == lower_case(keyword)) return chunk.text;
    }
    return std::nullopt;
  }

  png_struct* png;
  png_info* info = png_create_info_struct(png);
};

}  // namespace

MakePictureWriter& make_png_writer = make_writer<PngWriter>;

std::optional<std::string> text_in_png(std::istream& stream, std::string_view source) {
  const png_error_ptr refuse = [](png_struct* png, const char* cause) {
    throw InputError(fmt::format("{} is a damaged PNG picture ({})",
                                 *static_cast<std::string_view*>(png_get_error_ptr(png)), cause));
  };
  const PngReader reader{png_create_read_struct(PNG_LIBPNG_VER_STRING, &source, refuse,
                                                [](png_struct*, const char*) {})};
  const auto& [png, info] = reader;
  if (info == nullptr) throw std::bad_alloc();
  png_set_read_fn(png, &stream, [](png_struct* reading, png_byte* bytes, size_t count) {
    auto& input = *static_cast<std::istream*>(png_get_io_ptr(reading));
    if (!input.read(reinterpret_cast<char*>(bytes), static_cast<std::streamsize>(count)))
      png_error(reading, "it is cut short");
  });
  png_set_user_limits(png, max_picture_side, max_picture_side);
  png_set_chunk_malloc_max(png, max_text_bytes);
  // Damage to a text chunk is an error, and the other optional chunks are not interpreted.
  png_set_benign_errors(png, 0);
  png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT,
                              reinterpret_cast<png_const_bytep>("tEXt\0zTXt\0iTXt"), 3);
  png_read_info(png, info);
  if (!reader.text(embedded_text_key)) {
    // Some programs put the text after the pixels, which libpng must decode to get there.
    const size_t rows = size_t{png_get_image_height(png, info)} * png_set_interlace_handling(png);
    for (size_t row = 0; row < rows; ++row) png_read_row(png, nullptr, nullptr);
    png_read_end(png, info);
  }
  // Kalles Fraktaler and Fraktaler 3 store their locations as the comment, and XaoS as Metadata.
  for (const char* keyword : {embedded_text_key, "Fractadyne", "Comment", "Metadata"}) {
    if (std::optional<std::string> text = reader.text(keyword)) return text;
  }
  return std::nullopt;
}

Image decode_png(std::string_view bytes, std::string_view source) {
  png_image png{.version = PNG_IMAGE_VERSION};
  const std::unique_ptr<png_image, void (*)(png_image*)> owner(&png, &png_image_free);
  const auto refusal = [&](const char* cause) {
    return InputError(fmt::format("cannot read {}: {}", source, cause));
  };
  if (!png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()))
    throw refusal(png.message);
  Image image{{static_cast<int>(png.width), static_cast<int>(png.height)}};
  if (image.size.area() > max_read_area) throw refusal("it has too many pixels");
  image.pixels.resize(image.size.area());
  png.format = PNG_FORMAT_RGBA;
  if (!png_image_finish_read(&png, nullptr, image.pixels.data(), 0, nullptr)) {
    throw refusal(png.message);
  }
  return image;
}

}  // namespace mscope
