#include "base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <iconv.h>
#include <uchardet.h>

#include <algorithm>
#include <charconv>
#include <memory>
#include <numeric>
#include <utility>

#include "base/error.h"

namespace mscope {

namespace {

std::string to_utf8(std::string_view bytes, std::string_view source) {
  const std::unique_ptr<uchardet, void (*)(uchardet_t)> detector(uchardet_new(), &uchardet_delete);
  // uchardet is sure of UTF-8 only after five characters beyond ASCII, and a name may have one. It
  // also takes the first byte of an emoji for an error, so it is shown 0xF1 for 0xF0.
  std::string shown(bytes);
  std::ranges::replace(shown, '\xF0', '\xF1');
  for (int i = 0; i < 5; ++i) uchardet_handle_data(detector.get(), shown.data(), shown.size());
  uchardet_data_end(detector.get());

  std::string text(4 * bytes.size(), '\0');
  char* in = const_cast<char*>(bytes.data());
  char* out = text.data();
  size_t in_left = bytes.size();
  size_t out_left = text.size();
  iconv_t converter = iconv_open("UTF-8", uchardet_get_charset(detector.get()));
  if (reinterpret_cast<intptr_t>(converter) != -1) {
    iconv(converter, &in, &in_left, &out, &out_left);
    iconv_close(converter);
  }
  if (in_left > 0) {
    throw InputError(fmt::format("{} is not text in a known encoding; save it as UTF-8", source));
  }
  text.resize(text.size() - out_left);
  return text;
}

/// The fewest letters to add, remove or change to turn one word into the other.
size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t changed = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({changed, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string plain_text(std::string_view bytes, std::string_view source) {
  if (bytes.size() > max_text_bytes) {
    throw InputError(
        fmt::format("{} has {} bytes; the limit is {}", source, bytes.size(), max_text_bytes));
  }
  const std::string decoded = to_utf8(bytes, source);
  bytes = decoded;
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  if (bytes.ends_with('\x1A')) bytes.remove_suffix(1);  // Files from DOS end in Ctrl-Z.
  if (bytes.find('\0') != std::string_view::npos) {
    throw InputError(fmt::format(
        "{} has zero bytes in it. If it is UTF-16 with no byte-order mark, save it as UTF-8",
        source));
  }
  std::string text;
  text.reserve(bytes.size());
  bool after_return = false;
  for (const char byte : bytes) {
    if (byte != '\n' || !after_return) text += byte == '\r' ? '\n' : byte;
    after_return = byte == '\r';
    // Text copied from a web page has no-break spaces, which no message could show.
    if (text.ends_with("\xC2\xA0")) text.replace(text.size() - 2, 2, " ");
  }
  if (trimmed(text).empty()) throw InputError(fmt::format("{} is empty", source));
  return text;
}

std::vector<Line> lines_of(std::string_view text) {
  std::vector<Line> lines;
  for (int number = 1; !text.empty(); ++number) {
    const size_t end = std::min(text.find('\n'), text.size() - 1) + 1;
    const std::string_view line = trimmed(text.substr(0, end));
    if (!line.empty()) lines.push_back({number, line});
    text.remove_prefix(end);
  }
  return lines;
}

std::string place_of(std::string_view source, int line) {
  return fmt::format("{}, line {}", source, line);
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
  return text.substr(0, text.find_last_not_of(space) + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter += letter >= 'A' && letter <= 'Z' ? 'a' - 'A' : 0;
  return lower;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find_first_of(separators, start), text.size());
    if (end > start) parts.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

std::string_view start_of(std::string_view text, size_t bytes) {
  while (bytes > 0 && bytes < text.size() && (text[bytes] & 0xC0) == 0x80) --bytes;
  return text.substr(0, bytes);
}

std::string in_quotes(std::string_view text) {
  constexpr size_t longest = 60;
  std::string start(start_of(text, longest));
  std::ranges::replace_if(start, [](uint8_t byte) { return byte < ' ' || byte == 127; }, '?');
  return fmt::format("\"{}{}\"", start, text.size() > longest ? "..." : "");
}

std::string suggestion(std::string_view word, const std::vector<std::string>& names) {
  const std::string typed = lower_case(word.substr(0, 40));
  size_t least = std::min<size_t>(3, typed.size() / 3 + 1);
  std::string best;
  for (const std::string& name : names) {
    const bool abbreviated = typed.size() > 4 && name.starts_with(typed);
    const size_t distance = abbreviated ? 1 : edit_distance(typed, lower_case(name));
    if (distance >= least) continue;
    least = distance;
    best = name;
  }
  return best.empty() ? "" : fmt::format(" Did you mean {}?", best);
}

std::string extension_of(const std::filesystem::path& path) {
  return lower_case(path.extension().string());
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (size_t at = 0; at < text.size(); ++at) {
    uint8_t byte = 0;
    const char* digits = text.data() + at + 1;
    const bool escaped = text[at] == '%' && at + 2 < text.size() &&
                         std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded += escaped ? static_cast<char>(byte) : text[at];
    if (escaped) at += 2;
  }
  return decoded;
}

std::string wrap_words(std::string_view text, size_t width, std::string_view margin) {
  std::string page;
  for (size_t start = 0; start < text.size();) {
    size_t end = std::min(text.find('\n', start), text.size());
    if (end - start > width) {
      const size_t space = text.rfind(' ', start + width);
      const bool can_break = space != std::string_view::npos && space > start;
      end = can_break ? space : std::min(end, text.find(' ', start + width));
    }
    if (start > 0) page.append("\n").append(margin);
    page += text.substr(start, end - start);
    start = end + 1;
  }
  return page;
}

size_t index_among(const std::vector<std::string>& names, std::string_view text,
                   std::string_view what) {
  const auto found = std::ranges::find(names, lower_case(text), lower_case);
  if (found != names.end()) return found - names.begin();
  throw InputError(
      fmt::format("{} {} must be one of {}", what, in_quotes(text), fmt::join(names, ", ")));
}

size_t index_among(std::span<const char* const> names, std::string_view text,
                   std::string_view what) {
  return index_among(names_of(names, std::identity()), text, what);
}

std::string any_of_text(const std::vector<std::string>& words) {
  if (words.size() == 1) return words.front();
  return fmt::format("{} or {}", fmt::join(words.begin(), words.end() - 1, ", "), words.back());
}

std::string without_marks(std::string text, std::string_view unsafe) {
  for (char& letter : text) {
    if (static_cast<uint8_t>(letter) < ' ' || unsafe.find(letter) != std::string_view::npos)
      letter = '_';
  }
  return text;
}

}  // namespace mscope
