#pragma once

#include <fmt/format.h>

#include <map>

#include "app/command.h"
#include "io/options/options.h"

namespace mscope {

/// "--edge-width" for the key "edge_width", and "--julia" for "julia.re".
std::string flag_of(const OptionFacts& option);
/// The option's help with its words or its range, and its default unless that is empty.
std::string help_of(const OptionFacts& option, const std::string& usual);
/// The refusal of a flag that would have no effect.
InputError idle_option(std::string_view flag, std::string_view cause);

/// The flags of a table of options. It keeps their values until there is something to apply them
/// to.
template <class Target>
class TableFlags {
 public:
  explicit TableFlags(const OptionTable<Target>& table) : table_(table) {}

  /// Adds the flags of these keys, or else all. They point to this object, which must outlive them.
  void add_to(std::vector<Option>& options, const std::vector<std::string>& keys = {}) {
    for (const OptionOf<Target>& row : table_) {
      const std::string group(row.group());
      if (!row.value_name || (!keys.empty() && std::ranges::count(keys, group) == 0)) continue;
      if (!options.empty() && options.back().names == flag_of(row)) continue;
      Option& option = options.emplace_back(Option{
          flag_of(row), value_names(group), help_of(row, group == row.key ? row.get({}) : ""),
          [this, group](const std::string& text) { give(group, text); }});
      if (!row.words.empty())
        option.words = [&row] { return names_of(row.words, std::identity()); };
    }
  }

  /// As if the group's flag had this value. Throws InputError.
  void give(std::string_view group, const std::string& text) {
    const std::vector<const OptionOf<Target>*> rows = rows_of(group);
    const std::string flag = flag_of(*rows.front());
    const bool has_parts = rows.size() > 1;
    const auto parts = has_parts ? split(text, ",") : std::vector<std::string_view>{text};
    if (parts.size() != rows.size())
      throw InputError(fmt::format("{} {} must be {}", flag, in_quotes(text), value_names(group)));
    for (size_t i = 0; i < rows.size(); ++i) {
      Target trial{};
      rows[i]->set(
          trial, parts[i],
          has_parts ? fmt::format("{}'s {}", flag, rows[i]->key.substr(group.size() + 1)) : flag);
      values_[rows[i]] = parts[i];
    }
  }

  bool empty() const { return values_.empty(); }
  bool has(std::string_view group) const { return values_.contains(rows_of(group).front()); }

  Target applied_to(Target target) const {
    for (const auto& [row, text] : values_) row->set(target, text, row->key);
    return target;
  }

  /// Throws InputError for a flag that changed `before` into `after`, and yet can have no effect.
  void refuse_idle_flags(const Target& before, const Target& after) const {
    for (const auto& [row, text] : values_) {
      if (row->get(after) != row->get(before) && !row->condition.holds(after))
        throw idle_option(flag_of(*row), fmt::format("it needs {}", row->condition.needs));
    }
  }

 private:
  std::vector<const OptionOf<Target>*> rows_of(std::string_view group) const {
    std::vector<const OptionOf<Target>*> rows;
    for (const OptionOf<Target>& row : table_) {
      if (row.group() == group) rows.push_back(&row);
    }
    return rows;
  }

  std::string value_names(std::string_view group) const {
    std::string names;
    for (const OptionFacts* row : rows_of(group))
      names += fmt::format("{}{}", names.empty() ? "" : ",", row->value_name);
    return names;
  }

  const OptionTable<Target>& table_;
  std::map<const OptionOf<Target>*, std::string> values_;
};

}  // namespace mscope
