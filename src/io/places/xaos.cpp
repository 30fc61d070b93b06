// XaoS's .xpf files, which are lists of commands such as (view -0.75 0 2.5 2.5).

#include <fmt/format.h>

#include <algorithm>

#include "io/places/other_programs.h"

namespace mscope {

namespace {

struct XaosCommand {
  int line = 0;
  std::vector<std::string> words;
};

std::vector<XaosCommand> xaos_commands(const TextFile& file) {
  std::vector<XaosCommand> commands;
  bool inside = false;
  // A link to XaoS on the web holds the same commands.
  const std::string text =
      file.contains("://") ? lower_case(percent_decoded(file.text)) : file.lower;
  for (auto [number, rest] : lines_of(text)) {
    for (; !rest.empty() && rest.front() != ';'; rest = trimmed(rest)) {
      size_t length = 1;
      if (rest.front() == '(' || rest.front() == ')') {
        if (inside && rest.front() == '(') break;
        inside = rest.front() == '(';
        if (inside) commands.push_back({number});
      } else {
        length = rest.front() == '"' ? std::min(rest.find('"', 1), rest.size() - 1) + 1
                                     : std::min(rest.find_first_of(" \t();"), rest.size());
        if (inside) commands.back().words.emplace_back(rest.substr(0, length));
      }
      rest.remove_prefix(length);
    }
    if (rest.starts_with('(')) break;
  }
  if (inside) {
    throw InputError(place_of(file.source, commands.back().line) +
                     ": this command has no closing )");
  }
  return commands;
}

/// Only the usual spellings of the formulas that we draw are known.
std::optional<Formula> xaos_user_formula(std::string text) {
  std::erase_if(text, [](char letter) { return letter == ' ' || letter == '"'; });
  if (text == "(abs(re(z))+i*abs(im(z)))^2+c" || text == "powi(rabs(z)+i*rabs(im(z));2)+c")
    return formula_called("burning-ship");
  if (!text.starts_with("z^") || !text.ends_with("+c") ||
      text.find_first_not_of("0123456789", 2) != text.size() - 2 || text.size() == 4) {
    return std::nullopt;
  }
  return formula_called("mandelbrot" + text.substr(2, text.size() - 4));
}

/// What the commands have set so far. The defaults are those of (initstate).
struct XaosState {
  void run(const XaosCommand& command, const std::string& place) {
    const std::string& name = command.words.front();
    const auto word = [&](size_t index) {
      if (index >= command.words.size())
        throw InputError(fmt::format("{}: ({}) has too few values", place, name));
      return command.words[index];
    };
    const std::string what = fmt::format("{}: in ({}),", place, name);
    const auto decimal = [&](size_t index) { return Decimal::parse(word(index), what); };
    if (name == "initstate") {
      *this = {};
    } else if (name == "formula") {
      formula = word(1).substr(word(1).starts_with('\'') ? 1 : 0);
      view = {.re = Decimal::parse(formula == "mandel" ? "-0.75" : "0"),
              .iterations = view.iterations};
      is_julia = false;
    } else if (name == "view") {
      if (command.words.size() != 5) throw InputError(what + " there must be four numbers");
      view.re = decimal(1);
      view.im = decimal(2);
      // XaoS shows at least this width and height. The width is fitted to a 4:3 picture.
      view.radius = Decimal::from(
          std::max(decimal(3).approximate().abs() * 0.375, decimal(4).approximate().abs() * 0.5));
    } else if (name == "angle") {
      view.rotation = 0.0 - parse_number(word(1), what, -1e9, 1e9);
    } else if (name == "maxiter") {
      view.iterations = parse_integer(word(1), what, 1, max_iterations);
    } else if (name == "julia") {
      if (word(1) != "#t" && word(1) != "#f")
        throw InputError(what + " the value must be #t or #f");
      is_julia = word(1) == "#t";
    } else if (name == "juliaseed") {
      seed = {decimal(1), decimal(2)};
    } else if (name == "perturbation") {
      is_perturbed =
          decimal(1).approximate().mantissa != 0 || decimal(2).approximate().mantissa != 0;
    } else if (name == "plane") {
      plane = parse_integer(word(1), what, 0, 100);
    } else if (name == "usrform") {
      user_formula = word(1);
    } else if (name == "usrforminit") {
      has_user_start = word(1) != "\"\"" && word(1) != "\"0\"";
    } else if (name == "load") {
      throw InputError(place + ": (load) takes the view from another file; open that one");
    }
  }

  View view{.iterations = 170};
  std::string formula = "mandel";
  std::string user_formula = "(abs(re(z))+i*abs(im(z)))^2+c";
  Julia seed;
  int64_t plane = 0;
  bool is_julia = false;
  bool is_perturbed = false;
  bool has_user_start = false;
};

}  // namespace

bool is_xaos(const TextFile& file) {
  return file.contains("(initstate)") || file.contains("xaos.app") ||
         (file.contains("(formula '") && file.contains("(view "));
}

std::vector<FileEntry> read_xaos(const TextFile& file) {
  const std::string& source = file.source;
  XaosState state;
  bool has_view = false;
  for (const XaosCommand& command : xaos_commands(file)) {
    if (command.words.empty()) continue;
    state.run(command, place_of(source, command.line));
    has_view |= command.words.front() == "view";
  }
  if (!has_view) throw InputError(fmt::format("{} is a XaoS file with no (view) in it", source));

  const auto refuse = [&](std::string_view what) {
    throw InputError(fmt::format("{} is a XaoS position with {}, which Mandelscope does not draw",
                                 source, what));
  };
  const bool is_user = state.formula == "user";
  const std::optional<Formula> formula =
      is_user ? xaos_user_formula(state.user_formula) : formula_called(state.formula);
  if (!formula) refuse("the formula " + (is_user ? state.user_formula : in_quotes(state.formula)));
  if (state.plane != 0) refuse("a transformed plane, such as 1/mu or lambda");
  if ((state.is_perturbed && !state.is_julia) || (is_user && state.has_user_start))
    refuse("orbits that do not start at 0");
  state.view.formula = *formula;
  state.view.reflected = true;  // Im grows downward.
  if (state.is_julia) state.view.julia = state.seed;
  return {{.loaded = {{state.view}}}};
}

}  // namespace mscope
