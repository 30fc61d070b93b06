// One block with Huffman codes of its own, as RFC 1951 describes.
#include "io/pictures/quick_deflate.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <queue>
#include <vector>

namespace mscope {

namespace {

static_assert(std::endian::native == std::endian::little, "bits are written a word at a time");

constexpr size_t end_of_block = 256;
constexpr size_t deflate_symbols = 286;
constexpr size_t longest_run = 258;
/// Four codes then fit in a word, behind the bits that are left of the last byte.
constexpr unsigned longest_code = 14;

using SymbolCounts = std::array<uint64_t, deflate_symbols>;

struct Bits {
  uint32_t value = 0;
  uint32_t count = 0;
};

class BitWriter {
 public:
  /// It writes up to a word beyond its last byte.
  explicit BitWriter(char* out) : out_(out) {}

  /// At most 56 bits may be added between flushes.
  void add(Bits bits) {
    word_ |= uint64_t{bits.value} << count_;
    count_ += bits.count;
  }
  void flush() {
    std::memcpy(out_, &word_, sizeof word_);
    out_ += count_ / 8;
    word_ >>= count_ / 8 * 8;
    count_ %= 8;
  }
  void put(Bits bits) {
    add(bits);
    flush();
  }
  void fill_byte() { put({0, (8 - count_) % 8}); }
  char* end() const { return out_; }

