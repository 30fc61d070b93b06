#include "fractal/notation/cursor.h"

#include <fmt/format.h>

#include "base/text.h"

namespace mscope::typed {

namespace {

bool continues_a_character(char byte) { return (static_cast<uint8_t>(byte) & 0xc0U) == 0x80; }

}  // namespace

Cursor::Cursor(std::string_view written, std::string_view what) : written_(written), what_(what) {
  if (written.size() > Formula::max_length) {
    throw FormulaError(what_,
                       fmt::format("it has {} characters, and the limit is {}", written.size(),
                                   Formula::max_length),
                       Formula::max_length);
  }
}

void Cursor::append(std::string_view characters, size_t place) {
  text_ += lower_case(characters);
  places_.resize(text_.size(), place);
}

bool Cursor::take(std::string_view expected) {
  const bool found = rest().starts_with(expected);
  if (found) position += expected.size();
  return found;
}

bool Cursor::at_number() const { return is_digit(peek()) || (peek() == '.' && is_digit(peek(1))); }

Decimal Cursor::take_number() {
  const size_t first = position;
  const auto take_digits = [&] {
    while (is_digit(peek())) ++position;
  };
  take_digits();
  if (take(".")) take_digits();
  const size_t sign = peek(1) == '-' || peek(1) == '+' ? 1 : 0;
  if (peek() == 'e' && is_digit(peek(1 + sign))) {
    position += 1 + sign;
    take_digits();
  }
  if (peek() == '.') throw error("this number has a point too many");
  try {
    return Decimal::parse(text_.substr(first, position - first));
  } catch (const InputError& fault) {
    throw error_at(first, fault.what());
  }
}

std::string Cursor::next_in_words() const {
  if (at_end() || peek() == '\n') return at_end() ? "the end" : "the line's end";
  size_t length = 1;
  while (continues_a_character(peek(length))) ++length;
  return in_quotes(rest().substr(0, length));
}

FormulaError Cursor::error_at(size_t at, const std::string& cause) const {
  const size_t place = at < places_.size() ? places_[at] : written_.size();
  const std::string_view before = written_.substr(0, place);
  const std::string_view in_line = before.substr(before.rfind('\n') + 1);
  const auto column =
      std::ssize(in_line) - std::ranges::count_if(in_line, continues_a_character) + 1;
  const std::string line = written_.find('\n') == std::string_view::npos
                               ? ""
                               : fmt::format(", line {}", std::ranges::count(before, '\n') + 1);
  return {fmt::format("{}{}, column {}", what_, line, column), cause, place};
}

void Cursor::close(std::string_view mark, size_t opened) {
  if (take(mark)) return;
  if (at_end() || peek() == '\n' || peek() == '}')
    throw error_at(opened, fmt::format("this {} is never closed", text_[opened]));
  throw error(fmt::format("{} is not expected here; an operator or {} is", next_in_words(), mark));
}

void Cursor::enter() {
  if (++depth_ > Formula::max_nesting)
    throw error(fmt::format("this is nested more than {} deep", Formula::max_nesting));
}

}  // namespace mscope::typed
