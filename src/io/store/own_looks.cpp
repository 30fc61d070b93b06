#include "io/store/own_looks.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "base/system.h"
#include "base/text.h"

namespace mscope {

namespace {

constexpr size_t max_look_name_bytes = 80;

std::filesystem::path looks_folder() { return config_folder() / "looks"; }

}  // namespace

LoadedBookmarks load_own_looks() { return load_bookmarks(looks_folder()); }

std::string look_word(std::string_view name) {
  std::string word;
  for (const char c : lower_case(name)) {
    if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || (c & 0x80) != 0) {
      word += c;
    } else if (!word.empty() && !word.ends_with('-')) {
      word += '-';
    }
  }
  if (word.ends_with('-')) word.pop_back();
  return word;
}

void save_own_look(std::string_view name, const Colouring& colouring) {
  const std::string word = look_word(name);
  if (word.empty()) throw InputError("A look needs a name, with a letter or a digit in it.");
  if (name.size() > max_look_name_bytes) throw InputError("That name is too long for a look.");
  if (std::ranges::count(all_look_words(), word) > 0)
    throw InputError(fmt::format("Another look is called {}.", in_quotes(trimmed(name))));
  Bookmark look{without_marks(std::string(trimmed(name)), ""), {.colouring = colouring}};
  look.location.colouring.locked_fit.reset();
  save_bookmark(looks_folder(), look);
}

std::vector<std::string> all_look_words() {
  std::vector<std::string> words = look_names();
  for (const Bookmark& own : load_own_looks().bookmarks) words.push_back(look_word(own.name));
  return words;
}

Colouring colouring_of_look(std::string_view name, std::string_view what) {
  const std::string word = look_word(name);
  if (std::ranges::count(look_names(), word) > 0) return find_look(word).colouring;
  const LoadedBookmarks own = load_own_looks();
  // Undoing a deletion can bring back a name that has since been used again. The newer look wins.
  for (const Bookmark& look : std::views::reverse(own.bookmarks)) {
    if (look_word(look.name) == word) return look.location.colouring;
  }
  const std::vector<std::string> words = all_look_words();
  throw InputError(fmt::format("{} {} must be one of {}.{}{}", what, in_quotes(name),
                               fmt::join(words, ", "), suggestion(word, words),
                               own.problems.empty() ? "" : " " + own.problems.front()));
}

}  // namespace mscope
