#pragma once

// row() makes a line of the table of options from a member of a struct, whose type says how the
// value is spelt.

#include <fmt/format.h>

#include "io/options/options.h"

namespace mscope {

/// Each has the `type`, `text()` and `parse()` of one kind of member.
template <class T>
struct Spelling;

template <std::floating_point T>
struct Spelling<T> {
  static constexpr OptionType type = OptionType::number;
  static std::string text(T value, const OptionFacts&) { return fmt::format("{}", value); }
  static T parse(std::string_view text, std::string_view what, const OptionFacts& facts) {
    return static_cast<T>(parse_number(text, what, facts.range.least, facts.range.most));
  }
};

template <std::signed_integral T>
struct Spelling<T> {
  static constexpr OptionType type = OptionType::whole_number;
  static std::string text(T value, const OptionFacts&) { return std::to_string(value); }
  static T parse(std::string_view text, std::string_view what, const OptionFacts& facts) {
    if (!facts.words.empty()) index_among(facts.words, text, what);
    return static_cast<T>(
        parse_integer(text, what, std::llround(facts.range.least), std::llround(facts.range.most)));
  }
};

template <class T>
  requires std::is_enum_v<T>
struct Spelling<T> {
  static constexpr OptionType type = OptionType::word;
  static std::string text(T value, const OptionFacts& facts) {
    return facts.words[static_cast<size_t>(value)];
  }
  static T parse(std::string_view text, std::string_view what, const OptionFacts& facts) {
    return static_cast<T>(index_among(facts.words, text, what));
  }
};

/// A value that is absent is chosen by the program.
template <class T>
struct Spelling<std::optional<T>> {
  static constexpr OptionType type = Spelling<T>::type;
  static std::string text(const std::optional<T>& value, const OptionFacts& facts) {
    return value ? Spelling<T>::text(*value, facts) : "";
  }
  static std::optional<T> parse(std::string_view text, std::string_view what,
                                const OptionFacts& facts) {
    if (lower_case(text) == "auto") return {};
    return Spelling<T>::parse(text, what, facts);
  }
};

/// For a type that has functions of its own to write and read it.
template <OptionType option_type, auto write, auto read>
struct SpeltBy {
  static constexpr OptionType type = option_type;
  static std::string text(const auto& value, const OptionFacts&) {
    return std::invoke(write, value);
  }
  static auto parse(std::string_view text, std::string_view what, const OptionFacts&) {
    return read(text, what);
  }
};

template <>
struct Spelling<bool> : SpeltBy<OptionType::toggle, truth_text, parse_truth> {};
template <>
struct Spelling<Rgb> : SpeltBy<OptionType::colour, colour_text, parse_colour> {};
template <>
struct Spelling<Decimal> : SpeltBy<OptionType::decimal, &Decimal::text, Decimal::parse> {};
template <>
struct Spelling<Formula> : SpeltBy<OptionType::text, &Formula::text, Formula::parse> {};
template <>
struct Spelling<FrameRate> : SpeltBy<OptionType::text, &FrameRate::text, parse_frame_rate> {};

template <class Target, class Value>
OptionOf<Target> row(Value Target::* member, OptionFacts facts, Condition<Target> condition = {}) {
  facts.type = Spelling<Value>::type;
  return {facts, [=](const Target& target) { return Spelling<Value>::text(target.*member, facts); },
          [=](Target& target, std::string_view text, std::string_view what) {
            target.*member = Spelling<Value>::parse(text, what, facts);
          },
          condition};
}

/// For a member of a member. When the outer one is optional, setting the inner one creates it.
template <class Target, class Outer, class Inner, class Value>
OptionOf<Target> row(Outer Target::* outer, Value Inner::* member, const OptionFacts& facts,
                     Condition<Target> condition = {}) {
  const OptionOf<Inner> inner = row(member, facts);
  return {inner,
          [=](const Target& target) {
            const std::optional<Inner> part = target.*outer;
            return part ? inner.get(*part) : "";
          },
          [=](Target& target, std::string_view text, std::string_view what) {
            Inner part = std::optional<Inner>(target.*outer).value_or(Inner{});
            inner.set(part, text, what);
            target.*outer = part;
          },
          condition};
}

}  // namespace mscope
