// A file is a run of pieces, each a 32-bit length and a zlib stream. A piece holds a part of the
// channel with its values' bytes sorted by significance, which makes long runs of the high ones.

#include "io/pictures/escape_data_file.h"

#include <fmt/format.h>
#include <zlib.h>

#include <atomic>
#include <fstream>

#include "base/files.h"
#include "base/parallel.h"

namespace mscope {

namespace {

constexpr size_t values_per_piece = 1 << 18;

template <class T>
std::span<T> piece_of(std::span<T> values, size_t index) {
  const size_t first = index * values_per_piece;
  return values.subspan(first, std::min(values_per_piece, values.size() - first));
}

void transpose_bytes(const Bytef* from, size_t rows, size_t columns, Bytef* to) {
  for (size_t row = 0; row < rows; ++row) {
    for (size_t column = 0; column < columns; ++column) {
      to[column * rows + row] = from[row * columns + column];
    }
  }
}

template <class T>
std::vector<Bytef> packed_piece(std::span<const T> values) {
  std::vector<Bytef> sorted(values.size_bytes());
  transpose_bytes(reinterpret_cast<const Bytef*>(values.data()), values.size(), sizeof(T),
                  sorted.data());
  uLongf length = compressBound(sorted.size());
  std::vector<Bytef> packed(length);
  if (compress2(packed.data(), &length, sorted.data(), sorted.size(), 1) != Z_OK) {
    throw std::bad_alloc();
  }
  packed.resize(length);
  return packed;
}

template <class T>
bool unpack_piece(const std::vector<Bytef>& packed, std::span<T> values) {
  std::vector<Bytef> sorted(values.size_bytes());
  uLongf length = sorted.size();
  const int result = uncompress(sorted.data(), &length, packed.data(), packed.size());
  transpose_bytes(sorted.data(), sizeof(T), values.size(), reinterpret_cast<Bytef*>(values.data()));
  return result == Z_OK && length == sorted.size();
}

template <class>
using ChannelEnding = std::string;

Channels<ChannelEnding> channel_endings(const Traces& traces) {
#define CHANNEL_ENDING(type, name, pending) "." #name,
  Channels<ChannelEnding> endings{FOR_EACH_CHANNEL(CHANNEL_ENDING)};
#undef CHANNEL_ENDING
  endings.patterns = fmt::format(".{}", pattern_names.at(static_cast<size_t>(traces.pattern)));
  if (traces.pattern == Pattern::stripes) endings.patterns += std::to_string(traces.stripes);
  return endings;
}

}  // namespace

void save_escape_data(const std::filesystem::path& stem, const EscapeData& data) {
  std::vector<std::vector<Bytef>> pieces(divide_up(data.size.area(), values_per_piece));
  const auto save_channel = [&](const auto& values, const std::string& ending) {
    OutputFile file(std::filesystem::path(stem) += ending);
    parallel_for(pieces.size(),
                 [&](size_t i) { pieces[i] = packed_piece(piece_of(std::span(values), i)); });
    for (const std::vector<Bytef>& piece : pieces) {
      const auto length = static_cast<uint32_t>(piece.size());
      file.write(std::span(&length, 1));
      file.write(std::span(piece));
    }
    file.commit();
  };
  for_each_channel(save_channel, data, channel_endings(data.traces));
}

bool load_escape_data(const std::filesystem::path& stem, EscapeData& data) {
  std::vector<std::vector<Bytef>> pieces(divide_up(data.size.area(), values_per_piece));
  std::atomic<bool> whole = true;
  const auto load_channel = [&]<class T>(std::vector<T>& values, const std::string& ending) {
    std::ifstream file(std::filesystem::path(stem) += ending, std::ios::binary);
    for (std::vector<Bytef>& piece : pieces) {
      uint32_t length = 0;
      file.read(reinterpret_cast<char*>(&length), sizeof length);
      piece.resize(std::min<size_t>(length, 2 * values_per_piece * sizeof(T)));
      if (!file.read(reinterpret_cast<char*>(piece.data()), std::ssize(piece))) whole = false;
    }
    parallel_for(pieces.size(), [&](size_t i) {
      if (whole && !unpack_piece(pieces[i], piece_of(std::span(values), i))) whole = false;
    });
  };
  for_each_channel(load_channel, data, channel_endings(data.traces));
  return whole;
}

}  // namespace mscope
