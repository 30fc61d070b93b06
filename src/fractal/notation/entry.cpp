#include "fractal/notation/entry.h"

#include <fmt/format.h>

#include <ranges>
#include <set>

#include "base/text.h"
#include "fractal/notation/cursor.h"
#include "fractal/notation/entry_names.h"
#include "fractal/notation/entry_value.h"

namespace mscope::typed {

namespace {

/// These variables are the reader's own. No formula can spell them.
const std::string last_value = " last";
const std::string random_seed = " seed";

bool is_in_name(char character) {
  return is_letter(character) || is_digit(character) || character == '_';
}

class EntryReader {
 public:
  EntryReader(std::string_view text, std::string_view what, Reading& reading)
      : cursor_(text, what), reading_(reading), graph_(reading.recurrence.graph) {
    const size_t brace = drop_comments_and_blanks(text);
    const std::string_view before = trimmed(text.substr(0, brace));
    const std::string_view head = before.substr(before.rfind('\n') + 1);
    const size_t tag = std::min(head.find('('), head.size());
    reading.title = trimmed(head.substr(0, tag));
    const std::vector<std::string_view> words = split(head.substr(tag), "() \t");
    if (!words.empty()) symmetry_ = lower_case(words.front());
  }

  void read() {
    Recurrence& recurrence = reading_.recurrence;
    if (!cursor_.take("{")) throw cursor_.error("an entry needs braces around its statements");
    names_["pixel"] = mirrored_pixel(symmetry_, reading_);
    const bool is_random = cursor_.text().find("rand") != std::string::npos;
    if (is_random) draw_random(first_seed(graph_));
    if (cursor_.rest().substr(0, cursor_.rest().find('}')).find(':') != std::string_view::npos) {
      read_section(":");
    }

    const std::vector<std::string> carried = names_set_in_loop();
    for (const std::string& name : carried) {
      const Term value = graph_.variable(static_cast<int>(recurrence.variables.size()));
      const EntryValue first = value_called(name);
      recurrence.variables.push_back({value.id, first.term.id, -1});
      // A variable is seldom exactly real after the first step.
      names_[name] = {value, first.minus_zero};
    }
    names_.erase(last_value);
    if (is_random) draw_random(names_.at(random_seed).term);
    read_section("}");
    if (!names_.contains(last_value))
      throw cursor_.error_at(cursor_.position - 1, "the loop is empty");
    for (size_t k = 0; k < carried.size(); ++k)
      recurrence.variables[k].next = names_.at(carried[k]).term.id;
    recurrence.test = is_true(names_.at(last_value).term).id;

    std::string body = cursor_.text().substr(0, cursor_.position);
    std::ranges::replace(body, '\n', ',');
    const auto plain = [](std::string word) {
      std::erase_if(word, [](char letter) {
        return std::isalnum(static_cast<uint8_t>(letter)) == 0 && letter != '-' && letter != '_';
      });
      return word;
    };
    reading_.one_line =
        plain(reading_.title) + (symmetry_.empty() ? "" : "(" + plain(symmetry_) + ")") + body;
  }

 private:
  using Names = std::map<std::string, EntryValue>;

  /// Gives the cursor the text from the brace on, and returns the brace's place.
  size_t drop_comments_and_blanks(std::string_view text) {
    size_t brace = text.size();
    bool joins = false;
    for (size_t place = 0; place < text.size(); ++place) {
      const char character = text[place];
      if (character == ';') place = std::min(text.find('\n', place), text.size()) - 1;
      if (character == '{') brace = std::min(brace, place);
      if (place < brace || character == ';' || character == ' ' || character == '\t' ||
          character == '\r')
        continue;
      const bool is_joined = std::exchange(joins, character == '\\') && character == '\n';
      if (!joins && !is_joined) cursor_.append({&character, 1}, place);
    }
    return brace;
  }

