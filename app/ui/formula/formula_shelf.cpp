#include "app/ui/formula/formula_shelf.h"

#include <numeric>

#include "app/ui/formula/formula_draft.h"
#include "app/ui/widgets/widgets.h"
#include "fractal/analysis/whole_set.h"
#include "io/places/formula_library.h"

namespace mscope {

namespace {

constexpr float formula_tile_ems = 8;

std::string phase_text(const Family& family, int power) {
  return fmt::format("{}^{}", family.name, power);
}

std::optional<Phase::Name> last_name(const Formula& formula) {
  return formula.is_typed() ? std::nullopt : formula.phases().back().name();
}

}  // namespace

void FormulaShelf::update(bool has_time) {
  has_time_ = has_time;
  if (!has_time) thumbnails_.job.cancel();
  thumbnails_.job.poll();
}

const Texture* FormulaShelf::thumbnail_of(const std::string& key,
                                          std::function<Location()> make_location) {
  return has_time_ ? thumbnails_.get(key, std::move(make_location)) : thumbnails_.find(key);
}

void FormulaShelf::draw(bool keep_place) {
  keep_place_ = keep_place;
  const float half = ui::share_of_line(2);
  if (ui::lit_button("Library", shows_library_, "Typed formulas, with their own colours", half))
    shows_library_ = true;
  ImGui::SameLine();
  if (ui::lit_button("Powers and folds", !shows_library_,
                     "The Mandelbrot set, the Burning Ship and their relatives", half))
    shows_library_ = false;
  if (!shows_library_) draw_power();
  ui::begin_scroller(shows_library_ ? "library" : "families",
                     {0, std::max(ImGui::GetContentRegionAvail().y, ui::em(8))});
  if (begin_tile_grid("tiles", formula_tile_ems)) {
    shows_library_ ? draw_library() : draw_families();
    ImGui::EndTable();
  }
  ImGui::EndChild();
}

void FormulaShelf::go_to(const Formula& formula) {
  View view = navigation_.view();
  if (formula == view.formula) return;
  view.formula = formula;
  const Location location = with_formula_view(navigation_.location(),
                                              keep_place_ ? view : whole_set(formula, view.julia));
  navigation_.stop();
  navigation_.commit();
  navigation_.adjust(location.view);
  navigation_.adjust(location.colouring);
  navigation_.commit();
}

void FormulaShelf::go_to_phases(size_t kept, const std::string& phase) {
  std::string text;
  for (const Phase& earlier : std::span(navigation_.view().formula.phases()).first(kept))
    text += earlier.text() + ",";
  go_to(Formula::parse(text + phase, "The formula"));
}

void FormulaShelf::draw_library() {
  const LibraryFormula* const current = library_formula_like(navigation_.view().formula);
  for (const LibraryFormula& entry : formula_library()) {
    const auto thumbnail = [&] {
      return thumbnail_of(entry.name, [&entry] { return entry.location(); });
    };
    ImGui::TableNextColumn();
    if (draw_tile("formula " + entry.name, navigation_.colouring().palette, thumbnail)) {
      notices_.attempt([&] {
        keep_place_ ? go_to(entry.location().view.formula) : navigation_.open(entry.location());
      });
    }
    ui::tip(fmt::format("{}\n--formula {}", entry.about, entry.name));
    ui::text(ui::fitted(entry.title, ImGui::GetContentRegionAvail().x),
             &entry == current ? theme::accent : theme::text);
  }
}

void FormulaShelf::draw_families() {
  const Formula formula = navigation_.view().formula;
  for (const Family& family : families()) {
    const std::string phase = phase_text(family, power_);
    const auto thumbnail = [&] {
      return thumbnail_of(phase, [phase] { return Location{whole_set(Formula::parse(phase))}; });
    };
    ImGui::TableNextColumn();
    if (draw_tile(fmt::format("formula {}", family.name), navigation_.colouring().palette,
                  thumbnail)) {
      const size_t kept = ImGui::GetIO().KeyShift ? formula.phases().size() : 0;
      notices_.attempt([&] { go_to_phases(kept, phase); });
    }
    ui::tip(fmt::format("{}; --formula {}\nShift+click adds it as a phase.", family.title, phase));
    const bool is_current = std::ranges::any_of(formula.phases(), [&](const Phase& one) {
      return one.name() && one.name()->family == &family;
    });
    ui::paragraph(family.title, is_current ? theme::accent : theme::text);
  }
}

void FormulaShelf::draw_power() {
  const Formula formula = navigation_.view().formula;
  const std::optional<Phase::Name> name = last_name(formula);
  if (name) power_ = name->power;
  std::array<int, Phase::max_named_power - 1> powers{};
  std::iota(powers.begin(), powers.end(), 2);
  ui::combo(
      "Power", power_, powers, [](int power) { return std::to_string(power); },
      "Of the pictures below, and of the last phase if it has a name");
  if (!name || name->power == power_) return;
  notices_.attempt(
      [&] { go_to_phases(formula.phases().size() - 1, phase_text(*name->family, power_)); });
}

}  // namespace mscope
