#include "io/fields.h"

#include <fmt/format.h>

#include "io/text.h"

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

bool Fields::has(std::string_view key) const {
  const std::string name = lower_case(key);
  const auto below = fields_.lower_bound(name + ".");
  return fields_.contains(name) || (below != fields_.end() && below->first.starts_with(name + "."));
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
  const std::string value = lower_case(text(key).value_or("false"));
  if (value == "true" || value == "1") return true;
  if (value == "false" || value == "0") return false;
  throw refusal(key, in_quotes(value) + " must be true or false, or 1 or 0");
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
