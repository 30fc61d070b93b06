#include "io/options/options.h"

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

}  // namespace mscope
