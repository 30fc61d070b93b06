#pragma once

// row() makes a line of the table of options from a member of a struct, whose type says how the
// value is spelt.

#include <fmt/format.h>

#include "io/options/options.h"

namespace mscope {

template <class T>
constexpr OptionType option_type = std::is_same_v<T, bool>       ? OptionType::toggle
                                   : std::is_floating_point_v<T> ? OptionType::number
                                   : std::is_integral_v<T>       ? OptionType::whole_number
                                   : std::is_enum_v<T>           ? OptionType::word
                                   : std::is_same_v<T, Rgb>      ? OptionType::colour
                                   : std::is_same_v<T, Decimal>  ? OptionType::decimal
                                                                 : OptionType::text;
template <class T>
constexpr OptionType option_type<std::optional<T>> = option_type<T>;

template <class T>
std::string value_text(const T& value, const OptionFacts& facts) {
  if constexpr (std::is_arithmetic_v<T>) {
    return fmt::format("{}", value);
  } else if constexpr (std::is_enum_v<T>) {
    return facts.words[static_cast<size_t>(value)];
  } else if constexpr (std::is_same_v<T, Rgb>) {
    return colour_text(value);
  } else if constexpr (requires { value.has_value(); }) {
    return value ? value_text(*value, facts) : "";
  } else {
    return value.text();
  }
}

/// An optional value may be "auto", which leaves it absent.
template <class T>
T parse_value(std::string_view text, std::string_view what, const OptionFacts& facts) {
  const size_t word = facts.words.empty() ? 0 : index_among(facts.words, text, what);
  const OptionRange& range = facts.range;
  if constexpr (std::is_same_v<T, bool>) {
    return parse_truth(text, what);
  } else if constexpr (std::is_floating_point_v<T>) {
    return parse_number(text, what, range.least, range.most);
  } else if constexpr (std::is_integral_v<T>) {
    return parse_integer(text, what, range.least, range.most);
  } else if constexpr (std::is_enum_v<T>) {
    return static_cast<T>(word);
  } else if constexpr (std::is_same_v<T, Rgb>) {
    return parse_colour(text, what);
  } else if constexpr (requires { T::parse(text, what); }) {
    return T::parse(text, what);
  } else {
    return lower_case(text) == "auto" ? T()
                                      : parse_value<typename T::value_type>(text, what, facts);
  }
}

template <class Target, class Value>
OptionOf<Target> row(Value Target::* member, OptionFacts facts, Condition<Target> condition = {}) {
  facts.type = option_type<Value>;
  return {facts, [=](const Target& target) { return value_text(target.*member, facts); },
          [=](Target& target, std::string_view text, std::string_view what) {
            target.*member = parse_value<Value>(text, what, facts);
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

template <class Target>
OptionOf<Target> required(OptionOf<Target> option) {
  option.required = true;
  return option;
}

template <class Target>
OptionOf<Target> of_light(OptionOf<Target> option) {
  option.shapes_light = true;
  return option;
}

}  // namespace mscope
