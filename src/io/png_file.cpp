// libpng compresses on one core, which takes longer than a GPU needs to render. So the writer cuts
// the rows into pieces, deflates each apart, and joins them into one zlib stream.

#include "io/png_file.h"

#include <fmt/format.h>
#include <png.h>
#include <zlib.h>

#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "base/parallel.h"
#include "io/text_in_pictures.h"

namespace mscope {

namespace {

using namespace std::string_view_literals;

constexpr size_t pixels_per_piece = 1 << 17;
constexpr size_t max_read_area = 100'000'000;

std::string big_endian(uint32_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16),
          static_cast<char>(value >> 8), static_cast<char>(value)};
}

std::string chunk(std::string_view type, std::string_view data) {
  std::string bytes = big_endian(static_cast<uint32_t>(data.size()));
  bytes.append(type).append(data);
  const auto* checked = reinterpret_cast<const Bytef*>(bytes.data()) + 4;
  return bytes += big_endian(crc32_z(0, checked, bytes.size() - 4));
}

void drop_alpha(const uint32_t* pixels, size_t count, uint8_t* bytes) {
  for (size_t x = 0; x < count; ++x)
    std::copy_n(reinterpret_cast<const uint8_t*>(pixels + x), 3, bytes + 3 * x);
}

/// The Paeth filter. Both rows have three zero bytes before them.
void filter_row(const uint8_t* __restrict row, const uint8_t* __restrict above, ptrdiff_t count,
                uint8_t* __restrict out) {
  for (ptrdiff_t i = 0; i < count; ++i) {
    const int16_t left = row[i - 3];
    const int16_t up = above[i];
    const int16_t corner = above[i - 3];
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

std::vector<uint8_t> filtered(std::span<const uint32_t> rows, const uint32_t* first_above,
                              size_t width) {
  const size_t stride = 3 * width + 1;
  std::vector<uint8_t> bytes(rows.size() / width * stride);
  std::vector<uint8_t> above(3 * width + 3);
  std::vector<uint8_t> row(above.size());
  drop_alpha(first_above, width, &above[3]);
  for (size_t y = 0; y < rows.size() / width; ++y, row.swap(above)) {
    drop_alpha(&rows[y * width], width, &row[3]);
    bytes[y * stride] = PNG_FILTER_VALUE_PAETH;
    filter_row(&row[3], &above[3], static_cast<ptrdiff_t>(3 * width), &bytes[y * stride + 1]);
  }
  return bytes;
}

/// Deflate blocks that end on a byte and leave the stream open.
std::string deflated(std::vector<uint8_t>& bytes) {
  z_stream stream{};
  if (deflateInit2(&stream, 1, Z_DEFLATED, -15, 8, Z_RLE) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, &deflateEnd);
  std::string packed(deflateBound(&stream, bytes.size()) + 16, '\0');
  stream.next_in = bytes.data();
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  if (deflate(&stream, Z_SYNC_FLUSH) != Z_OK || stream.avail_out == 0) {
    throw std::logic_error("deflate overran its own bound");
  }
  packed.resize(stream.total_out);
  return packed;
}

}  // namespace

PngWriter::PngWriter(const std::filesystem::path& path, Size size, std::string_view location_text)
    : file_(path), width_(size.width), row_above_(width_) {
  constexpr auto eight_bit_rgb = "\x08\x02\0\0\0"sv;
  constexpr auto uncompressed_and_untranslated = "\0\0\0\0\0"sv;
  file_.write(png_signature);
  file_.write(
      chunk("IHDR", (big_endian(size.width) + big_endian(size.height)).append(eight_bit_rgb)));
  file_.write(chunk("sRGB", "\0"sv));
  if (!location_text.empty()) {
    file_.write(chunk("iTXt", std::string(embedded_text_key)
                                  .append(uncompressed_and_untranslated)
                                  .append(location_text)));
  }
  file_.write(chunk("IDAT", "\x78\x01"));  // The zlib header.
}

void PngWriter::add_rows(std::span<const uint32_t> pixels) {
  struct Piece {
    std::string chunk;
    uLong checksum = 0;
    size_t raw_size = 0;
  };
  const size_t step = divide_up(pixels_per_piece, width_) * width_;
  std::vector<Piece> pieces(divide_up(pixels.size(), step));
  parallel_for(pieces.size(), [&](size_t i) {
    const auto rows = pixels.subspan(i * step, std::min(step, pixels.size() - i * step));
    auto bytes = filtered(rows, i == 0 ? row_above_.data() : rows.data() - width_, width_);
    pieces[i] = {chunk("IDAT", deflated(bytes)), adler32_z(1, bytes.data(), bytes.size()),
                 bytes.size()};
  });
  for (const Piece& piece : pieces) {
    file_.write(piece.chunk);
    checksum_ = adler32_combine(checksum_, piece.checksum, static_cast<z_off_t>(piece.raw_size));
  }
  if (!pixels.empty()) std::ranges::copy(pixels.last(width_), row_above_.begin());
}

void PngWriter::commit() {
  constexpr auto empty_last_block = "\x03\0"sv;
  file_.write(chunk("IDAT", std::string(empty_last_block) + big_endian(checksum_)));
  file_.write(chunk("IEND", ""));
  file_.commit();
}

void write_png(const std::filesystem::path& path, Size size, std::span<const uint32_t> pixels,
               std::string_view location_text) {
  if (size.area() == 0 || pixels.size() != size.area()) {
    throw std::invalid_argument("a picture's pixels do not match its size");
  }
  PngWriter writer(path, size, location_text);
  writer.add_rows(pixels);
  writer.commit();
}

Image read_png(const std::filesystem::path& path) {
  return decode_png(read_file(path, 4 * max_read_area), path.string());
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
