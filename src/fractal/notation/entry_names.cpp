#include "fractal/notation/entry_names.h"

#include "fractal/graph/exact_run.h"

namespace mscope::typed {

namespace {

Term modulo(Term x, double divisor) {
  return x - floor_of_real((x + 0.5) / x.graph->exact(divisor)) * divisor;
}

/// Some tags hold only while parameters are 0.
bool tag_holds(std::string_view condition, const Reading& reading) {
  return std::ranges::all_of(reading.chosen, [&](const FormulaParameter& parameter) {
    if (parameter.name != "p1" && (condition != "_noparm" || parameter.name[0] != 'p')) return true;
    const auto [re, im] = parameter.parts();
    return (re.approximate() == 0 || (condition != "_noparm" && condition != "_noreal")) &&
           (im.approximate() == 0 || (condition != "_noparm" && condition != "_noimag"));
  });
}

}  // namespace

Term predefined_value(const std::string& name, Reading& reading) {
  static const std::map<std::string, Input> inputs{
      {"scrnpix", Input::screen}, {"scrnmax", Input::picture_size},  {"maxit", Input::limit},
      {"center", Input::centre},  {"magxmag", Input::magnification}, {"rotskew", Input::rotation}};
  Graph& graph = reading.recurrence.graph;
  if (inputs.contains(name)) return graph.input(inputs.at(name));
  if (name.size() == 2 && name[0] == 'p' && name[1] >= '1' && name[1] <= '5')
    return reading.number(name, "0");
  if (name == "ismand") return reading.number(name, "1");
  if (name == "pi") return graph.pi();
  if (name == "e") return apply(Op::exp, graph.exact(1));
  if (name != "whitesq") return graph.exact(0);
  const Term screen = graph.input(Input::screen);
  return modulo(real_part(screen) + imaginary_part(screen), 2);
}

const Function* function_called(const std::string& name, Reading& reading) {
  constexpr std::array usual{"sin", "sqr", "sinh", "cosh"};
  if (name.size() != 3 || !name.starts_with("fn") || name[2] < '1' || name[2] > '4')
    return find_function(name);
  return &reading.function(name, usual.at(name[2] - '1'));
}

Term mirrored_pixel(std::string_view tag, Reading& reading) {
  Graph& graph = reading.recurrence.graph;
  Term pixel = graph.input(Input::pixel);
  const std::string_view kind = tag.substr(0, tag.find('_'));
  if (!tag_holds(tag.substr(kind.size()), reading)) return pixel;
  const Term zero = graph.exact(0);
  const Term is_below = is_less(imaginary_part(pixel), zero);
  if (kind == "origin") return choose(is_below, -pixel, pixel);
  if (kind == "xaxis" || kind == "xyaxis")
    pixel = choose(is_below, apply(Op::conjugate, pixel), pixel);
  if (kind == "yaxis" || kind == "xyaxis")
    pixel = choose(is_less(zero, pixel), -apply(Op::conjugate, pixel), pixel);
  return pixel;
}

// All products here stay below 2^24, so floats and doubles draw the same numbers.
Term first_seed(Graph& graph) {
  const Term x = modulo(real_part(graph.input(Input::screen)), 4001);
  const Term y = modulo(imaginary_part(graph.input(Input::screen)), 4003);
  return modulo(modulo(x * x + y * 31, 4001) * modulo(y * y + x * 17, 4003) + x + y * 3, 65537);
}

std::pair<Term, Term> random_number(Term seed) {
  const auto next = [](Term last) { return modulo(modulo(last, 65537) * 75 + 74, 65537); };
  const Term first = next(real_part(seed));
  const Term second = next(first);
  return {(first + times_i(second)) / seed.graph->exact(65537), second};
}

}  // namespace mscope::typed
