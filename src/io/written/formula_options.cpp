#include "io/written/formula_options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.h"

namespace mscope {

namespace {

/// Cuts every use of the option out of the text, and returns their values.
std::vector<std::string> take_values(std::string& text, std::string_view option,
                                     std::string_view source) {
  // A word processor or a chat program may have curled the quotes.
  constexpr auto quotes = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}});
  std::vector<std::string> values;
  for (size_t at = 0; (at = text.find(option, at)) != std::string::npos; ++at) {
    const size_t first = text.find_first_not_of(" \t=", at + option.size());
    if (first == std::string::npos || first == at + option.size()) continue;
    const std::string_view rest = std::string_view(text).substr(first);
    const auto quote = std::ranges::find_if(
        quotes, [&](const auto& marks) { return rest.starts_with(marks.first); });
    const auto [opening, closing] = quote == quotes.end() ? decltype(quotes)::value_type() : *quote;
    const size_t end = opening.empty() ? std::min(rest.find_first_of(" \t\n`"), rest.size())
                                       : rest.find(closing, opening.size());
    if (end == std::string_view::npos)
      throw InputError(fmt::format("{}: the quotes after {} are never closed", source, option));
    values.emplace_back(rest.substr(opening.size(), end - opening.size()));
    text.replace(at, first + end + closing.size() - at, " ");
  }
  return values;
}

}  // namespace

std::string formula_to_options(const Formula& formula) {
  if (formula == Formula()) return {};
  std::string options = fmt::format(" --formula \"{}\"", formula.one_line());
  if (!formula.start().empty())
    options += fmt::format(" --start \"{}\"", fmt::join(split(formula.start(), " \t\r\n"), " "));
  for (const auto& [name, value] : formula.parameters())
    options += fmt::format(" --parameter {}={}", name, value);
  return options;
}

FormulaOptions take_formula_options(std::string& text, std::string_view source) {
  FormulaOptions options;
  for (std::string& formula : take_values(text, "--formula", source))
    options.formula = std::move(formula);
  for (std::string& start : take_values(text, "--start", source)) options.start = std::move(start);
  for (const std::string& parameter : take_values(text, "--parameter", source)) {
    options.parameters.push_back(
        FormulaParameter::parse(parameter, fmt::format("{}: --parameter", source)));
  }
  return options;
}

}  // namespace mscope
