#include "io/options/options.h"

#include <fmt/format.h>

#include <cmath>

namespace mscope {

std::optional<std::string> stored_text(const OptionFacts& option, const Fields& fields,
                                       const std::string& prefix) {
  const std::string key = prefix + option.key;
  const std::string group = prefix + std::string(option.group());
  if (option.required && (group == key || fields.has(group))) fields.require(key);
  if (option.type == OptionType::decimal && fields.has(key)) return fields.decimal(key)->text();
  return fields.text(key);
}

TomlValue typed_value(const OptionFacts& option, const std::string& text) {
  if (option.type == OptionType::number) return parse_number(text, option.key);
  if (option.type == OptionType::toggle) return parse_truth(text, option.key);
  if (option.type != OptionType::whole_number) return text;
  return parse_integer(text, option.key, INT64_MIN, INT64_MAX);
}

std::string text_between(const OptionFacts& option, const std::string& from, const std::string& to,
                         double share) {
  if (option.type == OptionType::colour) {
    const Rgb first = parse_colour(from, option.key);
    return colour_text(mixed(first, parse_colour(to, option.key), share));
  }
  if (option.type == OptionType::decimal) {
    const Decimal first = Decimal::parse(from);
    const FloatExp way = Decimal::parse(to).minus(first);
    return first.plus(way * share, way.abs() * 1e-15).text();
  }
  const double first = parse_number(from, option.key);
  const double last = parse_number(to, option.key);
  const double value = option.range.interpolation == Interpolation::logarithmic
                           ? first * std::pow(last / first, share)
                           : std::lerp(first, last, share);
  return fmt::format("{}", std::clamp(value, option.range.least, option.range.most));
}

}  // namespace mscope
