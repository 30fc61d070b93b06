#include "fractal/notation/reading.h"

#include <fmt/format.h>

#include "base/text.h"

namespace mscope::typed {

const std::string& Reading::value_of(const std::string& name, std::string_view usual) {
  const auto listed = std::ranges::find(parameters, name, &FormulaParameter::name);
  if (listed != parameters.end()) return listed->value;
  const auto given = std::ranges::find(chosen, name, &FormulaParameter::name);
  parameters.push_back({name, given == chosen.end() ? std::string(usual) : given->value});
  std::erase(parameters.back().value, ' ');
  return parameters.back().value;
}

Term Reading::number(const std::string& name, std::string_view usual) {
  if (!nodes_.contains(name)) {
    const auto [re, im] = FormulaParameter{name, value_of(name, usual)}.parts();
    nodes_[name] = recurrence.graph.parameter({re, im}).id;
  }
  return {&recurrence.graph, nodes_.at(name)};
}

const Function& Reading::function(const std::string& name, std::string_view usual) {
  const std::string value = lower_case(value_of(name, usual));
  if (const Function* found = find_function(value)) return *found;
  throw InputError(fmt::format("{} cannot be {}: the functions are {}", name, in_quotes(value),
                               any_of_text(names_of(functions(), &Function::name))));
}

}  // namespace mscope::typed
