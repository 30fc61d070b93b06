#include "app/ui/commands/command_search.h"

#include <algorithm>
#include <string>

#include "base/text.h"

namespace mscope {

namespace {

bool starts_a_word(std::string_view word, std::string_view text) {
  return std::ranges::any_of(split(text, " -:,.("),
                             [&](std::string_view one) { return one.starts_with(word); });
}

bool is_spread_over(std::string_view letters, std::string_view text) {
  size_t at = 0;
  for (const char letter : letters) {
    at = text.find(letter, at);
    if (at++ == std::string_view::npos) return false;
  }
  return true;
}

}  // namespace

std::optional<int> search_rank(std::string_view query, std::string_view name,
                               std::string_view other_words) {
  const std::string asked = lower_case(trimmed(query));
  const std::string named = lower_case(name);
  if (named.starts_with(asked)) return named == asked ? 0 : 1;
  const std::string others = lower_case(other_words);
  int rank = 2;
  for (const std::string_view word : split(asked, " :")) {
    if (starts_a_word(word, named)) continue;
    if (named.find(word) != std::string::npos) {
      rank += 1;
    } else if (starts_a_word(word, others)) {
      rank += 4;
    } else if (word.size() > 2 && is_spread_over(word, named) &&
               starts_a_word(word.substr(0, 1), named)) {
      rank += 16;
    } else {
      return std::nullopt;
    }
  }
  return rank;
}

}  // namespace mscope
