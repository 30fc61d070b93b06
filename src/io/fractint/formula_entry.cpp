#include "io/fractint/formula_entry.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace mscope {

namespace {

/// Fractint cuts a name to this length when it writes `formulaname=`.
constexpr size_t longest_name = 18;

std::string_view between(std::string_view text, char open, char close) {
  const size_t first = text.find(open);
  const size_t last = text.find(close, first);
  return last == std::string_view::npos ? "" : trimmed(text.substr(first + 1, last - first - 1));
}

}  // namespace

FormulaEntry FormulaEntry::of(const BracedBlock& block) {
  std::string_view heading = block.name;
  if (lower_case(heading).starts_with("frm:")) heading = trimmed(heading.substr(4));
  const size_t end_of_name = std::min(heading.find_first_of(" \t(["), heading.size());
  const std::string_view rest = trimmed(heading.substr(end_of_name));
  return {.name = std::string(heading.substr(0, end_of_name)),
          .symmetry = lower_case(between(rest.substr(0, rest.find('[')), '(', ')')),
          .settings = std::string(between(rest, '[', ']')),
          .text = block.text,
          .statements = lower_case(block.body),
          .closed = block.closed};
}

bool FormulaEntry::mentions(std::string_view variable) const {
  return statements.find(variable) != std::string::npos;
}

Formula FormulaEntry::with_values_of(const ParWords& words) const {
  const std::string what = "the formula " + in_quotes(name);
  if (!closed) throw InputError(what + " has no closing }, so it may be cut short");
  std::string whole = symmetry.empty() ? name + " {" : fmt::format("{}({}) {{", name, symmetry);
  for (const std::string& statement : first_statements) whole += "\n  " + statement;
  // With no colon, all of an entry's own statements are its loop.
  if (!first_statements.empty()) whole += mentions(":") ? "\n" : ":\n";
  const Formula formula = Formula::parse(whole + text + "}", what);

  std::vector<FormulaParameter> values;
  for (const FormulaParameter& parameter : formula.parameters()) {
    const size_t index = parameter.name.back() - '1';
    if (parameter.name == "ismand") {
      if (words.has("ismand")) values.push_back({"ismand", words.uses("ismand") ? "1" : "0"});
    } else if (parameter.is_function()) {
      if (const std::string function = words.word("function", index); !function.empty())
        values.push_back({parameter.name, function});
    } else {
      values.push_back({parameter.name, words.decimal("params", 2 * index, "0").text() + "," +
                                            words.decimal("params", 2 * index + 1, "0").text()});
    }
  }
  return formula.with_parameters(values);
}

bool is_formula_entry(const BracedBlock& block) {
  const std::string name = lower_case(block.name);
  if (name.starts_with("frm:")) return true;
  const bool is_remark = name.empty() || split(name, " \t").front() == "comment";
  return !is_remark && !name.starts_with("ifs:") && !name.starts_with("lsys:") &&
         !ParWords(block.body).is_complete() && !is_par_entry(block);
}

FormulaIndex::FormulaIndex(std::span<const BracedBlock> blocks) {
  for (const BracedBlock& block : blocks) {
    if (!is_formula_entry(block)) continue;
    FormulaEntry entry = FormulaEntry::of(block);
    const std::string name = lower_case(entry.name);
    if (name.size() > longest_name) entries_.try_emplace(name.substr(0, longest_name), entry);
    entries_.try_emplace(name, std::move(entry));
  }
}

const FormulaEntry* FormulaIndex::find(std::string_view name) const {
  const auto found = entries_.find(lower_case(name));
  return found == entries_.end() ? nullptr : &found->second;
}

}  // namespace mscope