 private:
  char* out_;
  uint64_t word_ = 0;
  uint32_t count_ = 0;
};

/// Deflate sends a Huffman code with its highest bit first.
Bits huffman_bits(uint32_t code, uint32_t length) {
  Bits bits{0, length};
  for (uint32_t i = 0; i < length; ++i) bits.value |= (code >> i & 1U) << (length - 1 - i);
  return bits;
}

/// A symbol that never occurs gets 0. At least two must occur.
std::array<uint32_t, deflate_symbols> code_lengths(SymbolCounts counts) {
  for (;;) {
    using Node = std::pair<uint64_t, size_t>;
    std::priority_queue<Node, std::vector<Node>, std::greater<>> rarest;
    for (size_t symbol = 0; symbol < counts.size(); ++symbol) {
      if (counts[symbol] > 0) rarest.emplace(counts[symbol], symbol);
    }
    std::array<size_t, 2 * deflate_symbols> parents{};
    size_t nodes = deflate_symbols;
    for (; rarest.size() > 1; ++nodes) {
      uint64_t sum = 0;
      for (int child = 0; child < 2; ++child, rarest.pop()) {
        sum += rarest.top().first;
        parents[rarest.top().second] = nodes;
      }
      rarest.emplace(sum, nodes);
    }
    std::array<uint32_t, 2 * deflate_symbols> depths{};
    while (nodes-- > 0) depths[nodes] = parents[nodes] != 0 ? depths[parents[nodes]] + 1 : 0;
    if (std::ranges::max(depths) <= longest_code) {
      std::array<uint32_t, deflate_symbols> lengths{};
      std::copy_n(depths.begin(), lengths.size(), lengths.begin());
      return lengths;
    }
    // Evening the counts out makes the tree shallower.
    for (uint64_t& count : counts) count = (count + 3) / 4;
  }
}

std::array<Bits, deflate_symbols> codes_for(const SymbolCounts& counts) {
  const auto lengths = code_lengths(counts);
  std::array<Bits, deflate_symbols> codes{};
  for (uint32_t length = 1, next = 0; length <= longest_code; ++length, next *= 2) {
    for (size_t symbol = 0; symbol < codes.size(); ++symbol) {
      if (lengths[symbol] == length) codes[symbol] = huffman_bits(next++, length);
    }
  }
  return codes;
}

/// The symbol for a run's length, and the bits that follow it.
std::pair<size_t, Bits> run_symbol(size_t length) {
  if (length == longest_run) return {deflate_symbols - 1, {}};
  const auto above = static_cast<uint32_t>(length - 3);
  const auto extra =
      static_cast<uint32_t>(std::max(static_cast<int>(std::bit_width(above)), 3) - 3);
  return {end_of_block + 1 + size_t{4} * extra + (above >> extra),
          {above & ((1U << extra) - 1), extra}};
}

/// Calls word(first) for eight literals, literal(byte) for one, and run(length) for repeats of the
/// byte before.
template <class Word, class Literal, class Run>
void cut_into_symbols(std::span<const uint8_t> bytes, const Word& word, const Literal& literal,
                      const Run& run) {
  const uint8_t* at = bytes.data();
  const uint8_t* const end = at + bytes.size();
  const auto repeats = [&](const uint8_t* from) { return std::memcmp(from, from - 1, 8) == 0; };
  literal(*at++);
  while (end - at >= 8) {
    if (!repeats(at)) {
      word(at);
      at += 8;
      continue;
    }
    const size_t most = std::min<size_t>(end - at, longest_run);
    size_t length = 8;
    while (length + 8 <= most && repeats(at + length)) length += 8;
    while (length < most && at[length] == at[0]) ++length;
    run(length);
    at += length;
  }
  while (at < end) literal(*at++);
}

SymbolCounts count_symbols(std::span<const uint8_t> bytes) {
  // With one table, each count of a common byte would wait for the one before.
  std::array<SymbolCounts, 4> tables{};
  SymbolCounts& counts = tables[0];
  cut_into_symbols(
      bytes,
      [&](const uint8_t* word) {
        for (size_t i = 0; i < 8; ++i) ++tables[i % 4][word[i]];
      },
      [&](uint8_t byte) { ++counts[byte]; },
      [&](size_t length) { ++counts[run_symbol(length).first]; });
  for (size_t i = 0; i < counts.size(); ++i)
    counts[i] += tables[1][i] + tables[2][i] + tables[3][i];
  counts[end_of_block] = 1;
  return counts;
}

void put_block_header(BitWriter& out, const std::array<Bits, deflate_symbols>& codes) {
  out.put({0b100, 3});  // It is not the last block, and has its own codes.
  out.put({deflate_symbols - 257, 5});
  out.put({2 - 1, 5});  // Only the first distance is used, but a whole code needs two.
  // The lengths of the codes are sent in four bits each, and the three symbols for repeats get
  // none.
  out.put({19 - 4, 4});
  for (int symbol = 0; symbol < 19; ++symbol) out.put({symbol < 3 ? 0U : 4U, 3});
  for (const Bits& code : codes) out.put(huffman_bits(code.count, 4));
  for (int distance = 0; distance < 2; ++distance) out.put(huffman_bits(1, 4));
}

}  // namespace

std::string quick_deflate(std::span<const uint8_t> bytes) {
  if (bytes.empty()) return {};
  const SymbolCounts counts = count_symbols(bytes);
  const auto codes = codes_for(counts);
  size_t most_bits = 0;
  for (size_t symbol = 0; symbol < codes.size(); ++symbol)
    most_bits += counts[symbol] * (codes[symbol].count + (symbol > end_of_block ? 6 : 0));
  constexpr size_t header_and_end = 200;
  std::string packed(most_bits / 8 + header_and_end, '\0');

  BitWriter out(packed.data());
  put_block_header(out, codes);
  cut_into_symbols(
      bytes,
      [&](const uint8_t* word) {
        for (size_t i = 0; i < 8; ++i) {
          out.add(codes[word[i]]);
          if (i % 4 == 3) out.flush();
        }
      },
      [&](uint8_t byte) { out.put(codes[byte]); },
      [&](size_t length) {
        const auto [symbol, extra] = run_symbol(length);
        out.add(codes[symbol]);
        out.put({extra.value, extra.count + 1});  // The last bit is the distance's code, 0.
      });
  out.put(codes[end_of_block]);
  // An empty block of stored bytes ends on a whole byte.
  out.put({0, 3});
  out.fill_byte();
  out.put({0xffff0000, 32});
  packed.resize(out.end() - packed.data());
  return packed;
}

}  // namespace mscope
