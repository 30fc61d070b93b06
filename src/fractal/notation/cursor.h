#pragma once

#include <string>
#include <utility>
#include <vector>

#include "fractal/formula/formula.h"
#include "numbers/decimal.h"

namespace mscope::typed {

/// A place in a formula's text. A notation first gives it the characters that count, so its parser
/// sees no comments, while errors still point into what the user wrote.
class Cursor {
 public:
  /// Throws FormulaError if the text is too long. Messages start with `what`.
  Cursor(std::string_view written, std::string_view what);

  /// Adds characters that stand for the written text at `place`.
  void append(std::string_view characters, size_t place);

  const std::string& text() const { return text_; }
  std::string_view rest() const { return std::string_view(text_).substr(position); }
  char peek(size_t ahead = 0) const { return ahead < rest().size() ? rest()[ahead] : '\0'; }
  bool at_end() const { return rest().empty(); }
  /// Moves past `expected` if it comes next.
  bool take(std::string_view expected);

  bool at_number() const;
  Decimal take_number();

  /// The next character in quotes, or "the end".
  std::string next_in_words() const;
  FormulaError error(const std::string& cause) const { return error_at(position, cause); }
  FormulaError error_at(size_t at, const std::string& cause) const;
  /// Takes the closing mark of what was opened at `opened`, or throws.
  void close(std::string_view mark, size_t opened);

  /// Returns read(), or throws if that is nested too deeply.
  template <class Read>
  auto nested(const Read& read) {
    enter();
    auto result = read();
    --depth_;
    return result;
  }

  size_t position = 0;

 private:
  void enter();

  std::string_view written_;
  std::string what_;
  std::string text_;
  std::vector<size_t> places_;
  int depth_ = 0;
};

inline bool is_digit(char character) { return character >= '0' && character <= '9'; }
inline bool is_letter(char character) { return character >= 'a' && character <= 'z'; }

}  // namespace mscope::typed
