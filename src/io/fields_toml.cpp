#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "io/fields.h"
#include "io/text.h"

namespace mscope {

namespace {

constexpr size_t max_key_length = 200;
/// toml++ recurses once for each part of a dotted key, with no limit of its own.
constexpr int max_dots_in_line = 2000;

void add_node(Fields& fields, const std::string& key, const toml::node& node) {
  const auto line = static_cast<int>(node.source().begin.line);
  if (key.size() > max_key_length) {
    throw InputError(
        fmt::format("{}: the key {} is too long", place_of(fields.source(), line), in_quotes(key)));
  }
  const std::string prefix = key.empty() ? "" : key + ".";
  if (const auto* table = node.as_table()) {
    for (const auto& [name, child] : *table) add_node(fields, prefix + std::string(name), child);
  } else if (const auto* array = node.as_array()) {
    for (size_t i = 0; i < array->size(); ++i) {
      const std::string item = prefix + std::to_string(i);
      add_node(fields, item, *array->get(i));
      if (!fields.has(item)) fields.add(item, "", line, Fields::Kind::empty);
    }
  } else if (const auto* text = node.as_string()) {
    fields.add(key, text->get(), line);
  } else if (const auto* integer = node.as_integer()) {
    fields.add(key, std::to_string(integer->get()), line, Fields::Kind::integer);
  } else if (const auto* real = node.as_floating_point()) {
    fields.add(key, fmt::format("{}", real->get()), line, Fields::Kind::real);
  } else if (const auto* flag = node.as_boolean()) {
    fields.add(key, flag->get() ? "true" : "false", line);
  } else {
    fields.add(key, "a date or time", line);
  }
}

}  // namespace

Fields Fields::from_toml(std::string_view plain_text, std::string_view source) {
  for (const Line& line : lines_of(plain_text)) {
    if (std::ranges::count(line.text, '.') > max_dots_in_line) {
      throw InputError(fmt::format("{}: a line may have at most {} dots",
                                   place_of(source, line.number), max_dots_in_line));
    }
  }
  Fields fields(source);
  try {
    add_node(fields, "", toml::parse(plain_text));
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}: this is not valid TOML. {}",
                                 place_of(source, static_cast<int>(error.source().begin.line)),
                                 error.description()));
  }
  return fields;
}

std::string toml_string(std::string_view text) {
  std::ostringstream out;
  const toml::value<std::string> value{std::string(text)};
  out << toml::toml_formatter(value, toml::format_flags::none);
  return out.str();
}

}  // namespace mscope