  /// z first. A name that the loop never sets keeps its value from the start, where it can be
  /// folded.
  std::vector<std::string> names_set_in_loop() const {
    std::set<std::string> names{"lastsqr", random_seed};
    const std::string_view loop = cursor_.rest();
    for (size_t end = loop.find('='); end != std::string_view::npos;
         end = loop.find('=', end + 1)) {
      size_t first = end;
      while (first > 0 && is_in_name(loop[first - 1])) --first;
      if (first < end && !is_digit(loop[first]) && loop.substr(end, 2) != "==")
        names.emplace(loop.substr(first, end - first));
    }
    names.erase("z");
    std::vector<std::string> list{"z"};
    list.insert(list.end(), names.begin(), names.end());
    return list;
  }

  EntryValue value_called(const std::string& name) {
    return names_.contains(name) ? names_.at(name) : EntryValue(predefined_value(name, reading_));
  }

  EntryValue draw_random(Term seed) {
    const auto [value, next_seed] = random_number(seed);
    names_[random_seed] = next_seed;
    return names_["rand"] = value;
  }

  std::string next_word() const {
    const std::string_view rest = cursor_.rest();
    return {rest.begin(), std::ranges::find_if_not(rest, is_in_name)};
  }

  bool take_word(std::string_view word) { return next_word() == word && cursor_.take(word); }

  void read_section(std::string_view end) {
    read_statements();
    if (cursor_.take(end)) return;
    if (cursor_.at_end()) throw cursor_.error_at(0, "this { is never closed");
    throw cursor_.error(cursor_.peek() == ':' ? "only one : may come between the start and the loop"
                                              : fmt::format("this {} has no if", next_word()));
  }

  void read_statements() {
    for (;;) {
      while (cursor_.take(",") || cursor_.take("\n")) continue;
      const std::string word = next_word();
      if (cursor_.at_end() || cursor_.peek() == ':' || cursor_.peek() == '}' || word == "else" ||
          word == "elseif" || word == "endif") {
        return;
      }
      if (const size_t opened = cursor_.position; take_word("if")) {
        names_ = read_branches(opened);
        continue;
      }
      const EntryValue value = expression();
      names_[last_value] = value;
      if (!cursor_.at_end() &&
          std::string_view(",\n:}").find(cursor_.peek()) == std::string_view::npos) {
        throw cursor_.error(
            fmt::format("{} is not expected here; an operator or the statement's end is",
                        cursor_.next_in_words()));
      }
    }
  }

  /// Reads from an `if`'s condition to its `endif`. Every arm is computed, and each name then gets
  /// its value from the arm that is taken.
  Names read_branches(size_t opened) {
    std::vector<std::pair<Term, Names>> arms;
    do {
      if (!cursor_.take("(")) throw cursor_.error("a condition in parentheses must come here");
      const Term condition = is_true(enclosed(")").term);
      // When no arm is taken, this is the last value that the loop has computed.
      names_[last_value] = condition;
      const Names before = names_;
      arms.emplace_back(condition, arm());
      names_ = before;
    } while (take_word("elseif"));
    if (take_word("else")) arm();
    if (!take_word("endif")) throw cursor_.error_at(opened, "this if has no endif");

    for (auto& [condition, taken] : arms | std::views::reverse) {
      for (const auto& [name, value] : names_) {
        if (!taken.contains(name)) taken[name] = predefined_value(name, reading_);
      }
      for (const auto& [name, value] : taken) {
        const EntryValue otherwise = value_called(name);
        names_[name] = choose(condition, value, otherwise);
      }
    }
    return names_;
  }

  Names arm() {
    return cursor_.nested([&] {
      read_statements();
      return names_;
    });
  }

  /// Inside bars, || may also be two of them closing.
  bool take_or() {
    const char after = cursor_.peek(2);
    const bool before_value = is_in_name(after) || after == '(' || after == '.';
    return (!in_bars_ || before_value) && cursor_.take("||");
  }

