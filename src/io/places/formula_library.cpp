#include "io/places/formula_library.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "embedded/formula_library.h"
#include "fractal/analysis/whole_set.h"
#include "io/options/options.h"
#include "io/places/own_format.h"

namespace mscope {

namespace {

const Fields& library_fields() {
  static const Fields fields = Fields::from_toml(embedded::formula_library(), "the library");
  return fields;
}

const LibraryFormula* library_formula_with(std::string LibraryFormula::* member,
                                           const std::string& value) {
  const auto found = std::ranges::find(formula_library(), value, member);
  return found == formula_library().end() ? nullptr : &*found;
}

}  // namespace

const std::vector<LibraryFormula>& formula_library() {
  static const std::vector<LibraryFormula> library = [] {
    std::vector<LibraryFormula> list;
    for (size_t i = 0, count = library_fields().count("formula"); i < count; ++i) {
      const auto text = [&](const char* key) {
        return library_fields().text(fmt::format("formula.{}.{}", i, key)).value_or("");
      };
      list.push_back({text("name"), text("title"), text("about"), text("view.formula")});
    }
    return list;
  }();
  return library;
}

const Location& LibraryFormula::location() const {
  static std::mutex mutex;
  static std::map<std::string, Location> parsed;
  const std::scoped_lock lock(mutex);
  if (parsed.contains(name)) return parsed.at(name);
  const std::string table =
      fmt::format("formula.{}.", find_library_formula(name) - formula_library().data());
  return parsed[name] = {read_options(view_options(), library_fields(), table + "view."),
                         read_own_colouring(library_fields(), table + "colouring.")};
}

const LibraryFormula* find_library_formula(std::string_view name) {
  return library_formula_with(&LibraryFormula::name, lower_case(trimmed(name)));
}

const LibraryFormula* library_formula_like(const Formula& formula) {
  return formula.is_typed() ? library_formula_with(&LibraryFormula::text, formula.text()) : nullptr;
}

std::string formula_title(const Formula& formula) {
  const LibraryFormula* const known = library_formula_like(formula);
  return known != nullptr ? known->title : formula.title();
}

Formula formula_from_text(std::string_view text, std::string_view what) {
  const LibraryFormula* const named = find_library_formula(text);
  return named != nullptr ? named->location().view.formula : Formula::parse(text, what);
}

View first_view(const Formula& formula, const std::optional<Julia>& julia) {
  const LibraryFormula* const known = julia ? nullptr : library_formula_like(formula);
  const bool is_unchanged = known != nullptr && known->location().view.formula == formula;
  return is_unchanged ? known->location().view : whole_set(formula, julia);
}

// The angle of a pixel that converges tells which root it found. Its count must then move only a
// little way along the palette, or it would hide that.
void set_root_colours(Colouring& colouring, bool wanted) {
  if (colouring.angle_shift != (wanted ? 0.F : 1.F)) return;
  colouring.angle_shift = wanted ? 1 : 0;
  const OptionRange& range = find_option(colour_options(), "density").range;
  const double density = colouring.density * (wanted ? 0.125 : 8);
  if (density > range.least && density < range.most)
    colouring.density = static_cast<float>(density);
}

}  // namespace mscope
