#include "fractal/formula/formula.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.h"
#include "fractal/notation/entry.h"
#include "fractal/notation/one_line.h"

namespace mscope {

namespace {

/// The braces of rot{30} hold no statement.
bool is_entry(std::string_view text) {
  return text.find_first_of("=:<>", text.find('{')) != std::string_view::npos;
}

/// No name or operation word has a z.
bool is_one_line(std::string_view text) {
  return text.find_first_of("zZ") != std::string_view::npos;
}

std::vector<Phase> phases_in(std::string_view text, std::string_view what) {
  const auto count = std::ranges::count(text, ',') + 1;
  if (count > Formula::max_phases)
    throw InputError(
        fmt::format("{} has {} phases; the limit is {}", what, count, Formula::max_phases));
  std::vector<Phase> phases;
  for (int number = 1; number <= count; ++number) {
    const size_t comma = std::min(text.find(','), text.size());
    phases.push_back(
        read_phase(text.substr(0, comma),
                   count == 1 ? std::string(what) : fmt::format("{}, phase {}", what, number)));
    text.remove_prefix(std::min(comma + 1, text.size()));
  }
  if (std::ranges::max(phases, {}, &Phase::degree).degree < 2)
    throw InputError(fmt::format("{} never raises z to a power: it needs a sqr or a mul", what));
  return phases;
}

}  // namespace

FormulaParameter FormulaParameter::parse(std::string_view text, std::string_view what) {
  const size_t equals = text.find('=');
  if (equals == std::string_view::npos || trimmed(text.substr(0, equals)).empty()) {
    throw InputError(fmt::format("{} {} must be NAME=RE or NAME=RE,IM, such as a=0.5,0.1", what,
                                 in_quotes(text)));
  }
  return {lower_case(trimmed(text.substr(0, equals))),
          std::string(trimmed(text.substr(equals + 1)))};
}

std::pair<Decimal, Decimal> FormulaParameter::parts() const {
  const std::string what = "the parameter " + name;
  const size_t comma = value.find(',');
  return {Decimal::parse(value.substr(0, comma), what),
          comma == std::string::npos ? Decimal() : Decimal::parse(value.substr(comma + 1), what)};
}

Formula::Formula() {
  static const Formula mandelbrot = of_phases({named_phase(families().front(), 2)});
  data_ = mandelbrot.data_;
}

Formula Formula::of_phases(std::vector<Phase> phases) {
  Data data;
  while (phases.size() % data.cycle_length != 0 ||
         !std::equal(phases.begin() + data.cycle_length, phases.end(), phases.begin())) {
    ++data.cycle_length;
  }
  data.quadratic = data.cycle_length == 1 && phases.front().words() == "sqr add";
  for (const Phase& phase : phases) {
    data.highest_degree = std::max(data.highest_degree, phase.degree);
    data.values_per_step =
        std::max(data.values_per_step, static_cast<int>(phase.value_degrees.size()));
    data.text += (data.text.empty() ? "" : ", ") + phase.text();
  }
  data.one_line = data.text;
  data.phases = std::move(phases);
  return Formula(std::move(data));
}

Formula Formula::read(Data data, std::string_view what, bool may_be_tuned) {
  typed::Reading reading;
  reading.chosen = data.parameters;
  if (is_entry(data.text)) {
    if (!data.start.empty()) throw InputError("an entry in Fractint's language sets its own start");
    typed::read_entry(data.text, what, reading);
  } else if (is_one_line(data.text)) {
    typed::read_one_line(data.text, data.start, what, reading);
  } else {
    Formula tuned = of_phases(phases_in(data.text, what));
    if (data.start.empty() && may_be_tuned) return tuned;
    typed::read_phases(tuned.cycle(), data.start, reading);
    reading.title = tuned.title();
    reading.one_line = tuned.text();
  }
  if (may_be_tuned && reading.parameters.empty()) {
    if (const auto phase = typed::recognised_phase(reading.recurrence)) return of_phases({*phase});
  }

  const typed::Recurrence needed = typed::bound(reading.recurrence, {}, {});
  data.pixel_only_starts = !needed.has_fixed_variable();
  data.reads_screen = needed.reads(typed::Input::screen);
  data.finds_roots = reading.finds_roots;
  data.parameters = std::move(reading.parameters);
  std::ranges::sort(data.parameters, {}, &FormulaParameter::name);
  data.title = std::move(reading.title);
  data.one_line = std::move(reading.one_line);
  data.remark = std::move(reading.remark);
  data.recurrence = std::make_shared<const typed::Recurrence>(std::move(reading.recurrence));
  return Formula(std::move(data));
}

Formula Formula::parse(std::string_view text, std::string_view what) {
  return read({std::string(text)}, what);
}

Formula Formula::with_parameters(std::span<const FormulaParameter> changed) const {
  std::vector<FormulaParameter> chosen = parameters();
  for (const auto& [name, value] : changed) {
    const auto known = std::ranges::find(chosen, name, &FormulaParameter::name);
    if (known == chosen.end()) {
      throw InputError(fmt::format(
          "the formula has no parameter {}; it has {}", in_quotes(name),
          chosen.empty()
              ? "none"
              : fmt::format("{}", fmt::join(names_of(chosen, &FormulaParameter::name), ", "))));
    }
    known->value = value;
  }
  return chosen == parameters() ? *this : read({text(), start(), chosen}, "the formula");
}

Formula Formula::with_parameter(const std::string& name, const std::string& value) const {
  return with_parameters(std::array{FormulaParameter{name, value}});
}

Formula Formula::with_start(std::string_view start) const {
  if (trimmed(start) == data_->start) return *this;
  return read({text(), std::string(trimmed(start)), parameters()}, "the formula");
}

Formula Formula::untuned() const {
  return is_typed() ? *this : read({text()}, "the formula", false);
}

std::string Formula::title() const {
  if (is_typed()) {
    const std::string title = without_marks(std::string(start_of(data_->title, 60)), "");
    return title.empty() ? "Typed formula" : title;
  }
  if (cycle_length() > 1) return fmt::format("Hybrid of {} phases", phases().size());
  const std::optional<Phase::Name> name = phases().front().name();
  if (!name) return "Custom formula";
  return std::string(name->family->title) +
         (name->power == 2 ? "" : fmt::format(", power {}", name->power));
}

bool Formula::operator==(const Formula& other) const {
  return data_ == other.data_ || (is_typed() == other.is_typed() && text() == other.text() &&
                                  start() == other.start() && parameters() == other.parameters());
}

}  // namespace mscope