  EntryValue expression() {
    for (EntryValue value = comparison();;) {
      if (cursor_.take("&&")) {
        value = is_true(value.term) * is_true(comparison().term);
      } else if (take_or()) {
        value = choose(is_true(value.term), graph_.exact(1), is_true(comparison().term));
      } else {
        return value;
      }
    }
  }

  EntryValue comparison() {
    for (EntryValue value = sum();;) {
      if (cursor_.take("<=")) {
        value = is_at_most(value.term, sum().term);
      } else if (cursor_.take(">=")) {
        value = is_at_most(sum().term, value.term);
      } else if (cursor_.take("<")) {
        value = is_less(value.term, sum().term);
      } else if (cursor_.take(">")) {
        value = is_less(sum().term, value.term);
      } else if (cursor_.take("==")) {
        value = is_equal(value.term, sum().term);
      } else if (cursor_.take("!=")) {
        value = is_true(value.term - sum().term);
      } else {
        return value;
      }
    }
  }

  EntryValue sum() {
    for (EntryValue value = product();;) {
      if (cursor_.peek() != '+' && cursor_.peek() != '-') return value;
      value = cursor_.text()[cursor_.position++] == '+' ? value + product() : value + -product();
    }
  }

  EntryValue product() {
    for (EntryValue value = powers();;) {
      if (cursor_.peek() != '*' && cursor_.peek() != '/') return value;
      value = cursor_.text()[cursor_.position++] == '*' ? value * powers() : value / powers();
    }
  }

  // A minus binds as tightly as a power, and both go from left to right. So -x^2 is (-x)^2.
  EntryValue powers() {
    EntryValue value = signed_value();
    while (cursor_.take("^")) value = power(value, signed_value());
    return value;
  }

  EntryValue signed_value() {
    return cursor_.nested([&]() -> EntryValue {
      // The minus of a literal is a part of it, and leaves its imaginary part at +0.
      if (cursor_.take("-")) return cursor_.at_number() ? -signed_value().term : -signed_value();
      if (cursor_.take("+")) return signed_value();
      if (cursor_.take("(")) return enclosed(")");
      if (cursor_.take("|")) return apply(Op::norm, enclosed("|").term);
      if (cursor_.at_number()) return graph_.number(cursor_.take_number());
      if (is_in_name(cursor_.peek())) return named_value();
      throw cursor_.error(fmt::format("a value is missing before {}", cursor_.next_in_words()));
    });
  }

  EntryValue enclosed(std::string_view closing) {
    const size_t opened = cursor_.position - 1;
    const bool was_in_bars = std::exchange(in_bars_, closing == "|");
    EntryValue inside = expression();
    if (!in_bars_ && inside.term.node().varies == Varies::never && cursor_.take(","))
      inside = inside.term + times_i(expression().term);
    cursor_.close(closing, opened);
    in_bars_ = was_in_bars;
    return inside;
  }

  EntryValue named_value() {
    const size_t first = cursor_.position;
    const std::string name = next_word();
    cursor_.position += name.size();
    if (cursor_.peek() == '=' && cursor_.peek(1) != '=') {
      ++cursor_.position;
      const EntryValue value = expression();
      return names_[name] = value;
    }
    if (!cursor_.take("(")) return value_called(name);
    if (name == "srand") return draw_random(floor_of_real(modulus(enclosed(")").term) * 1024));
    const Function* const function = function_called(name, reading_);
    if (function == nullptr) {
      throw cursor_.error_at(first,
                             fmt::format("{} is not a known function.{}", in_quotes(name),
                                         suggestion(name, names_of(functions(), &Function::name))));
    }
    const EntryValue argument = enclosed(")");
    if (function->name == "sqr") names_["lastsqr"] = apply(Op::norm, argument.term);
    return call(*function, argument);
  }

  Cursor cursor_;
  Reading& reading_;
  Graph& graph_;
  std::string symmetry_;
  Names names_;
  bool in_bars_ = false;
};

}  // namespace

void read_entry(std::string_view text, std::string_view what, Reading& reading) {
  EntryReader(text, what, reading).read();
}

}  // namespace mscope::typed
