// All that uses toml++, whose header is slow to compile: Fields::from_toml() and TomlWriter.

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <sstream>

// With this, toml++ writes 0.1 and not 0.10000000000000001.
#ifdef __cpp_lib_to_chars
#define TOML_FLOAT_CHARCONV 1
#endif
#include <toml++/toml.h>

#include "io/fields.h"
#include "io/toml_writer.h"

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

void append(toml::array& array, const TomlValue& value) {
  const auto add = [&]<class T>(const T& held) {
    if constexpr (std::is_same_v<T, TomlArray>) {
      toml::array items;
      for (const TomlValue& item : held) append(items, item);
      array.push_back(std::move(items));
    } else if constexpr (std::is_same_v<T, float>) {
      // TOML has only doubles. This is the one with the float's own few digits.
      array.push_back(parse_number(fmt::format("{}", held), "a number"));
    } else {
      array.push_back(held);
    }
  };
  std::visit(add, static_cast<const TomlValue::variant&>(value));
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

void TomlWriter::table(std::string_view name) { text_ += fmt::format("\n[{}]\n", name); }

void TomlWriter::list_item(std::string_view name) { text_ += fmt::format("\n[[{}]]\n", name); }

void TomlWriter::set(std::string_view key, const TomlValue& value) {
  toml::array holder;
  append(holder, value);
  // A shader keeps its lines, so that a person can read it before agreeing to run it.
  std::ostringstream out;
  out << toml::toml_formatter(holder.front(), holder.front().is_string()
                                                  ? toml::format_flags::allow_multi_line_strings
                                                  : toml::format_flags::indent_array_elements);
  std::string written = out.str();
  // A reader drops a line break after the opening quotes, so the text's own must not come there.
  if (written.starts_with(R"(""")")) written.insert(3, "\n");
  text_ += fmt::format("{} = {}\n", key, written);
}

}  // namespace mscope
