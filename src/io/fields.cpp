#include "io/fields.h"

#include <fmt/format.h>

namespace mscope {

namespace {
constexpr size_t max_fields = 100'000;
}

void Fields::add(std::string_view key, std::string_view value, int line, Kind kind) {
  if (fields_.size() == max_fields) {
    throw InputError(fmt::format("{} has more than {} values", source_, max_fields));
  }
  const auto [entry, added] = fields_.emplace(
      lower_case(key), Field{std::string(value), line, kind, 0, kind == Kind::empty});
  if (!added && entry->second.value != value) entry->second.conflicting_line = line;
}

void Fields::add_lines(std::string_view plain_text, char separator,
                       const std::function<void(const Line&)>& other_line) {
  for (const Line& line : lines_of(plain_text)) {
    const std::string_view text = line.text;
    if (const size_t at = text.find(separator); at != std::string_view::npos) {
      add(trimmed(text.substr(0, at)), trimmed(text.substr(at + 1)), line.number);
    } else if (text.find_first_not_of("0123456789+-.,eE") == std::string_view::npos &&
               text.find_first_of("0123456789") != std::string_view::npos) {
      // Such a line may be the rest of a coordinate that a mail program wrapped, so it is refused.
      throw InputError(fmt::format("{}: {} has no key; if a long line was wrapped, join it again",
                                   place_of(source_, line.number), in_quotes(text)));
    } else if (other_line) {
      other_line(line);
    }
  }
}

bool Fields::has(std::string_view key) const {
  const std::string name = lower_case(key);
  const auto below = fields_.lower_bound(name + ".");
  return fields_.contains(name) || (below != fields_.end() && below->first.starts_with(name + "."));
}

const Fields& Fields::require(std::string_view key) const {
  if (!has(key)) throw refusal(key, "is missing");
  return *this;
}

size_t Fields::count(std::string_view key, size_t most) const {
  size_t items = 0;
  while (has(fmt::format("{}.{}", key, items))) ++items;
  if (items > most) throw refusal(key, fmt::format("has more than {} items", most));
  return items;
}

bool Fields::is_integer(std::string_view key) const {
  const Field* field = find(key);
  return field && field->kind == Kind::integer;
}

const Fields::Field* Fields::find(std::string_view key) const {
  const auto entry = fields_.find(lower_case(key));
  if (entry == fields_.end()) {
    if (has(key)) throw refusal(key, "must be a single value");
    return nullptr;
  }
  const Field& field = entry->second;
  if (field.conflicting_line != 0) {
    throw refusal(key, fmt::format("has another value on line {}", field.conflicting_line));
  }
  field.read = true;
  return &field;
}

std::optional<std::string> Fields::text(std::string_view key) const {
  const Field* field = find(key);
  if (!field) return {};
  return field->value;
}

std::optional<Decimal> Fields::decimal(std::string_view key) const {
  const Field* field = find(key);
  if (!field) return {};
  if (field->kind == Kind::real) throw refusal(key, "must be in quotes, so that no digit is lost");
  return Decimal::parse(field->value, describe(key));
}

std::optional<double> Fields::number(std::string_view key, double least, double most) const {
  const Field* field = find(key);
  if (!field) return {};
  return parse_number(field->value, describe(key), least, most);
}

std::optional<int64_t> Fields::integer(std::string_view key, int64_t least, int64_t most) const {
  const Field* field = find(key);
  if (!field) return {};
  return parse_integer(field->value, describe(key), least, most);
}

bool Fields::flag(std::string_view key) const {
  return parse_truth(text(key).value_or("false"), describe(key));
}

std::string Fields::describe(std::string_view key) const {
  const auto entry = fields_.lower_bound(lower_case(key));
  return fmt::format("{}: {}", has(key) ? place_of(source_, entry->second.line) : source_, key);
}

InputError Fields::refusal(std::string_view key, std::string_view cause) const {
  return InputError(fmt::format("{} {}", describe(key), cause));
}

std::vector<std::string> Fields::unread() const {
  std::vector<std::string> keys;
  for (const auto& [key, field] : fields_) {
    if (!field.read) keys.push_back(key);
  }
  return keys;
}

}  // namespace mscope
