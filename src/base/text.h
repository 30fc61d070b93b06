#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mscope {

/// The most that a location or palette may take, in a file of its own or inside a picture.
constexpr size_t max_text_bytes = size_t{16} << 20;

/// The bytes of a text file in any encoding, as UTF-8 with no byte-order mark and with every line
/// ended by \n. Throws InputError when it is too long, empty or not text.
std::string plain_text(std::string_view bytes, std::string_view source);

struct Line {
  int number = 0;
  std::string_view text;
};

/// The lines of plain text that are not blank, trimmed.
std::vector<Line> lines_of(std::string_view text);

/// "FILE, line N", with which a message starts.
std::string place_of(std::string_view source, int line);

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);

/// The parts between any of `separators`, leaving out empty ones.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// At most that many bytes, and no part of a character.
std::string_view start_of(std::string_view text, size_t bytes);

/// The start of a user's text in quotes, safe to print.
std::string in_quotes(std::string_view text);

/// " Did you mean NAME?" for the name that a mistyped word is close to, or nothing.
std::string suggestion(std::string_view word, const std::vector<std::string>& names);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// Decodes a web address's %2C and the like.
std::string percent_decoded(std::string_view text);

/// Breaks lines between words, after at most `width` bytes, and keeps the text's own line breaks.
/// Every line but the first starts with `margin`.
std::string wrap_words(std::string_view text, size_t width, std::string_view margin = "");

/// Which of the names the text is, in any case. Throws InputError, starting with `what`.
size_t index_among(const std::vector<std::string>& names, std::string_view text,
                   std::string_view what);
size_t index_among(std::span<const char* const> names, std::string_view text,
                   std::string_view what);

template <class Items, class Name>
std::vector<std::string> names_of(const Items& items, Name name) {
  std::vector<std::string> names;
  names.reserve(std::size(items));
  for (const auto& item : items) names.emplace_back(std::invoke(name, item));
  return names;
}

/// "a, b or c".
std::string any_of_text(const std::vector<std::string>& words);

/// With _ in place of control characters and of each of `unsafe`.
std::string without_marks(std::string text, std::string_view unsafe);

}  // namespace mscope
