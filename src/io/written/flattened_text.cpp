#include "io/written/flattened_text.h"

#include <fmt/format.h>

#include "io/places/other_programs.h"
#include "io/written/label_words.h"
#include "io/written/written_numbers.h"

namespace mscope {

namespace {

/// Decodes a web address's %2C and the like, and leaves out its host, whose digits mean nothing.
std::string without_address_syntax(std::string text) {
  const size_t scheme = text.find("://");
  if (scheme == std::string::npos) return text;
  text.erase(scheme, text.find_first_of("/?# \n", scheme + 3) - scheme);
  return percent_decoded(text);
}

/// Turns <zoom>5</zoom> into a line zoom=5.
std::string without_tags(std::string text) {
  for (size_t close = 0; (close = text.find("</", close)) != std::string::npos; ++close) {
    const size_t end = text.find('>', close);
    if (end == std::string::npos) break;
    const std::string name = text.substr(close + 2, end - close - 2);
    const size_t open = text.rfind('<', std::max<size_t>(close, 1) - 1);
    text.replace(close, end + 1 - close, "\n");
    if (open < close && label_of(lower_case(name)) &&
        text.compare(open, name.size() + 2, "<" + name + ">") == 0)
      text.replace(open, name.size() + 2, "\n" + name + "=");
  }
  return text;
}

/// Puts the headings of a table with one row beside their numbers.
std::string with_headings_beside_values(std::string text) {
  const std::vector<Line> lines = lines_of(text);
  if (lines.size() != 2 || lines[0].text.find_first_of("0123456789") != std::string::npos)
    return text;
  const std::string_view marks = lines[0].text.find(',') == std::string::npos ? " \t;|\"" : " ,\"";
  const std::vector<std::string_view> headings = split(lines[0].text, marks);
  const std::vector<std::string_view> values = split(lines[1].text, marks);
  const auto is_label = [](std::string_view word) {
    return label_of(lower_case(word)).has_value();
  };
  if (headings.size() != values.size() || std::ranges::count_if(headings, is_label) < 2)
    return text;
  std::string pairs;
  for (size_t i = 0; i < values.size(); ++i) pairs += fmt::format("{}={} ", headings[i], values[i]);
  return pairs;
}

}  // namespace

std::string flattened_text(std::string_view text) {
  return with_headings_beside_values(
      with_ascii_signs(without_tags(without_address_syntax(std::string(text)))));
}

}  // namespace mscope
